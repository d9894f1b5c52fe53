//! How near the core of a hit comes to points, segments and triangles.
//!
//! Distances are squared. Where a function takes a `limit`, it may give infinity for any distance
//! beyond that, which lets most pairs leave by a cheap test. No product is of over four lengths.

mod measure;
mod probes;
mod ray;
mod sheet;

use brisance_math::Vec3;

use crate::format::BondRecord;
pub(crate) use measure::{max, min};
pub(crate) use probes::{Ball, Rod};
pub(crate) use ray::{Crossing, Ray};
pub(crate) use sheet::Sheet;

pub(crate) const FAR: f32 = f32::INFINITY;

pub(crate) type Triangle = [Vec3; 3];

/// What a hit's radius is measured from, with all that can be worked out once for the hit.
pub(crate) trait Probe {
    /// One of its points.
    fn start(&self) -> Vec3;
    fn point_distance(&self, point: Vec3, limit: f32) -> f32;
    fn segment_distance(&self, p: Vec3, q: Vec3, limit: f32) -> f32;
    fn triangle_distance(&self, triangle: &Triangle, limit: f32) -> f32;

    /// The step to `point` from the nearest point of a convex probe. Any other gives zero.
    fn away(&self, point: Vec3) -> Vec3;

    /// At most the distance to `point`, and quick to find.
    #[inline(always)]
    fn lower_bound(&self, point: Vec3) -> f32 {
        self.point_distance(point, FAR)
    }

    /// False only if `point` is beyond `radius`. It may take the probe to be endless.
    #[inline(always)]
    fn may_pass(&self, radius: f32, point: Vec3) -> bool {
        self.lower_bound(point) <= radius * radius
    }

    /// As [`Probe::may_pass`], but it heeds the probe's ends.
    #[inline(always)]
    fn may_reach(&self, radius: f32, point: Vec3) -> bool {
        self.may_pass(radius, point)
    }

    /// Whether the triangles of a bond's face need testing to find a distance up to `limit`.
    fn may_reach_face(&self, bond: &BondRecord, centroid: Vec3, limit: f32) -> bool;
}

/// Whether √`squared` ≤ √`extent` + √`limit`, without the roots.
#[inline(always)]
fn is_within(squared: f32, extent: f32, limit: f32) -> bool {
    let excess = squared - extent - limit;
    excess * excess.abs() <= 4.0 * extent * limit
}
