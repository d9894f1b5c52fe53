//! Closing seams: vertices that nearly meet, and vertices that lie on another face's edge.
//!
//! Only open edges are touched, so whatever is closed keeps its shape.

use std::collections::BTreeMap;

use brisance::math::Aabb;
use brisance_arena::sets;
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::bvh::{Bvh, box_of, padded};
use super::soup::{Front, Soup};
use super::topology::{Edge, Edges, has_three_corners, side_ends, singletons};
use crate::model::Point;

/// A seam is at most this share of the length of an edge that ends at it,
const SEAM_OF_EDGE: f64 = 0.25;
/// and this share of the length of an edge that runs along it.
const SEAM_ALONG_EDGE: f64 = 0.02;
/// How many others a vertex is tried with. Any more still join it by way of those.
const MOST_AT_A_SEAM: usize = 8;

/// The sides on edges that lack a triangle. A two-sided one counts twice where it meets others.
fn open_sides(soup: &Soup) -> Vec<u32> {
    let is_one_sided = |&side: &u32| soup.looks[side as usize / 3].front != Front::Both;
    let is_open =
        |edge: &Edge| edge.sides().len() == 1 || edge.sides().filter(is_one_sided).count() % 2 == 1;
    Edges::of(&soup.triangles).iter().filter(is_open).flat_map(|edge| edge.sides()).collect()
}

/// Moves open vertices onto others, the nearest first, and returns how many moved. They must be
/// within `tolerance`, or else within `reach`, near for the length of their edges, and in no one
/// triangle, so that nothing collapses.
pub fn weld(soup: &mut Soup, tolerance: f64, reach: f64, budget: &Budget) -> usize {
    let point = |vertex: u32| soup.points[vertex as usize];
    let mut reaches = vec![0.0_f64; soup.points.len()];
    for [from, to] in open_sides(soup).into_iter().map(|side| side_ends(&soup.triangles, side)) {
        let own = (SEAM_OF_EDGE * (point(to) - point(from)).length()).clamp(tolerance, reach);
        for end in [from, to] {
            reaches[end as usize] = reaches[end as usize].max(own);
        }
    }
    let open: Vec<u32> = (0..reaches.len() as u32).filter(|&k| reaches[k as usize] > 0.0).collect();
    let tree = Bvh::new(open.iter().map(|&vertex| (box_of([point(vertex)]), 0)), budget);
    let (mut pairs, mut near) = (Vec::new(), Vec::new());
    for &vertex in &open {
        let around = padded(box_of([point(vertex)]), reaches[vertex as usize]);
        near.clear();
        let meets = |bounds: &Aabb<f64>| bounds.overlaps(&around);
        tree.search(meets, |found| {
            let other = open[found as usize];
            let distance = (point(other) - point(vertex)).length();
            if other > vertex && distance <= reaches[vertex as usize].min(reaches[other as usize]) {
                near.push((distance.to_bits(), vertex, other));
            }
        });
        budget.spend(8 * near.len());
        near.sort_unstable();
        pairs.extend(near.iter().take(MOST_AT_A_SEAM));
    }
    pairs.sort_unstable();

    // The triangles at each open vertex, and later at all that have moved onto it.
    let mut triangles: FxHashMap<u32, Vec<u32>> =
        pairs.iter().flat_map(|&(_, a, b)| [a, b]).map(|vertex| (vertex, Vec::new())).collect();
    if triangles.is_empty() {
        return 0;
    }
    for (corners, triangle) in soup.triangles.iter().zip(0..) {
        for &vertex in corners {
            triangles.entry(vertex).and_modify(|list| list.push(triangle));
        }
    }
    let (places, mut moved) = (&mut singletons(soup.points.len()), 0);
    for (_, a, b) in pairs {
        let [a, b] = [a, b].map(|vertex| sets::root(places, vertex));
        let (stays, moves, distance) = (a.min(b), a.max(b), (point(a) - point(b)).length());
        let mut has_both = |&triangle: &u32| {
            soup.triangles[triangle as usize]
                .iter()
                .any(|&corner| sets::root(places, corner) == stays)
        };
        if a == b
            || distance > reach
            || (distance > tolerance && triangles[&moves].iter().any(&mut has_both))
        {
            continue;
        }
        sets::join(places, a, b);
        let list = triangles.remove(&moves).unwrap_or_default();
        triangles.entry(stays).or_default().extend(list);
        moved += 1;
    }
    soup.merge_vertices(|vertex| sets::root(places, vertex));
    moved
}

/// Splits each open edge at the ends of other open edges that run along it, and returns how many
/// splits it made. Otherwise the two faces would be separate sheets.
pub fn split_at_junctions(soup: &mut Soup, tolerance: f64, reach: f64, budget: &Budget) -> usize {
    let sides = open_sides(soup);
    let ends = |side: u32| side_ends(&soup.triangles, side);
    let segment = |side: u32| ends(side).map(|vertex| soup.points[vertex as usize]);
    let tree = Bvh::new(sides.iter().map(|&side| (box_of(segment(side)), 0)), budget);

    let mut splits: BTreeMap<u32, [Vec<u32>; 3]> = BTreeMap::new();
    // Many edges along one line would otherwise all split each other.
    let mut allowance = 4 * sides.len();
    for &side in &sides {
        let [from, to] = segment(side);
        let (length, direction) =
            ((to - from).length(), (to - from).normalized().unwrap_or_default());
        let reach = (SEAM_ALONG_EDGE * length).clamp(tolerance, reach);
        let runs_along = |ends: [Point; 2]| {
            let gap = (SEAM_ALONG_EDGE * (ends[1] - ends[0]).length()).clamp(tolerance, reach);
            ends.iter().all(|&end| (end - from).cross(direction).length() <= gap)
        };
        let around = padded(box_of([from, to]), reach);
        let meets = |bounds: &Aabb<f64>| {
            let off_line = (bounds.centre() - from).cross(direction).length();
            bounds.overlaps(&around) && off_line <= bounds.size().length() / 2.0 + reach
        };
        let mut stops = Vec::new();
        tree.search(meets, |found| {
            let other = sides[found as usize];
            if other / 3 != side / 3 && runs_along(segment(other)) {
                let along = |vertex: u32| (soup.points[vertex as usize] - from).dot(direction);
                let is_inner = |&(along, vertex): &(f64, u32)| {
                    (tolerance..length - tolerance).contains(&along)
                        && !soup.triangles[side as usize / 3].contains(&vertex)
                };
                stops.extend(ends(other).map(|v| (along(v), v)).into_iter().filter(is_inner));
            }
        });
        stops.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        stops.dedup();
        let Some(left) = allowance.checked_sub(stops.len()) else { break };
        allowance = left;
        if !stops.is_empty() {
            splits.entry(side / 3).or_default()[side as usize % 3] =
                stops.iter().map(|s| s.1).collect();
        }
    }
    for (&triangle, stops) in &splits {
        split(soup, triangle, stops);
    }
    soup.retain(|triangle| !splits.contains_key(&triangle));
    4 * sides.len() - allowance
}

/// Adds a fan that covers a triangle and has these vertices along its three sides.
fn split(soup: &mut Soup, triangle: u32, stops: &[Vec<u32>; 3]) {
    let (corners, look) = (soup.triangles[triangle as usize], soup.looks[triangle as usize]);
    let ring: Vec<u32> = (0..3).flat_map(|k| [&[corners[k]][..], &stops[k]].concat()).collect();
    let apex = match [0, 1, 2].map(|k| stops[k].is_empty()) {
        [false, true, true] => corners[2],
        [true, false, true] => corners[0],
        [true, true, false] => corners[1],
        _ => {
            soup.points.push(soup.view().centroid(triangle));
            soup.points.len() as u32 - 1
        }
    };
    for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        if has_three_corners([from, to, apex]) {
            soup.push([from, to, apex], look);
        }
    }
}
