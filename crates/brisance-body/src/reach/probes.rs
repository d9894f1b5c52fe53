//! The cores of a sphere and a capsule.

use brisance_math::Vec3;

use super::measure::{max, min, point_segment, point_triangle, segment_segment, segment_triangle};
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
    pub(crate) ray: Ray,
    end: Vec3,
    pub(crate) length: f32,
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
