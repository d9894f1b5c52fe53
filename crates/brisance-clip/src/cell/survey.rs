//! Finds what is left of each triangle in a cell, and counts what the cell's mesh will need.

use brisance_arena::{Arena, Full, Slots, Stack};
use brisance_math::exact;
use brisance_voronoi::internal::{Bisector, Polyhedron};

use super::polygon::{Placing, Polygon};
use crate::plan::Plan;
use crate::solid::tree::{self, Bounds};

/// A polygon's vertex, by what makes it.
#[derive(Clone, Copy)]
pub enum Name {
    /// One of the triangle's own.
    Corner(u32),
    /// Where an edge leaves the cell through a face, or comes into it.
    Edge { edge: u32, face: u32, leaves: bool },
    /// Where the triangle crosses an edge of the cell, which `side` follows out of the solid.
    Crossing { side: u32 },
}

impl Name {
    #[inline(always)]
    fn pack(self) -> u32 {
        match self {
            Self::Corner(corner) => corner << 2,
            Self::Edge { edge, face, leaves } => face << 4 | edge << 2 | (1 + u32::from(leaves)),
            Self::Crossing { side } => side << 2 | 3,
        }
    }

    #[inline(always)]
    pub fn unpack(word: u32) -> Self {
        let (edge, face) = (word >> 2 & 3, word >> 4);
        match word % 4 {
            0 => Self::Corner(edge),
            3 => Self::Crossing { side: word >> 2 },
            kind => Self::Edge { edge, face, leaves: kind == 2 },
        }
    }
}

/// Set on a triangle in [`Survey::records`] that is cut.
pub const CLIPPED: u32 = 1 << 31;

pub struct Survey<'a> {
    /// The triangles in rising order. A clipped one is followed by a count and that many names.
    pub records: &'a [u32],
    /// For each side of the cell, how much the winding number rises along it.
    pub rises: &'a mut [i32],
    /// For each face of the cell, how many polygons have an edge on it.
    pub segments: &'a mut [u32],
    pub segment_count: u32,
    pub triangles: u32,
    /// The vertices that several polygons have: the solid's own, and those on its edges.
    pub shared_vertices: u32,
    pub crossings: u32,
}

/// A box as twice its centre, and its size.
pub struct Probe([exact::Point; 2]);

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
        let reach = exact::dot([x.abs(), y.abs(), z.abs()], self.0[1]);
        if middle > reach {
            Placing::Outside
        } else if middle < -reach {
            Placing::Inside
        } else {
            Placing::Across
        }
    }
}

/// Calls `visit` on each face among `tests` until it gives `None`. Bit `k` stands for faces `k`,
/// `k + 32` and so on, so a word serves a cell with any number of faces.
#[inline(always)]
fn each_face(
    faces: &[Bisector],
    mut tests: u32,
    mut visit: impl FnMut(u32, &Bisector) -> Option<()>,
) -> Option<()> {
    while tests != 0 {
        let mut face = tests.trailing_zeros();
        while let Some(bisector) = faces.get(face as usize) {
            visit(face, bisector)?;
            face += 32;
        }
        tests &= tests - 1;
    }
    Some(())
}

impl<'a> Survey<'a> {
    #[inline(never)]
    pub fn new(
        plan: &Plan<'_>,
        shape: &Polyhedron<'_>,
        reach: Bounds,
        arena: &mut Arena<'a>,
    ) -> Result<Self, Full> {
        let mut survey = Self {
            records: &[],
            rises: arena.filled(shape.sides.len(), 0)?,
            segments: arena.filled(shape.faces.len(), 0)?,
            segment_count: 0,
            triangles: 0,
            shared_vertices: 0,
            crossings: 0,
        };
        let mut polygon = Polygon::new(shape.site, shape.faces.len(), arena)?;
        survey.records =
            arena.collect(|records| survey.search(plan, shape, reach, &mut polygon, records))?;
        Ok(survey)
    }

    fn search(
        &mut self,
        plan: &Plan<'_>,
        shape: &Polyhedron<'_>,
        reach: Bounds,
        polygon: &mut Polygon<'_>,
        records: &mut Stack<'_, u32>,
    ) -> Result<(), Full> {
        let girth =
            |[low, high]: Bounds| (high[0] - low[0]) + (high[1] - low[1]) + (high[2] - low[2]);
        let (near, large) = (tree::grown(reach, plan.snap.reach), girth(reach) / 2);
        let narrow = |bounds: Bounds, tests: u32| {
            tree::overlap(bounds, near).then_some(())?;
            // So large a box would settle too few faces to pay for trying them.
            if girth(bounds) > large {
                return Some(tests);
            }
            let (probe, mut open) = (Probe::new(bounds, plan.snap.reach), 0);
            each_face(shape.faces, tests, |face, bisector| {
                let placing = probe.placing(bisector);
                open |= u32::from(placing == Placing::Across) << (face % 32);
                (placing != Placing::Outside).then_some(())
            })?;
            Some(open)
        };
        let mut search =
            plan.solid.search(u32::MAX >> 32u32.saturating_sub(shape.faces.count()).min(31));
        let (mut whole, mut first_uses) = (0, 0);
        while let Some((run, tests)) = search.next(narrow) {
            for triangle in run {
                if tests != 0 {
                    let points = plan.points(triangle);
                    if tests.count_ones() > 3 && !tree::overlap(tree::around(points), reach) {
                        continue;
                    }
                    polygon.clear();
                    let offer = |face, bisector: &_| {
                        (polygon.offer(bisector, face, &points) != Placing::Outside).then_some(())
                    };
                    if each_face(shape.faces, tests, offer).is_none() {
                        continue;
                    }
                    if polygon.is_crossed() {
                        self.add_polygon(plan, shape, triangle, polygon, records)?;
                        continue;
                    }
                }
                records.push(triangle)?;
                let [a, b, c] = plan.solid.sections.corners.at(triangle);
                (whole, first_uses) =
                    (whole + 1, first_uses + (a.get() >> 31) + (b.get() >> 31) + (c.get() >> 31));
            }
        }
        self.triangles += whole;
        self.shared_vertices += first_uses;
        Ok(())
    }

    #[inline(never)]
    fn add_polygon(
        &mut self,
        plan: &Plan<'_>,
        shape: &Polyhedron<'_>,
        triangle: u32,
        polygon: &mut Polygon<'_>,
        records: &mut Stack<'_, u32>,
    ) -> Result<(), Full> {
        polygon.clip();
        let Some(fan) = polygon.count().checked_sub(2) else { return Ok(()) };
        self.triangles += fan;
        records.push(triangle | CLIPPED)?;
        records.push(polygon.count())?;
        for (before, after) in polygon.vertices() {
            let name = match (polygon.face(before), polygon.face(after)) {
                // Each vertex is counted by one of its polygons: its first, or the one that leaves.
                (None, None) => {
                    self.shared_vertices +=
                        plan.solid.sections.corners.at(triangle).at(after).get() >> 31;
                    Name::Corner(after)
                }
                (None, Some(face)) => {
                    self.shared_vertices += 1;
                    Name::Edge { edge: before, face, leaves: true }
                }
                (Some(face), None) => Name::Edge { edge: after, face, leaves: false },
                (Some(face), Some(other)) => {
                    // The polygon turns left, so the side of `face` runs with the triangle's normal.
                    let mut ring = shape.ring(shape.faces.at(face).first_side);
                    let side = ring
                        .find(|&side| shape.sides.at(shape.twin(side)).face == other)
                        .unwrap_or(u32::MAX);
                    self.rises.update(side, |rise| *rise -= 1);
                    self.rises.update(shape.twin(side), |rise| *rise += 1);
                    self.crossings += 1;
                    Name::Crossing { side }
                }
            };
            if let Some(face) = polygon.face(after) {
                self.segments.update(face, |count| *count += 1);
                self.segment_count += 1;
            }
            records.push(name.pack())?;
        }
        Ok(())
    }
}
