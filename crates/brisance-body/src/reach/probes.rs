//! The cores of a sphere, a capsule and a blade.

use brisance_math::Vec3;

use super::measure::{
    edges, is_over, least, max, min, normal_of, point_segment, point_triangle, segment_segment,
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

    #[inline(always)]
    fn away(&self, point: Vec3) -> Vec3 {
        point - self.0
    }

    /// Tests the disc that holds the face.
    #[inline(always)]
    fn may_reach_face(&self, bond: &BondRecord, centroid: Vec3, limit: f32) -> bool {
        let offset = self.0 - centroid;
        let height = offset.dot(load(bond.normal)).abs();
        let clear = min(0.0, bond.bulge.get() - height);
        let (radius, room) = (bond.radius.get(), limit - clear * clear);
        room >= 0.0 && is_within(offset.length_squared() - height * height, radius * radius, room)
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
        if along < 0.0 { along } else { max(0.0, along - self.length) }
    }

    /// The distance to a shape that spans from `low` to `high` along the axis, which seen along the
    /// axis is `across` away. `None` if that does not settle it.
    #[inline(always)]
    fn settle(&self, across: f32, low: f32, high: f32, limit: f32) -> Option<f32> {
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
        let across = from_axis(from, to);
        if across > limit {
            return FAR;
        }
        match self.settle(across, min(from.z, to.z), max(from.z, to.z), limit) {
            Some(squared) => squared,
            None => segment_segment(&[self.ray.origin, self.end, p, q], limit),
        }
    }

    #[inline(always)]
    fn away(&self, point: Vec3) -> Vec3 {
        let seen = self.ray.view(point);
        self.ray.turn_back(Vec3 { z: self.overshoot(seen.z), ..seen })
    }

    /// Tests the disc that holds the face, which is narrower the more it faces the axis.
    #[inline(always)]
    fn may_reach_face(&self, bond: &BondRecord, centroid: Vec3, limit: f32) -> bool {
        let (Vec3 { x, y, .. }, radius) = (self.ray.view(centroid), bond.radius.get());
        let across = x * x + y * y;
        if !is_within(across, radius * radius, limit) {
            return false;
        } else if across <= limit {
            return true;
        }
        let (normal, bulge) = (self.ray.turn(load(bond.normal)), bond.bulge.get());
        let facing = normal.x * x + normal.y * y;
        // At least the square of the sum of the bulge and the disc's width towards the axis.
        let extent =
            (radius + bulge) * (radius + bulge) - radius * radius * (facing * facing / across);
        is_within(across, extent, limit)
    }

    fn triangle_distance(&self, triangle: &Triangle, limit: f32) -> f32 {
        let &[a, b, c] = triangle;
        let (a, b, c) = (self.ray.view(a), self.ray.view(b), self.ray.view(c));
        let across = match weights_of_axis(a, b, c) {
            Some(_) => 0.0,
            None => min(min(from_axis(a, b), from_axis(b, c)), from_axis(c, a)),
        };
        if across > limit {
            return FAR;
        }
        self.settle(across, min(min(a.z, b.z), c.z), max(max(a.z, b.z), c.z), limit)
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
            thickness = max(thickness, offset.dot(normal).abs());
            squared = max(squared, offset.length_squared());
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

    /// Whether all the heights from `low` to `high` are beyond `limit` from the slab.
    #[inline(always)]
    fn is_clear_of(&self, low: f32, high: f32, limit: f32) -> bool {
        let gap = max(low, -high) - self.thickness;
        gap > 0.0 && gap * gap > limit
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
        let gap = min(0.0, self.thickness - self.height(point).abs());
        gap * gap
    }

    #[inline(always)]
    fn may_pass(&self, radius: f32, point: Vec3) -> bool {
        self.height(point).abs() <= radius + self.thickness
            && Ball(self.middle).may_pass(radius + self.radius, point)
    }

    fn away(&self, _: Vec3) -> Vec3 {
        Vec3::ZERO
    }

    #[inline(always)]
    fn segment_distance(&self, p: Vec3, q: Vec3, limit: f32) -> f32 {
        let (from, to) = (self.height(p), self.height(q));
        if self.is_clear_of(min(from, to), max(from, to), limit) {
            FAR
        } else if self.is_pierced_by(p, q) {
            0.0
        } else {
            self.least_of_halves(limit, |half, limit| segment_triangle(p, q, half, limit))
        }
    }

    /// Of two closest points on two triangles, one is on an edge.
    fn triangle_distance(&self, triangle: &Triangle, limit: f32) -> f32 {
        let [a, b, c] = triangle.map(|corner| self.height(corner));
        if self.is_clear_of(min(min(a, b), c), max(max(a, b), c), limit) {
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
