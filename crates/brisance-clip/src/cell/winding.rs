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

pub struct Windings<'a> {
    pub at_corners: &'a [i32],
    /// The least and the greatest of their magnitudes, and the sum of those.
    pub least: u32,
    pub most: u32,
    pub layers: usize,
}

/// Finds the winding number at one corner, and carries it along the edges to the rest.
/// The box is the cell's, cut down to the solid's.
#[inline(never)]
pub fn at_corners<'a>(
    plan: &Plan<'_>,
    (shape, &[low, high]): (&Polyhedron<'_>, &Bounds),
    survey: &Survey<'_>,
    memo: &mut [u8],
    arena: &mut Arena<'a>,
) -> Result<Windings<'a>, Full> {
    // Past the solid's box there is no need to look.
    let is_outside = |corner: u32| !tree::overlap(plan.extent, [plan.centres.at(corner); 2]);
    let reaches =
        |axis: usize| low[axis] == plan.extent[0][axis] || high[axis] == plan.extent[1][axis];
    let outside = (0..3).any(reaches).then(|| shape.tetrahedra().position(is_outside));
    let (corner, winding) = match outside.flatten() {
        Some(corner) => (corner as u32, 0),
        // The ray's memory is taken in any case, so that the need is the same without a memo.
        None => arena.scope(|arena| {
            let mut polygon = Polygon::new(shape.site, 3, arena)?;
            let mut cast = |corner| (corner, along_ray(plan, shape, corner, &mut polygon));
            let recalled = recall(memo, shape);
            debug_assert!(recalled.is_none_or(|known| known == cast(known.0)));
            Ok(recalled.unwrap_or_else(|| cast(0)))
        })?,
    };
    from_one(shape, survey, (corner, winding), memo, arena)
}

/// All the winding numbers, from that of one corner.
#[inline(never)]
fn from_one<'a>(
    shape: &Polyhedron<'_>,
    survey: &Survey<'_>,
    (corner, winding): (u32, i32),
    memo: &mut [u8],
    arena: &mut Arena<'a>,
) -> Result<Windings<'a>, Full> {
    let is_level = survey.crossings == 0;
    let windings =
        arena.filled(shape.corner_count(), if is_level { winding } else { UNREACHED })?;
    if !is_level {
        windings.set(corner, winding);
        arena.scope(|arena| {
            spread(shape, survey.rises, corner, windings, arena.take(windings.len() + 1)?);
            Ok(())
        })?;
    }
    if HAS_MEMO {
        for (corner, &winding) in shape.tetrahedra().zip(windings.iter()) {
            if let Some(noted) = memo.get_mut(corner as usize) {
                *noted = u8::try_from(winding + MEMO_BIAS).unwrap_or(0);
            }
        }
    }
    let (mut least, mut most) = (winding.unsigned_abs(), winding.unsigned_abs());
    let mut layers = u64::from(least) * windings.len() as u64;
    if !is_level {
        layers = 0;
        for depth in windings.iter().map(|winding| winding.unsigned_abs()) {
            (least, most, layers) = (least.min(depth), most.max(depth), layers + u64::from(depth));
        }
    }
    Ok(Windings { at_corners: windings, least, most, layers: layers.try_into().map_err(|_| Full)? })
}

const UNREACHED: i32 = i32::MIN;

/// Carries the winding number from the corner `first` along the edges.
#[inline(never)]
fn spread(
    shape: &Polyhedron<'_>,
    rises: &[i32],
    first: u32,
    windings: &mut [i32],
    queue: &mut [u32],
) {
    queue.set(0, first);
    let (mut done, mut reached) = (0, 1);
    while done < reached && reached < windings.count() {
        let corner = queue.at(done);
        let winding = windings.at(corner);
        for side in 4 * corner..4 * corner + 3 {
            // Every way to a corner gives the same number, so there is no branch.
            let end = shape.next(side) / 4;
            queue.set(reached, end);
            windings.update(end, |known| {
                reached += u32::from(*known == UNREACHED);
                *known = winding + rises.at(side);
            });
        }
        done += 1;
    }
}

/// A device has no memory to spare for it.
const HAS_MEMO: bool = !cfg!(small);
/// Added to a winding number in the memo, where zero is none.
const MEMO_BIAS: i32 = 128;

/// A corner and its winding number, if an earlier cell found that of any.
fn recall(memo: &[u8], shape: &Polyhedron<'_>) -> Option<(u32, i32)> {
    shape.tetrahedra().zip(0..).filter(|_| HAS_MEMO).find_map(|(tetrahedron, corner)| {
        let noted = memo.get(tetrahedron as usize).filter(|&&noted| noted != 0)?;
        Some((corner, i32::from(*noted) - MEMO_BIAS))
    })
}

/// The winding number at a corner, from the triangles that cross one of its edges prolonged
/// backwards. The same predicates clip those triangles, so ties agree.
#[inline(never)]
fn along_ray(
    plan: &Plan<'_>,
    shape: &Polyhedron<'_>,
    corner: u32,
    polygon: &mut Polygon<'_>,
) -> i32 {
    // Its first side runs along `left` × `right`, away from `behind`.
    let mut planes = [Bisector::zeroed(); 3];
    for (plane, side) in planes.iter_mut().zip([0, 2, 1]) {
        *plane = shape.faces.at(shape.face(4 * corner + side));
    }
    let [left, right, behind] = &planes;
    let start = plan.centres.at(shape.tetrahedra().nth(corner as usize).unwrap_or(0));
    let mut octant = tree::grown([start; 2], 1 + plan.snap.tolerance);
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
