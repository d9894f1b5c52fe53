//! Finds the fragment that a ray or a hit meets, by its mesh.

use brisance_math::Vec3;

use super::Body;
use crate::error::require;
use crate::format::{in_range, load};
use crate::reach::{Core, Ray, Triangle, min};
use crate::{Error, Mesh, Scope};

/// Where a ray meets a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Pick {
    fragment: u32,
    triangle: u32,
    distance: f32,
    point: Vec3,
    normal: Vec3,
}

impl Pick {
    /// The fragment.
    pub fn fragment(&self) -> u32 {
        self.fragment
    }

    /// The triangle of that fragment's mesh.
    pub fn triangle(&self) -> u32 {
        self.triangle
    }

    /// The length from the ray's origin.
    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// The place.
    pub fn point(&self) -> [f32; 3] {
        self.point.into()
    }

    /// The triangle's unit normal, out of the fragment.
    pub fn normal(&self) -> [f32; 3] {
        self.normal.into()
    }
}

impl Body<'_> {
    /// The first fragment in `scope` that a ray enters, or `None` if it misses.
    ///
    /// It tests the meshes, so it passes through holes and hollows. A fragment that holds the origin
    /// is not entered there. The direction has any length.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidArgument`] for an origin that is not within ±10⁹, a direction that is zero or
    /// not finite, or a group out of range.
    pub fn pick(
        &self,
        origin: [f32; 3],
        direction: [f32; 3],
        scope: Scope,
    ) -> Result<Option<Pick>, Error> {
        require(in_range(origin.into()), "the ray's origin", "numbers between -1e9 and 1e9")?;
        let ray = Ray::new(origin.into(), direction.into()).ok_or(direction_error())?;
        self.check_scope(scope)?;
        let mut first: Option<Pick> = None;
        for fragment in self.members(scope).filter_map(|index| self.asset.fragment(index)) {
            let Vec3 { x, y, z } = ray.view(self.centre(fragment.index()));
            // The allowance is for the rounding of `view`, when the ray comes from far away.
            let radius = fragment.radius() + z.abs() * 1e-6;
            let is_hidden = first.is_some_and(|first| z - radius > first.distance);
            if x * x + y * y > radius * radius || z < -radius || is_hidden {
                continue;
            }
            let mesh = fragment.mesh();
            for triangle in 0..mesh.triangle_count() {
                if let Some(corners @ [a, b, c]) = triangle_of(&mesh, triangle)
                    && let Some(crossing) = ray.crossing(&corners)
                    && crossing.enters
                    && first.is_none_or(|first| crossing.distance < first.distance)
                {
                    first = Some(Pick {
                        fragment: fragment.index(),
                        triangle,
                        distance: crossing.distance,
                        point: ray.origin + ray.direction * crossing.distance,
                        normal: (b - a).cross(c - a).normalized().unwrap_or(-ray.direction),
                    });
                }
            }
        }
        Ok(first)
    }

    /// Whether a fragment in `scope` comes within `radius` of `core`.
    pub(super) fn touches(&self, core: &Core, radius: f32, scope: Scope) -> bool {
        let limit = radius * radius;
        let touches = |fragment| self.distance_to(core, fragment, limit, limit) <= limit;
        // A fragment whose centre is well within the radius settles it in a triangle or two.
        let is_deep = |&fragment: &u32| core.is_within(radius, self.centre(fragment));
        self.members(scope).find(is_deep).is_some_and(touches)
            || self.candidates(core, radius, scope).any(touches)
    }

    /// The fragment in `scope` that is nearest to `core` and within `radius`, and its squared
    /// distance. Of several as near, it is the lowest.
    pub(super) fn nearest(&self, core: &Core, radius: f32, scope: Scope) -> Option<(u32, f32)> {
        let mut nearest = None;
        for fragment in self.candidates(core, radius, scope) {
            let limit = nearest.map_or(radius * radius, |(_, squared)| squared);
            let squared = self.distance_to(core, fragment, limit, 0.0);
            if squared < limit || (squared == limit && nearest.is_none()) {
                nearest = Some((fragment, squared));
            }
            if squared == 0.0 {
                break;
            }
        }
        nearest
    }

    fn candidates(&self, core: &Core, radius: f32, scope: Scope) -> impl Iterator<Item = u32> {
        self.members(scope).filter(move |&fragment| {
            let record = self.asset.fragments.get(fragment as usize);
            record.is_some_and(|at| core.is_within(radius + at.radius.get(), load(at.centre)))
        })
    }

    /// The squared distance from `core` to a fragment as a solid, if it is between `enough` and
    /// `limit`, or else some number on the same side of them.
    fn distance_to(&self, core: &Core, fragment: u32, limit: f32, enough: f32) -> f32 {
        let mut best = f32::INFINITY;
        let Some(fragment) = self.asset.fragment(fragment) else { return best };
        let mesh = fragment.mesh();
        for triangle in triangles_of(&mesh) {
            best = min(best, core.triangle_distance(&triangle, min(best, limit)));
            if best <= enough {
                return best;
            }
        }
        // It crosses no triangle, so it is all inside or all outside.
        let offset = core.start() - self.centre(fragment.index());
        let may_be_inside = offset.length_squared() <= fragment.radius() * fragment.radius();
        if may_be_inside && contains(&mesh, core.start()) { 0.0 } else { best }
    }
}

fn contains(mesh: &Mesh<'_>, point: Vec3) -> bool {
    // A direction that no modelled edge is likely to lie across.
    Ray::new(point, Vec3::new(0.4387, 0.7213, 0.5359)).is_some_and(|ray| {
        let crossings = triangles_of(mesh).filter_map(|triangle| ray.crossing(&triangle));
        crossings.map(|crossing| if crossing.enters { -1 } else { 1 }).sum::<i32>() > 0
    })
}

fn triangles_of(mesh: &Mesh<'_>) -> impl Iterator<Item = Triangle> {
    (0..mesh.triangle_count()).filter_map(|triangle| triangle_of(mesh, triangle))
}

pub(super) fn triangle_of(mesh: &Mesh<'_>, triangle: u32) -> Option<Triangle> {
    let [a, b, c] = mesh.corners(triangle)?;
    Some([a.into(), b.into(), c.into()])
}

pub(super) fn direction_error() -> Error {
    Error::InvalidArgument { name: "the direction", expected: "finite and not zero" }
}
