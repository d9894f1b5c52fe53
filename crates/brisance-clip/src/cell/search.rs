//! Finds the solid's triangles that meet a cell, and clips them.
//!
//! The box tree settles most faces for whole runs of triangles. For the rest, each vertex gets an
//! outcode, as in Cohen and Sutherland's line clipping: a bit for each face that it is outside.
//! A triangle is outside if its outcodes share a bit, and whole if they have none.

use core::hint::select_unpredictable;

use brisance_arena::{Arena, Full, NONE, Slots, Stack};
use brisance_math::exact::wide;
use brisance_voronoi::Polyhedron;

#[cfg(not(small))]
use super::lanes::Lanes;
use super::outcodes::{Plain, RECENT, Searcher, THE_REST, members};
use super::polygon::{Placing, Polygon, after};
use super::survey::Survey;
use crate::plan::Plan;
use crate::solid::tree::Bounds;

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
        match () {
            #[cfg(not(small))]
            () if Lanes::suit(&plain) => {
                search(&mut survey, (plan, shape), &mut Lanes::new(plain), polygon, records)
            }
            () => {
                let tree = plan.solid.search(plain.all_faces);
                search(&mut survey, (plan, shape), &mut (plain, tree), polygon, records)
            }
        }?;
        length = records.len();
        Ok(length + scratch)
    })?;
    survey.records = arena.take(length)?;
    Ok(survey)
}

#[cfg_attr(not(small), inline(never))]
fn search(
    survey: &mut Survey<'_>,
    (plan, shape): (&Plan<'_>, &Polyhedron<'_>),
    searcher: &mut impl Searcher,
    polygon: &mut Polygon<'_>,
    records: &mut Stack<'_, u32>,
) -> Result<(), Full> {
    while let Some((run, tests)) = searcher.next_run() {
        let stored = plan.solid.sections.corners.get(run.start as usize..run.end as usize);
        let stored = stored.unwrap_or_default();
        if tests == 0 {
            survey.add_whole(run.start, stored, records)?;
            continue;
        }
        let outcodes = searcher.outcodes(stored, tests);
        for ((stored, &outside @ [a, b, c]), triangle) in stored.iter().zip(&outcodes).zip(run) {
            // All three are outside one face. The shift drops the bit for the rest.
            if (a & b & c) << 1 != 0 {
                continue;
            }
            let face = match a | b | c {
                0 => {
                    survey.add_whole(triangle, core::slice::from_ref(stored), records)?;
                    continue;
                }
                faces if faces >> THE_REST != 0 => None,
                faces if faces & (faces - 1) == 0 => Some(faces.trailing_zeros()),
                _ if a != 0 && b != 0 && c != 0 => None,
                _ => only_cutter(plan, shape, triangle, outside),
            };
            if let Some(face) = face {
                survey.add_trimmed(triangle, *stored, face, outside, records)?;
            } else {
                clip(plan, shape, triangle, a | b | c, polygon);
                survey.add_polygon(plan, shape, triangle, polygon, records)?;
            }
        }
    }
    Ok(())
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
