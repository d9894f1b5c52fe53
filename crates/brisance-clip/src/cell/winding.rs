//! How many times the solid's surface winds round each corner of a cell: one inside, none outside,
//! and other numbers where shells overlap.

use brisance_arena::{Arena, Full, Slots};
use brisance_math::exact;
use brisance_voronoi::internal::{Bisector, Polyhedron};

use super::polygon::{Cutter, EDGES, Polygon};
use super::survey::range;
use crate::plan::Plan;
use crate::solid::tree::{self, Bounds};

/// Finds the winding number at one corner, and carries it along the edges to the rest.
pub fn at_corners<'a>(
    plan: &Plan<'_>,
    shape: &Polyhedron<'_>,
    rises: &[i32],
    arena: &mut Arena<'a>,
) -> Result<&'a [i32], Full> {
    let windings = arena.filled(shape.corners.len(), 0i32)?;
    // Corners are numbered by a flood, so each is reached from an earlier one.
    for ((side, rise), index) in shape.sides.iter().zip(rises).zip(0..) {
        windings.set(side.next / 3, windings.at(index / 3) + rise);
    }
    let solid = tree::grown(plan.solid.extent, plan.snap.reach + 1);
    let outside = shape
        .corners
        .iter()
        .position(|&corner| !tree::overlap(solid, [plan.centres.at(corner); 2]));
    let offset = match outside {
        Some(corner) => -windings.at(corner as u32),
        None => arena.scope(|arena| along_ray(plan, shape, arena))?,
    };
    windings.iter_mut().for_each(|winding| *winding += offset);
    Ok(windings)
}

/// The winding number at the first corner, from the triangles that cross one of its edges
/// prolonged backwards. The same predicates clip those triangles, so ties agree.
fn along_ray(plan: &Plan<'_>, shape: &Polyhedron<'_>, arena: &mut Arena<'_>) -> Result<i32, Full> {
    // The first side runs along `left` × `right`, away from `behind`.
    let [left, behind, right] = [0, 1, 2].map(|side| shape.faces.at(shape.sides.at(side).face));
    let third = Bisector {
        normal: exact::difference(left.normal, right.normal),
        at_origin: left.at_origin - right.at_origin,
        ..left
    };
    let mut octant = tree::grown([plan.centres.at(shape.corners.at(0)); 2], 1);
    for (direction, axis) in exact::cross(right.normal, left.normal).into_iter().zip(0..) {
        if direction < 0 {
            octant[0].set(axis, i32::MIN);
        } else if direction > 0 {
            octant[1].set(axis, i32::MAX);
        }
    }
    let narrow = |bounds: Bounds, open| {
        let bounds = tree::grown(bounds, plan.snap.reach);
        let meets = |plane| matches!(range(plane, bounds), (..=0, 0..));
        (tree::overlap(bounds, octant) && meets(&left) && meets(&right) && meets(&third))
            .then_some(open)
    };

    let (mut polygon, mut winding) = (Polygon::new(2, arena)?, 0);
    let mut search = plan.solid.search(1);
    while let Some((run, _)) = search.next(narrow) {
        for triangle in run {
            let points = plan.points(triangle);
            let cutter = |plane| Cutter::new(plane, 0, shape.site, points);
            let passes_through =
                |cutter: &Cutter| !matches!(cutter.outside, 0 | Cutter::ALL_OUTSIDE);
            let Some(first) = Some(cutter(&left)).filter(passes_through) else { continue };
            let Some(second) = Some(cutter(&right)).filter(passes_through) else { continue };
            let beyond = cutter(&behind);
            if beyond.outside == 0 {
                continue;
            }
            polygon.cutters.truncate(0);
            polygon.cutters.push(first)?;
            polygon.cutters.push(second)?;
            polygon.clip(shape.site)?;
            let Some((before, _)) =
                polygon.vertices().find(|&(before, after)| before.min(after) >= EDGES)
            else {
                continue;
            };
            // Turning from `left` to `right`, the way towards the corner leaves the solid.
            let (from, to, rise) =
                if before == EDGES { (first, second, -1) } else { (second, first, 1) };
            if !passes_through(&beyond) || beyond.excludes_crossing(&from, &to, shape.site) {
                winding += rise;
            }
        }
    }
    Ok(winding)
}
