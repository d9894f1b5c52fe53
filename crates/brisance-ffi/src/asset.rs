//! A baked object: its fragments and bonds.

use core::array::from_fn;
use core::ffi::{c_char, c_void};
use core::ptr::NonNull;

use brisance::body::{Asset, Attribute, Bond, Fragment, Layout, Mass, View};

use crate::bonds::BrisanceBond;
use crate::fragment::BRISANCE_NONE;
use crate::handle::{self, Handle};
use crate::pointer::many;
use crate::solid::BRISANCE_MAX_UV_SETS;
use crate::status::{BrisanceError, BrisanceStatus, Failure, explain, found, give};

/// A breakable object as it was baked: a checked view of bytes that never change.
#[repr(C)]
pub struct BrisanceAsset {
    opaque_tag: u64,
    opaque: [usize; 40],
}

pub(crate) struct Source {
    pub asset: Asset<'static>,
    /// The bytes of a body to read in its place. A pointer, since the body's handle changes them.
    pub state: Option<NonNull<[u8]>>,
}

impl Source {
    unsafe fn body(&self) -> Result<Option<View<'_>>, Failure> {
        Ok(self.state.map(|state| View::attach(&self.asset, state.as_ref())).transpose()?)
    }

    pub unsafe fn fragment(&self, index: u32) -> Result<Fragment<'_>, Failure> {
        found(self.body()?.map_or_else(|| self.asset.fragment(index), |body| body.fragment(index)))
    }

    unsafe fn bond(&self, index: u32) -> Result<Bond<'_>, Failure> {
        found(self.body()?.map_or_else(|| self.asset.bond(index), |body| body.bond(index)))
    }
}

impl From<Asset<'static>> for Source {
    fn from(asset: Asset<'static>) -> Self {
        Self { asset, state: None }
    }
}

impl Handle for BrisanceAsset {
    type Value = Source;
    const NAME: &'static str = "asset";
    const TAG: [u8; 8] = *b"BrAsset.";
}

/// Where in a stored vertex each attribute starts, or BRISANCE_NONE. Components are little-endian
/// floats. In a compact asset they take 16 bits: positions and UVs are unsigned codes on a grid,
/// normals and tangents signed over 32767, and colours unsigned over 65535.
#[repr(C)]
pub struct BrisanceLayout {
    /// 0 or 1.
    pub compact: u32,
    /// The bytes from one vertex to the next.
    pub stride: u32,
    pub position: u32,
    pub normal: u32,
    pub colour: u32,
    pub tangent: u32,
    pub uvs: [u32; BRISANCE_MAX_UV_SETS],
}

impl From<Layout> for BrisanceLayout {
    fn from(layout: Layout) -> Self {
        let offset = |attribute| layout.offset(attribute).map_or(BRISANCE_NONE, |at| at as u32);
        Self {
            compact: layout.is_compact().into(),
            stride: layout.stride() as u32,
            position: offset(Attribute::Position),
            normal: offset(Attribute::Normal),
            colour: offset(Attribute::Colour),
            tangent: offset(Attribute::Tangent),
            uvs: from_fn(|set| offset(Attribute::Uv(set as u32))),
        }
    }
}

/// What an asset is.
#[repr(C)]
pub struct BrisanceAssetInfo {
    /// The bytes to store for `brisance_asset_open`, the same on every target.
    pub bytes: *const c_void,
    pub byte_count: usize,
    /// The size of the state of one body.
    pub state_bytes: usize,
    /// The size of a saved body that has not been shot.
    pub saved_bytes: usize,
    pub fragment_count: u32,
    pub bond_count: u32,
    pub material_name_count: u32,
    /// By this, two machines can see that they hold the same asset.
    pub checksum: u32,
    pub density: f32,
    /// The corners of a box around it.
    pub min: [f32; 3],
    pub max: [f32; 3],
    pub layout: BrisanceLayout,
    /// The bonds with the ground. A body numbers them from `bond_count` on.
    pub anchor_count: u32,
    /// How many levels of chunks lie above the fragments.
    pub levels: u32,
    /// 1 if it has BRISANCE_WHOLE_MESH, or 0.
    pub has_whole_mesh: u32,
    /// The strength in pascals that it was baked with, or 0.
    pub strength: f32,
}

/// The mass, volume and centre of mass of a fragment or a group, and its inertia about that centre.
#[repr(C)]
pub struct BrisanceMass {
    pub mass: f32,
    pub volume: f32,
    pub centroid: [f32; 3],
    /// The tensor. Entries off the diagonal carry their minus sign: `[0][1]` is -sum(m x y).
    pub inertia: [[f32; 3]; 3],
}

impl From<Mass> for BrisanceMass {
    fn from(of: Mass) -> Self {
        Self {
            mass: of.mass(),
            volume: of.volume(),
            centroid: of.centroid(),
            inertia: of.inertia(),
        }
    }
}

/// One rigid piece of an asset, where it lies in the unbroken object.
#[repr(C)]
pub struct BrisanceAssetFragment {
    /// The site whose cell it was cut from.
    pub cell: u32,
    /// 1 if it had an anchor when it was made, or 0.
    pub anchored: u32,
    /// Of a sphere about its centre of mass that holds it.
    pub radius: f32,
    pub mass: BrisanceMass,
}

/// UTF-8 text that does not end in a zero byte: print it with "%.*s".
#[repr(C)]
pub struct BrisanceText {
    pub text: *const c_char,
    pub length: usize,
}

/// Checks the asset at the start of `bytes`, such as `brisance bake` writes, and reads it in place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_open(
    asset: *mut BrisanceAsset,
    bytes: *const c_void,
    byte_count: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    let open = |_| Ok(Asset::open(many(bytes.cast(), byte_count, "bytes")?)?.into());
    explain(error, || handle::open(asset, open))
}

/// As `brisance_asset_open` in a small part of the time, for bytes that are known to be whole, such as
/// those in the program's own flash. Damaged contents give wrong results, and indices out of range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_open_trusted(
    asset: *mut BrisanceAsset,
    bytes: *const c_void,
    byte_count: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    let open = |_| Ok(Asset::open_trusted(many(bytes.cast(), byte_count, "bytes")?)?.into());
    explain(error, || handle::open(asset, open))
}

/// Describes an asset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_info(
    asset: *const BrisanceAsset,
    info: *mut BrisanceAssetInfo,
) -> BrisanceStatus {
    give(info, || {
        let asset = &handle::get(asset)?.asset;
        Ok(BrisanceAssetInfo {
            bytes: asset.as_bytes().as_ptr().cast(),
            byte_count: asset.as_bytes().len(),
            state_bytes: brisance::body::Body::state_bytes(asset),
            saved_bytes: brisance::body::Body::saved_bytes(asset),
            fragment_count: asset.fragment_count(),
            bond_count: asset.bond_count(),
            material_name_count: asset.material_names().count() as u32,
            checksum: asset.checksum(),
            density: asset.density(),
            min: asset.bounds().min.into(),
            max: asset.bounds().max.into(),
            layout: asset.layout().into(),
            anchor_count: asset.anchor_count(),
            levels: asset.levels(),
            has_whole_mesh: asset.whole_mesh().is_some().into(),
            strength: asset.strength().unwrap_or_default(),
        })
    })
}

/// One of an asset's fragments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_fragment(
    asset: *const BrisanceAsset,
    index: u32,
    fragment: *mut BrisanceAssetFragment,
) -> BrisanceStatus {
    give(fragment, || {
        let fragment = handle::get(asset)?.fragment(index)?;
        Ok(BrisanceAssetFragment {
            cell: fragment.cell(),
            anchored: fragment.is_anchored().into(),
            radius: fragment.radius(),
            mass: fragment.mass().into(),
        })
    })
}

/// What sets a fragment apart from the rest of an asset that is made of several things.
#[repr(C)]
pub struct BrisanceSubstance {
    /// Its own strength in pascals, or 0 if it has the asset's.
    pub strength: f32,
    /// The material with which to draw its cut faces, or BRISANCE_NONE.
    pub cut_material: u32,
    /// 1 if no shot cuts it, or 0.
    pub unbreakable: u32,
}

/// What one of an asset's fragments is made of.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_substance(
    asset: *const BrisanceAsset,
    index: u32,
    substance: *mut BrisanceSubstance,
) -> BrisanceStatus {
    give(substance, || {
        let source = handle::get(asset)?;
        let fragment = source.fragment(index)?;
        Ok(BrisanceSubstance {
            strength: source.asset.strength_of(fragment.baked_index()).unwrap_or_default(),
            cut_material: fragment.cut_material().unwrap_or(BRISANCE_NONE),
            unbreakable: fragment.is_unbreakable().into(),
        })
    })
}

/// One of an asset's bonds. Of a body's, an anchor has BRISANCE_NONE for its second fragment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_bond(
    asset: *const BrisanceAsset,
    index: u32,
    bond: *mut BrisanceBond,
) -> BrisanceStatus {
    give(bond, || {
        let bond = handle::get(asset)?.bond(index)?;
        let (centroid, normal) = (bond.centroid(), bond.normal());
        Ok(BrisanceBond { fragments: bond.fragments(), area: bond.area(), centroid, normal })
    })
}

/// The damage that breaks a bond when it is whole: its area over the mean area of the bonds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_bond_strength(
    asset: *const BrisanceAsset,
    index: u32,
    strength: *mut f32,
) -> BrisanceStatus {
    give(strength, || Ok(handle::get(asset)?.bond(index)?.strength()))
}

/// The chunk that holds a fragment at a level, where level 0 has the largest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_chunk(
    asset: *const BrisanceAsset,
    fragment: u32,
    level: u32,
    chunk: *mut u32,
) -> BrisanceStatus {
    give(chunk, || {
        let source = handle::get(asset)?;
        found(source.asset.chunk(source.fragment(fragment)?.baked_index(), level))
    })
}

/// The name of a material.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_material_name(
    asset: *const BrisanceAsset,
    material: u32,
    name: *mut BrisanceText,
) -> BrisanceStatus {
    give(name, || {
        let name = found(handle::get(asset)?.asset.material_names().nth(material as usize))?;
        Ok(BrisanceText { text: name.as_ptr().cast(), length: name.len() })
    })
}
