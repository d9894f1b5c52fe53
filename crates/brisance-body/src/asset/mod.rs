//! The baked object, read in place.

mod bond;
mod fragment;
mod layout;
mod mesh;
mod open;
mod validate;

use brisance_arena::le::{self, U32};
use brisance_math::Aabb;

use crate::format::{BondRecord, FragmentRecord, Info, load};
pub use bond::Bond;
pub use fragment::{Fragment, Hull};
pub use layout::{Attribute, Layout};
pub use mesh::{Mesh, Part};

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
///     assert_eq!((drawn, fragment.hull().vertices().len()), (12, 8));
/// }
/// # Ok::<(), brisance_body::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Asset<'a> {
    bytes: &'a [u8],
    checksum: u32,
    info: &'a Info,
    pub(crate) fragments: &'a [FragmentRecord],
    pub(crate) bonds: &'a [BondRecord],
    pub(crate) faces: &'a [U32],
    meshes: &'a [u8],
    hulls: &'a [u8],
    names: &'a [u8],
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
        Some(Fragment::new(self, index, self.fragments.get(index as usize)?))
    }

    /// The fragments, in the order in which they were baked.
    pub fn fragments(&self) -> impl Iterator<Item = Fragment<'a>> + Clone + use<'a> {
        let asset = *self;
        (0..self.fragment_count()).filter_map(move |index| asset.fragment(index))
    }

    /// The number of bonds.
    pub fn bond_count(&self) -> u32 {
        self.bonds.len() as u32
    }

    /// The bond at `index`, if there is one.
    pub fn bond(&self, index: u32) -> Option<Bond<'a>> {
        Some(Bond::new(index, self.bonds.get(index as usize)?))
    }

    /// The bonds, ordered by their fragments.
    pub fn bonds(&self) -> impl Iterator<Item = Bond<'a>> + Clone + use<'a> {
        self.bonds.iter().zip(0..).map(|(record, index)| Bond::new(index, record))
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
