//! A tetrahedron and its links.

use brisance_arena::Slots;
use bytemuck::{Pod, Zeroable};

/// The corner that every tetrahedron outside the convex hull has.
pub const INFINITE: u32 = u32::MAX - 1;

/// Marks on a tetrahedron's first link during an insertion: it is in or next to the cavity, and it
/// is in the cavity.
pub const SEEN: u32 = 1 << 30;
pub const IN_CAVITY: u32 = 1 << 31;
/// The rest of a link.
pub const LINK: u32 = SEEN - 1;

/// The corners of the face opposite each corner, anticlockwise seen from outside.
pub const FACES: [[u8; 3]; 4] = [[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]];

/// Four points of positive orientation. Face `k` is opposite corner `k`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Tetrahedron {
    /// Indices of points.
    pub corners: [u32; 4],
    /// For each face, the same face in the tetrahedron beyond it, as `4 * tetrahedron + face`.
    pub beyond: [u32; 4],
}

impl Tetrahedron {
    /// The points of a face, anticlockwise seen from outside.
    pub fn face(&self, face: u32) -> [u32; 3] {
        let [a, b, c] = FACES.at(face % 4);
        let corner = |slot: u8| self.corners.at(u32::from(slot) % 4);
        [corner(a), corner(b), corner(c)]
    }

    /// Which corner is `point`, given that one is.
    #[inline(always)]
    pub fn corner_of(&self, point: u32) -> u32 {
        let [_, b, c, d] = self.corners;
        u32::from(b == point) + 2 * u32::from(c == point) + 3 * u32::from(d == point)
    }

    /// Which corner is at infinity, if any.
    #[inline(always)]
    pub fn infinite_corner(&self) -> Option<u32> {
        let [a, b, c, d] = self.corners;
        // Only `INFINITE` has the top bit set.
        ((a | b | c | d) >> 31 != 0).then(|| self.corner_of(INFINITE))
    }
}
