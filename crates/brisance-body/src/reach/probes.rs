//! The cores of a sphere, a capsule and a blade.

use brisance_math::Vec3;

use super::measure::{
    edges, is_over, least, min, normal_of, point_segment, point_triangle, segment_segment,
    segment_triangle,
};
use super::ray::{Ray, weights_of_axis};
use super::{FAR, Probe, Triangle, is_within};
use crate::format::{BondRecord, load};

/// The centre of a sphere.
pub(crate) struct Ball(pub(crate) Vec3);

impl Probe for Ball {
    fn start(&self) -> Vec3 {
        self.0
    }

    #[inline(always)]
    fn point_distance(&self, point: Vec3, _: f32) -> f32 {
        (point - self.0).length_squared()
    }

    #[inline(always)]
    fn segment_distance(&self, p: Vec3, q: Vec3, _: f32) -> f32 {
        point_segment(self.0, p, q)
    }

    #[inline(always)]
    fn triangle_distance(&self, triangle: &Triangle, limit: f32) -> f32 {
        point_triangle(self.0, triangle, limit)
    }

    /// Tests the disc that holds the face.
    #[inline(always)]
    fn may_reach_face(&self, bond: &BondRecord, limit: f32) -> bool {
        let offset = self.0 - load(bond.centroid);
        let height = offset.dot(load(bond.normal)).abs();
        let clear = min(0.0, bond.bulge.get() - height);
        is_within(
            offset.length_squared() - height * height,
            bond.radius.get(),
            limit - clear * clear,
        )
    }
}

/// The axis of a capsule. Seen along it, it is a point, and only near its ends is that not enough.
pub(crate) struct Rod {
    ray: Ray,
    end: Vec3,
    length: f32,
}

impl Rod {
    /// `None` if it has no length.
    pub(crate) fn new(start: Vec3, end: Vec3) -> Option<Self> {
        let ray = Ray::new(start, end - start)?;
        Some(Self { length: ray.view(end).z, ray, end })
    }

    /// How far a place along the axis is before the start, if negative, or after the end.
    #[inline(always)]
    fn overshoot(&self, along: f32) -> f32 {
        if along < 0.0 { along } else { -min(0.0, self.length - along) }
    }

    /// The distance to a shape with corners at these places along the axis, which seen along the
    /// axis is `across` away. `None` if that does not settle it.
    #[inline(always)]
    fn settle<const N: usize>(&self, across: f32, along: [f32; N], limit: f32) -> Option<f32> {
        if across > limit {
            return Some(FAR);
        }
        let (low, high) =
            along.iter().fold((FAR, -FAR), |(low, high), &z| (min(low, z), -min(-high, -z)));
        if low >= 0.0 && high <= self.length {
            return Some(across);
        }
        let gap = min(0.0, min(high, self.length - low));
        (across + gap * gap > limit).then_some(FAR)
    }
}

#[inline(always)]
fn from_axis(p: Vec3, q: Vec3) -> f32 {
    let ((x, y), (dx, dy)) = ((p.x, p.y), (q.x - p.x, q.y - p.y));
    let (travel, length) = (-(x * dx + y * dy), dx * dx + dy * dy);
    let share = if travel <= 0.0 { 0.0 } else { min(1.0, travel / length) };
    let (x, y) = (x + dx * share, y + dy * share);
    x * x + y * y
}

impl Probe for Rod {
    fn start(&self) -> Vec3 {
        self.ray.origin
    }

    #[inline(always)]
    fn point_distance(&self, point: Vec3, limit: f32) -> f32 {
        let across = self.lower_bound(point);
        if across > limit {
            return FAR;
        }
        let beyond = self.overshoot(self.ray.view(point).z);
        across + beyond * beyond
    }

    #[inline(always)]
    fn lower_bound(&self, point: Vec3) -> f32 {
        let Vec3 { x, y, .. } = self.ray.view(point);
        x * x + y * y
    }

    #[inline(always)]
    fn may_reach(&self, radius: f32, point: Vec3) -> bool {
        self.point_distance(point, radius * radius) <= radius * radius
    }

    #[inline(always)]
    fn segment_distance(&self, p: Vec3, q: Vec3, limit: f32) -> f32 {
        let (from, to) = (self.ray.view(p), self.ray.view(q));
        self.settle(from_axis(from, to), [from.z, to.z], limit)
            .unwrap_or_else(|| segment_segment(self.ray.origin, self.end, p, q, limit))
    }

    fn triangle_distance(&self, triangle: &Triangle, limit: f32) -> f32 {
        let &[a, b, c] = triangle;
        let (a, b, c) = (self.ray.view(a), self.ray.view(b), self.ray.view(c));
        let across = match weights_of_axis(a, b, c) {
            Some(_) => 0.0,
            None => min(min(from_axis(a, b), from_axis(b, c)), from_axis(c, a)),
        };
        self.settle(across, [a.z, b.z, c.z], limit)
            .unwrap_or_else(|| segment_triangle(self.ray.origin, self.end, triangle, limit))
    }
}

/// The two triangles that a blade sweeps, within a slab and a sphere.
pub(crate) struct Sheet {
    halves: [(Triangle, Option<Vec3>); 2],
    middle: Vec3,
    normal: Vec3,
    thickness: f32,
    radius: f32,
}

impl Sheet {
    pub(crate) fn new(corners @ [a, b, c, d]: [Vec3; 4]) -> Self {
        let middle = (a + b + c + d) * 0.25;
        let normal = (c - a).cross(d - b).normalized().unwrap_or(Vec3::new(0.0, 1.0, 0.0));
        let (mut thickness, mut squared) = (0.0, 0.0);
        for offset in corners.map(|corner| corner - middle) {
            thickness = -min(-thickness, -offset.dot(normal).abs());
            squared = -min(-squared, -offset.length_squared());
        }
        let radius = libm::sqrtf(squared) * 1.00001;
        let half =
            |b: Vec3, c: Vec3| ([a, b, c], normal_of(b - a, c - a).map(|(normal, _)| normal));
        Self {
            halves: [half(b, c), half(c, d)],
            middle,
            normal,
            thickness: thickness + radius * 1e-6,
            radius,
        }
    }

    #[inline(always)]
    fn height(&self, point: Vec3) -> f32 {
        (point - self.middle).dot(self.normal)
    }

    /// Whether all the points are on one side of the slab, and beyond `limit`.
    #[inline(always)]
    fn is_clear_of<const N: usize>(&self, points: [Vec3; N], limit: f32) -> bool {
        let (mut above, mut below) = (FAR, FAR);
        for height in points.iter().map(|&point| self.height(point)) {
            (above, below) = (min(above, height), min(below, -height));
        }
        let gap = min(-above, -below) + self.thickness;
        gap < 0.0 && gap * gap > limit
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
        if self.is_clear_of([point], limit) {
            return FAR;
        }
        self.least_of_halves(limit, |half, limit| point_triangle(point, half, limit))
    }

    #[inline(always)]
    fn lower_bound(&self, point: Vec3) -> f32 {
        let gap = min(0.0, self.thickness - self.height(point).abs());
        gap * gap
    }

    #[inline(always)]
    fn may_reach(&self, radius: f32, point: Vec3) -> bool {
        self.height(point).abs() <= radius + self.thickness
            && Ball(self.middle).may_reach(radius + self.radius, point)
    }

    #[inline(always)]
    fn segment_distance(&self, p: Vec3, q: Vec3, limit: f32) -> f32 {
        if self.is_clear_of([p, q], limit) {
            FAR
        } else if self.is_pierced_by(p, q) {
            0.0
        } else {
            self.least_of_halves(limit, |half, limit| segment_triangle(p, q, half, limit))
        }
    }

    /// Of two closest points on two triangles, one is on an edge.
    fn triangle_distance(&self, triangle: &Triangle, limit: f32) -> f32 {
        if self.is_clear_of(*triangle, limit) {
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
    fn may_reach_face(&self, _: &BondRecord, _: f32) -> bool {
        false
    }
}
