//! Squared distances between points, segments and triangles.

use brisance_math::Vec3;
use brisance_math::distance::{Linear, closest};

use super::{FAR, Triangle};

#[inline(always)]
pub(crate) fn min(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

#[inline(always)]
pub(crate) fn max(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

#[inline(always)]
pub(super) fn least<T, const N: usize>(
    items: [T; N],
    limit: f32,
    distance: impl Fn(T, f32) -> f32,
) -> f32 {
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
pub(super) fn edges(&[a, b, c]: &Triangle) -> [[Vec3; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// `u × v` and its squared length, or `None` if the angle is so small that rounding has the say.
#[inline(always)]
pub(super) fn normal_of(u: Vec3, v: Vec3) -> Option<(Vec3, f32)> {
    let normal = u.cross(v);
    let squared = normal.length_squared();
    (squared > 1e-9 * u.length_squared() * v.length_squared()).then_some((normal, squared))
}

/// Whether `point` is beyond the edge from `a` to `b` of a triangle that faces along `normal`.
#[inline(always)]
fn is_beyond(point: Vec3, a: Vec3, b: Vec3, normal: Vec3) -> bool {
    (b - a).cross(point - a).dot(normal) < 0.0
}

/// Whether `point` is straight above or below a triangle that faces along `normal`.
#[inline(always)]
pub(super) fn is_over(point: Vec3, &[a, b, c]: &Triangle, normal: Vec3) -> bool {
    !(is_beyond(point, a, b, normal)
        || is_beyond(point, b, c, normal)
        || is_beyond(point, c, a, normal))
}

/// This is in every inner loop, and a tenth of the work of the general [`closest`].
#[inline(always)]
pub(super) fn point_segment(point: Vec3, start: Vec3, end: Vec3) -> f32 {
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

pub(super) fn point_triangle(point: Vec3, &[a, b, c]: &Triangle, limit: f32) -> f32 {
    let Some((normal, squared)) = normal_of(b - a, c - a) else {
        return least(edges(&[a, b, c]), limit, |[p, q], _| point_segment(point, p, q));
    };
    let height = normal.dot(point - a);
    let to_plane = height * (height / squared);
    if to_plane > limit {
        return FAR;
    }
    let mut to_edges = FAR;
    if is_beyond(point, a, b, normal) {
        to_edges = point_segment(point, a, b);
    }
    if is_beyond(point, b, c, normal) {
        to_edges = min(to_edges, point_segment(point, b, c));
    }
    if is_beyond(point, c, a, normal) {
        to_edges = min(to_edges, point_segment(point, c, a));
    }
    if to_edges == FAR { to_plane } else { to_edges }
}

/// The distance between the segment of the first two points and that of the last two.
#[cold]
#[inline(never)]
pub(super) fn segment_segment(&[a, b, p, q]: &[Vec3; 4], limit: f32) -> f32 {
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

pub(super) fn segment_triangle(p: Vec3, q: Vec3, triangle: &Triangle, limit: f32) -> f32 {
    let &[a, b, c] = triangle;
    let mut best = FAR;
    if let Some((normal, squared)) = normal_of(b - a, c - a) {
        let is_over = |point| is_over(point, triangle, normal);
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
    let to_edge = |[a, b]: [Vec3; 2], limit| segment_segment(&[p, q, a, b], limit);
    min(best, least(edges(triangle), min(best, limit), to_edge))
}
