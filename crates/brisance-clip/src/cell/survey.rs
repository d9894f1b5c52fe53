//! Finds what is left of each triangle in a cell, and counts what the cell's mesh will need.

use core::hint::select_unpredictable;

use brisance_arena::le::U32;
use brisance_arena::{Arena, Full, NONE, Slots, Stack};
use brisance_math::exact::wide;
use brisance_voronoi::Polyhedron;

use super::polygon::{Placing, Polygon, after};
use super::sieve::{Plain, Sieve, THE_REST, members};
use crate::plan::Plan;
use crate::solid::format::FIRST_USE;
use crate::solid::tree::Bounds;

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

/// A triangle that one face alone cuts, as most cut triangles of a fine mesh are.
#[derive(Clone, Copy)]
pub struct Trimmed {
    pub face: u32,
    /// The edge that leaves the cell, and the one that comes back.
    pub leaving: u32,
    pub entering: u32,
}

impl Trimmed {
    const MARK: u32 = 1 << 31;

    #[inline(always)]
    fn pack(self) -> u32 {
        Self::MARK | self.face << 4 | self.leaving << 2 | self.entering
    }

    /// `None` if the word is a count of names.
    #[inline(always)]
    pub fn unpack(word: u32) -> Option<Self> {
        let face = word.checked_sub(Self::MARK)? >> 4;
        Some(Self { face, leaving: word >> 2 & 3, entering: word & 3 })
    }
}

pub struct Survey<'a> {
    /// The triangles in rising order. A clipped one is followed by a [`Trimmed`], or by a count
    /// and that many names.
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

/// How many vertices are remembered, each with the faces that it is outside. Their numbers are in
/// spatial order, so a few do.
const RECENT: u32 = 64;

/// The faces that a corner is outside. It is inside all but `tests`, so the answer holds for later
/// triangles too.
#[cfg_attr(not(small), inline(always))]
#[cfg_attr(small, inline(never))]
fn recall(
    recent: &mut [[u32; 2]; RECENT as usize],
    corner: U32,
    plan: &Plan<'_>,
    sieve: &impl Sieve,
    tests: u32,
) -> u32 {
    let vertex = corner.get() & !FIRST_USE;
    let Some(entry) = recent.get_mut((vertex % RECENT) as usize) else { return 0 };
    if entry[0] != vertex {
        *entry = [vertex, sieve.outside(plan.point(vertex), tests)];
    }
    entry[1]
}

/// The face through which both of a triangle's edges plainly leave the cell, if there is one.
/// The cell is convex, so no other face then cuts it, though its corners are `outside` several.
/// At least one corner is inside.
#[inline(never)]
fn only_cutter(
    plan: &Plan<'_>,
    shape: &Polyhedron<'_>,
    triangle: u32,
    outside: [u32; 3],
) -> Option<u32> {
    let [a, b, c] = outside;
    let common = outside
        .iter()
        .fold(NONE, |common, &faces| common & select_unpredictable(faces == 0, NONE, faces));
    // Outside many faces, it is a large triangle, which one alone seldom cuts.
    (common != 0 && (a | b | c).count_ones() <= 5).then_some(())?;
    // Two edges join the odd corner out to the others.
    let odd = u32::from((a == 0) == (c == 0)) + 2 * u32::from((a == 0) == (b == 0));
    let (points, mut cutter) = (plan.points(triangle), NONE);
    for other in [after(odd), after(after(odd))] {
        let (from, to) = select_unpredictable(outside.at(odd) == 0, (odd, other), (other, odd));
        let (start, end) = (points.at(from), points.at(to));
        // A face's values at the two ends, which are under 2^49, give how soon the edge meets it.
        let (mut first, mut least) = (NONE, (-1, 0));
        for face in members(outside.at(to)) {
            let bisector = shape.faces.get(face as usize)?;
            let values = (bisector.value(start), bisector.value(end));
            let lead = wide(values.0, least.1) - wide(least.0, values.1);
            (lead != 0).then_some(())?;
            (first, least) = select_unpredictable(lead > 0, (face, values), (first, least));
        }
        (cutter == NONE || cutter == first).then_some(())?;
        cutter = first;
    }
    Some(cutter)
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
    let rest = THE_REST..if tests >> THE_REST != 0 { shape.faces.count() } else { 0 };
    for face in members(tests).chain(rest) {
        if let Some(bisector) = shape.faces.get(face as usize)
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
        let recent = arena.filled(2 * RECENT as usize, NONE)?.as_chunks_mut().0;
        survey.records = arena.collect(|records| {
            let (cell, plain) = ((plan, shape, reach), Plain::new(shape, reach, plan.snap.reach));
            #[cfg(not(small))]
            if let Some(lanes) = &super::lanes::Lanes::new(plan.solid, shape.faces, &plain) {
                return survey.search(cell, lanes, recent, &mut polygon, records);
            }
            survey.search(cell, &plain, recent, &mut polygon, records)
        })?;
        Ok(survey)
    }

    #[cfg_attr(not(small), inline(never))]
    fn search(
        &mut self,
        (plan, shape, reach): (&Plan<'_>, &Polyhedron<'_>, Bounds),
        sieve: &impl Sieve,
        recent: &mut [[u32; 2]],
        polygon: &mut Polygon<'_>,
        records: &mut Stack<'_, u32>,
    ) -> Result<(), Full> {
        let recent = recent.first_chunk_mut::<{ RECENT as usize }>().ok_or(Full)?;
        let all = u32::MAX >> 32u32.saturating_sub(shape.faces.count()).min(31);
        let (mut search, mut whole, mut first_uses) = (plan.solid.search(all), 0, 0);
        while let Some((run, tests)) = search.next(sieve) {
            for triangle in run {
                let stored = plan.solid.sections.corners.at(triangle);
                if tests != 0 {
                    if (tests == all || tests >= 1 << THE_REST) && !plan.reaches(triangle, reach) {
                        continue;
                    }
                    let [a, b, c] = stored;
                    let outside @ [a, b, c] = [
                        recall(recent, a, plan, sieve, tests),
                        recall(recent, b, plan, sieve, tests),
                        recall(recent, c, plan, sieve, tests),
                    ];
                    if (a & b & c) << 1 != 0 {
                        continue;
                    }
                    if a | b | c != 0 {
                        let face = match a | b | c {
                            faces if faces >> THE_REST != 0 => None,
                            faces if faces.is_power_of_two() => Some(faces.trailing_zeros()),
                            _ if a != 0 && b != 0 && c != 0 => None,
                            _ => only_cutter(plan, shape, triangle, outside),
                        };
                        if let Some(face) = face {
                            self.add_trimmed(triangle, stored, face, outside, records)?;
                        } else {
                            clip(plan, shape, triangle, a | b | c, polygon);
                            self.add_polygon(plan, shape, triangle, polygon, records)?;
                        }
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

    /// Some corners, but not all, are outside `face`, which alone cuts the triangle.
    #[inline(always)]
    fn add_trimmed(
        &mut self,
        triangle: u32,
        stored: [U32; 3],
        face: u32,
        [a, b, c]: [u32; 3],
        records: &mut Stack<'_, u32>,
    ) -> Result<(), Full> {
        let (a, b, c) = (a >> face & 1, b >> face & 1, c >> face & 1);
        let (leaving, entering) = ((c & !b) + 2 * (a & !c), (b & !c) + 2 * (c & !a));
        let is_new = |corner: U32, outside: u32| corner.get() >> 31 & !outside;
        self.shared_vertices +=
            1 + is_new(stored[0], a) + is_new(stored[1], b) + is_new(stored[2], c);
        self.triangles += 3 - (a + b + c);
        self.segments.update(face, |count| *count += 1);
        self.segment_count += 1;
        records.push(triangle | CLIPPED)?;
        records.push(Trimmed { face, leaving, entering }.pack())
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
