//! Describes a blow.

use brisance_math::Vec3;

use crate::Error;
use crate::error::require;
use crate::format::{MAX_COORDINATE, UNIT_HEALTH, in_range};

/// A blow, in the asset's coordinates, for [`Body::hit`](crate::Body::hit).
///
/// A sphere, a capsule or a blade that touches no fragment is a miss, and changes nothing. One
/// that does damages each bond whose centroid it reaches, or the line between the centres of the
/// bond's fragments: so it severs whatever it cuts right through. A sphere or a capsule also damages
/// a bond of whose face it reaches any part. It also *lands* on the fragment nearest to its core,
/// whatever its radius, and damages all of that one's bonds: so no hit is too small, and a larger
/// one never does less.
///
/// ```
/// use brisance_body::{Hit, Scope};
///
/// // Breaks bonds of up to three times the mean area within 0.1, and fades out at 0.5.
/// let blast = Hit::sphere([0.0, 1.0, 0.0], 0.5).damage(3.0).falloff(0.1).scope(Scope::Group(0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "a hit does nothing until it is given to `Body::hit`"]
pub struct Hit {
    pub(crate) shape: Shape,
    pub(crate) scope: Scope,
    pub(crate) radius: f32,
    falloff: Option<f32>,
    damage: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Sphere(Vec3),
    Capsule(Vec3, Vec3),
    Blade([Vec3; 4]),
    Plane { point: Vec3, normal: Vec3 },
    Ray { origin: Vec3, direction: Vec3 },
    Fragment(u32),
    Bond(u32),
}

/// The fragments that a hit or a pick may touch.
///
/// A body does not know where its groups have gone. Once they move, bring the hit into the
/// coordinates of each group that it may touch, and apply it to that group alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Scope {
    /// All, as if none had moved.
    All,
    /// Those that are still in place. If the asset has anchors, they are what the anchors hold.
    /// If it has none, the heaviest piece stays in place each time that a part of it comes apart.
    #[default]
    Anchored,
    /// Those of the group that holds this fragment. A group's id is such a fragment.
    Group(u32),
}

impl Hit {
    fn new(shape: Shape, radius: f32) -> Self {
        Self { shape, scope: Scope::Anchored, radius, falloff: None, damage: f32::INFINITY }
    }

    /// All that is within `radius` of `centre`.
    pub fn sphere(centre: [f32; 3], radius: f32) -> Self {
        Self::new(Shape::Sphere(centre.into()), radius)
    }

    /// All that is within `radius` of the segment from `start` to `end`.
    pub fn capsule(start: [f32; 3], end: [f32; 3], radius: f32) -> Self {
        Self::new(Shape::Capsule(start.into(), end.into()), radius)
    }

    /// All that is within `radius` of the surface that a blade sweeps between two poses. Each pose
    /// is its hilt and its tip. The surface is two triangles, so sweep a wide arc in several hits.
    pub fn blade(from: [[f32; 3]; 2], to: [[f32; 3]; 2], radius: f32) -> Self {
        let ([hilt, tip], [new_hilt, new_tip]) = (from, to);
        Self::new(Shape::Blade([hilt, tip, new_tip, new_hilt].map(Vec3::from)), radius)
    }

    /// The bonds between fragments whose centres of mass lie on opposite sides of the endless plane
    /// through `point`. A centre in the plane counts as in front. The normal has any length.
    pub fn plane(point: [f32; 3], normal: [f32; 3]) -> Self {
        Self::new(Shape::Plane { point: point.into(), normal: normal.into() }, 0.0)
    }

    /// The bonds of the fragment that [`Body::pick`](crate::Body::pick) finds with this ray.
    pub fn ray(origin: [f32; 3], direction: [f32; 3]) -> Self {
        Self::new(Shape::Ray { origin: origin.into(), direction: direction.into() }, 0.0)
    }

    /// The bonds of one fragment, such as that whose hull a physics engine saw struck.
    pub fn fragment(index: u32) -> Self {
        Self::new(Shape::Fragment(index), 0.0)
    }

    /// One bond or anchor, whatever its level, such as that which a game's own solver finds overloaded.
    pub fn bond(index: u32) -> Self {
        Self::new(Shape::Bond(index), 0.0)
    }

    /// The health that it takes from each bond. A bond of the asset's mean area has a strength of
    /// one. Damage is rounded up to a step of 1/65,536, and adds up over hits. By default it is
    /// infinite, and every bond reached breaks.
    pub fn damage(self, damage: f32) -> Self {
        Self { damage, ..self }
    }

    /// Makes the damage whole only within `inner_radius`, from where it falls in a straight line
    /// to nothing at the radius. By default it is whole throughout. Give a finite
    /// [`damage`](Hit::damage) too: an infinite one cannot fade, so the hit would be refused.
    pub fn falloff(self, inner_radius: f32) -> Self {
        Self { falloff: Some(inner_radius), ..self }
    }

    /// Keeps the hit to some of the fragments. By default it meets those still in place.
    pub fn scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let placed = match self.shape {
            Shape::Sphere(point)
            | Shape::Plane { point, .. }
            | Shape::Ray { origin: point, .. } => in_range(point),
            Shape::Capsule(start, end) => in_range(start) && in_range(end),
            Shape::Blade(corners) => corners.into_iter().all(in_range),
            Shape::Fragment(_) | Shape::Bond(_) => true,
        };
        require(placed, "the hit's coordinates", "numbers between -1e9 and 1e9")?;
        require((0.0..=MAX_COORDINATE).contains(&self.radius), "the radius", "from 0 to 1e9")?;
        let inner = self.inner_radius();
        require((0.0..=self.radius).contains(&inner), "the falloff", "from 0 to the radius")?;
        require(self.damage >= 0.0, "the damage", "zero or more")?;
        require(!self.fades() || self.damage.is_finite(), "the damage", "finite to fall off")
    }

    pub(crate) fn fades(&self) -> bool {
        self.falloff.is_some()
    }

    pub(crate) fn inner_radius(&self) -> f32 {
        self.falloff.unwrap_or(self.radius)
    }

    /// The stored health that is lost at this squared distance, which is within the radius.
    #[cold]
    pub(crate) fn loss_at(&self, squared: f32) -> u32 {
        let inner = self.inner_radius();
        let mut damage = self.damage;
        if squared > inner * inner {
            damage *= (self.radius - libm::sqrtf(squared)) / (self.radius - inner);
        }
        // Rounded up, so that ten tenths break a health of one, and the least damage still adds up.
        // The cast saturates.
        let steps = damage * UNIT_HEALTH;
        (steps as u32).saturating_add(u32::from((steps as u32 as f32) < steps))
    }

    /// A squared distance within which nothing nearer would do more to a bond of this health.
    #[inline(always)]
    pub(crate) fn near_enough(&self, health: u32) -> f32 {
        let inner = self.inner_radius();
        // With a margin for the roundings of `loss_at`.
        let spare = 0.999 - (health as f32 + 1.0) / (self.damage * UNIT_HEALTH);
        let fatal = (self.radius - inner) * spare - self.radius * 1e-6;
        let distance = if fatal > 0.0 { inner + fatal } else { inner };
        distance * distance
    }
}
