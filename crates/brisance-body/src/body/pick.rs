//! Finds the fragment that a ray meets, by its mesh.

use brisance_math::Vec3;

use super::View;
use crate::error::require;
use crate::format::{FragmentHead, in_range, load};
use crate::reach::{Crossing, FAR, Ray};
use crate::{Error, Scope};

/// Where a ray or a hit meets a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Pick {
    pub(super) fragment: u32,
    pub(super) triangle: u32,
    pub(super) distance: f32,
    pub(super) point: Vec3,
    pub(super) normal: Vec3,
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

    /// The length from the ray's origin, or from a hit's centre, axis or blade.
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

impl View<'_> {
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
        Ok(self.first_along(&ray, FAR, scope))
    }

    /// Where a ray first enters a fragment, within `length`.
    #[inline(never)]
    pub(super) fn first_along(&self, ray: &Ray, length: f32, scope: Scope) -> Option<Pick> {
        let mut first: Option<Pick> = None;
        self.search(scope, |record| Some(sphere_along(ray, record, length)?.0), &mut |fragment| {
            // Most lie behind a fragment that has been found already.
            let sphere = self.record(fragment).and_then(|record| sphere_along(ray, record, length));
            let is_hidden = sphere.zip(first).is_some_and(|((along, room), first)| {
                along > first.distance && (along - first.distance) * (along - first.distance) > room
            });
            if !is_hidden {
                self.pick_from(ray, fragment, &mut first);
            }
            false
        });
        first.filter(|first| first.distance <= length)
    }

    /// Replaces `first` if the ray enters `fragment` sooner.
    fn pick_from(&self, ray: &Ray, fragment: u32, first: &mut Option<Pick>) {
        let Some(mesh) = self.fragment(fragment).map(|fragment| fragment.mesh()) else {
            return;
        };
        for triangle in 0..mesh.triangle_count() {
            if let Some(corners @ [a, b, c]) = mesh.triangle_at(triangle)
                && let Some(Crossing { distance, enters: true }) = ray.crossing(&corners)
                && first.is_none_or(|first| distance < first.distance)
            {
                let point = ray.origin + ray.direction * distance;
                let normal = (b - a).cross(c - a).normalized().unwrap_or(-ray.direction);
                *first = Some(Pick { fragment, triangle, distance, point, normal });
            }
        }
    }

    /// Tries each fragment in `scope` that has a rank until one `is_wanted`: first a few of the
    /// lowest ranks, then the rest in order. Testing a mesh costs as much as ranking hundreds.
    #[inline(always)]
    pub(super) fn search(
        &self,
        scope: Scope,
        rank: impl Fn(&FragmentHead) -> Option<f32>,
        is_wanted: &mut dyn FnMut(u32) -> bool,
    ) {
        let (mut likeliest, mut count) = ([(FAR, 0); 16], 0);
        for is_first_pass in [true, false] {
            let mut members = self.members(scope);
            while let Some(fragment) = members.step(self.nodes) {
                let Some(record) = self.record(fragment) else { continue };
                let Some(rank) = rank(record) else { continue };
                if is_first_pass {
                    insert(&mut likeliest, &mut count, (rank, fragment));
                } else if !likeliest.contains(&(rank, fragment)) && is_wanted(fragment) {
                    return;
                }
            }
            let mut listed = likeliest.iter().take(if is_first_pass { count } else { 0 });
            if listed.any(|&(_, fragment)| is_wanted(fragment)) || count <= likeliest.len() {
                return;
            }
        }
    }
}

/// If a ray meets a fragment's sphere within `length`, how far along it the centre is, and the square
/// of half the chord.
#[inline(always)]
fn sphere_along(ray: &Ray, record: &FragmentHead, length: f32) -> Option<(f32, f32)> {
    let centre = ray.view(load(record.centre));
    // The allowance is for the rounding of `view`, when the ray comes from far away.
    let radius = record.radius.get() + centre.z.abs() * 1e-6;
    let room = radius * radius - centre.x * centre.x - centre.y * centre.y;
    (room >= 0.0 && centre.z >= -radius && centre.z - radius <= length).then_some((centre.z, room))
}

/// Counts an entry, and keeps it if it is among the lowest so far, which are in order.
#[inline(never)]
fn insert(lowest: &mut [(f32, u32)], count: &mut usize, mut entry: (f32, u32)) {
    *count += 1;
    if lowest.last().is_some_and(|last| last.0 <= entry.0) {
        return;
    }
    for place in lowest.iter_mut().take(*count).skip_while(move |place| place.0 <= entry.0) {
        core::mem::swap(place, &mut entry);
    }
}

pub(super) fn direction_error() -> Error {
    Error::InvalidArgument { name: "the direction", expected: "finite and not zero" }
}
