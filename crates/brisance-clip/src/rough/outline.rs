//! The boundary of a part of a triangle, as directed edges, and the triangles that fill it.

use brisance_arena::{Arena, Full, NONE, Slots, Stack};
use bytemuck::{Pod, Zeroable};

use crate::triangulate::{Flat, Loops, Sink, area, flip};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Edge {
    from: u32,
    to: u32,
    /// 1 once it is in a loop.
    is_used: u32,
    /// Another edge from the same vertex, where a mesh is pinched; or [`NONE`].
    sibling: u32,
}

/// The inside is on the left of each edge.
pub struct Outline<'a> {
    edges: Stack<'a, Edge>,
    /// For each vertex, the latest edge that leaves it.
    leaving: &'a mut [u32],
}

impl<'a> Outline<'a> {
    /// `leaving` has a [`NONE`] for each vertex, and [`Outline::fill`] leaves it so.
    pub fn new<'w: 'a>(
        most: usize,
        leaving: &'a mut [u32],
        arena: &mut Arena<'w>,
    ) -> Result<Self, Full> {
        Ok(Self { edges: arena.stack(most)?, leaving })
    }

    pub fn add(&mut self, [from, to]: [u32; 2]) -> Result<(), Full> {
        let sibling = self.leaving.at(from);
        self.leaving.set(from, self.edges.count());
        self.edges.push(Edge { from, to, is_used: 0, sibling })
    }

    /// The triangles that fill it. Only the first `inner` edges can be those of a hole.
    #[inline(never)]
    pub fn fill<'t>(
        mut self,
        inner: usize,
        flat: &dyn Fn(u32) -> Flat,
        arena: &mut Arena<'t>,
    ) -> Result<&'t [[u32; 3]], Full> {
        // A hole has three edges or more, and its bridge adds two triangles.
        let (count, holes) = (self.edges.len(), inner / 3);
        let mut triangles = Gathered(arena.stack(count + 2 * holes)?);
        // Corners are numbered as they are met, and not as the caller's vertices are.
        let (mut vertices, mut flats) = (arena.stack::<u32>(count)?, arena.stack::<Flat>(count)?);
        arena.scope(|arena| {
            let mut loops = Loops::new(count, holes, arena)?;
            for first in 0..self.edges.count() {
                let (mut edge, mut last) = (first, first);
                while let Some(&Edge { from, to, is_used: 0, .. }) = self.edges.get(edge as usize) {
                    loops.add_vertex(vertices.count(), flat(from))?;
                    vertices.push(from)?;
                    flats.push(flat(from))?;
                    let next = self.successor([from, to], first, flat);
                    debug_assert_ne!(next, NONE, "a crack's boundary is open");
                    self.edges.update(edge, |edge| edge.is_used = 1);
                    (edge, last) = (next, last.max(edge));
                }
                loops.close((last as usize) < inner, 0)?;
            }
            loops.fill(&mut triangles, arena)
        })?;
        vertices.iter().for_each(|&vertex| self.leaving.set(vertex, NONE));
        let triangles = triangles.0.into_slice();
        // Cracks are nearly straight over many vertices, and ears cut from them are needles.
        flip::to_delaunay(triangles, &flats, arena)?;
        triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner = vertices.at(*corner));
        Ok(triangles)
    }

    /// The edge that follows one in the loop of `first`. At a pinch it is the sharpest turn to the
    /// left, so that each corner of a loop has only the inside within it.
    fn successor(&self, [from, to]: [u32; 2], first: u32, flat: &dyn Fn(u32) -> Flat) -> u32 {
        let (mut best, mut edge) = (NONE, self.leaving.at(to));
        let is_clockwise = |a, b| area(flat(to), flat(a), flat(b)) < 0;
        while let Some(candidate) = self.edges.get(edge as usize) {
            let is_better = || {
                let (own, rival) = (candidate.to, self.edges.at(best).to);
                let (is_left, is_rival_left) = (is_clockwise(from, own), is_clockwise(from, rival));
                if is_left == is_rival_left { is_clockwise(own, rival) } else { is_left }
            };
            if (candidate.is_used == 0 || edge == first) && (best == NONE || is_better()) {
                best = edge;
            }
            edge = candidate.sibling;
        }
        best
    }
}

struct Gathered<'a>(Stack<'a, [u32; 3]>);

impl Sink for Gathered<'_> {
    fn begin_patch(&mut self) -> Result<(), Full> {
        Ok(())
    }

    fn restart(&mut self) {
        self.0.truncate(0);
    }

    fn triangle(&mut self, a: u32, b: u32, c: u32) -> Result<(), Full> {
        self.0.push([a, b, c])
    }
}
