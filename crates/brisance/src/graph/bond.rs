//! What holds two fragments together.

use brisance_math::Vec3;
use bytemuck::{Pod, Zeroable};

/// All the cut surface that two fragments or pieces share, or a gap across which they nearly touch.
///
/// Its size, its layout and its `bytemuck` traits serve the workspace, and are no promise.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Bond {
    pub(crate) fragments: [u32; 2],
    area: f32,
    centroid: [f32; 3],
    normal: [f32; 3],
}

impl Bond {
    /// A bond that no cut makes, for [`Graph::new`](crate::Graph::new).
    #[inline]
    pub const fn new(fragments: [u32; 2], area: f32, centroid: [f32; 3], normal: [f32; 3]) -> Self {
        Self { fragments, area, centroid, normal }
    }

    /// The indices of the two fragments or pieces. In a list of bonds, the lower comes first.
    #[inline]
    pub fn fragments(&self) -> [u32; 2] {
        self.fragments
    }

    /// Its area, which in a list of bonds is positive.
    #[inline]
    pub fn area(&self) -> f32 {
        self.area
    }

    /// Its centre of area.
    pub fn centroid(&self) -> [f32; 3] {
        self.centroid
    }

    /// The unit normal, from the first fragment to the second. Over several planes, it is the mean.
    pub fn normal(&self) -> [f32; 3] {
        self.normal
    }

    /// The same bond, seen from its second fragment.
    #[must_use]
    pub fn reversed(self) -> Self {
        let [first, second] = self.fragments;
        Self { fragments: [second, first], normal: self.normal.map(|part| 0.0 - part), ..self }
    }

    /// One bond in place of several between the same two fragments.
    pub(crate) fn sum(mut parts: impl Iterator<Item = Self>) -> Option<Self> {
        let mut whole = parts.next()?;
        let mut facing = Vec3::from(whole.normal);
        for part in parts {
            whole.area += part.area;
            let share = part.area / whole.area;
            let centroid = Vec3::from(whole.centroid);
            whole.centroid = (centroid + (Vec3::from(part.centroid) - centroid) * share).into();
            facing += (Vec3::from(part.normal) - facing) * share;
        }
        // Faces on opposite sides of a piece can cancel: the first one's normal then stands.
        if facing != Vec3::from(whole.normal) && facing.max_abs() > 1e-4 {
            whole.normal = facing.normalized().map_or(whole.normal, Into::into);
        }
        Some(whole)
    }
}
