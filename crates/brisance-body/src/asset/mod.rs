//! The baked object, read in place.

mod bond;
mod fragment;
mod hull;
mod layout;
mod mesh;
mod open;
mod picked;
mod tables;
pub(crate) mod validate;

use brisance_arena::le::{self, F32, U32};
use brisance_math::Aabb;

use crate::Interior;
use crate::format::{BondRecord, Cutting, FragmentRecord, Info, PackedBond, PackedFragment, load};
pub use bond::Bond;
pub(crate) use bond::Face;
pub use fragment::Fragment;
pub use hull::Hull;
pub use layout::{Attribute, Layout};
pub use mesh::{Mesh, Part};
pub(crate) use tables::Stored;
use tables::Table;

/// A breakable object as it was baked: a checked view of bytes that never change.
///
/// Copying it copies the view. See [`Asset::open`].
///
/// ```
/// # let bytes = include_bytes!("../../tests/samples/column.brisance");
/// let asset = brisance_body::Asset::open(bytes)?;
/// for fragment in asset.fragments() {
///     // One draw call a part, and one collider a hull.
///     let drawn: usize = fragment.mesh().parts().map(|part| part.triangles().len()).sum();
///     let corners: usize = fragment.hulls().map(|hull| hull.vertices().len()).sum();
///     assert_eq!((drawn, corners), (12, 8));
/// }
/// # Ok::<(), brisance_body::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Asset<'a> {
    bytes: &'a [u8],
    checksum: u32,
    info: &'a Info,
    pub(crate) cutting: &'a Cutting,
    pub(crate) fragments: Table<'a, FragmentRecord, PackedFragment>,
    pub(crate) bonds: Table<'a, BondRecord, PackedBond>,
    pub(crate) anchors: &'a [BondRecord],
    /// The indices of the bonds, in the order of their higher fragments. It may be empty.
    bonds_by_higher: &'a [U32],
    faces: &'a [U32],
    polygons: &'a [U32],
    /// For each fragment, its chunk at each level.
    chunks: &'a [U32],
    whole: Option<&'a FragmentRecord>,
    meshes: &'a [u8],
    hulls: &'a [u8],
    names: &'a [u8],
    /// The asset's, and then perhaps each fragment's. Zero stands for none.
    strengths: &'a [F32],
    /// The area of a bond of strength one.
    pub(crate) unit_area: f32,
    /// Version 1 has no bonds with the ground: its anchored fragments are fixed for good.
    pub(crate) has_pins: bool,
    pub(crate) is_anchored: bool,
}

impl<'a> Asset<'a> {
    /// The asset's bytes, without any that followed it.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The stored checksum, by which two machines can see that they hold the same asset.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    /// A box that holds the whole object.
    pub fn bounds(&self) -> Aabb {
        Aabb::new(load(self.info.min), load(self.info.max))
    }

    /// The mass of a unit of volume.
    pub fn density(&self) -> f32 {
        self.info.density.get()
    }

    /// The tension in pascals that breaks a whole bond under [load](crate::load), if it was baked
    /// with one.
    pub fn strength(&self) -> Option<f32> {
        self.strengths.first().map(|pascals| pascals.get()).filter(|&pascals| pascals > 0.0)
    }

    /// The strength of one of its fragments, if that was baked with one of its own.
    pub fn strength_of(&self, fragment: u32) -> Option<f32> {
        let own = self.strengths.get(1..)?.get(fragment as usize)?.get();
        (own > 0.0).then_some(own)
    }

    pub(crate) fn has_mixed_strengths(&self) -> bool {
        self.strengths.len() > 1
    }

    /// What the vertices of every mesh hold.
    pub fn layout(&self) -> Layout {
        Layout::of(self.info)
    }

    /// The number of fragments, which is at least one.
    pub fn fragment_count(&self) -> u32 {
        self.fragments.len() as u32
    }

    /// The fragment at `index`, if there is one.
    pub fn fragment(&self, index: u32) -> Option<Fragment<'a>> {
        Some(Fragment::new(self, index, self.fragments.get(index)?))
    }

    /// The fragments, in the order in which they were baked.
    pub fn fragments(&self) -> impl Iterator<Item = Fragment<'a>> + Clone + use<'a> {
        let asset = *self;
        (0..self.fragment_count()).filter_map(move |index| asset.fragment(index))
    }

    /// The model's own triangles, to draw until the first piece comes off. `None` if the asset was
    /// baked without them.
    pub fn whole_mesh(&self) -> Option<Mesh<'a>> {
        Some(Mesh::read(self.info, self.whole?, self.meshes)?.0)
    }

    /// How many levels of chunks lie above the fragments: none, unless it was baked with some.
    pub fn levels(&self) -> u32 {
        self.chunks.len().checked_div(self.fragments.len()).unwrap_or_default() as u32
    }

    /// The chunk that holds a fragment at a level, where level 0 has the largest. `None` if there is
    /// no such fragment or level.
    pub fn chunk(&self, fragment: u32, level: u32) -> Option<u32> {
        let levels = self.levels() as usize;
        let own = self.chunks.get((fragment as usize).checked_mul(levels)?..)?.get(..levels)?;
        Some(own.get(level as usize)?.get())
    }

    /// How its cut faces are textured.
    pub fn interior(&self) -> Interior {
        Interior::of(self.cutting)
    }

    /// The most vertices that a hull may have.
    pub fn hull_vertices(&self) -> u32 {
        self.cutting.hull_vertices.get()
    }

    /// How far rounding may have moved its surfaces. Things nearer than this count as touching.
    pub fn tolerance(&self) -> f32 {
        self.info.tolerance()
    }

    /// The number of bonds between fragments.
    pub fn bond_count(&self) -> u32 {
        self.bonds.len() as u32
    }

    /// The bond at `index`, if there is one.
    pub fn bond(&self, index: u32) -> Option<Bond<'a>> {
        Some(Bond::new(index, self.bond_record(index, &mut None)?))
    }

    /// The bonds, ordered by their fragments.
    pub fn bonds(&self) -> impl Iterator<Item = Bond<'a>> + Clone + use<'a> {
        let asset = *self;
        (0..self.bond_count()).filter_map(move |index| asset.bond(index))
    }

    /// The number of anchors that can break.
    pub fn anchor_count(&self) -> u32 {
        self.anchors.len() as u32
    }

    /// The bonds with [the ground](Bond::GROUND), ordered by their fragments. Their indices follow
    /// those of [`Asset::bonds`]. An asset of version 1 has none: its anchors cannot break.
    pub fn anchors(&self) -> impl Iterator<Item = Bond<'a>> + Clone + use<'a> {
        let first = self.bond_count();
        self.anchors.iter().zip(first..).map(|(record, index)| Bond::new(index, record))
    }

    /// Indices of bonds and anchors, among which are all those of `fragment`.
    pub(crate) fn bonds_near(&self, fragment: u32) -> impl Iterator<Item = u32> + use<'a> {
        let listed = self.fragments.get(fragment).map_or(0..0, |record| record.bonds().range());
        let unordered = if self.order().len() == 0 { 0 } else { listed.start };
        let from_below =
            self.first_by_higher(fragment)..self.first_by_higher(fragment.saturating_add(1));
        let anchor = self.anchors.binary_search_by_key(&fragment, |anchor| anchor.ends()[0]);
        let order = self.order();
        (unordered..listed.end)
            .chain(from_below.filter_map(move |place| order.index_at(place)))
            .chain(anchor.ok().map(|anchor| (self.bonds.len() + anchor) as u32))
    }

    /// The first place at which no bond's higher fragment is below this one.
    #[inline(never)]
    fn first_by_higher(&self, fragment: u32) -> u32 {
        let (mut start, mut end) = (0, self.order().len() as u32);
        while start < end {
            let middle = start + (end - start) / 2;
            match self.by_higher(middle) {
                Some((higher, _)) if higher < fragment => start = middle + 1,
                _ => end = middle,
            }
        }
        start
    }

    /// The names of materials 0, 1 and so on, as far as the asset was baked with any.
    pub fn material_names(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let mut rest = self.names;
        core::iter::from_fn(move || take_name(&mut rest))
    }
}

fn take_name<'a>(bytes: &mut &'a [u8]) -> Option<&'a str> {
    let length = le::take::<U32>(bytes, 1)?.first()?.get();
    core::str::from_utf8(le::take(bytes, length as usize)?).ok()
}

impl core::fmt::Debug for Asset<'_> {
    fn fmt(&self, out: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        out.debug_struct("Asset")
            .field("fragments", &self.fragment_count())
            .field("bonds", &self.bond_count())
            .field("checksum", &self.checksum)
            .finish_non_exhaustive()
    }
}
