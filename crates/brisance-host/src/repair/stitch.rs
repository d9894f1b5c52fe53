//! Closing hairline cracks: vertices that nearly meet, and vertices that lie on another face's edge.
//!
//! Only open edges are touched, so whatever is closed keeps its shape.

use std::collections::BTreeMap;

use super::bvh::{Bvh, box_of, padded};
use super::soup::Soup;
use super::topology::{Edges, has_three_corners, side_ends};
use crate::model::Point;

/// The sides on edges that lack a triangle.
fn open_sides(soup: &Soup) -> Vec<u32> {
    let edges = Edges::of(&soup.triangles);
    edges.iter().filter(|edge| edge.sides().len() % 2 == 1).flat_map(|edge| edge.sides()).collect()
}

fn open_vertices(soup: &Soup, sides: &[u32]) -> (Vec<u32>, Bvh) {
    let mut vertices: Vec<u32> =
        sides.iter().flat_map(|&side| side_ends(&soup.triangles, side)).collect();
    vertices.sort_unstable();
    vertices.dedup();
    let tree = Bvh::new(vertices.iter().map(|&vertex| (box_of([soup.points[vertex as usize]]), 0)));
    (vertices, tree)
}

/// Moves each open vertex onto the first one within `tolerance`, and returns how many moved.
pub(super) fn weld_near(soup: &mut Soup, tolerance: f64) -> usize {
    let (vertices, tree) = open_vertices(soup, &open_sides(soup));
    let mut places: Vec<u32> = (0..soup.points.len() as u32).collect();
    let mut moved = 0;
    for &vertex in &vertices {
        if places[vertex as usize] != vertex {
            continue;
        }
        let point = soup.points[vertex as usize];
        let around = padded(box_of([point]), tolerance);
        tree.search(
            |bounds| bounds.overlaps(&around),
            None,
            |found| {
                let other = vertices[found as usize];
                let is_free = other > vertex && places[other as usize] == other;
                if is_free && (soup.points[other as usize] - point).length() <= tolerance {
                    places[other as usize] = vertex;
                    moved += 1;
                }
            },
        );
    }
    soup.triangles.iter_mut().flatten().for_each(|vertex| *vertex = places[*vertex as usize]);
    soup.retain(|_, corners| has_three_corners(corners));
    moved
}

/// Splits each open edge at the ends of other open edges that run along it, and returns how many
/// splits it made. Otherwise the two faces would be separate sheets.
pub(super) fn split_at_junctions(soup: &mut Soup, tolerance: f64) -> usize {
    let sides = open_sides(soup);
    let ends = |side: u32| side_ends(&soup.triangles, side);
    let segment = |side: u32| ends(side).map(|vertex| soup.points[vertex as usize]);
    let tree = Bvh::new(sides.iter().map(|&side| (box_of(segment(side)), 0)));

    let mut splits: BTreeMap<u32, [Vec<u32>; 3]> = BTreeMap::new();
    // Many edges along one line would otherwise all split each other.
    let mut allowance = 4 * sides.len();
    for &side in &sides {
        let [from, to] = segment(side);
        let (length, direction) =
            ((to - from).length(), (to - from).normalized().unwrap_or_default());
        let is_on_line = |point: Point| (point - from).cross(direction).length() <= tolerance;
        let around = padded(box_of([from, to]), tolerance);
        let meets = |bounds: &brisance::math::Aabb<f64>| {
            let off_line = (bounds.centre() - from).cross(direction).length();
            bounds.overlaps(&around) && off_line <= bounds.size().length() / 2.0 + tolerance
        };
        let mut stops = Vec::new();
        tree.search(meets, None, |found| {
            let other = sides[found as usize];
            if other / 3 != side / 3 && segment(other).into_iter().all(is_on_line) {
                let along = |vertex: u32| (soup.points[vertex as usize] - from).dot(direction);
                let inner = tolerance..length - tolerance;
                stops.extend(
                    ends(other).map(|v| (along(v), v)).into_iter().filter(|s| inner.contains(&s.0)),
                );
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
    let made = 4 * sides.len() - allowance;
    for (&triangle, stops) in &splits {
        split(soup, triangle, stops);
    }
    soup.retain(|index, corners| !splits.contains_key(&index) && has_three_corners(corners));
    made
}

/// Adds a fan that covers a triangle and has these vertices along its three sides.
fn split(soup: &mut Soup, triangle: u32, stops: &[Vec<u32>; 3]) {
    let (corners, origin) = (soup.triangles[triangle as usize], soup.origins[triangle as usize]);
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
        soup.push([from, to, apex], origin);
    }
}
