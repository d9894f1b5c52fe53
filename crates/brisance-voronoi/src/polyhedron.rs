//! One cell's corners, edges and faces, read off the tetrahedra around its site.

use brisance_arena::{Arena, Full, Map, NONE, Slots, prefetch};
use brisance_delaunay::FACES;
use brisance_math::exact::{self, Point};
use bytemuck::{Pod, Zeroable};

use crate::dual::Dual;

/// A half-edge: an edge as one of its two faces sees it, running anticlockwise seen from outside.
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

        arena.scope(|arena| flood(dual, site, star.tetrahedron, corners, sides, arena))?;
        name_faces(dual, site, corners, sides, faces);
        Ok(Self { site, corners, sides, faces })
    }

    /// The next side anticlockwise round the corner that `side` leaves.
    #[inline(always)]
    pub fn turn(side: u32) -> u32 {
        if side % 3 == 2 { side - 2 } else { side + 1 }
    }

    /// The same edge, as its other face sees it.
    #[cfg_attr(not(small), inline)]
    #[cfg_attr(small, inline(never))]
    pub fn twin(&self, side: u32) -> u32 {
        Self::turn(self.sides.at(side).next)
    }

    /// The sides of a face, from `first` on.
    #[inline(always)]
    pub fn ring(&self, first: u32) -> impl Iterator<Item = u32> + use<'a> {
        Ring { sides: self.sides, first, next: first }
    }
}

struct Ring<'a> {
    sides: &'a [Side],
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

/// Numbers the tetrahedra round `site`. For now each side holds its face's site, inverted to tell
/// it from a face, and the first side of the corner that it reaches.
#[inline(never)]
fn flood(
    dual: &Dual<'_>,
    site: u32,
    first: u32,
    corners: &mut [u32],
    sides: &mut [Side],
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    // More room than it needs, as collisions cost more than clearing does.
    let (mut corner_of, mut found) = (Map::new(arena, 2 * corners.count())?, 1);
    corners.set(corner_of.get_or_insert(first, 0), first);
    for (leaving, corner) in sides.as_chunks_mut::<3>().0.iter_mut().zip(0..) {
        let Some(tetrahedron) = dual.tetrahedra.get(corners.at(corner) as usize) else { break };
        let [a, b, c] = FACES.at(tetrahedron.corner_of(site) % 4);
        for (side, (own, left_behind)) in leaving.iter_mut().zip([(a, b), (b, c), (c, a)]) {
            let beyond = tetrahedron.beyond.at(u32::from(left_behind) % 4) / 4;
            prefetch(dual.tetrahedra.get(beyond as usize));
            let reached = corner_of.get_or_insert(beyond, found);
            corners.set(reached, beyond);
            found += u32::from(reached == found);
            *side = Side { face: !tetrahedron.corners.at(u32::from(own) % 4), next: 3 * reached };
        }
    }
    Ok(())
}

/// Goes round each face once, and gives its sides their final form.
#[inline(never)]
fn name_faces(
    dual: &Dual<'_>,
    site: u32,
    corners: &[u32],
    sides: &mut [Side],
    faces: &mut [Bisector],
) {
    for side in 0..sides.count() {
        let Side { face, next: base } = sides.at(side);
        if let Some([_, second, third]) = sides.get(base as usize..).and_then(<[_]>::first_chunk) {
            // Of the three sides that leave that corner, the one on the same face.
            let next = base + u32::from(second.face == face) + 2 * u32::from(third.face == face);
            sides.set(side, Side { face, next });
        }
    }
    let (own, mut start) = (dual.site(site), 0);
    for (bisector, face) in faces.iter_mut().zip(0..) {
        // Skips the sides that have their face: an inverted site has the top bit set.
        while sides.get(start as usize).is_some_and(|side| side.face <= NONE / 2) {
            start += 1;
        }
        let (name, mut side, mut lowest) = (sides.at(start).face, start, u64::MAX);
        while let Some(own) = sides.get_mut(side as usize).filter(|side| side.face == name) {
            // The lowest tetrahedron, with its side in the lower half of the word.
            lowest = lowest.min(u64::from(corners.at(side / 3)) << 32 | u64::from(side));
            (own.face, side) = (face, own.next);
        }
        let other = dual.site(!name);
        let normal = exact::difference(other, own);
        let at_origin =
            -(exact::dot(normal, [own[0] + other[0], own[1] + other[1], own[2] + other[2]])
                << ((dual.shift - 1) % 16));
        *bisector = Bisector { normal, neighbour: !name, at_origin, first_side: lowest as u32 };
    }
}
