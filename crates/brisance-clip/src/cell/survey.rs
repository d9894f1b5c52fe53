//! Finds what is left of each triangle in a cell, and counts what the cell's mesh will need.

use brisance_arena::{Arena, Full, Slots, Stack};
use brisance_math::exact::{self, Point};
use brisance_voronoi::internal::{Bisector, Polyhedron};

use super::polygon::{Cutter, EDGES, Polygon};
use crate::plan::Plan;
use crate::solid::tree::{self, Bounds};

/// A polygon's vertex, by what makes it.
#[derive(Clone, Copy)]
pub enum Name {
    /// One of the triangle's own.
    Corner(u32),
    /// Where an edge comes into the cell through a face.
    Entry { edge: u32, face: u32 },
    /// Where an edge leaves the cell through a face.
    Exit { edge: u32, face: u32 },
    /// Where the triangle crosses an edge of the cell, which `side` follows out of the solid.
    Crossing { side: u32 },
}

impl Name {
    #[inline(always)]
    fn pack(self) -> u32 {
        match self {
            Self::Corner(corner) => corner << 2,
            Self::Entry { edge, face } => face << 4 | edge << 2 | 1,
            Self::Exit { edge, face } => face << 4 | edge << 2 | 2,
            Self::Crossing { side } => side << 2 | 3,
        }
    }

    #[inline(always)]
    pub fn unpack(word: u32) -> Self {
        let (edge, face) = (word >> 2 & 3, word >> 4);
        match word % 4 {
            0 => Self::Corner(edge),
            1 => Self::Entry { edge, face },
            2 => Self::Exit { edge, face },
            _ => Self::Crossing { side: word >> 2 },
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

/// The least and the greatest value of a bisector over a box.
#[inline(always)]
pub fn range(bisector: &Bisector, [low, high]: Bounds) -> (i64, i64) {
    let twice_centre = [low[0] + high[0], low[1] + high[1], low[2] + high[2]];
    let [x, y, z] = bisector.normal;
    let reach = exact::dot([x.abs(), y.abs(), z.abs()], exact::difference(high, low));
    let middle = exact::dot(bisector.normal, twice_centre);
    (((middle - reach) >> 1) + bisector.at_origin, ((middle + reach) >> 1) + bisector.at_origin)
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
    pub fn new(
        plan: &Plan<'_>,
        shape: &Polyhedron<'_>,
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
        let mut polygon = Polygon::new(shape.faces.len(), arena)?;
        survey.records =
            arena.collect(|records| survey.search(plan, shape, &mut polygon, records))?;
        Ok(survey)
    }

    fn search(
        &mut self,
        plan: &Plan<'_>,
        shape: &Polyhedron<'_>,
        polygon: &mut Polygon<'_>,
        records: &mut Stack<'_, u32>,
    ) -> Result<(), Full> {
        let cell = tree::grown(
            tree::around(shape.corners.iter().map(|&corner| plan.centres.at(corner))),
            1,
        );
        let narrow = |bounds: Bounds, tests: u32| {
            let (bounds, mut open) = (tree::grown(bounds, plan.snap.reach), 0);
            tree::overlap(bounds, cell).then_some(())?;
            each_face(shape.faces, tests, |face, bisector| {
                let (least, greatest) = range(bisector, bounds);
                open |= u32::from(greatest >= 0) << (face % 32);
                (least <= 0).then_some(())
            })?;
            Some(open)
        };
        let mut search =
            plan.solid.search(u32::MAX >> 32u32.saturating_sub(shape.faces.count()).min(31));
        while let Some((run, tests)) = search.next(narrow) {
            for triangle in run {
                if tests != 0 {
                    let points = plan.points(triangle);
                    // Long triangles make large boxes, with many faces open.
                    let is_crowded = tests & (tests - 1) != 0;
                    if is_crowded && !tree::overlap(tree::around(points), cell) {
                        continue;
                    }
                    if find_cutters(shape, tests, points, &mut polygon.cutters).is_none() {
                        continue;
                    }
                    if !polygon.cutters.is_empty() {
                        polygon.clip(shape.site)?;
                        self.add_polygon(plan, shape, triangle, polygon, records)?;
                        continue;
                    }
                }
                records.push(triangle)?;
                let [a, b, c] = plan.solid.sections.corners.at(triangle);
                self.shared_vertices += (a.get() >> 31) + (b.get() >> 31) + (c.get() >> 31);
                self.triangles += 1;
            }
        }
        Ok(())
    }

    fn add_polygon(
        &mut self,
        plan: &Plan<'_>,
        shape: &Polyhedron<'_>,
        triangle: u32,
        polygon: &Polygon<'_>,
        records: &mut Stack<'_, u32>,
    ) -> Result<(), Full> {
        let Some(fan) = polygon.lines.count().checked_sub(2) else { return Ok(()) };
        self.triangles += fan;
        records.push(triangle | CLIPPED)?;
        records.push(polygon.lines.count())?;
        let face_of = |line: u32| {
            polygon.cutters.get(line.wrapping_sub(EDGES) as usize).map(|cutter| cutter.face)
        };
        for (before, after) in polygon.vertices() {
            let name = match (face_of(before), face_of(after)) {
                // Each vertex is counted by one of its polygons: its first, or the one that leaves.
                (None, None) => {
                    self.shared_vertices +=
                        plan.solid.sections.corners.at(triangle).at(after).get() >> 31;
                    Name::Corner(after)
                }
                (None, Some(face)) => {
                    self.shared_vertices += 1;
                    Name::Exit { edge: before, face }
                }
                (Some(face), None) => Name::Entry { edge: after, face },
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
            if let Some(face) = face_of(after) {
                self.segments.update(face, |count| *count += 1);
                self.segment_count += 1;
            }
            records.push(name.pack())?;
        }
        Ok(())
    }
}

/// Lists the bisectors that pass through a triangle, or gives `None` if it is outside one.
#[inline(always)]
fn find_cutters(
    shape: &Polyhedron<'_>,
    tests: u32,
    points: [Point; 3],
    cutters: &mut Stack<'_, Cutter>,
) -> Option<()> {
    cutters.truncate(0);
    each_face(shape.faces, tests, |face, bisector| {
        let cutter = Cutter::new(bisector, face, shape.site, points);
        match cutter.outside {
            0 => Some(()),
            Cutter::ALL_OUTSIDE => None,
            // There is room for every face.
            _ => cutters.push(cutter).ok(),
        }
    })
}
