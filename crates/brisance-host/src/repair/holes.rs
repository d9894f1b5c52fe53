//! Finding the openings of a surface, and the components of it that they belong to.

use brisance::math::Aabb;
use rustc_hash::FxHashMap;

use super::grid::Scale;
use super::soup::View;
use super::topology::{Edges, Groups, side_ends};
use crate::model::polygon::area_vector;
use crate::model::{Point, perpendicular};

/// How far a flat opening may stray from its plane, as a share of the model's size.
const FLATNESS: f64 = 1e-3;
/// A sheet's heights are within this share of its width, as their root mean square.
const SHALLOW: f64 = 0.15;

/// An opening, with no vertex twice, running the way that its cover must be wound.
pub struct Hole {
    /// The sides along it. Each ends at the vertex in the same place of `vertices`.
    pub sides: Vec<u32>,
    pub vertices: Vec<u32>,
    pub ring: Vec<Point>,
    /// The triangle along its longest edge.
    pub triangle: u32,
    /// The normal of its cover, with the length of the area.
    pub vector: Point,
    pub bounds: Aabb<f64>,
    pub is_flat: bool,
}

/// Triangles that are joined by edges.
pub struct Component {
    /// Its places in the list of holes.
    pub holes: Vec<usize>,
    pub area: f64,
    /// Whether it faces into what it wraps.
    pub faces_in: bool,
    /// Whether it wraps nothing, as cloth, leaves and terrain do. Its holes then need no covers.
    pub is_sheet: bool,
    pub bounds: Aabb<f64>,
}

pub struct Openings {
    pub holes: Vec<Hole>,
    pub components: Vec<Component>,
    pub groups: Groups,
}

impl Openings {
    pub fn of(view: View, scale: Scale) -> Self {
        let edges = Edges::of(view.triangles);
        let (holes, groups) = (find(view, &edges.border(), scale), edges.connected());
        let mut lists = vec![Vec::new(); groups.count()];
        for (index, hole) in holes.iter().enumerate() {
            lists[groups.of_member[hole.triangle as usize] as usize].push(index);
        }
        let component = |(triangles, list)| Component::new(view, triangles, list, &holes, scale);
        Self { components: groups.iter().zip(lists).map(component).collect(), holes, groups }
    }

    pub fn component_of(&self, triangle: u32) -> &Component {
        &self.components[self.groups.of_member[triangle as usize] as usize]
    }
}

fn find(view: View, border: &[u32], scale: Scale) -> Vec<Hole> {
    let ends = |side: u32| side_ends(view.triangles, side);
    // A cover runs against the border, so each step goes from a side's end to its start.
    let mut steps: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    border.iter().for_each(|&side| steps.entry(ends(side)[1]).or_default().push(side));

    let (mut holes, mut path, mut places) = (Vec::new(), Vec::new(), FxHashMap::default());
    for &first in border {
        let mut vertex = ends(first)[1];
        while let Some(side) = steps.get_mut(&vertex).and_then(Vec::pop) {
            places.insert(vertex, path.len());
            path.push(side);
            vertex = ends(side)[0];
            if let Some(&start) = places.get(&vertex) {
                let closed: Vec<u32> = path.split_off(start);
                closed.iter().for_each(|&side| _ = places.remove(&ends(side)[1]));
                holes.extend(Hole::along(view, closed, scale));
            }
        }
    }
    holes
}

impl Hole {
    fn along(view: View, sides: Vec<u32>, scale: Scale) -> Option<Self> {
        let point = |vertex: u32| view.points[vertex as usize];
        let length = |side: u32| {
            let [from, to] = side_ends(view.triangles, side);
            (point(to) - point(from)).length()
        };
        let triangle = *sides.iter().max_by(|&&a, &&b| length(a).total_cmp(&length(b)))? / 3;
        let vertices: Vec<u32> =
            sides.iter().map(|&side| side_ends(view.triangles, side)[1]).collect();
        let ring: Vec<Point> = vertices.iter().map(|&vertex| point(vertex)).collect();
        let (vector, bounds) = (area_vector(&ring), Aabb::around(ring.iter().copied())?);
        let mut hole = Self { sides, vertices, ring, triangle, vector, bounds, is_flat: false };
        hole.is_flat = hole.is_level_with(&hole.ring, scale);
        Some(hole)
    }

    pub fn area(&self) -> f64 {
        self.vector.length()
    }

    /// The direction in which its cover faces.
    pub fn facing(&self) -> Point {
        self.vector.normalized().unwrap_or_default()
    }

    /// Each edge's two ends.
    pub fn edges(&self) -> impl Iterator<Item = (Point, Point)> + Clone {
        self.ring.iter().copied().zip(self.ring.iter().copied().cycle().skip(1))
    }

    /// How far a point may be from its plane, and still lie in it.
    pub fn slack(&self, scale: Scale) -> f64 {
        (FLATNESS * scale.size).min(0.02 * self.bounds.size().length())
    }

    fn is_level_with(&self, points: &[Point], scale: Scale) -> bool {
        let slack = self.slack(scale);
        self.vector.normalized().is_some_and(|normal| {
            points.iter().all(|&point| (point - self.ring[0]).dot(normal).abs() <= slack)
        })
    }

    /// Whether `inner` lies in this flat hole's plane and within its ring.
    pub fn surrounds(&self, inner: &Self, scale: Scale) -> bool {
        let Some(normal) = self.vector.normalized() else { return false };
        let across = perpendicular(normal);
        let up = normal.cross(across);
        let encloses = |point: Point| {
            let flat = |corner: Point| [across, up].map(|axis| (corner - point).dot(axis));
            let crosses = |&(from, to): &(Point, Point)| {
                let ([x0, y0], [x1, y1]) = (flat(from), flat(to));
                (y0 > 0.0) != (y1 > 0.0) && (x0 * y1 - x1 * y0 > 0.0) == (y1 > y0)
            };
            self.edges().filter(crosses).count() % 2 == 1
        };
        // The middles of edges, since the rings may share a vertex.
        let middles = inner.ring.windows(2).map(|pair| (pair[0] + pair[1]) * 0.5);
        inner.area() < self.area()
            && self.is_level_with(&inner.ring, scale)
            && middles.step_by(inner.ring.len().div_ceil(16)).all(encloses)
    }
}

impl Component {
    fn new(view: View, triangles: &[u32], holes: Vec<usize>, all: &[Hole], scale: Scale) -> Self {
        let triangles = triangles.iter().copied();
        let bounds = view.bounds(triangles.clone());
        let rim = holes.iter().flat_map(|&hole| all[hole].edges());
        let rim = rim.map(|(from, to)| (from, to, (to - from).length()));
        let rim_length: f64 = rim.clone().map(|(.., length)| length).sum();
        let moment =
            rim.clone().fold(Point::ZERO, |sum, (from, to, length)| sum + (from + to) * length);
        let middle = if rim_length > 0.0 { moment / (2.0 * rim_length) } else { bounds.centre() };

        let (mut area, mut volume, mut vector) = (0.0, 0.0, Point::ZERO);
        for triangle in triangles.clone() {
            let own = view.vector(triangle);
            area += own.length();
            volume += (view.centroid(triangle) - middle).dot(own);
            vector += own;
        }
        let is_sheet = vector.normalized().filter(|_| rim_length > 0.0).is_some_and(|up| {
            // Heights above the middle of the rim, as means over what is seen from above.
            let height = |point: Point| (point - middle).dot(up);
            let (mut seen, mut mean, mut square) = (0.0, 0.0, 0.0);
            for triangle in triangles {
                let share = view.vector(triangle).dot(up).abs() / vector.length();
                let [a, b, c] = view.corners(triangle).map(height);
                seen += share;
                mean += share * (a + b + c) / 3.0;
                square += share * (a * a + b * b + c * c + a * b + b * c + c * a) / 6.0;
            }
            let along_edge = |(from, to, length): (Point, Point, f64)| {
                let (a, b) = (height(from), height(to));
                length * (a * a + a * b + b * b) / 3.0
            };
            let rim_square = rim.map(along_edge).sum::<f64>() / rim_length;
            // A lid or a tile stands clear of its rim, all to one side.
            let clearance = rim_square.max(square / 4.0).sqrt().max(2.0 * scale.tolerance);
            seen < 1.1 && square < SHALLOW * SHALLOW * vector.length() && mean.abs() < clearance
        });
        Self { holes, area, faces_in: volume < 0.0, is_sheet, bounds }
    }
}
