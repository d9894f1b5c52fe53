//! Which sides of which walls look into one region of space.
//!
//! Side `2 w` is ahead of wall `w`, and side `2 w + 1` is behind it.

use std::cmp::Ordering;

use brisance_arena::sets;

use super::OUTSIDE;
use super::exact::{Points, by_angle, flattened, whole};
use crate::model::{Point, main_axis};
use crate::repair::rays::{Hit, Sample, Target};
use crate::repair::topology::{Edges, Groups, side_ends, singletons};

/// Hits that are closer than this, in steps of the grid, may be out of order.
const CLOSE: f64 = 1e-5;
const TRIES: usize = 32;

/// Joins the sides that face each other round an edge, which gives the cells of each connected set
/// of walls as if it were alone. Returns the parents of those [`sets`], and the sets of walls.
pub fn cells(points: &Points, walls: &[[u32; 3]], normals: &[Point]) -> (Vec<u32>, Groups) {
    let (mut cells, mut components) = (singletons(2 * walls.len() + 1), singletons(walls.len()));
    let mut round = Vec::new();
    for edge in Edges::of(walls).iter() {
        // The side of each wall that looks anticlockwise round the edge, seen from its higher end.
        let look = |side: u32| 2 * (side / 3) + u32::from(side_ends(walls, side) != edge.ends);
        round.clear();
        round.extend(edge.sides().map(look));
        if round.len() > 2 {
            sort_round(&mut round, edge.ends, points, normals);
        }
        for (&side, &next) in round.iter().zip(round.iter().cycle().skip(1)) {
            sets::join(&mut cells, side, next ^ 1);
            sets::join(&mut components, side / 2, next / 2);
        }
    }
    (cells, Groups::of_sets(components))
}

/// The normals are square to the edge, so they keep their order when seen down any axis that the
/// edge rises along.
fn sort_round(sides: &mut [u32], [low, high]: [u32; 2], points: &Points, normals: &[Point]) {
    let longest = main_axis(points.rounded[high as usize] - points.rounded[low as usize]);
    let mut rises = (longest..longest + 3).map(|k| (k % 3, points.compare([high, low], k % 3)));
    let (axis, rise) = rises.find(|(_, rise)| rise.is_ne()).unwrap_or((0, Ordering::Greater));
    let flat = |side: u32| {
        let normal = normals[side as usize / 2];
        flattened(whole(if side.is_multiple_of(2) { normal } else { -normal }), axis)
    };
    sides.sort_unstable_by(|&a, &b| by_angle(flat(a), flat(b)));
    if rise.is_lt() {
        sides.reverse();
    }
}

/// Joins the cells of separate sets of walls, by a line through each set: from one hit to the next,
/// a line stays in one region. Returns the sides that look into each region.
pub fn nest(
    cells: &mut [u32],
    components: &Groups,
    walls: Target,
    normals: &[Point],
    areas: &[f64],
) -> Groups {
    let (far_away, mut is_placed) = (2 * areas.len() as u32, vec![false; components.count()]);
    let larger = |a: u32, &b: &u32| if areas[b as usize] > areas[a as usize] { b } else { a };
    let largest = components.iter().map(|members| members.iter().fold(members[0], larger));
    let (components, mut joins) = (&components.of_member, Vec::new());
    for (component, wall) in largest.enumerate() {
        if is_placed[component] {
            continue;
        }
        let line = |attempt: usize| {
            let sample = Sample::new(TRIES * component + attempt);
            let direction = sample.direction_about(normals[wall as usize]);
            walls.sorted(sample.point_on(walls.view.corners(wall)), direction)
        };
        let sound = (0..TRIES).map(line).find(|hits| is_sound(hits, wall, components, cells));
        let mut before = far_away;
        for hit in sound.unwrap_or_else(|| line(0)) {
            joins.push([before, hit.side()]);
            before = hit.side() ^ 1;
            is_placed[components[hit.triangle as usize] as usize] = true;
        }
        joins.push([before, far_away]);
    }
    joins.into_iter().for_each(|[a, b]| _ = sets::join(cells, a, b));

    let count = sets::number(cells);
    let (sides, outside) = (&cells[..far_away as usize], cells[far_away as usize]);
    let region = |&set: &u32| if set == outside { OUTSIDE } else { set + u32::from(set < outside) };
    Groups::numbered(sides.iter().map(region).collect(), count as usize)
}

/// Whether rounding has done a line no harm: it meets the wall that it was aimed at, its hits are
/// in a clear order, and it leaves each cell of each set of walls that it enters.
fn is_sound(hits: &[Hit], wall: u32, components: &[u32], cells: &mut [u32]) -> bool {
    let component = |hit: &Hit| components[hit.triangle as usize];
    let is_clear = hits.windows(2).all(|pair| pair[1].along - pair[0].along > CLOSE);
    let mut by_component = hits.to_vec();
    by_component.sort_by_key(component);
    let mut is_unbroken = |own: &[Hit]| {
        let mut steps = own.iter().zip(own.iter().cycle().skip(1));
        steps.all(|(hit, next)| sets::root(cells, hit.side() ^ 1) == sets::root(cells, next.side()))
    };
    is_clear
        && hits.iter().any(|hit| hit.triangle == wall)
        && by_component.chunk_by(|a, b| component(a) == component(b)).all(&mut is_unbroken)
}
