//! Finding a shell's openings and covering them.

use std::collections::HashMap;

use brisance::math::Aabb;

use super::bvh::{Bvh, padded};
use super::soup::{Kind, Origin, Scale, Soup};
use super::topology::{Edges, side_ends};
use crate::model::polygon::{area_vector, triangulate_ring, triangulate_rings};
use crate::model::{Point, perpendicular, triangle_vector};

/// How far a flat opening may stray from its plane, as a share of the model's size.
const FLATNESS: f64 = 1e-3;
/// The longest ring that gets the cover of least area, which takes cubic time.
const MAX_SEARCHED_RING: usize = 200;
/// The longest ring that is cut into ears, which may take quadratic time. Longer ones are split.
const MAX_EARED_RING: usize = 20_000;

/// An opening, with no vertex twice, running the way that its cover must be wound.
pub(super) struct Hole {
    vertices: Vec<u32>,
    ring: Vec<Point>,
    /// Of the triangle along its longest edge.
    origin: Origin,
    vector: Point,
    bounds: Aabb<f64>,
    pub is_flat: bool,
}

/// The sides that have no opposite, as many times as that is so.
pub(super) fn border(soup: &Soup) -> Vec<u32> {
    let mut sides = Vec::new();
    for edge in Edges::of(&soup.triangles).iter() {
        let balance = edge.balance();
        let start = edge.ends[usize::from(balance < 0)];
        let unmatched = edge.sides().filter(|&side| side_ends(&soup.triangles, side)[0] == start);
        sides.extend(unmatched.take(balance.unsigned_abs() as usize));
    }
    sides
}

pub(super) fn find(soup: &Soup, scale: Scale) -> Vec<Hole> {
    let sides = border(soup);
    let ends = |side: u32| side_ends(&soup.triangles, side);
    // A cover runs against the border, so each step goes from a side's end to its start.
    let mut steps: HashMap<u32, Vec<u32>> = HashMap::new();
    sides.iter().for_each(|&side| steps.entry(ends(side)[1]).or_default().push(side));

    let (mut holes, mut path, mut places) = (Vec::new(), Vec::new(), HashMap::new());
    for &first in &sides {
        let mut vertex = ends(first)[1];
        while let Some(side) = steps.get_mut(&vertex).and_then(Vec::pop) {
            places.insert(vertex, path.len());
            path.push(side);
            vertex = ends(side)[0];
            if let Some(&start) = places.get(&vertex) {
                let closed: Vec<u32> = path.split_off(start);
                closed.iter().for_each(|&side| _ = places.remove(&ends(side)[1]));
                holes.extend(Hole::along(soup, &closed, scale));
            }
        }
    }
    holes
}

impl Hole {
    fn along(soup: &Soup, sides: &[u32], scale: Scale) -> Option<Self> {
        let point = |vertex: u32| soup.points[vertex as usize];
        let length = |side: u32| {
            let [from, to] = side_ends(&soup.triangles, side);
            (point(to) - point(from)).length()
        };
        let longest = *sides.iter().max_by(|&&a, &&b| length(a).total_cmp(&length(b)))?;
        let vertices: Vec<u32> =
            sides.iter().map(|&side| side_ends(&soup.triangles, side)[1]).collect();
        let ring: Vec<Point> = vertices.iter().map(|&vertex| point(vertex)).collect();
        let (vector, bounds) = (area_vector(&ring), Aabb::around(ring.iter().copied())?);
        let origin = soup.origins[longest as usize / 3].as_kind(Kind::Patch);
        let mut hole = Self { vertices, ring, origin, vector, bounds, is_flat: false };
        hole.is_flat = hole.is_level_with(&hole.ring, scale);
        Some(hole)
    }

    pub(super) fn area(&self) -> f64 {
        self.vector.length()
    }

    /// The direction in which its cover faces.
    pub(super) fn facing(&self) -> Point {
        self.vector.normalized().unwrap_or_default()
    }

    fn is_level_with(&self, points: &[Point], scale: Scale) -> bool {
        let slack = (FLATNESS * scale.size).min(0.02 * self.bounds.size().length());
        self.vector.normalized().is_some_and(|normal| {
            points.iter().all(|&point| (point - self.ring[0]).dot(normal).abs() <= slack)
        })
    }

    /// Whether `inner` lies in this flat hole's plane and within its ring.
    fn surrounds(&self, inner: &Self, scale: Scale) -> bool {
        let Some(normal) = self.vector.normalized() else { return false };
        let across = perpendicular(normal);
        let up = normal.cross(across);
        let encloses = |point: Point| {
            let flat = |corner: &Point| [across, up].map(|axis| (*corner - point).dot(axis));
            let edges = self.ring.iter().map(flat).zip(self.ring.iter().cycle().skip(1).map(flat));
            let crosses = |&([x0, y0], [x1, y1]): &([f64; 2], [f64; 2])| {
                (y0 > 0.0) != (y1 > 0.0) && (x0 * y1 - x1 * y0 > 0.0) == (y1 > y0)
            };
            edges.filter(crosses).count() % 2 == 1
        };
        // The middles of edges, since the rings may share a vertex.
        let middles = inner.ring.windows(2).map(|pair| (pair[0] + pair[1]) * 0.5);
        inner.area() < self.area()
            && self.is_level_with(&inner.ring, scale)
            && middles.step_by(inner.ring.len().div_ceil(16)).all(encloses)
    }
}

/// For each flat hole, the smallest one around it in the same plane, if that runs the other way.
/// The two are then the edges of one face, as at the end of a pipe or around a window.
pub(super) fn outlines(holes: &[&Hole], scale: Scale) -> Vec<Option<usize>> {
    let tree = Bvh::new(holes.iter().map(|hole| (padded(hole.bounds, FLATNESS * scale.size), 0)));
    let outline_of = |inner: &&Hole| {
        let mut around = Vec::new();
        let holds = |bounds: &Aabb<f64>| {
            bounds.contains(inner.bounds.min) && bounds.contains(inner.bounds.max)
        };
        tree.search(holds, None, |outer| around.push(outer as usize));
        around
            .sort_unstable_by(|&a, &b| holes[a].area().total_cmp(&holes[b].area()).then(a.cmp(&b)));
        let outer =
            around.into_iter().find(|&k| holes[k].is_flat && holes[k].surrounds(inner, scale))?;
        (holes[outer].vector.dot(inner.vector) < 0.0).then_some(outer)
    };
    let mut outlines: Vec<_> =
        holes.iter().map(|hole| hole.is_flat.then(|| outline_of(hole)).flatten()).collect();
    // What lies within an inner edge is an island, with an outline of its own.
    let mut by_area: Vec<usize> = (0..holes.len()).collect();
    by_area.sort_by(|&a, &b| holes[b].area().total_cmp(&holes[a].area()));
    for hole in by_area {
        outlines[hole] = outlines[hole].filter(|&outer| outlines[outer].is_none());
    }
    outlines
}

/// Covers the holes, which makes the soup closed.
pub(super) fn fill(soup: &mut Soup, holes: &[Hole], scale: Scale) {
    let outlines = outlines(&holes.iter().collect::<Vec<_>>(), scale);
    let mut faces: Vec<Vec<&Hole>> = holes
        .iter()
        .zip(&outlines)
        .map(|(hole, outline)| if outline.is_none() { vec![hole] } else { Vec::new() })
        .collect();
    for (hole, outline) in holes.iter().zip(outlines) {
        outline.into_iter().for_each(|outer| faces[outer].push(hole));
    }
    for face in faces.iter().filter(|face| !face.is_empty()) {
        let rings: Vec<&[Point]> = face.iter().map(|hole| &hole.ring[..]).collect();
        let mut add = |holes: &[&Hole], cover: Vec<[usize; 3]>| {
            let vertices: Vec<u32> =
                holes.iter().flat_map(|hole| &hole.vertices).copied().collect();
            cover
                .into_iter()
                .for_each(|corners| soup.push(corners.map(|k| vertices[k]), holes[0].origin));
        };
        match (face.len() > 1).then(|| triangulate_rings(&rings, face[0].vector)).flatten() {
            Some(cover) => add(face, cover),
            // Covers that face opposite ways cancel in the union, so this comes to the same.
            None => face.iter().for_each(|&hole| add(&[hole], cover(&hole.ring, hole.is_flat))),
        }
    }
}

fn cover(ring: &[Point], is_flat: bool) -> Vec<[usize; 3]> {
    let mut triangles = Vec::new();
    if ring.len() > MAX_EARED_RING {
        // Clipping every other corner halves the ring.
        let kept: Vec<Point> = ring.iter().copied().step_by(2).collect();
        triangles.extend((1..ring.len()).step_by(2).map(|k| [k - 1, k, (k + 1) % ring.len()]));
        triangles.extend(cover(&kept, is_flat).into_iter().map(|corners| corners.map(|k| 2 * k)));
    } else if is_flat || ring.len() > MAX_SEARCHED_RING {
        triangulate_ring(ring, &mut triangles);
    } else {
        least_area(ring, &mut triangles);
    }
    triangles
}

/// The cover of least area, by dynamic programming over the stretches of the ring.
fn least_area(ring: &[Point], triangles: &mut Vec<[usize; 3]>) {
    let count = ring.len();
    let mut best = vec![(0.0, 0); count * count];
    for span in 2..count {
        for (first, last) in (0..count - span).map(|first| (first, first + span)) {
            // A small price on long diagonals settles ties in favour of plump triangles.
            let diagonal = 1e-4 * (ring[last] - ring[first]).length_squared();
            let costs = (first + 1..last).map(|apex| {
                let area = triangle_vector([ring[first], ring[apex], ring[last]]).length();
                (best[first * count + apex].0 + best[apex * count + last].0 + area + diagonal, apex)
            });
            best[first * count + last] =
                costs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        }
    }
    let mut pending = vec![(0, count - 1)];
    while let Some((first, last)) = pending.pop() {
        if last - first >= 2 {
            let apex = best[first * count + last].1;
            triangles.push([first, apex, last]);
            pending.extend([(first, apex), (apex, last)]);
        }
    }
}
