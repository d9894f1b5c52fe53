//! One cell's corners, edges and faces, read off the tetrahedra around its site.

use brisance_arena::{Arena, Full, NONE, Slots};
use brisance_delaunay::rings::{self, Triangle, Wedge};
use brisance_math::exact::{self, Point};
use bytemuck::{Pod, Zeroable};

use crate::dual::Dual;

/// Beyond this, a cell's scratch does not grow with the diagram.
const FEW_POINTS: usize = 2048;

/// A face's plane. [`Bisector::value`] is negative on the cell's side.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, packed(4))]
pub struct Bisector {
    /// From the cell's site to the neighbour, in units.
    pub normal: Point,
    /// The site beyond the face, which may be a ghost.
    pub neighbour: u32,
    /// The value at the origin: under 2^62, as sites are within 2^24 units of 2^13 steps.
    pub at_origin: i64,
    /// The side that leaves its lowest tetrahedron, where the neighbour starts too.
    pub first_side: u32,
}

impl Bisector {
    /// A multiple of the signed distance to a point in steps.
    #[inline(always)]
    pub fn value(&self, point: Point) -> i64 {
        exact::dot(self.normal, point) + self.at_origin
    }
}

/// A cell in which three faces meet at every corner. Ties leave edges of no length.
///
/// A *side* is a half-edge: an edge as one of its two faces sees it, running anticlockwise seen from
/// outside. Sides `4c` to `4c + 2` leave corner `c`, in anticlockwise order. Corners are in the
/// order of their tetrahedra, so all cells agree on which of two is the lower.
#[derive(Clone, Copy, Debug)]
pub struct Polyhedron<'a> {
    /// The cell's site.
    pub site: u32,
    /// Each is a side, but every fourth, which holds its corner's tetrahedron.
    sides: &'a [Wedge],
    /// One for each neighbour.
    pub faces: &'a [Bisector],
}

impl<'a> Polyhedron<'a> {
    /// The cell of `site`, which has no corners if the site was dropped or repeated.
    #[inline(never)]
    pub fn new(dual: &Dual<'_>, site: u32, arena: &mut Arena<'a>) -> Result<Self, Full> {
        let (star, lists) = (dual.star(site), dual.lists);
        if star.is_empty() {
            return Ok(Self { site, sides: &[], faces: &[] });
        }
        let corners = arena.take::<Triangle>(star.len())?;
        let faces = arena.take::<Bisector>(rings::ring_count(star.len()))?;
        for ([a, b, c, own], place) in corners.iter_mut().zip(star) {
            // The face opposite the site, as in `Tetrahedron::face`.
            let corner = lists.at(place);
            (a.ring, b.ring) = (lists.at(corner ^ 1), lists.at(corner ^ 2));
            (c.ring, own.ring) = (lists.at(corner ^ 3), corner / 4);
        }
        arena.scope(|arena| {
            let points = Some(dual.points.len()).filter(|&points| points <= FEW_POINTS);
            let rings = rings::connect(corners, points, arena)?;
            let own = dual.site(site);
            for (face, ring) in faces.iter_mut().zip(rings) {
                let other = dual.site(ring.point);
                let normal = exact::difference(other, own);
                let sum = [own[0] + other[0], own[1] + other[1], own[2] + other[2]];
                let at_origin = -(exact::dot(normal, sum) << ((dual.shift - 1) % 16));
                *face =
                    Bisector { normal, neighbour: ring.point, at_origin, first_side: ring.first };
            }
            Ok(())
        })?;
        Ok(Self { site, sides: corners.as_flattened(), faces })
    }

    /// How many corners it has.
    #[inline(always)]
    pub fn corner_count(&self) -> usize {
        self.sides.len() / 4
    }

    /// For each corner, the tetrahedron whose circumcentre it is.
    #[inline(always)]
    pub fn tetrahedra(&self) -> impl ExactSizeIterator<Item = u32> + use<'a> {
        self.sides.as_chunks::<4>().0.iter().map(|[.., own]| own.ring)
    }

    /// That of one corner.
    #[inline(always)]
    pub fn tetrahedron(&self, corner: u32) -> u32 {
        self.sides.at(4 * corner + 3).ring
    }

    /// The face on the left of a side.
    #[inline(always)]
    pub fn face(&self, side: u32) -> u32 {
        self.sides.at(side).ring
    }

    /// The side that follows it round that face.
    #[inline(always)]
    pub fn next(&self, side: u32) -> u32 {
        self.sides.at(side).next
    }

    /// The same edge, as its other face sees it.
    #[inline(always)]
    pub fn twin(&self, side: u32) -> u32 {
        rings::turn(self.next(side))
    }

    /// The sides of a face, from `first` on.
    #[inline(always)]
    pub fn ring(&self, first: u32) -> impl Iterator<Item = u32> + use<'a> {
        Ring { sides: self.sides, first, next: first }
    }
}

struct Ring<'a> {
    sides: &'a [Wedge],
    first: u32,
    next: u32,
}

impl Iterator for Ring<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let (side, next) = (self.next, self.sides.get(self.next as usize)?.next);
        self.next = if next == self.first { NONE } else { next };
        Some(side)
    }
}
