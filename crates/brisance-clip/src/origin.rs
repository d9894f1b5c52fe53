//! What a triangle is part of, however often it has been cut.

use bytemuck::{Pod, Zeroable};

/// A triangle of the model or a cut face, in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Origin(pub(crate) u32);

impl Origin {
    const FACE: u32 = 1 << 31;
    /// The number of a cut face that has none, because its first side was left out. It is the
    /// highest number, and a higher one becomes it.
    pub const NO_FACE: u32 = Self::FACE - 1;

    /// The cut face of this number.
    pub fn of_face(number: u32) -> Self {
        Self(Self::FACE | number.min(Self::NO_FACE))
    }

    /// The index of the triangle in the mesh that was first prepared, unless it is a cut face.
    pub fn triangle(self) -> Option<u32> {
        (self.0 < Self::FACE).then_some(self.0)
    }

    /// The number of the cut face, if it is one.
    pub fn face(self) -> Option<u32> {
        self.0.checked_sub(Self::FACE)
    }
}
