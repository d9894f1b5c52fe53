//! Finds what is left of each triangle in a cell, and counts what the cell's mesh will need.

use brisance_arena::{Arena, Full, NONE, Slots, Stack};
use brisance_math::exact;
use brisance_voronoi::internal::{Bisector, Polyhedron};

use super::polygon::{Placing, Polygon, least_outside};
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

/// Sets of faces are the bits of a word. The last bit stands for all faces from there on, which are
/// never settled by a box.
const THE_REST: u32 = 31;

/// The faces in a set, the rest aside.
#[inline(always)]
fn members(set: u32) -> impl Iterator<Item = u32> {
    let mut set = set & !(1 << THE_REST);
    core::iter::from_fn(move || {
        let face = (set != 0).then(|| set.trailing_zeros())?;
        set &= set - 1;
        Some(face)
    })
}

/// How many vertices the sieve remembers. Their numbers are in spatial order, so a few do.
const RECENT: u32 = 64;

/// Tells which faces of the cell the solid's vertices are outside.
struct Sieve<'a, 'b> {
    plan: &'a Plan<'a>,
    shape: &'a Polyhedron<'a>,
    /// A vertex and its answer.
    recent: &'b mut [[u32; 2]],
}

impl Sieve<'_, '_> {
    /// The vertex is inside all faces but `tests`, so the answer holds for later triangles too.
    /// It may be outside the rest.
    #[inline(always)]
    fn outside(&mut self, vertex: u32, tests: u32) -> u32 {
        let Some(entry) = self.recent.get_mut((vertex % RECENT) as usize) else { return 0 };
        if entry[0] != vertex {
            let (point, mut outside) = (self.plan.point(vertex), tests & 1 << THE_REST);
            for face in members(tests) {
                let Some(bisector) = self.shape.faces.get(face as usize) else { break };
                outside |=
                    u32::from(bisector.value(point) >= least_outside(bisector, self.shape.site))
                        << face;
            }
            *entry = [vertex, outside];
        }
        entry[1]
    }
}

#[inline(never)]
fn clip(
    plan: &Plan<'_>,
    shape: &Polyhedron<'_>,
    triangle: u32,
    tests: u32,
    polygon: &mut Polygon<'_>,
) {
    let points = plan.points(triangle);
    polygon.clear();
    for (bisector, face) in shape.faces.iter().zip(0u32..) {
        if tests >> face.min(THE_REST) & 1 != 0
            && polygon.offer(bisector, face, &points) == Placing::Outside
        {
            return;
        }
    }
    polygon.clip();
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
        let sieve = &mut Sieve { plan, shape, recent: arena.filled(RECENT as usize, [NONE; 2])? };
        survey.records =
            arena.collect(|records| survey.search(sieve, reach, &mut polygon, records))?;
        Ok(survey)
    }

    fn search(
        &mut self,
        sieve: &mut Sieve<'_, '_>,
        reach: Bounds,
        polygon: &mut Polygon<'_>,
        records: &mut Stack<'_, u32>,
    ) -> Result<(), Full> {
        let (plan, shape) = (sieve.plan, sieve.shape);
        let girth =
            |[low, high]: Bounds| (high[0] - low[0]) + (high[1] - low[1]) + (high[2] - low[2]);
        let (near, large) = (tree::grown(reach, plan.snap.reach), girth(reach) / 2);
        let narrow = |bounds: Bounds, tests: u32| {
            tree::overlap(bounds, near).then_some(())?;
            // So large a box would settle too few faces to pay for trying them.
            if girth(bounds) > large {
                return Some(tests);
            }
            let (probe, mut open) = (Probe::new(bounds, plan.snap.reach), tests);
            for face in members(tests) {
                let placing = probe.placing(shape.faces.get(face as usize)?);
                (placing != Placing::Outside).then_some(())?;
                open ^= u32::from(placing == Placing::Inside) << face;
            }
            Some(open)
        };
        let all = u32::MAX >> 32u32.saturating_sub(shape.faces.count()).min(31);
        let (mut search, mut whole, mut first_uses) = (plan.solid.search(all), 0, 0);
        while let Some((run, tests)) = search.next(&narrow) {
            for triangle in run {
                let stored = plan.solid.sections.corners.at(triangle);
                if tests != 0 {
                    if (tests == all || tests >= 1 << THE_REST) && !plan.reaches(triangle, reach) {
                        continue;
                    }
                    let mut outside = plan.solid.vertices(triangle);
                    outside.iter_mut().for_each(|corner| *corner = sieve.outside(*corner, tests));
                    let [a, b, c] = outside;
                    if (a & b & c) << 1 != 0 {
                        continue;
                    }
                    if a | b | c != 0 {
                        if (a | b | c).is_power_of_two() && a | b | c < 1 << THE_REST {
                            polygon.clip_by_one(
                                (a | b | c).trailing_zeros(),
                                [a != 0, b != 0, c != 0],
                            );
                        } else {
                            clip(plan, shape, triangle, a | b | c, polygon);
                        }
                        self.add_polygon(plan, shape, triangle, polygon, records)?;
                        continue;
                    }
                }
                records.push(triangle)?;
                whole += 1;
                first_uses +=
                    (stored[0].get() >> 31) + (stored[1].get() >> 31) + (stored[2].get() >> 31);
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
        polygon: &Polygon<'_>,
        records: &mut Stack<'_, u32>,
    ) -> Result<(), Full> {
        let Some(fan) = polygon.count().checked_sub(2) else { return Ok(()) };
        self.triangles += fan;
        records.push(triangle | CLIPPED)?;
        records.push(polygon.count())?;
        for (before, after) in polygon.vertices() {
            let name = match (polygon.face(before), polygon.face(after)) {
                // Each vertex is counted by one of its polygons: its first, or the one that leaves.
                (None, None) => {
                    self.shared_vertices +=
                        plan.solid.sections.corners.as_flattened().at(3 * triangle + after).get()
                            >> 31;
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
