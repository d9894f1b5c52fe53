//! Turning fragments into an asset.

use core::ffi::c_void;
use core::mem::offset_of;
use core::ops::Range;

use brisance::bake::{self, Baker};
use brisance::math::Aabb;

use crate::asset::{BrisanceAsset, BrisanceText};
use crate::fragment::{self, BrisanceFragment};
use crate::handle::{self, Handle};
use crate::options::{self, Options};
use crate::pointer::{apart, many, many_mut, optional_result, span};
use crate::solid::BrisanceSolid;
use crate::status::{
    BRISANCE_DONE, BRISANCE_WORKING, BrisanceError, BrisanceStatus, Failure, explain,
};
use crate::triangle::BrisanceInterior;

/// How to bake.
#[repr(C)]
pub struct BrisanceBakeOptions {
    pub struct_size: u32,
    /// The mass of a unit of volume.
    pub density: f32,
    /// The most vertices that a hull may have, from 4 to 255.
    pub hull_vertices: u32,
    /// Not zero: each component of a vertex takes 16 bits.
    pub compact: u32,
    /// Not zero: normals, UVs, colours and tangents are left out.
    pub positions_only: u32,
    /// Each fragment that reaches down to this Y is anchored. The default is -INFINITY.
    pub anchor_below: f32,
    /// Each fragment that touches one of these boxes is anchored. A box is six floats: its lowest
    /// corner and its highest. They stay in use until the bake is finished.
    pub anchor_boxes: *const f32,
    pub anchor_box_count: usize,
    /// How the cut faces are textured, or null for the default.
    pub interior: *const BrisanceInterior,
    /// Names for materials 0, 1 and so on. They stay in use until the bake is finished.
    pub material_names: *const BrisanceText,
    pub material_name_count: u32,
    /// 1 to keep BRISANCE_WHOLE_MESH, or 0 not to. The default of -1 keeps up to 4,096 triangles.
    pub whole_mesh: i32,
    /// The tension in pascals that breaks a whole bond under load. With the default of 0, the asset
    /// is three times as strong as it needs to be.
    pub strength: f32,
    /// The most hulls that a concave fragment may have, from 1 to 255.
    pub max_hulls: u32,
}

impl Options for BrisanceBakeOptions {
    const FIRST_END: usize = core::mem::offset_of!(Self, material_name_count) + size_of::<u32>();

    fn defaults() -> Self {
        brisance_bake_options_default()
    }
}

// So six floats are an `Aabb`.
const _: () = assert!(offset_of!(Aabb, max) == 12 && size_of::<Aabb>() == 24);

/// A bake in progress.
#[repr(C)]
pub struct BrisanceBaker {
    opaque_tag: u64,
    opaque: [usize; 128],
}

pub(crate) struct Bake {
    baker: Baker<'static, 'static>,
    names: &'static [BrisanceText],
    output: Range<usize>,
    workspace: Range<usize>,
}

impl Handle for BrisanceBaker {
    type Value = Bake;
    const NAME: &'static str = "baker";
    const TAG: [u8; 8] = *b"BrBaker.";
    const IS_PINNED: bool = true;
}

/// Options for an object of density one that nothing anchors.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_bake_options_default() -> BrisanceBakeOptions {
    BrisanceBakeOptions {
        struct_size: size_of::<BrisanceBakeOptions>() as u32,
        density: 1.0,
        hull_vertices: bake::Options::DEFAULT_HULL_VERTICES,
        compact: 0,
        positions_only: 0,
        anchor_below: f32::NEG_INFINITY,
        anchor_boxes: core::ptr::null(),
        anchor_box_count: 0,
        interior: core::ptr::null(),
        material_names: core::ptr::null(),
        material_name_count: 0,
        whole_mesh: -1,
        strength: 0.0,
        max_hulls: bake::Options::DEFAULT_MAX_HULLS,
    }
}

pub(crate) unsafe fn read_options(
    from: &BrisanceBakeOptions,
) -> Result<(bake::Options<'static>, &'static [Aabb]), Failure> {
    let boxes = match from.anchor_box_count {
        0 => &[],
        count => many(from.anchor_boxes.cast(), count, "anchor_boxes")?,
    };
    let options = bake::Options::new()
        .density(from.density)
        .hull_vertices(from.hull_vertices)
        .max_hulls(from.max_hulls)
        .compact(from.compact != 0)
        .positions_only(from.positions_only != 0)
        .anchor_boxes(boxes)
        .interior(BrisanceInterior::read(from.interior)?);
    let options =
        if from.whole_mesh < 0 { options } else { options.whole_mesh(from.whole_mesh > 0) };
    let options = if from.strength == 0.0 { options } else { options.strength(from.strength) };
    let level = Some(from.anchor_below).filter(|&y| y != f32::NEG_INFINITY);
    Ok((level.into_iter().fold(options, bake::Options::anchor_below), boxes))
}

pub(crate) unsafe fn read_texts(
    from: &BrisanceBakeOptions,
) -> Result<&'static [BrisanceText], Failure> {
    match from.material_name_count {
        0 => Ok(&[]),
        count => many(from.material_names, count as usize, "material_names"),
    }
}

pub(crate) unsafe fn read_name(from: &BrisanceText) -> Result<&'static str, Failure> {
    let bytes = many(from.text.cast(), from.length, "material_names")?;
    str::from_utf8(bytes).map_err(|_| Failure::invalid("material_names", "UTF-8"))
}

/// Starts an asset for the fragments of a solid. It grows in `output`. The workspace holds about
/// `20 * hull_vertices + 88` bytes for each hull and 56 for each patch that two share, with
/// some scratch. Neither may be the fracture's workspace.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_baker_begin(
    baker: *mut BrisanceBaker,
    solid: *const BrisanceSolid,
    options: *const BrisanceBakeOptions,
    output: *mut c_void,
    output_bytes: usize,
    workspace: *mut c_void,
    workspace_bytes: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        handle::open(baker, |own| {
            let (solid, from) = (handle::copy(solid)?, options::read(options, "options")?);
            let (options, boxes) = read_options(&from)?;
            let names = read_texts(&from)?;
            let mut others = [own, span(solid.as_bytes()), span(boxes), span(names), 0..0];
            let output = many_mut(output.cast(), output_bytes, "output", &others)?;
            others[4] = span(output);
            let workspace = many_mut(workspace.cast(), workspace_bytes, "workspace", &others)?;
            let written = [span(output), span(workspace)];
            for name in names {
                apart(&span(read_name(name)?.as_bytes()), "material_names", &written)?;
            }
            let baker = Baker::new(&solid, &options, output, workspace)?;
            let [output, workspace] = written;
            Ok(Bake { baker, names, output, workspace })
        })
    })
}

/// Adds a fragment. Their indices in the asset count up from zero. Add those of one fracture of the
/// baker's solid, each at most once and in order; any may be skipped. A fragment of another solid,
/// of an earlier cell, or that was just added gives BRISANCE_ERROR_INVALID_ARGUMENT and changes
/// nothing. Once a buffer has run out, the bake cannot go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_baker_add(
    baker: *mut BrisanceBaker,
    fragment: *const BrisanceFragment,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let (bake, (fragment, in_use)) = (handle::get_mut(baker)?, fragment::read(fragment)?);
        apart(&bake.output, "output", &in_use)?;
        apart(&bake.workspace, "workspace", &in_use)?;
        Ok(bake.baker.add(&fragment).map(drop)?)
    })
}

/// Does a small part of `brisance_baker_finish`. It gives BRISANCE_WORKING, or BRISANCE_DONE once
/// that call has next to nothing left to do. No fragment can be added afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_baker_step(
    baker: *mut BrisanceBaker,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    let mut progress = BRISANCE_WORKING;
    let status = explain(error, || {
        let Bake { baker, names, .. } = handle::get_mut(baker)?;
        let mut names = names.iter().map(|name| read_name(name).unwrap_or_default());
        if baker.step_named(&mut names)? {
            progress = BRISANCE_DONE;
        }
        Ok(())
    });
    if status < 0 { status } else { progress }
}

/// Completes the asset at the start of the output and opens it, which ends the baker and frees its
/// workspace. `workspace_bytes` may be null, or receives the least that would have done. A baker
/// that is not open leaves `asset` as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_baker_finish(
    baker: *mut BrisanceBaker,
    asset: *mut BrisanceAsset,
    workspace_bytes: *mut usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let workspace_bytes = optional_result(workspace_bytes, "workspace_bytes")?;
        // Before the asset is closed, so that a second call spares the first one's.
        handle::get(baker)?;
        handle::open(asset, |_| {
            let Bake { baker, names, .. } = handle::take(baker)?;
            let mut names = names.iter().map(|name| read_name(name).unwrap_or_default());
            let baked = baker.finish_named(&mut names)?;
            if let Some(bytes) = workspace_bytes {
                bytes.write(baked.workspace_bytes());
            }
            Ok(baked.asset().into())
        })
    })
}
