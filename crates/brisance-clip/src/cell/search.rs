//! Finds the solid's triangles that meet a cell, and clips them.
//!
//! The box tree settles most faces for whole runs of triangles. For the rest, each vertex gets an
//! outcode, as in Cohen and Sutherland's line clipping: a bit for each face that it is outside.
//! A triangle is outside if its outcodes share a bit, and whole if they have none.

use core::hint::select_unpredictable;

use brisance_arena::le::U32;
use brisance_arena::{Arena, Full, NONE, Slots, Stack};
use brisance_math::exact::wide;
use brisance_voronoi::Polyhedron;
#[cfg(not(small))]
use bytemuck::Zeroable;

#[cfg(not(small))]
use super::lanes::{Faces, Lanes};
use super::outcodes::{Outcodes, Plain, RECENT, Searcher, THE_REST, members};
use super::polygon::{Placing, Polygon, after};
#[cfg(not(small))]
use super::section::Sections;
#[cfg(not(small))]
use super::survey::ClipVertex;
use super::survey::Survey;
use crate::plan::Plan;
use crate::solid::tree::{Bounds, LEAF};

/// Surveys the cell, all of whose part of the solid lies in `bounds`.
#[inline(never)]
pub fn survey<'a>(
    plan: &Plan<'_>,
    (shape, &bounds): (&Polyhedron<'_>, &Bounds),
    arena: &mut Arena<'a>,
) -> Result<Survey<'a>, Full> {
    let mut survey = Survey {
        rises: arena.filled(4 * shape.corner_count(), 0)?,
        segments: arena.filled(shape.faces.len(), 0)?,
        ..Survey::default()
    };
    let mut length = 0;
    arena.lend(|words| {
        // The scratch stands at the far end, so that it can be given back.
        let scratch = Polygon::words(shape.faces.len()) + 2 * RECENT;
        let front = words.len().checked_sub(scratch).ok_or(Full)?;
        let (front, back) = words.split_at_mut_checked(front).ok_or(Full)?;
        let (records, back) = (&mut Stack::new(front), &mut Arena::new(back));
        let polygon = &mut Polygon::new(shape.site, shape.faces.len(), back)?;
        let recent = back.filled(RECENT, [NONE; 2])?.first_chunk_mut().ok_or(Full)?;
        let plain = Plain::new(plan, shape, bounds, recent);
        let surveyor = Surveyor { plan, shape, survey: &mut survey, polygon, records };
        match () {
            #[cfg(not(small))]
            () if Lanes::suit(&plain) => {
                surveyor.search(&mut Lanes::new(plain, &mut Faces::zeroed()))
            }
            () => {
                let tree = plan.solid.search(plain.all_faces);
                surveyor.search(&mut (plain, tree))
            }
        }?;
        length = records.len();
        Ok(length + scratch)
    })?;
    survey.records = arena.take(length)?;
    Ok(survey)
}

/// Clips triangles by one cell, and records what is left.
struct Surveyor<'a, 's, 'w> {
    plan: &'a Plan<'a>,
    shape: &'a Polyhedron<'a>,
    survey: &'a mut Survey<'s>,
    polygon: &'a mut Polygon<'w>,
    records: &'a mut Stack<'w, u32>,
}

impl Surveyor<'_, '_, '_> {
    #[cfg_attr(not(small), inline(never))]
    fn search<'a>(mut self, searcher: &mut impl Searcher<'a>) -> Result<(), Full> {
        #[cfg(not(small))]
        let mut sections = None;
        while let Some((run, tests)) = searcher.next_run() {
            let stored = self.plan.solid.sections.corners.get(run.start as usize..run.end as usize);
            let stored = stored.unwrap_or_default();
            match tests {
                0 => self.survey.add_whole(run.start, stored, self.records),
                #[cfg(not(small))]
                _ if tests == searcher.plain().all_faces => {
                    self.add_large_leaf(run.start, stored, searcher.plain(), &mut sections)
                }
                _ => self.add_leaf(run.start, stored, &searcher.outcodes(stored, tests)),
            }?;
        }
        Ok(())
    }

    /// The triangles from `first` on.
    #[inline(always)]
    fn add_leaf(&mut self, first: u32, leaf: &[[U32; 3]], outcodes: &Outcodes) -> Result<(), Full> {
        let (plan, shape, mut met) = (self.plan, self.shape, 0);
        for ([a, b, c], index) in outcodes.iter().zip(0..) {
            // Unless all three are outside one face. The shift drops the bit for the rest.
            met |= u32::from((a & b & c) << 1 == 0) << index;
        }
        for index in members(met) {
            let Some(stored) = leaf.get(index as usize) else { break };
            let (triangle, outside @ [a, b, c]) = (first + index, outcodes.at(index % LEAF));
            let face = match a | b | c {
                0 => {
                    self.survey.add_whole(triangle, core::slice::from_ref(stored), self.records)?;
                    continue;
                }
                faces if faces >> THE_REST != 0 => None,
                faces if faces & (faces - 1) == 0 => Some(faces.trailing_zeros()),
                _ if a != 0 && b != 0 && c != 0 => None,
                _ => only_cutter(plan, shape, triangle, outside),
            };
            if let Some(face) = face {
                self.survey.add_trimmed(triangle, *stored, face, outside, self.records)?;
            } else {
                clip(plan, shape, triangle, a | b | c, self.polygon);
                let names = self.polygon.names(shape);
                self.survey.add_polygon(shape, (triangle, stored), names, self.records)?;
            }
        }
        Ok(())
    }

    /// The same, for a leaf whose box has settled no face.
    #[cfg(not(small))]
    #[inline(never)]
    fn add_large_leaf(
        &mut self,
        first: u32,
        leaf: &[[U32; 3]],
        plain: &mut Plain<'_>,
        sections: &mut Option<Sections>,
    ) -> Result<(), Full> {
        let (plan, shape) = (self.plan, self.shape);
        for (stored, triangle) in leaf.iter().zip(first..) {
            if !plain.is_near(*stored) {
                continue;
            }
            let points = plan.points(triangle);
            if plain.is_large(&points)
                && let Some(names) =
                    sections.get_or_insert_with(Sections::zeroed).clip(plan, shape, &points)
            {
                debug_assert!(self.leaves(triangle, names));
                let names = names.iter().map(|&name| ClipVertex::unpack(name));
                self.survey.add_polygon(shape, (triangle, stored), names, self.records)?;
            } else {
                let alone = core::slice::from_ref(stored);
                self.add_leaf(triangle, alone, &plain.outcodes(alone, plain.all_faces))?;
            }
        }
        Ok(())
    }

    /// Whether exact clipping leaves a triangle the same ring of names.
    #[cfg(not(small))]
    fn leaves(&mut self, triangle: u32, names: &[u32]) -> bool {
        clip(self.plan, self.shape, triangle, (1 << self.shape.faces.len()) - 1, self.polygon);
        let exact = || self.polygon.names(self.shape).map(ClipVertex::pack);
        let from = |start| names.iter().copied().cycle().skip(start).take(names.len());
        (0..=names.len()).any(|start| exact().eq(from(start)))
    }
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
    // The faces that every outside corner is outside.
    let common = outside
        .iter()
        .fold(NONE, |common, &faces| common & select_unpredictable(faces == 0, NONE, faces));
    // Outside many faces, it is a large triangle, which one alone seldom cuts.
    (common != 0 && (a | b | c).count_ones() <= 5).then_some(())?;
    // The corner that is alone on its side: 1 if the first and last agree, 2 if the first two do.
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
