//! How many times the solid's surface winds round each corner of a cell: one inside, none outside,
//! and other numbers where shells overlap.

use brisance_arena::{Arena, Full, Slots};
use brisance_math::exact;
use brisance_voronoi::{Bisector, Polyhedron};
use bytemuck::Zeroable;

use super::outcodes::Probe;
use super::polygon::{EDGES, Placing, Polygon};
use super::survey::Survey;
use crate::plan::Plan;
use crate::solid::tree::{self, Bounds};

/// Finds the winding number at one corner, and carries it along the edges to the rest.
#[inline(never)]
pub fn at_corners<'a>(
    plan: &Plan<'_>,
    shape: &Polyhedron<'_>,
    survey: &Survey<'_>,
    memo: &mut [u8],
    arena: &mut Arena<'a>,
) -> Result<&'a [i32], Full> {
    let windings = arena.filled(shape.corners.len(), 0i32)?;
    // Corners are numbered by a flood, so each is reached from an earlier one.
    let rises = if survey.crossings > 0 { &*survey.rises } else { &[] };
    for ((side, rise), index) in shape.sides.iter().zip(rises).zip(0..) {
        windings.set(side.next / 3, windings.at(index / 3) + rise);
    }
    // Past the solid's box there is no need to look.
    let is_outside = |&corner: &u32| !tree::overlap(plan.extent, [plan.centres.at(corner); 2]);
    let outside = shape.corners.iter().position(is_outside);
    let offset = match outside {
        Some(corner) => -windings.at(corner as u32),
        // The ray's memory is taken in any case, so that the need is the same without a memo.
        None => arena.scope(|arena| {
            let mut polygon = Polygon::new(shape.site, 3, arena)?;
            let recalled = recall(memo, shape.corners, windings);
            debug_assert!(
                recalled.is_none_or(|known| known == along_ray(plan, shape, &mut polygon))
            );
            Ok(recalled.unwrap_or_else(|| along_ray(plan, shape, &mut polygon)))
        })?,
    };
    windings.iter_mut().for_each(|winding| *winding += offset);
    if HAS_MEMO {
        for (&corner, &winding) in shape.corners.iter().zip(windings.iter()) {
            if let Some(noted) = memo.get_mut(corner as usize) {
                *noted = u8::try_from(winding + MEMO_BIAS).unwrap_or(0);
            }
        }
    }
    Ok(windings)
}

/// A device has no memory to spare for it.
const HAS_MEMO: bool = !cfg!(small);
/// Added to a winding number in the memo, where zero is none.
const MEMO_BIAS: i32 = 128;

/// The winding number at the first corner, if an earlier cell found that of any corner.
fn recall(memo: &[u8], corners: &[u32], relative: &[i32]) -> Option<i32> {
    corners.iter().zip(relative).filter(|_| HAS_MEMO).find_map(|(&corner, relative)| {
        let noted = memo.get(corner as usize).filter(|&&noted| noted != 0)?;
        Some(i32::from(*noted) - MEMO_BIAS - relative)
    })
}

/// The winding number at the first corner, from the triangles that cross one of its edges
/// prolonged backwards. The same predicates clip those triangles, so ties agree.
#[inline(never)]
fn along_ray(plan: &Plan<'_>, shape: &Polyhedron<'_>, polygon: &mut Polygon<'_>) -> i32 {
    // The first side runs along `left` × `right`, away from `behind`.
    let mut planes = [Bisector::zeroed(); 3];
    for (plane, side) in planes.iter_mut().zip([0, 2, 1]) {
        *plane = shape.faces.at(shape.sides.at(side).face);
    }
    let [left, right, behind] = &planes;
    let mut octant =
        tree::grown([plan.centres.at(shape.corners.at(0)); 2], 1 + plan.snap.tolerance);
    for (direction, axis) in exact::cross(right.normal, left.normal).into_iter().zip(0..) {
        if direction < 0 {
            octant[0].set(axis, i32::MIN);
        } else if direction > 0 {
            octant[1].set(axis, i32::MAX);
        }
    }
    let cull = |bounds: Bounds, open| {
        let probe = Probe::new(bounds, plan.snap.tolerance);
        (tree::overlap(bounds, octant)
            && planes.iter().take(2).all(|plane| probe.placing(plane) == Placing::Across))
        .then_some(open)
    };

    let (mut search, mut winding) = (plan.solid.search(1), 0);
    while let Some((run, _)) = search.next(&cull) {
        for triangle in run {
            let points = plan.points(triangle);
            polygon.clear();
            if !planes
                .iter()
                .take(2)
                .all(|plane| polygon.offer(plane, 0, &points) == Placing::Across)
            {
                continue;
            }
            polygon.clip();
            let Some((before, after)) =
                polygon.vertices().find(|&(before, after)| before.min(after) >= EDGES)
            else {
                continue;
            };
            let placing = polygon.offer(behind, 0, &points);
            if placing == Placing::Outside
                || placing == Placing::Across && polygon.is_outside_last(before, after)
            {
                // Turning from `left` to `right`, the way towards the corner leaves the solid.
                winding += if before < after { -1 } else { 1 };
            }
        }
    }
    winding
}
