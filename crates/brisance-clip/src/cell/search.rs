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

use super::outcodes::{Classifier, Plain, THE_REST, members};
use super::polygon::{Placing, Polygon, after};
use super::survey::{Survey, first_use};
use crate::plan::Plan;
use crate::solid::format::FIRST_USE;
use crate::solid::tree::Bounds;

/// Surveys the cell, all of whose part of the solid lies in `bounds`.
#[inline(never)]
pub fn survey<'a>(
    plan: &Plan<'_>,
    shape: &Polyhedron<'_>,
    bounds: Bounds,
    arena: &mut Arena<'a>,
) -> Result<Survey<'a>, Full> {
    let mut survey = Survey {
        rises: arena.filled(shape.sides.len(), 0)?,
        segments: arena.filled(shape.faces.len(), 0)?,
        ..Survey::default()
    };
    let mut polygon = Polygon::new(shape.site, shape.faces.len(), arena)?;
    let recent = arena.filled(2 * RECENT as usize, NONE)?.as_chunks_mut().0;
    survey.records = arena.collect(|records| {
        let cell = (plan, shape, bounds);
        let plain = Plain::new(shape, bounds, plan.snap.tolerance);
        #[cfg(not(small))]
        if let Some(lanes) = &super::lanes::Lanes::new(plan.solid, shape.faces, &plain) {
            return search(&mut survey, cell, lanes, recent, &mut polygon, records);
        }
        search(&mut survey, cell, &plain, recent, &mut polygon, records)
    })?;
    Ok(survey)
}

#[cfg_attr(not(small), inline(never))]
fn search(
    survey: &mut Survey<'_>,
    (plan, shape, bounds): (&Plan<'_>, &Polyhedron<'_>, Bounds),
    classifier: &impl Classifier,
    recent: &mut [[u32; 2]],
    polygon: &mut Polygon<'_>,
    records: &mut Stack<'_, u32>,
) -> Result<(), Full> {
    let recent = recent.first_chunk_mut::<{ RECENT as usize }>().ok_or(Full)?;
    // A bit for each face.
    let all = u32::MAX >> 32u32.saturating_sub(shape.faces.count()).min(31);
    let mut search = plan.solid.search(all);
    let (mut whole, mut first_uses) = (0, 0);
    while let Some((run, tests)) = search.next(classifier) {
        for triangle in run {
            let stored = plan.solid.sections.corners.at(triangle);
            if tests != 0 {
                if (tests == all || tests >= 1 << THE_REST)
                    && !plan.triangle_meets(triangle, bounds)
                {
                    continue;
                }
                let [a, b, c] = stored;
                let outside @ [a, b, c] = [
                    outcode(recent, a, plan, classifier, tests),
                    outcode(recent, b, plan, classifier, tests),
                    outcode(recent, c, plan, classifier, tests),
                ];
                // All three are outside one face. The shift drops the bit for the rest.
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
                        survey.add_trimmed(triangle, stored, face, outside, records)?;
                    } else {
                        clip(plan, shape, triangle, a | b | c, polygon);
                        survey.add_polygon(plan, shape, triangle, polygon, records)?;
                    }
                    continue;
                }
            }
            records.push(triangle)?;
            whole += 1;
            first_uses += first_use(stored[0]) + first_use(stored[1]) + first_use(stored[2]);
        }
    }
    survey.triangles += whole;
    survey.shared_vertices += first_uses;
    Ok(())
}

/// How many vertices are remembered, each with the faces that it is outside. Their numbers are in
/// spatial order, so a few do.
const RECENT: u32 = 64;

/// The faces that a corner is outside. It is inside all but `tests`, so the answer holds for later
/// triangles too.
#[cfg_attr(not(small), inline(always))]
#[cfg_attr(small, inline(never))]
fn outcode(
    recent: &mut [[u32; 2]; RECENT as usize],
    corner: U32,
    plan: &Plan<'_>,
    classifier: &impl Classifier,
    tests: u32,
) -> u32 {
    let vertex = corner.get() & !FIRST_USE;
    let Some(entry) = recent.get_mut((vertex % RECENT) as usize) else { return 0 };
    if entry[0] != vertex {
        *entry = [vertex, classifier.outside(plan.point(vertex), tests)];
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
