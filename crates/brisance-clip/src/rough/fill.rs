//! Keeps the part of a triangle that is inside the other mesh.
//!
//! Its boundary is its segments and the stretches of its edges that are inside, as a flat cap's is.
//! Where shells overlap, a corner has a vertex for each layer. Nothing here depends on how a cell
//! numbers its vertices, so both sides of a facet get the same triangles.

use brisance_arena::{Arena, Full, Slots, Stack, sort};
use bytemuck::{Pod, Zeroable};

use super::cracks::ends_of;
use super::outline::Outline;
use super::predicates::Triangle;
use crate::cell::{Draft, plane_axes};

/// The vertices at a triangle's corner.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Layers {
    pub first: u32,
    /// How often the other mesh winds round it.
    pub winding: i32,
}

impl Layers {
    pub fn vertices(self) -> core::ops::Range<u32> {
        self.first..self.first + self.winding.unsigned_abs()
    }
}

/// A segment, with the part to keep on its left.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Crack {
    pub ends: [u32; 2],
    /// The edge of this triangle that each end lies on, or any number from 3 on.
    pub edges: [u32; 2],
    /// The triangle of the other mesh.
    pub other: u32,
}

/// A triangle of either mesh.
pub struct Face<'a> {
    pub triangle: Triangle,
    /// Its vertices in its own mesh. Their order gives each edge one direction.
    pub vertices: [u32; 3],
    pub corners: [Layers; 3],
    pub other: &'a dyn Fn(u32) -> Triangle,
    pub source: u32,
    pub is_turned: bool,
}

/// The most triangles that a face with these corners and this many cracks can come to.
pub fn most(corners: [Layers; 3], cracks: usize) -> usize {
    // A hole has three cracks or more, and its bridge adds two triangles.
    if cracks == 0 {
        corners[0].vertices().len()
    } else {
        most_edges(corners, cracks) + 2 * (cracks / 3)
    }
}

/// The stretches have no more ends than the cracks and twice the corners have.
fn most_edges(corners: [Layers; 3], cracks: usize) -> usize {
    corners.iter().map(|corner| corner.vertices().len()).sum::<usize>() + 2 * cracks
}

impl Face<'_> {
    /// `links` has the room that an [`Outline`] needs for the draft's vertices.
    pub fn fill(
        &self,
        cracks: &mut dyn ExactSizeIterator<Item = Crack>,
        links: &mut [u32],
        draft: &mut Draft<'_>,
        arena: &mut Arena<'_>,
    ) -> Result<(), Full> {
        if cracks.len() > 0 {
            return arena.scope(|arena| {
                let listed = arena.take(cracks.len())?;
                listed.iter_mut().zip(cracks).for_each(|(slot, crack)| *slot = crack);
                self.fill_crossed(listed, links, draft, arena)
            });
        }
        let winding = self.corners[0].winding;
        (0..winding.unsigned_abs()).try_for_each(|layer| {
            let [a, b, c] = self.corners.map(|corner| corner.first + layer);
            self.add(if winding < 0 { [a, c, b] } else { [a, b, c] }, draft)
        })
    }

    fn add(&self, [a, b, c]: [u32; 3], draft: &mut Draft<'_>) -> Result<(), Full> {
        draft.add_triangle(if self.is_turned { [a, c, b] } else { [a, b, c] }, self.source)
    }

    #[inline(never)]
    fn fill_crossed(
        &self,
        cracks: &[Crack],
        links: &mut [u32],
        draft: &mut Draft<'_>,
        arena: &mut Arena<'_>,
    ) -> Result<(), Full> {
        let mut outline = Outline::new(most_edges(self.corners, cracks.len()), links, arena)?;
        cracks.iter().try_for_each(|crack| outline.add(crack.ends))?;
        for edge in 0..3 {
            arena.scope(|arena| self.add_stretches(edge, cracks, &mut outline, arena))?;
        }
        let axes = self.axes();
        let flat = |vertex| axes.map(|axis| draft.points.at(vertex).at(axis));
        let triangles = outline.fill(cracks.len(), &flat, arena)?;
        triangles.iter().try_for_each(|&triangle| self.add(triangle, draft))
    }

    /// The two axes on which it is drawn.
    fn axes(&self) -> [u32; 2] {
        let normal = self.triangle.normal;
        let longest = normal.iter().fold(0, |bits, part| bits | part.abs());
        let excess = 34u32.saturating_sub(longest.leading_zeros());
        plane_axes(normal.map(|part| (part >> excess) as i32)).map(|axis| axis % 3)
    }

    /// Adds the stretches of one edge that are inside. It goes from the lower
    /// vertex, so that the triangle across the edge pairs the layers alike.
    #[inline(never)]
    fn add_stretches(
        &self,
        edge: u32,
        cracks: &[Crack],
        outline: &mut Outline<'_>,
        arena: &mut Arena<'_>,
    ) -> Result<(), Full> {
        let [first, second] = ends_of(edge, self.vertices);
        let is_reversed = first > second;
        let (mut points, mut corners) =
            (ends_of(edge, self.triangle.points), ends_of(edge, self.corners));
        if is_reversed {
            (points, corners) = ([points[1], points[0]], [corners[1], corners[0]]);
        }
        // Each is twice its crack's index, plus one if it ends that crack.
        let crossings = arena.collect(|crossings| {
            let ends = 0..2 * cracks.count();
            let mut ends = ends.filter(|end| cracks.at(end / 2).edges.at(end % 2) == edge);
            ends.try_for_each(|end| crossings.push(end))
        })?;
        sort::by(crossings, |a: &u32, b: &u32| {
            let (a, b) = (cracks.at(a / 2).other, cracks.at(b / 2).other);
            let order = (self.other)(a).order_along(&(self.other)(b), points[0], points[1]);
            order.then(a.cmp(&b)).is_lt()
        });

        let mut open = arena.stack::<u32>(corners[0].vertices().len() + crossings.len())?;
        corners[0].vertices().try_for_each(|vertex| open.push(vertex))?;
        let mut winding = corners[0].winding;
        let mut close = |open: &mut Stack<'_, u32>, end: u32, winding: i32| {
            let Some(start) = open.pop() else { return Ok(()) };
            outline.add(if is_reversed != (winding < 0) { [end, start] } else { [start, end] })
        };
        for &end in crossings.iter() {
            // Going round the triangle, a stretch begins where a crack ends.
            let rise = if (end % 2 == 1) != is_reversed { 1 } else { -1 };
            let vertex = cracks.at(end / 2).ends.at(end % 2);
            if winding * rise < 0 {
                close(&mut open, vertex, winding)?;
            } else {
                open.push(vertex)?;
            }
            winding += rise;
        }
        debug_assert_eq!(winding, corners[1].winding, "an edge's crossings do not add up");
        corners[1].vertices().rev().try_for_each(|vertex| close(&mut open, vertex, winding))
    }
}
