//! Outcodes: which faces of a cell a box or a vertex of the solid is outside.

use brisance_arena::sets;
use brisance_math::exact::{self, Point};
use brisance_voronoi::{Bisector, Polyhedron};

use super::polygon::{Placing, least_outside};
use crate::solid::format::CoarseBox;
use crate::solid::tree::{self, Bounds, Cull};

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

/// Gives outcodes. Classifiers differ in how many faces they settle for a box, and never in an answer.
pub trait Classifier: Cull {
    /// Those of `tests` that the point is outside. It may be outside the rest.
    fn outside(&self, point: Point, tests: u32) -> u32;
}

/// Tries one face after another, exactly.
pub struct Plain<'a> {
    shape: &'a Polyhedron<'a>,
    /// A box round all that matters.
    pub near: Bounds,
    /// How far a vertex may be snapped out of its box.
    pub margin: i32,
    /// A larger box, by the sum of its three sides, would settle too few faces to pay for trying them.
    large: i32,
}

impl<'a> Plain<'a> {
    #[inline(always)]
    pub fn new(shape: &'a Polyhedron<'a>, bounds: Bounds, margin: i32) -> Self {
        Self { shape, near: tree::grown(bounds, margin), margin, large: edge_sum(bounds) / 2 }
    }

    /// Whether a box has this placing against each of some faces.
    #[cfg(not(small))]
    pub fn is_wholly(&self, bounds: &CoarseBox, faces: u32, placing: Placing) -> bool {
        let probe = Probe::new(bounds.get(), self.margin);
        members(faces).all(|face| {
            self.shape.faces.get(face as usize).is_some_and(|face| probe.placing(face) == placing)
        })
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

impl Classifier for Plain<'_> {
    #[inline(always)]
    fn outside(&self, point: Point, tests: u32) -> u32 {
        let mut outside = tests & 1 << THE_REST;
        for face in members(tests) {
            let Some(bisector) = self.shape.faces.get(face as usize) else { break };
            let least = least_outside(bisector, self.shape.site);
            outside |= u32::from(bisector.value(point) >= least) << face;
        }
        outside
    }
}

#[inline(always)]
fn edge_sum([low, high]: Bounds) -> i32 {
    (high[0] - low[0]) + (high[1] - low[1]) + (high[2] - low[2])
}
