//! What holds two fragments together.

use crate::format::{BondRecord, UNIT_HEALTH, load};

/// The joint between two fragments: all the cut faces that they share, or a place where two parts
/// of the model nearly touch. A pair has at most one.
#[derive(Clone, Copy)]
pub struct Bond<'a> {
    index: u32,
    record: &'a BondRecord,
}

impl<'a> Bond<'a> {
    pub(crate) fn new(index: u32, record: &'a BondRecord) -> Self {
        Self { index, record }
    }

    /// Its place among the asset's bonds.
    pub fn index(&self) -> u32 {
        self.index
    }

    /// The two fragments, the lower index first.
    pub fn fragments(&self) -> [u32; 2] {
        self.record.fragments.map(|fragment| fragment.get())
    }

    /// The area of the joint.
    pub fn area(&self) -> f32 {
        self.record.area.get()
    }

    /// The centre of that area.
    pub fn centroid(&self) -> [f32; 3] {
        load(self.record.centroid).into()
    }

    /// The unit normal, from the first fragment to the second.
    pub fn normal(&self) -> [f32; 3] {
        load(self.record.normal).into()
    }

    /// The damage that breaks it when it is whole: its area over the mean area of the asset's
    /// bonds, in steps of 1/65,536.
    pub fn strength(&self) -> f32 {
        self.record.health.get() as f32 / UNIT_HEALTH
    }
}

impl core::fmt::Debug for Bond<'_> {
    fn fmt(&self, out: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        out.debug_struct("Bond")
            .field("fragments", &self.fragments())
            .field("area", &self.area())
            .field("centroid", &self.centroid())
            .finish_non_exhaustive()
    }
}
