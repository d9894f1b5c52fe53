//! One cell's corners, edges and faces, read off the tetrahedra around its site.

use brisance_arena::{Arena, Full, Map, NONE, Slots};
use brisance_delaunay::internal::FACES;
use brisance_math::exact::{self, Point};
use bytemuck::{Pod, Zeroable};

use crate::diagram::Dual;

/// An edge as one of its two faces sees it, running anticlockwise seen from outside.
/// Sides `3c` to `3c + 2` leave corner `c`, in anticlockwise order.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Side {
    /// The face on its left.
    pub face: u32,
    /// The side that follows it round that face.
    pub next: u32,
}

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
    /// One of the face's sides.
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
#[derive(Clone, Copy, Debug)]
pub struct Polyhedron<'a> {
    /// The cell's site.
    pub site: u32,
    /// The tetrahedron whose circumcentre each corner is.
    pub corners: &'a [u32],
    /// Three for each corner.
    pub sides: &'a [Side],
    /// One for each neighbour.
    pub faces: &'a [Bisector],
}

impl<'a> Polyhedron<'a> {
    /// The cell of `site`, which has no corners if the site was dropped or repeated.
    pub fn new(dual: &Dual<'_>, site: u32, arena: &mut Arena<'a>) -> Result<Self, Full> {
        let Some(star) = dual.stars.get(site as usize).filter(|star| star.size > 0) else {
            return Ok(Self { site, corners: &[], sides: &[], faces: &[] });
        };
        let corners = arena.take::<u32>(star.size as usize)?;
        let sides = arena.take::<Side>(3 * star.size as usize)?;
        // By Euler's formula.
        let faces = arena.take::<Bisector>(star.size as usize / 2 + 2)?;

        // Flood the star. For now each side names its face's site, and the corner that it reaches.
        arena.scope(|arena| {
            let (mut corner_of, mut found) = (Map::new(arena, star.size)?, 1);
            corners.set(corner_of.get_or_insert(star.tetrahedron, 0), star.tetrahedron);
            for (leaving, corner) in sides.as_chunks_mut::<3>().0.iter_mut().zip(0..) {
                let tetrahedron = dual.tetrahedra.at(corners.at(corner));
                let [a, b, c] =
                    FACES.at(tetrahedron.corner_of(site) % 4).map(|slot| u32::from(slot) % 4);
                for (side, (own, left_behind)) in leaving.iter_mut().zip([(a, b), (b, c), (c, a)]) {
                    let beyond = tetrahedron.beyond.at(left_behind) / 4;
                    let reached = corner_of.get_or_insert(beyond, found);
                    corners.set(reached, beyond);
                    found += u32::from(reached == found);
                    *side = Side { face: !tetrahedron.corners.at(own), next: reached };
                }
            }
            Ok(())
        })?;

        // Go round each face once. Sites were stored inverted, to tell them from faces.
        let (own, mut face_count) = (dual.site(site), 0);
        for first_side in 0..sides.count() {
            let name = sides.at(first_side).face;
            if name <= NONE / 2 {
                continue;
            }
            let other = dual.site(!name);
            let at_origin =
                (exact::dot(own, own) - exact::dot(other, other)) << ((dual.shift - 1) % 16);
            let normal = exact::difference(other, own);
            faces.set(face_count, Bisector { normal, neighbour: !name, at_origin, first_side });
            let mut side = first_side;
            while sides.at(side).face == name {
                let base = 3 * sides.at(side).next;
                let is_own = |offset| u32::from(sides.at(base + offset).face == name);
                let next = base + is_own(1) + 2 * is_own(2);
                let next = if base / 3 == first_side / 3 { first_side } else { next };
                sides.set(side, Side { face: face_count, next });
                side = next;
            }
            face_count += 1;
        }
        Ok(Self { site, corners, sides, faces })
    }

    /// The next side anticlockwise round the corner that `side` leaves.
    #[inline(always)]
    pub fn turn(side: u32) -> u32 {
        if side % 3 == 2 { side - 2 } else { side + 1 }
    }

    /// The same edge, as its other face sees it.
    #[inline(always)]
    pub fn twin(&self, side: u32) -> u32 {
        Self::turn(self.sides.at(side).next)
    }

    /// The sides of a face, from `first` on.
    #[inline(always)]
    pub fn ring(&self, first: u32) -> impl Iterator<Item = u32> + use<'a> {
        let sides = self.sides;
        core::iter::successors(Some(first), move |&side| {
            Some(sides.at(side).next).filter(|&next| next != first)
        })
    }
}
