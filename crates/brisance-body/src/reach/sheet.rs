//! The core of a blade.

use brisance_math::Vec3;

use super::measure::{
    edges, is_over, least, max, min, normal_of, point_triangle, segment_triangle,
};
use super::{FAR, Probe, Triangle};
use crate::format::BondRecord;

/// All that is within `reach` of a plane through the origin. With an axis of zero, it is all space.
#[derive(Clone, Copy)]
struct Slab {
    axis: Vec3,
    reach: f32,
}

impl Slab {
    fn around(points: &[Vec3; 4], axis: Vec3) -> Self {
        let with_rounding = |point: &Vec3| point.dot(axis).abs() + point.max_abs() * 2e-6;
        Self { axis, reach: points.iter().map(with_rounding).fold(0.0, max) }
    }

    /// The distance to `point`, which is negative within.
    #[inline(always)]
    fn gap(&self, point: Vec3) -> f32 {
        point.dot(self.axis).abs() - self.reach
    }

    /// Whether all of a triangle, which may be a segment, is beyond `limit`.
    #[inline(always)]
    fn is_clear_of(&self, [a, b, c]: Triangle, limit: f32) -> bool {
        let (a, b, c) = (a.dot(self.axis), b.dot(self.axis), c.dot(self.axis));
        let gap = max(min(min(a, b), c), -max(max(a, b), c)) - self.reach;
        gap > 0.0 && gap * gap > limit
    }
}

/// The two triangles that a blade sweeps, within a box of three slabs about their middle.
pub(crate) struct Sheet {
    halves: [(Triangle, Option<Vec3>); 2],
    middle: Vec3,
    flat: Slab,
    sides: [Slab; 2],
}

impl Sheet {
    pub(crate) fn new([a, b, c, d]: [Vec3; 4]) -> Self {
        let middle = (a + b + c + d) * 0.25;
        let normal = (c - a).cross(d - b).normalized().unwrap_or(Vec3::new(0.0, 1.0, 0.0));
        let across = normal.cross((b - a) + (c - d)).normalized().unwrap_or(Vec3::ZERO);
        let slab = |axis| Slab::around(&[a - middle, b - middle, c - middle, d - middle], axis);
        let half =
            |b: Vec3, c: Vec3| ([a, b, c], normal_of(b - a, c - a).map(|(normal, _)| normal));
        Self {
            halves: [half(b, c), half(c, d)],
            middle,
            flat: slab(normal),
            sides: [slab(across), slab(across.cross(normal))],
        }
    }

    /// Whether a segment is beyond `limit` by lying to one side of the box.
    #[inline(never)]
    fn is_beside(&self, &[p, q]: &[Vec3; 2], limit: f32) -> bool {
        let ([first, second], p, q) = (&self.sides, p - self.middle, q - self.middle);
        first.is_clear_of([p, q, q], limit) || second.is_clear_of([p, q, q], limit)
    }

    fn is_pierced_by(&self, p: Vec3, q: Vec3) -> bool {
        self.halves.iter().any(|(half @ [corner, ..], normal)| {
            normal.is_some_and(|normal| {
                let (from, to) = (normal.dot(p - *corner), normal.dot(q - *corner));
                (from < 0.0) != (to < 0.0)
                    && is_over(p + (q - p) * (from / (from - to)), half, normal)
            })
        })
    }

    fn least_of_halves(&self, limit: f32, distance: impl Fn(&Triangle, f32) -> f32) -> f32 {
        least(self.halves.each_ref(), limit, |(half, _), limit| distance(half, limit))
    }
}

impl Probe for Sheet {
    fn start(&self) -> Vec3 {
        let [([start, ..], _), _] = self.halves;
        start
    }

    #[inline(always)]
    fn point_distance(&self, point: Vec3, limit: f32) -> f32 {
        if self.lower_bound(point) > limit {
            return FAR;
        }
        self.least_of_halves(limit, |half, limit| point_triangle(point, half, limit))
    }

    #[inline(always)]
    fn lower_bound(&self, point: Vec3) -> f32 {
        let gap = max(0.0, self.flat.gap(point - self.middle));
        gap * gap
    }

    #[inline(always)]
    fn may_pass(&self, radius: f32, point: Vec3) -> bool {
        let ([first, second], offset) = (&self.sides, point - self.middle);
        self.flat.gap(offset) <= radius
            && first.gap(offset) <= radius
            && second.gap(offset) <= radius
    }

    fn away(&self, _: Vec3) -> Vec3 {
        Vec3::ZERO
    }

    #[inline(always)]
    fn segment_distance(&self, p: Vec3, q: Vec3, limit: f32) -> f32 {
        if self.flat.is_clear_of([p - self.middle, q - self.middle, q - self.middle], limit) {
            FAR
        } else if self.is_pierced_by(p, q) {
            0.0
        } else if self.is_beside(&[p, q], limit) {
            FAR
        } else {
            self.least_of_halves(limit, |half, limit| segment_triangle(p, q, half, limit))
        }
    }

    /// Of two closest points on two triangles, one is on an edge.
    fn triangle_distance(&self, triangle: &Triangle, limit: f32) -> f32 {
        let &[a, b, c] = triangle;
        let (offsets, [first, second]) =
            ([a - self.middle, b - self.middle, c - self.middle], &self.sides);
        if [&self.flat, first, second].iter().any(|slab| slab.is_clear_of(offsets, limit)) {
            return FAR;
        } else if edges(triangle).iter().any(|&[p, q]| self.is_pierced_by(p, q)) {
            return 0.0;
        }
        self.least_of_halves(limit, |half, limit| {
            least([(triangle, half), (half, triangle)], limit, |(outline, other), limit| {
                least(edges(outline), limit, |[p, q], limit| segment_triangle(p, q, other, limit))
            })
        })
    }

    /// A blade parts fragments to either side. Were it to break each face that it passed through
    /// as well, it would leave a layer of chips.
    fn may_reach_face(&self, _: &BondRecord, _: Vec3, _: f32) -> bool {
        false
    }
}
