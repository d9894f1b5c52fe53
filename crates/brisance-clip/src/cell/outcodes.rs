//! Outcodes: which faces of a cell a box or a vertex of the solid is outside.

use core::ops::Range;

use brisance_arena::le::U32;
use brisance_arena::{NONE, Slots, sets};
use brisance_math::exact::{self, Point};
use brisance_voronoi::{Bisector, Polyhedron};

#[cfg(not(small))]
use super::leaf::meets;
use super::polygon::{Placing, least_outside};
use crate::plan::Plan;
use crate::solid::format::{CoarseBox, FIRST_USE};
use crate::solid::tree::{self, Bounds, Cull, LEAF, Search};

/// A box as twice its centre, and its size.
pub struct Probe([Point; 2]);

impl Probe {
    /// The box, grown by `margin` on every side.
    #[inline(always)]
    pub fn new([low, high]: Bounds, margin: i32) -> Self {
        let [x, y, z] = exact::difference(high, low);
        Self([
            [low[0] + high[0], low[1] + high[1], low[2] + high[2]],
            [x + 2 * margin, y + 2 * margin, z + 2 * margin],
        ])
    }

    /// Where the box lies against a bisector. One that touches it is across.
    #[cfg_attr(small, inline(always))]
    pub fn placing(&self, bisector: &Bisector) -> Placing {
        let [x, y, z] = bisector.normal;
        let middle = exact::dot([x, y, z], self.0[0]) + 2 * bisector.at_origin;
        let radius = exact::dot([x.abs(), y.abs(), z.abs()], self.0[1]);
        if middle > radius {
            Placing::Outside
        } else if middle < -radius {
            Placing::Inside
        } else {
            Placing::Across
        }
    }
}

/// Sets of faces are the bits of a word. The last bit stands for all faces from there on, which are
/// never settled by a box.
pub const THE_REST: u32 = 31;

/// The faces in a set, the rest aside.
#[inline(always)]
pub fn members(set: u32) -> impl Iterator<Item = u32> {
    sets::members(set & !(1 << THE_REST))
}

/// The outcodes of a leaf's corners. Those of a triangle that plainly misses the cell may be all ones.
pub type Outcodes = [[u32; 3]; LEAF as usize];

/// How many vertices are remembered, each with the faces that it is outside. Their numbers are in
/// spatial order, so a few do.
pub const RECENT: usize = 64;
pub type Recent = [[u32; 2]; RECENT];

/// Searches a solid for a cell. Searchers differ in how many faces they settle for a box, and never in
/// an outcode.
pub trait Searcher<'a> {
    /// What it falls back on.
    #[cfg(not(small))]
    fn plain(&mut self) -> &mut Plain<'a>;
    /// The next run of triangles that may meet the cell, and the faces that are still open for
    /// them. A run with any is a leaf.
    fn next_run(&mut self) -> Option<(Range<u32>, u32)>;
    /// Those of `tests` that each corner of a leaf is outside. Any may be outside the rest.
    fn outcodes(&mut self, leaf: &[[U32; 3]], tests: u32) -> Outcodes;
}

/// Tries one face after another, exactly.
pub struct Plain<'a> {
    pub plan: &'a Plan<'a>,
    pub shape: &'a Polyhedron<'a>,
    /// A bit for each face.
    pub all_faces: u32,
    /// A box round all that matters.
    pub near: Bounds,
    /// How far a vertex may be snapped out of its box.
    pub margin: i32,
    /// A larger box, by the sum of its three sides, would settle too few faces to pay for trying them.
    large: i32,
    recent: &'a mut Recent,
}

impl<'a> Plain<'a> {
    #[inline(always)]
    pub fn new(
        plan: &'a Plan<'a>,
        shape: &'a Polyhedron<'a>,
        bounds: Bounds,
        recent: &'a mut Recent,
    ) -> Self {
        let all_faces = u32::MAX >> 32u32.saturating_sub(shape.faces.count()).min(31);
        let (margin, large) = (plan.snap.tolerance, edge_sum(bounds) / 2);
        Self { plan, shape, all_faces, near: tree::grown(bounds, margin), margin, large, recent }
    }

    /// Whether a triangle's box meets the one round all that matters.
    #[inline(always)]
    pub fn is_near(&self, [a, b, c]: [U32; 3]) -> bool {
        let vertices = self.plan.solid.sections.vertices;
        let vertex = |corner: U32| vertices.get((corner.get() & !FIRST_USE) as usize);
        let (Some(a), Some(b), Some(c)) = (vertex(a), vertex(b), vertex(c)) else { return false };
        meets([a, b, c], &self.near)
    }

    /// Whether a triangle is larger than all that matters.
    #[cfg(not(small))]
    #[inline(always)]
    pub fn is_large(&self, points: &[Point; 3]) -> bool {
        let mut bounds = tree::EMPTY;
        points.iter().for_each(|point| tree::include(&mut bounds, point));
        edge_sum(bounds) > 2 * self.large
    }

    /// Those of `tests` that a corner is outside. It is inside all others, so the answer holds for
    /// later triangles too.
    #[inline(always)]
    fn recall(&mut self, corner: U32, tests: u32) -> u32 {
        let vertex = corner.get() & !FIRST_USE;
        let slot = vertex as usize % RECENT;
        if self.recent[slot][0] != vertex {
            self.recent[slot] = [vertex, self.outside(vertex, tests)];
        }
        self.recent[slot][1]
    }

    /// Those of `tests` that a vertex is outside.
    #[inline(never)]
    pub fn outside(&self, vertex: u32, tests: u32) -> u32 {
        let (point, mut outside) = (self.plan.point(vertex), tests & 1 << THE_REST);
        for face in members(tests) {
            let Some(bisector) = self.shape.faces.get(face as usize) else { break };
            let least = least_outside(bisector, self.shape.site);
            outside |= u32::from(bisector.value(point) >= least) << face;
        }
        outside
    }

    /// The faces against which a box has this placing.
    #[cfg(not(small))]
    pub fn faces_with(&self, bounds: &CoarseBox, placing: Placing) -> u32 {
        let (probe, faces) = (Probe::new(bounds.get(), self.margin), self.shape.faces.iter());
        faces
            .zip(0..THE_REST)
            .map(|(it, face)| u32::from(probe.placing(it) == placing) << face)
            .sum()
    }

    /// Whether a box is plainly clear of the cell.
    #[cfg(not(small))]
    pub fn misses(&self, bounds: &CoarseBox) -> bool {
        !tree::overlap(bounds.get(), self.near) || self.faces_with(bounds, Placing::Outside) != 0
    }
}

impl Cull for Plain<'_> {
    #[cfg_attr(not(small), inline(always))]
    fn cull(&self, bounds: &CoarseBox, tests: u32) -> Option<u32> {
        let bounds = bounds.get();
        tree::overlap(bounds, self.near).then_some(())?;
        if edge_sum(bounds) > self.large {
            return Some(tests);
        }
        let (probe, mut open) = (Probe::new(bounds, self.margin), tests);
        for face in members(tests) {
            let placing = probe.placing(self.shape.faces.get(face as usize)?);
            (placing != Placing::Outside).then_some(())?;
            // Clears the face's bit if the box is inside it.
            open ^= u32::from(placing == Placing::Inside) << face;
        }
        Some(open)
    }
}

impl<'a> Searcher<'a> for (Plain<'a>, Search<'_>) {
    #[cfg(not(small))]
    fn plain(&mut self) -> &mut Plain<'a> {
        &mut self.0
    }

    #[inline(always)]
    fn next_run(&mut self) -> Option<(Range<u32>, u32)> {
        self.1.next(&self.0)
    }

    #[inline(always)]
    fn outcodes(&mut self, leaf: &[[U32; 3]], tests: u32) -> Outcodes {
        self.0.outcodes(leaf, tests)
    }
}

impl Plain<'_> {
    /// As [`Searcher::outcodes`].
    #[inline(never)]
    pub fn outcodes(&mut self, leaf: &[[U32; 3]], tests: u32) -> Outcodes {
        // A leaf that has settled nothing is large, and most of it may be far away.
        let is_large = tests == self.all_faces || tests >= 1 << THE_REST;
        let mut outcodes = Outcodes::default();
        for (codes, &stored @ [a, b, c]) in outcodes.iter_mut().zip(leaf) {
            *codes = if is_large && !self.is_near(stored) {
                [NONE; 3]
            } else {
                let a = self.recall(a, tests);
                let b = self.recall(b, tests);
                [a, b, self.recall(c, tests)]
            };
        }
        outcodes
    }
}

/// Whether a triangle's box meets another.
#[cfg(small)]
#[inline(always)]
fn meets([a, b, c]: [&crate::solid::format::Vertex; 3], [low, high]: &Bounds) -> bool {
    // Negative if all three corners are beyond the same wall: on sign bits, `&` is "all are
    // negative" and `|` is "any is".
    let beyond = |axis: usize| {
        let (a, b, c) = (a.point()[axis], b.point()[axis], c.point()[axis]);
        let (low, high) = (low[axis], high[axis]);
        (a - low) & (b - low) & (c - low) | (high - a) & (high - b) & (high - c)
    };
    beyond(0) >= 0 && beyond(1) >= 0 && beyond(2) >= 0
}

#[inline(always)]
fn edge_sum([low, high]: Bounds) -> i32 {
    (high[0] - low[0]) + (high[1] - low[1]) + (high[2] - low[2])
}
