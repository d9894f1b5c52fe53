//! Turning fragments into an asset.

use core::ffi::c_void;
use core::mem::offset_of;

use brisance::bake::{Baker, DEFAULT_HULL_VERTICES, Options};
use brisance::math::Aabb;

use crate::asset::BrisanceAsset;
use crate::fragment::{BrisanceFragment, BrisanceInterior, brisance_interior_default};
use crate::handle::{self, Handle};
use crate::pointer::{many, many_mut, optional_result, options, span};
use crate::solid::BrisanceSolid;
use crate::status::{BrisanceError, BrisanceStatus, Failure, explain};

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
    pub interior: BrisanceInterior,
}

// So six floats are an `Aabb`.
const _: () = assert!(offset_of!(Aabb, max) == 12 && size_of::<Aabb>() == 24);

/// A bake in progress.
#[repr(C)]
pub struct BrisanceBaker {
    opaque_tag: u64,
    opaque: [usize; 96],
}

impl Handle for BrisanceBaker {
    type Value = Baker<'static, 'static>;
    const NAME: &'static str = "baker";
    const TAG: [u8; 8] = *b"BrBaker.";
}

/// Options for an object of density one that nothing anchors.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_bake_options_default() -> BrisanceBakeOptions {
    BrisanceBakeOptions {
        struct_size: size_of::<BrisanceBakeOptions>() as u32,
        density: 1.0,
        hull_vertices: DEFAULT_HULL_VERTICES,
        compact: 0,
        positions_only: 0,
        anchor_below: f32::NEG_INFINITY,
        anchor_boxes: core::ptr::null(),
        anchor_box_count: 0,
        interior: brisance_interior_default(),
    }
}

unsafe fn read_options(
    from: *const BrisanceBakeOptions,
) -> Result<(Options<'static>, &'static [Aabb]), Failure> {
    let from = options(from, "options")?;
    let boxes = match from.anchor_box_count {
        0 => &[],
        count => many(from.anchor_boxes.cast(), count, "anchor_boxes")?,
    };
    let options = Options::new()
        .density(from.density)
        .hull_vertices(from.hull_vertices)
        .compact(from.compact != 0)
        .positions_only(from.positions_only != 0)
        .anchor_boxes(boxes)
        .interior(BrisanceInterior::read(&from.interior)?);
    let level = Some(from.anchor_below).filter(|&y| y != f32::NEG_INFINITY);
    Ok((level.into_iter().fold(options, Options::anchor_below), boxes))
}

/// Starts an asset for the fragments of a solid. It grows in `output`. The workspace, which must
/// not be the fracture's, holds about `20 * hull_vertices + 88` bytes for each fragment and 16 for
/// each cut triangle, with some scratch.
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
            let (solid, (options, boxes)) = (handle::copy(solid)?, read_options(options)?);
            let mut others = [own, span(solid.as_bytes()), span(boxes), 0..0];
            let output = many_mut(output.cast(), output_bytes, "output", &others)?;
            others[3] = span(output);
            let workspace = many_mut(workspace.cast(), workspace_bytes, "workspace", &others)?;
            Ok(Baker::new(&solid, &options, output, workspace)?)
        })
    })
}

/// Adds a fragment. Their indices in the asset count up from zero. Once a buffer has run out, every
/// later call fails in the same way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_baker_add(
    baker: *mut BrisanceBaker,
    fragment: *const BrisanceFragment,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || Ok(handle::get_mut(baker)?.add(&handle::copy(fragment)?).map(drop)?))
}

/// Completes the asset at the start of the output and opens it, which ends the baker and frees its
/// workspace. `workspace_bytes` may be null, or receives the least that would have done.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_baker_finish(
    baker: *mut BrisanceBaker,
    asset: *mut BrisanceAsset,
    workspace_bytes: *mut usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let workspace_bytes = optional_result(workspace_bytes, "workspace_bytes")?;
        handle::open(asset, |_| {
            let baked = handle::take(baker)?.finish()?;
            if let Some(bytes) = workspace_bytes {
                bytes.write(baked.workspace_bytes());
            }
            Ok(baked.asset())
        })
    })
}
