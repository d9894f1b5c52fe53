//! Measures two hulls along a direction, and looks for one that has a gap between them.

use brisance_math::{Aabb, Vec3};

use super::Hull;

/// Measures heights from a point near two hulls, so that rounding depends on their size alone.
#[derive(Clone, Copy)]
pub(super) struct Ruler {
    origin: Vec3,
    /// More than the rounding of any two heights.
    pub(super) slack: f32,
}

impl Ruler {
    /// `bounds` hold both hulls.
    pub(super) fn new(bounds: &Aabb) -> Self {
        Self { origin: bounds.centre(), slack: bounds.size().max_abs() * 1e-6 }
    }

    /// The height of `point` along the unit vector `up`.
    #[inline]
    pub(super) fn height(&self, point: Vec3, up: Vec3) -> f32 {
        (point - self.origin).dot(up)
    }

    /// The highest vertex and its height.
    pub(super) fn top(&self, shape: Hull<'_>, up: Vec3) -> (Vec3, f32) {
        let mut top = (&[0.0; 3], f32::NEG_INFINITY);
        for vertex in shape.vertices {
            let height = self.height((*vertex).into(), up);
            if height > top.1 {
                top = (vertex, height);
            }
        }
        ((*top.0).into(), top.1)
    }

    pub(super) fn bottom(&self, shape: Hull<'_>, up: Vec3) -> f32 {
        -self.top(shape, -up).1
    }

    /// The lowest height and the highest.
    pub(super) fn span(&self, shape: Hull<'_>, up: Vec3) -> [f32; 2] {
        let heights = shape.points().map(|point| self.height(point, up));
        heights.fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], height| {
            [if height < low { height } else { low }, if height > high { height } else { high }]
        })
    }

    /// `None` if the hulls are certainly apart. Otherwise the direction, of those tried, in which
    /// `a` reaches least far into `b`. The first is the unit vector `guess`. It adds
    /// to `work` for each, in vertices.
    ///
    /// This is the search of Gilbert, Johnson and Keerthi for a simplex of differences of vertices
    /// that holds the origin. Where it fails by rounding, a hull is trimmed that need not have been.
    pub(super) fn overlap(
        &self,
        a: Hull<'_>,
        b: Hull<'_>,
        guess: Vec3,
        work: &mut usize,
    ) -> Option<Vec3> {
        let mut up = guess;
        let (mut simplex, mut least) = (Simplex::Empty, (up, f32::INFINITY));
        for _ in 0..32 {
            *work += a.vertices.len() + b.vertices.len() + 20;
            let ((from_a, reach_a), (from_b, reach_b)) = (self.top(a, up), self.top(b, -up));
            let depth = reach_a + reach_b;
            if depth < -self.slack {
                return None;
            } else if depth < least.1 {
                least = (up, depth);
            }
            // In units of the pair's size, so that high powers neither overflow nor vanish.
            let Some((next, towards)) = simplex.with((from_a - from_b) / (self.slack * 1e6)) else {
                break;
            };
            let Some(towards) = towards.normalized() else { break };
            (simplex, up) = (next, towards);
        }
        Some(least.0)
    }
}

#[derive(Clone, Copy)]
enum Simplex {
    Empty,
    Point(Vec3),
    Edge(Vec3, Vec3),
    /// It faces the origin.
    Triangle(Vec3, Vec3, Vec3),
}

impl Simplex {
    /// Adds `a`. Returns the part nearest the origin and the way from there to it, or `None` if
    /// the origin is inside.
    fn with(self, a: Vec3) -> Option<(Self, Vec3)> {
        match self {
            Self::Empty => Some((Self::Point(a), -a)),
            Self::Point(b) => Some(Self::edge(a, b)),
            Self::Edge(b, c) => Some(Self::triangle(a, b, c)),
            Self::Triangle(b, c, d) => [(b, c), (c, d), (d, b)]
                .into_iter()
                .filter(|&(p, q)| (p - a).cross(q - a).dot(a) < 0.0)
                .map(|(p, q)| Self::triangle(a, p, q))
                .reduce(|first, second| {
                    let clearance = |way: Vec3| way.normalized().map_or(0.0, |way| -way.dot(a));
                    if clearance(second.1) < clearance(first.1) { second } else { first }
                }),
        }
    }

    fn edge(a: Vec3, b: Vec3) -> (Self, Vec3) {
        let along = b - a;
        if along.dot(a) < 0.0 {
            (Self::Edge(a, b), a.cross(along).cross(along))
        } else {
            (Self::Point(a), -a)
        }
    }

    fn triangle(a: Vec3, b: Vec3, c: Vec3) -> (Self, Vec3) {
        let normal = (b - a).cross(c - a);
        if normal.cross(c - a).dot(a) < 0.0 && (c - a).dot(a) < 0.0 {
            Self::edge(a, c)
        } else if normal.cross(c - a).dot(a) < 0.0 || (b - a).cross(normal).dot(a) < 0.0 {
            Self::edge(a, b)
        } else if normal.dot(a) < 0.0 {
            (Self::Triangle(a, b, c), normal)
        } else {
            (Self::Triangle(a, c, b), -normal)
        }
    }
}
