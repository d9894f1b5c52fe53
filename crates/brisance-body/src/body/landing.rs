//! Finds the fragment that a hit lands on. Which one that is never depends on the hit's radius.

use brisance_math::Vec3;

use super::{Pick, View};
use crate::format::{FragmentHead, load};
use crate::reach::{Probe, Ray, Triangle, max};
use crate::{Mesh, Scope};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Landing {
    /// Its distance is that from the hit's core.
    pub pick: Pick,
    /// The triangle, if the point on it is yet to be found.
    pub corners: Option<Triangle>,
}

impl Landing {
    /// At a point within a fragment.
    pub fn within(fragment: u32, record: &FragmentHead, point: Vec3) -> Self {
        let normal = (point - load(record.centre)).normalized().unwrap_or(Vec3::new(0.0, 1.0, 0.0));
        Self { pick: Pick { fragment, triangle: 0, distance: 0.0, point, normal }, corners: None }
    }
}

impl View<'_> {
    /// The fragment in `scope` that `probe` touches, or else the nearest within `radius`.
    #[inline(never)]
    pub(super) fn landing(&self, probe: &impl Probe, radius: f32, scope: Scope) -> Option<Landing> {
        let (tolerance, mut nearest) = (self.asset.tolerance(), None);
        for radius in [tolerance, radius] {
            let rank = |record: &FragmentHead| {
                let centre = load(record.centre);
                let may_reach = probe.may_reach(radius + record.radius.get(), centre);
                may_reach.then(|| probe.lower_bound(centre))
            };
            self.search(scope, rank, &mut |fragment| {
                let reach = nearest.map_or(radius, |at: Landing| at.pick.distance * 1.0001);
                let key = |at: Landing| (at.pick.distance, at.pick.fragment);
                if let Some(found) = self.approach(probe, fragment, reach, tolerance)
                    && nearest.is_none_or(|nearest| key(found) < key(nearest))
                {
                    nearest = Some(found);
                }
                nearest.is_some_and(|nearest| nearest.pick.distance == 0.0)
            });
            if nearest.is_some() || radius < tolerance {
                break;
            }
        }
        nearest
    }

    /// How near `probe` comes to a fragment as a solid, if that is within `reach`. A distance within
    /// `enough` is given as none.
    #[inline(never)]
    pub(super) fn approach(
        &self,
        probe: &impl Probe,
        fragment: u32,
        reach: f32,
        enough: f32,
    ) -> Option<Landing> {
        let found = self.fragment(fragment)?;
        let (record, reach) = (found.head(), max(reach, enough));
        if !probe.may_reach(reach + record.radius.get(), load(record.centre)) {
            return None;
        }
        let (mesh, mut least, mut nearest) = (found.mesh(), reach * reach, None);
        for triangle in 0..mesh.triangle_count() {
            let squared = probe.triangle_distance(&mesh.triangle_at(triangle)?, least);
            if squared < least || (squared == least && nearest.is_none()) {
                (least, nearest) = (squared, Some(triangle));
                if squared <= enough * enough {
                    least = 0.0;
                    break;
                }
            }
        }
        // If it crosses no triangle, it is all inside or all outside.
        let (point, radius) = (probe.start(), record.radius.get());
        let may_be_inside = (point - load(record.centre)).length_squared() <= radius * radius;
        if (nearest.is_none() || least > 0.0) && may_be_inside && contains(&mesh, point) {
            return Some(Landing::within(fragment, record, point));
        }
        let (triangle, corners @ [a, b, c]) = (nearest?, mesh.triangle_at(nearest?)?);
        let normal = (b - a).cross(c - a).normalized().unwrap_or(Vec3::new(0.0, 1.0, 0.0));
        let pick = Pick { fragment, triangle, distance: libm::sqrtf(least), point, normal };
        Some(Landing { pick, corners: Some(corners) })
    }
}

fn contains(mesh: &Mesh<'_>, point: Vec3) -> bool {
    // A direction that no modelled edge is likely to lie across.
    Ray::new(point, Vec3::new(0.4387, 0.7213, 0.5359)).is_some_and(|ray| {
        let triangles = (0..mesh.triangle_count()).filter_map(|index| mesh.triangle_at(index));
        let crossings = triangles.filter_map(|triangle| ray.crossing(&triangle));
        crossings.map(|crossing| if crossing.enters { -1 } else { 1 }).sum::<i32>() > 0
    })
}
