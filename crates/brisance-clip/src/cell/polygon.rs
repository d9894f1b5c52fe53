//! One triangle clipped by a cell's bisectors, with no arithmetic on rounded points: Sutherland and
//! Hodgman's clipping, on planes in place of points as in Bernstein and Fussell, "Fast, Exact,
//! Linear Booleans" (2009).
//!
//! The polygon is a ring of lines in the triangle's plane: its three edges, and bisectors. A line
//! is its values at the triangle's corners, and a vertex is where one line ends and the next
//! begins. Which side of a third line it lies on is the sign of the determinant of all three.
//!
//! Ties: site `i` has the weight ε^i, so in cell `i` the value of the bisector with `j` gains
//! wj − wi. Where a determinant is zero, the lowest site whose weight changes it decides. That is
//! the rule of the tetrahedralization, so all cells agree with it and with each other.

use brisance_arena::{Arena, Full, NONE, Slots, words_of};
use brisance_math::exact::{self, Point, wide};
use brisance_math::ratio;
use brisance_voronoi::{Bisector, Polyhedron};
use bytemuck::{Pod, Zeroable};

use super::survey::ClipVertex;

/// Lines below this are the triangle's edges, named by the corner that they leave.
pub const EDGES: u32 = 3;

/// Rough values are scaled to this many bits, and so are off by under one.
const ROUGH_BITS: u32 = 29;
/// Rough weights are then off by under 5.01, and a rough determinant by under 21.1 × 2^29.
const ROUGH_ERROR: i64 = 1 << 34;

/// A line in a triangle's plane, with the cell on its negative side.
///
/// A bisector that passes through the triangle has values under 2^49: its normal is at most 2^23
/// in each component, and the triangle little over 2^24 wide.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, packed(4))]
pub struct Line {
    values: [i64; 3],
    rough: [i32; 3],
    /// [`NONE`] for an edge, and likewise the neighbour.
    face: u32,
    neighbour: u32,
}

/// Where a line of the polygon begins.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    line: u32,
    /// Rough barycentric weights.
    place: [i32; 3],
}

/// Where a triangle lies against a bisector.
#[derive(Clone, Copy, PartialEq)]
pub enum Placing {
    Inside,
    Across,
    Outside,
}

/// The corner at which a triangle's edge ends.
#[inline(always)]
pub fn after(edge: u32) -> u32 {
    if edge < 2 { edge + 1 } else { 0 }
}

/// Barycentric weights, each under 2^99, of the point on both lines. They sum to a positive number
/// if the way from the first line to the second turns left.
pub fn weights([ja, jb, jc]: [i64; 3], [ka, kb, kc]: [i64; 3]) -> [i128; 3] {
    [minor(jb, kc, jc, kb), minor(jc, ka, ja, kc), minor(ja, kb, jb, ka)]
}

#[cfg_attr(small, inline(never))]
fn minor(a: i64, b: i64, c: i64, d: i64) -> i128 {
    wide(a, b) - wide(c, d)
}

/// The bisector's values at a triangle's corners.
#[inline(always)]
pub fn values(bisector: &Bisector, [a, b, c]: &[Point; 3]) -> [i64; 3] {
    [bisector.value(*a), bisector.value(*b), bisector.value(*c)]
}

/// The least value that is outside a bisector of `site`: a point on it belongs to the lower site.
#[inline(always)]
pub fn least_outside(bisector: &Bisector, site: u32) -> i64 {
    (bisector.neighbour > site).into()
}

/// The determinant of three lines, in two halves of under 125 bits: 2^24 × the first + the second.
#[inline(never)]
fn determinant(first: &Line, second: &Line, third: [i64; 3]) -> (i128, u32) {
    let (mut high, mut low) = (0i128, 0i128);
    // One weight at a time, which takes less stack than all three.
    for (value, corner) in third.into_iter().zip(0..) {
        let (j, k, next, last) = (first.values, second.values, after(corner), after(after(corner)));
        let weight = minor(j.at(next), k.at(last), j.at(last), k.at(next));
        high += ratio::times(weight, (value >> 24) as i32);
        low += ratio::times(weight, value as i32 & ((1 << 24) - 1));
    }
    (high + (low >> 24), low as u32 % (1 << 24))
}

/// Whether the vertex where the polygon turns from the first line to the second is outside the third.
#[cold]
fn is_exactly_outside(lines: [&Line; 3], site: u32) -> bool {
    let [mut a, mut b, mut c] = lines;
    let (high, low) = determinant(a, b, c.values);
    if high != 0 || low != 0 {
        return high >= 0;
    }
    // A neighbour's weight adds to its line's values, and the cell's own takes from them all.
    let (mut lowest, mut is_outside, mut own) = (NONE, false, 0);
    for _ in lines {
        let (high, low) = if c.neighbour == NONE { (0, 0) } else { determinant(a, b, [1; 3]) };
        let slope = (high << 24) + i128::from(low);
        if slope != 0 && c.neighbour < lowest {
            (lowest, is_outside) = (c.neighbour, slope > 0);
        }
        own -= slope;
        (a, b, c) = (b, c, a);
    }
    if own != 0 && site < lowest { own > 0 } else { is_outside }
}

/// Scratch for clipping one triangle after another.
pub struct Polygon<'a> {
    site: u32,
    /// The edges, then the bisectors that pass through the triangle.
    lines: &'a mut [Line],
    line_count: u32,
    /// What is left of the triangle, anticlockwise, is the first `count` of these.
    vertices: &'a mut [Vertex],
    spare: &'a mut [Vertex],
    count: u32,
}

impl<'a> Polygon<'a> {
    /// What [`Polygon::new`] takes.
    pub fn words(bisectors: usize) -> usize {
        (bisectors + EDGES as usize) * (words_of::<Line>() + 2 * words_of::<Vertex>())
    }

    pub fn new(site: u32, bisectors: usize, arena: &mut Arena<'a>) -> Result<Self, Full> {
        let most = bisectors + EDGES as usize;
        let lines = arena.take::<Line>(most)?;
        for (line, edge) in lines.iter_mut().zip(0..EDGES) {
            // Minus one at the opposite corner.
            let [a, b, c] = [-i32::from(edge == 1), -i32::from(edge == 2), -i32::from(edge == 0)];
            let rough = [a << ROUGH_BITS, b << ROUGH_BITS, c << ROUGH_BITS];
            *line =
                Line { values: [a.into(), b.into(), c.into()], rough, face: NONE, neighbour: NONE };
        }
        Ok(Self {
            site,
            lines,
            line_count: EDGES,
            vertices: arena.take(most)?,
            spare: arena.take(most)?,
            count: 0,
        })
    }

    /// Forgets the last triangle.
    #[inline(always)]
    pub fn clear(&mut self) {
        (self.line_count, self.count) = (EDGES, 0);
    }

    /// Tries a bisector, and keeps it if it passes through the triangle.
    #[cfg_attr(not(small), inline(always))]
    #[cfg_attr(small, inline(never))]
    pub fn offer(&mut self, bisector: &Bisector, face: u32, points: &[Point; 3]) -> Placing {
        let values = values(bisector, points);
        let least_outside = least_outside(bisector, self.site);
        let [a, b, c] =
            [values[0] - least_outside, values[1] - least_outside, values[2] - least_outside];
        // The sign bits tell whether all three are negative, and then whether none is.
        if a & b & c < 0 {
            return Placing::Inside;
        }
        if a | b | c >= 0 {
            return Placing::Outside;
        }
        let neighbour = bisector.neighbour;
        self.lines.update(self.line_count, |line| {
            (line.values, line.face, line.neighbour) = (values, face, neighbour)
        });
        self.line_count += 1;
        Placing::Across
    }

    /// Clips the whole triangle by the bisectors that were kept.
    #[inline(never)]
    pub fn clip(&mut self) {
        const ONE: i32 = 1 << (ROUGH_BITS + 1);
        let Some(first) = self.vertices.first_chunk_mut() else { return };
        let corner = |line, place| Vertex { line, place };
        *first = [corner(0, [ONE, 0, 0]), corner(1, [0, ONE, 0]), corner(2, [0, 0, ONE])];
        self.count = 3;
        for line in EDGES..self.line_count {
            self.lines.update(line, |line| line.rough = roughly(line.values));
            let ring = self.vertices.get(..self.count as usize).unwrap_or_default();
            self.count = clip_by(self.lines, (line, self.site), ring, self.spare).unwrap_or(0);
            core::mem::swap(&mut self.vertices, &mut self.spare);
            if self.count == 0 {
                return;
            }
        }
    }

    /// Each vertex, as the line that ends there and the line that begins.
    #[inline(always)]
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = (u32, u32)> {
        let vertices = self.vertices.get(..self.count as usize).unwrap_or_default();
        let mut before = vertices.last().map_or(0, |vertex| vertex.line);
        vertices
            .iter()
            .map(move |vertex| (core::mem::replace(&mut before, vertex.line), vertex.line))
    }

    /// Each vertex, by its name.
    #[inline(always)]
    pub fn names(&self, shape: &Polyhedron<'_>) -> impl ExactSizeIterator<Item = ClipVertex> {
        let face = |line: u32| self.lines.get(line as usize).map_or(NONE, |line| line.face);
        self.vertices().map(move |(before, after)| match (face(before), face(after)) {
            (NONE, NONE) => ClipVertex::Corner(after),
            (NONE, face) => ClipVertex::Edge { edge: before, face, leaves: true },
            (face, NONE) => ClipVertex::Edge { edge: after, face, leaves: false },
            (face, other) => {
                // The polygon turns left, so the side of `face` runs with the triangle's normal.
                let mut ring = shape.ring(shape.faces.at(face).first_side);
                let side = ring.find(|&side| shape.face(shape.twin(side)) == other);
                ClipVertex::Crossing { side: side.unwrap_or(u32::MAX) }
            }
        })
    }

    /// Whether the vertex between two lines is outside a bisector that was kept after clipping.
    pub fn is_outside_last(&self, before: u32, after: u32) -> bool {
        match (
            self.lines.get(before as usize),
            self.lines.get(after as usize),
            self.lines.get(self.line_count as usize - 1),
        ) {
            (Some(a), Some(b), Some(c)) => is_exactly_outside([a, b, c], self.site),
            _ => false,
        }
    }
}

/// The values, scaled alike to [`ROUGH_BITS`].
#[inline(always)]
fn roughly([a, b, c]: [i64; 3]) -> [i32; 3] {
    // `x ^ x >> 63` is |x|, or one under.
    let bits = 64 - ((a ^ a >> 63) | (b ^ b >> 63) | (c ^ c >> 63)).leading_zeros();
    let Some(excess) = bits.checked_sub(ROUGH_BITS) else {
        let spare = (ROUGH_BITS - bits) % 32;
        return [(a as i32) << spare, (b as i32) << spare, (c as i32) << spare];
    };
    [(a >> (excess % 32)) as i32, (b >> (excess % 32)) as i32, (c >> (excess % 32)) as i32]
}

/// Writes to `kept` what is left of `ring` inside a line of the cell of `site`, and counts that.
#[cfg_attr(not(small), inline(always))]
#[cfg_attr(small, inline(never))]
fn clip_by(
    lines: &[Line],
    (line, site): (u32, u32),
    ring: &[Vertex],
    kept: &mut [Vertex],
) -> Option<u32> {
    let (cutter, (last, rest)) = (lines.get(line as usize)?, ring.split_last()?);
    let rough = cutter.rough;
    let mut was_outside = is_outside(lines, rest.last()?.line, last, (cutter, rough), site);
    let (mut before, mut count) = (last.line, 0);
    for vertex in ring {
        let is_outside = is_outside(lines, before, vertex, (cutter, rough), site);
        if is_outside != was_outside {
            // The polygon turns on to the cutter as it leaves, and off it as it comes back.
            let [x, y, z] = exact::cross(lines.get(before as usize)?.rough, rough);
            let [x, y, z] =
                [(x >> ROUGH_BITS) as i32, (y >> ROUGH_BITS) as i32, (z >> ROUGH_BITS) as i32];
            // Inverting negates, to within the same error.
            let (after, flip) = if is_outside { (line, 0) } else { (before, -1) };
            *kept.get_mut(count)? = Vertex { line: after, place: [x ^ flip, y ^ flip, z ^ flip] };
            count += 1;
        }
        if let Some(slot) = kept.get_mut(count).filter(|_| !(cfg!(small) && is_outside)) {
            (*slot, count) = (*vertex, count + usize::from(!is_outside));
        }
        (before, was_outside) = (vertex.line, is_outside);
    }
    Some(count as u32)
}

#[inline(always)]
fn is_outside(
    lines: &[Line],
    before: u32,
    vertex: &Vertex,
    (cutter, rough): (&Line, [i32; 3]),
    site: u32,
) -> bool {
    // In units of the error.
    let rough = (exact::dot(vertex.place, rough) >> ROUGH_ERROR.ilog2()) as i32;
    if !(-1..1).contains(&rough) {
        return rough > 0;
    }
    match (lines.get(before as usize), lines.get(vertex.line as usize)) {
        (Some(a), Some(b)) => is_exactly_outside([a, b, cutter], site),
        _ => false,
    }
}
