//! Rays through triangles, and fixed sequences of rays that are spread evenly.
//!
//! The test of a triangle is that of Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection"
//! (2013): no ray slips between two that share an edge.

use std::ops::Range;

use super::bvh::Bvh;
use super::soup::View;
use crate::model::{Point, main_axis, perpendicular};

/// Along no axis or diagonal, so that it misses the edges of modelled shapes.
const ODD_DIRECTION: Point = Point::new(0.316_912_650_057, 0.834_626_841_674, 0.450_509_731_293);
/// As far as a ray goes.
pub const FAR: f64 = f64::MAX;

#[derive(Clone, Copy)]
pub struct Hit {
    pub triangle: u32,
    /// In lengths of the ray's direction.
    pub along: f64,
    pub is_from_behind: bool,
}

impl Hit {
    /// The side on which the ray arrives: `2 t` ahead of triangle `t`, and `2 t + 1` behind it.
    pub fn side(&self) -> u32 {
        2 * self.triangle + u32::from(self.is_from_behind)
    }

    /// What it adds to the winding number at the start of the ray.
    pub fn winding(&self) -> i32 {
        if self.is_from_behind { 1 } else { -1 }
    }
}

/// Triangles to cast rays at.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub view: View<'a>,
    pub tree: &'a Bvh<'a>,
}

impl Target<'_> {
    /// Visits the hits within `range`, in no order. Each visit returns the range's end from then
    /// on.
    fn cast(
        &self,
        origin: Point,
        direction: Point,
        range: Range<f64>,
        mut visit: impl FnMut(Hit) -> f64,
    ) {
        let way = direction.to_array();
        let z = main_axis(direction);
        let (x, y) = ((z + 1) % 3, (z + 2) % 3);
        let shear = [way[x] / way[z], way[y] / way[z]];
        let (start, mut end) = (range.start, range.end);
        self.tree.along(origin, direction, range, |triangle| {
            // In a frame where the ray is the third axis.
            let sheared = |corner: Point| {
                let p = (corner - origin).to_array();
                [p[x] - shear[0] * p[z], p[y] - shear[1] * p[z], p[z]]
            };
            let [a, b, c] = self.view.corners(triangle);
            let [a, b, c] = [sheared(a), sheared(b), sheared(c)];
            let area = |p: [f64; 3], q: [f64; 3]| p[0] * q[1] - p[1] * q[0];
            let [u, v, w] = [area(b, c), area(c, a), area(a, b)];
            if (u >= 0.0) == (v >= 0.0) && (v >= 0.0) == (w >= 0.0) {
                let along = (u * a[2] + v * b[2] + w * c[2]) / ((u + v + w) * way[z]);
                if along > start && along <= end {
                    let is_from_behind = (u >= 0.0) == (way[z] > 0.0);
                    end = visit(Hit { triangle, along, is_from_behind });
                }
            }
            end
        });
    }

    /// Every hit within `range`, in no order.
    pub fn all(&self, origin: Point, direction: Point, range: Range<f64>) -> Vec<Hit> {
        let (end, mut hits) = (range.end, Vec::new());
        self.cast(origin, direction, range, |hit| {
            hits.push(hit);
            end
        });
        hits
    }

    /// Every hit on the whole line, in order.
    pub fn sorted(&self, origin: Point, direction: Point) -> Vec<Hit> {
        let mut hits = self.all(origin, direction, -FAR..FAR);
        hits.sort_by(|a, b| a.along.total_cmp(&b.along));
        hits
    }

    /// The nearest hit within `reach` that `counts`, which also sees all the nearer ones.
    pub fn nearest(
        &self,
        origin: Point,
        direction: Point,
        reach: f64,
        mut counts: impl FnMut(&Hit) -> bool,
    ) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        self.cast(origin, direction, 0.0..reach, |hit| {
            if counts(&hit) {
                nearest = Some(hit);
            }
            nearest.map_or(reach, |hit| hit.along)
        });
        nearest
    }

    /// Whether any hit within `range` counts, which is quicker to tell than the nearest.
    pub fn meets(
        &self,
        origin: Point,
        direction: Point,
        range: Range<f64>,
        counts: impl Fn(&Hit) -> bool,
    ) -> bool {
        let (end, mut is_met) = (range.end, false);
        self.cast(origin, direction, range, |hit| {
            is_met |= counts(&hit);
            if is_met { f64::NEG_INFINITY } else { end }
        });
        is_met
    }

    /// How many times the triangles that `count`, which must be closed, wrap around a point.
    pub fn winding(&self, point: Point, counts: impl Fn(u32) -> bool) -> i32 {
        let hits = self.all(point, ODD_DIRECTION, 0.0..FAR);
        hits.iter().filter(|hit| counts(hit.triangle)).map(Hit::winding).sum()
    }
}

/// One of a fixed sequence of places on a triangle and ways to leave it. The sequence is Roberts's
/// R4, which has no clumps however early it is cut off.
#[derive(Clone, Copy)]
pub struct Sample([f64; 4]);

impl Sample {
    pub fn new(index: usize) -> Self {
        // The powers of 1 / g, where g^5 = g + 1.
        const STEPS: [f64; 4] =
            [0.856_674_883_855, 0.733_891_856_627, 0.628_706_721_038, 0.538_597_257_224];
        Self(STEPS.map(|step| (0.5 + step * (index + 1) as f64).fract()))
    }

    pub fn point_on(self, [a, b, c]: [Point; 3]) -> Point {
        let [u, v, ..] = self.0;
        let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
        a + (b - a) * u + (c - a) * v
    }

    /// A unit vector on the side of a unit normal, likelier by its cosine. From points that are
    /// spread by area, such directions give lines that are spread evenly through space.
    pub fn direction_about(self, normal: Point) -> Point {
        let [.., spread, turn] = self.0;
        let (sin, cos) = libm::sincos(turn * std::f64::consts::TAU);
        let across = perpendicular(normal);
        (across * cos + normal.cross(across) * sin) * spread.sqrt() + normal * (1.0 - spread).sqrt()
    }
}

/// Picks `count` of the items, each as often as its share of the area, and gives each pick a
/// sample.
pub fn by_area<T: Copy>(
    items: impl Iterator<Item = T> + Clone,
    area: impl Fn(T) -> f64,
    count: usize,
) -> Vec<(T, Sample)> {
    let share = items.clone().map(&area).sum::<f64>() / count as f64;
    let (mut picks, mut covered) = (Vec::with_capacity(count), 0.0);
    for item in items {
        covered += area(item);
        while picks.len() < count && (picks.len() as f64 + 0.5) * share < covered {
            picks.push((item, Sample::new(picks.len())));
        }
    }
    picks
}
