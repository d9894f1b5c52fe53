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
    #[inline(always)]
    pub fn face(&self, face: u32) -> [u32; 3] {
        // Each of these swaps two pairs of corners, and so keeps the orientation.
        let corner = |swap: u32| self.corners.at((face ^ swap) % 4);
        [corner(1), corner(2), corner(3)]
    }

    /// Which corner is at infinity, if any.
    #[inline(always)]
    pub fn infinite_corner(&self) -> Option<u32> {
        let [a, b, c, d] = self.corners;
        // Only `INFINITE` has the top bit set.
        ((a | b | c | d) >> 31 != 0).then(|| (b >> 31) + 2 * (c >> 31) + 3 * (d >> 31))
    }
}
