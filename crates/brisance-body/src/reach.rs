//! How near the core of a hit comes to points, segments and triangles.
//!
//! Distances are squared. Where a function takes a `limit`, it may give infinity for any distance
//! beyond that, which lets most pairs leave by a cheap test. No product is of over four lengths.

use brisance_math::Vec3;
use brisance_math::distance::{Linear, closest};

const FAR: f32 = f32::INFINITY;

pub(crate) type Triangle = [Vec3; 3];

/// What a hit's radius is measured from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Core {
    Point(Vec3),
    Segment(Vec3, Vec3),
    Quad([Vec3; 4]),
}

impl Core {
    /// One of its points.
    pub(crate) fn start(&self) -> Vec3 {
        let (&Self::Point(start) | &Self::Segment(start, _) | &Self::Quad([start, ..])) = self;
        start
    }

    #[inline(always)]
    pub(crate) fn point_distance(&self, point: Vec3, limit: f32) -> f32 {
        match *self {
            Self::Point(centre) => (point - centre).length_squared(),
            Self::Segment(start, end) => point_segment(point, start, end),
            Self::Quad(ref quad) => point_quad(point, quad, limit),
        }
    }

    /// Whether it comes within `radius` of `point`.
    #[inline(always)]
    pub(crate) fn is_within(&self, radius: f32, point: Vec3) -> bool {
        self.point_distance(point, radius * radius) <= radius * radius
    }

    #[inline]
    pub(crate) fn segment_distance(&self, p: Vec3, q: Vec3, limit: f32) -> f32 {
        match *self {
            Self::Point(centre) => point_segment(centre, p, q),
            Self::Segment(start, end) => segment_segment(start, end, p, q, limit),
            Self::Quad([a, b, c, d]) => least([[a, b, c], [a, c, d]], limit, |half, limit| {
                segment_triangle(p, q, &half, limit)
            }),
        }
    }

    #[inline]
    pub(crate) fn triangle_distance(&self, triangle: &Triangle, limit: f32) -> f32 {
        match *self {
            Self::Point(centre) => point_triangle(centre, triangle, limit),
            Self::Segment(start, end) => segment_triangle(start, end, triangle, limit),
            // Of two closest points on two triangles, one is on an edge.
            Self::Quad([a, b, c, d]) => {
                let near = least(edges(triangle), limit, |[p, q], limit| {
                    self.segment_distance(p, q, limit)
                });
                let own_edges = [[a, b], [b, c], [c, d], [d, a], [a, c]];
                let nearer = |[p, q]: [Vec3; 2], limit| segment_triangle(p, q, triangle, limit);
                if near == 0.0 {
                    near
                } else {
                    min(near, least(own_edges, min(near, limit), nearer))
                }
            }
        }
    }
}

#[inline(always)]
pub(crate) fn min(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

#[inline(always)]
fn least<T, const N: usize>(items: [T; N], limit: f32, distance: impl Fn(T, f32) -> f32) -> f32 {
    let mut best = FAR;
    for item in items {
        best = min(best, distance(item, min(best, limit)));
        if best == 0.0 {
            break;
        }
    }
    best
}

#[inline(always)]
fn edges(&[a, b, c]: &Triangle) -> [[Vec3; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// `u × v` and its squared length, or `None` if the angle is so small that rounding has the say.
#[inline(always)]
fn normal_of(u: Vec3, v: Vec3) -> Option<(Vec3, f32)> {
    let normal = u.cross(v);
    let squared = normal.length_squared();
    (squared > 1e-9 * u.length_squared() * v.length_squared()).then_some((normal, squared))
}

/// Whether `point` is beyond the edge from `a` to `b` of a triangle that faces along `normal`.
#[inline(always)]
fn is_beyond(point: Vec3, a: Vec3, b: Vec3, normal: Vec3) -> bool {
    (b - a).cross(point - a).dot(normal) < 0.0
}

/// This is in every inner loop, and a tenth of the work of the general [`closest`].
#[inline(always)]
fn point_segment(point: Vec3, start: Vec3, end: Vec3) -> f32 {
    let (along, offset) = (end - start, point - start);
    let (travel, length) = (offset.dot(along), along.length_squared());
    let share = if travel <= 0.0 {
        0.0
    } else if travel >= length {
        1.0
    } else {
        travel / length
    };
    (offset - along * share).length_squared()
}

fn point_triangle(point: Vec3, &[a, b, c]: &Triangle, limit: f32) -> f32 {
    let Some((normal, squared)) = normal_of(b - a, c - a) else {
        return least(edges(&[a, b, c]), limit, |[p, q], _| point_segment(point, p, q));
    };
    let height = normal.dot(point - a);
    let to_plane = height * (height / squared);
    if to_plane > limit {
        return FAR;
    }
    let to_edge =
        |p, q| if is_beyond(point, p, q, normal) { point_segment(point, p, q) } else { FAR };
    let to_edges = min(min(to_edge(a, b), to_edge(b, c)), to_edge(c, a));
    if to_edges == FAR { to_plane } else { to_edges }
}

fn point_quad(point: Vec3, &[a, b, c, d]: &[Vec3; 4], limit: f32) -> f32 {
    min(point_triangle(point, &[a, b, c], limit), point_triangle(point, &[a, c, d], limit))
}

fn segment_segment(a: Vec3, b: Vec3, p: Vec3, q: Vec3, limit: f32) -> f32 {
    // Seen along the first segment it is a point, and the second can only seem nearer.
    let along = b - a;
    let squared = along.length_squared();
    if squared > 0.0 {
        let flatten = |point: Vec3| point - a - along * ((point - a).dot(along) / squared);
        if point_segment(Vec3::ZERO, flatten(p), flatten(q)) > limit {
            return FAR;
        }
    }
    closest(&Linear::segment(a, b), &Linear::segment(p, q))
        .map_or(FAR, |approach| approach.distance() * approach.distance())
}

fn segment_triangle(p: Vec3, q: Vec3, triangle: &Triangle, limit: f32) -> f32 {
    let &[a, b, c] = triangle;
    let mut best = FAR;
    if let Some((normal, squared)) = normal_of(b - a, c - a) {
        let is_over = |point| edges(triangle).iter().all(|&[a, b]| !is_beyond(point, a, b, normal));
        let (from, to) = (normal.dot(p - a), normal.dot(q - a));
        let (lower, height) = if from.abs() < to.abs() { (p, from) } else { (q, to) };
        let to_plane = height * (height / squared);
        if (from < 0.0) != (to < 0.0) {
            if is_over(p + (q - p) * (from / (from - to))) {
                return 0.0;
            }
            for (end, height) in [(p, from), (q, to)] {
                let to_plane = height * (height / squared);
                if to_plane <= limit && is_over(end) {
                    best = min(best, to_plane);
                }
            }
        } else if to_plane > limit {
            return FAR;
        } else if is_over(lower) {
            return to_plane;
        }
    }
    let to_edge = |[a, b]: [Vec3; 2], limit| segment_segment(p, q, a, b, limit);
    min(best, least(edges(triangle), min(best, limit), to_edge))
}

/// A ray, with two axes across it.
pub(crate) struct Ray {
    pub(crate) origin: Vec3,
    pub(crate) direction: Vec3,
    across: [Vec3; 2],
}

/// Where a ray passes through a triangle.
pub(crate) struct Crossing {
    pub(crate) distance: f32,
    pub(crate) enters: bool,
}

impl Ray {
    /// `None` if the direction is zero or not finite.
    pub(crate) fn new(origin: Vec3, direction: Vec3) -> Option<Self> {
        let direction = direction.normalized()?;
        let aside = if direction.x.abs() < 0.5 { [1.0, 0.0, 0.0] } else { [0.0, 1.0, 0.0] };
        let right = direction.cross(aside.into()).normalized()?;
        Some(Self { origin, direction, across: [right, direction.cross(right)] })
    }

    /// `point` with the ray as the z axis.
    #[inline(always)]
    pub(crate) fn view(&self, point: Vec3) -> Vec3 {
        let (offset, [right, up]) = (point - self.origin, self.across);
        Vec3::new(offset.dot(right), offset.dot(up), offset.dot(self.direction))
    }

    /// Two triangles get exactly opposite values for the edge they share, so no ray slips between.
    pub(crate) fn crossing(&self, &[a, b, c]: &Triangle) -> Option<Crossing> {
        let (a, b, c) = (self.view(a), self.view(b), self.view(c));
        let side = |p: Vec3, q: Vec3| p.x * q.y - p.y * q.x;
        let (u, v, w) = (side(b, c), side(c, a), side(a, b));
        let sum = u + v + w;
        let within = (u >= 0.0 && v >= 0.0 && w >= 0.0) || (u <= 0.0 && v <= 0.0 && w <= 0.0);
        if !within || sum == 0.0 {
            return None;
        }
        // A triangle seen edge-on can pass the test above by rounding alone.
        let spans =
            |p: f32, q: f32, r: f32| min(p, min(q, r)) <= 0.0 && min(-p, min(-q, -r)) <= 0.0;
        let distance = (u * a.z + v * b.z + w * c.z) / sum;
        (distance >= 0.0 && spans(a.x, b.x, c.x) && spans(a.y, b.y, c.y))
            .then_some(Crossing { distance, enters: sum < 0.0 })
    }
}
