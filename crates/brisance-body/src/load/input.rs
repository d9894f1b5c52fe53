//! What the caller asks a body to bear.

use brisance_math::Vec3;
use bytemuck::Zeroable;

use super::Force;
use super::job::Rules;
use super::space::Applied;
use crate::error::require;
use crate::format::in_range;
use crate::{Body, Error};

pub(super) const EARTH: Vec3 = Vec3::new(0.0, -9.81, 0.0);

/// Gravity, forces, and the strength to hold them against. All are in the asset's coordinates.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Load<'f> {
    gravity: Vec3,
    forces: &'f [Force],
    strength: Option<f32>,
    contact_time: f32,
    break_share: f32,
    tolerance: f32,
    max_iterations: u32,
}

impl Default for Load<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'f> Load<'f> {
    /// The default [`Load::gravity`].
    pub const DEFAULT_GRAVITY: [f32; 3] = EARTH.to_array();
    /// The default [`Load::contact_time`].
    pub const DEFAULT_CONTACT_TIME: f32 = 0.02;
    /// The default [`Load::break_share`].
    pub const DEFAULT_BREAK_SHARE: f32 = 0.5;
    /// The default [`Load::tolerance`].
    pub const DEFAULT_TOLERANCE: f32 = 5e-6;
    /// The default [`Load::max_iterations`].
    pub const DEFAULT_MAX_ITERATIONS: u32 = 2000;

    /// The body's own weight, under 9.81 along −Y.
    pub const fn new() -> Self {
        Self {
            gravity: EARTH,
            forces: &[],
            strength: None,
            contact_time: Self::DEFAULT_CONTACT_TIME,
            break_share: Self::DEFAULT_BREAK_SHARE,
            tolerance: Self::DEFAULT_TOLERANCE,
            max_iterations: Self::DEFAULT_MAX_ITERATIONS,
        }
    }

    /// The acceleration of gravity. It loads only what is anchored, since the rest falls with it.
    pub const fn gravity(self, [x, y, z]: [f32; 3]) -> Self {
        Self { gravity: Vec3::new(x, y, z), ..self }
    }

    /// What acts on the body beside gravity.
    pub const fn forces(self, forces: &'f [Force]) -> Self {
        Self { forces, ..self }
    }

    /// The tensile strength of a whole bond in pascals, in place of the asset's. With infinity,
    /// stresses are found and nothing breaks.
    pub const fn strength(self, pascals: f32) -> Self {
        Self { strength: Some(pascals), ..self }
    }

    /// The seconds that an [impulse](Force::impulse) lasts. Keep it apart from the frame time, or a
    /// faster machine breaks more.
    pub const fn contact_time(self, seconds: f32) -> Self {
        Self { contact_time: seconds, ..self }
    }

    /// An overloaded bond breaks at once if it is loaded to this share of the worst one. At 1,
    /// cracks run a bond at a time, in many solves. At 0, all that is overloaded crumbles in a few.
    pub const fn break_share(self, share: f32) -> Self {
        Self { break_share: share, ..self }
    }

    /// A solve has converged when this share of the strain energy is left to find. A larger one is
    /// quicker and rougher, and may break what would have held.
    pub const fn tolerance(self, share: f32) -> Self {
        Self { tolerance: share, ..self }
    }

    /// The iterations after which a solve is given up.
    pub const fn max_iterations(self, limit: u32) -> Self {
        Self { max_iterations: limit, ..self }
    }

    /// Checks every number, and gives all but the forces.
    pub(super) fn rules(&self, body: &Body<'_>) -> Result<Rules, Error> {
        let Self { gravity, strength, break_share, tolerance, max_iterations, .. } = *self;
        require(in_range(gravity), "gravity", "between -1e9 and 1e9")?;
        require(strength.is_none_or(|pascals| pascals > 0.0), "the strength", "above zero")?;
        let is_time = (f32::MIN_POSITIVE..=f32::MAX).contains(&self.contact_time);
        require(is_time, "the contact time", "a finite number above zero")?;
        require((0.0..=1.0).contains(&break_share), "the break share", "from 0 to 1")?;
        require(tolerance > 0.0 && tolerance < 1.0, "the tolerance", "between 0 and 1")?;
        require(max_iterations > 0, "the limit of iterations", "at least 1")?;
        self.forces.iter().try_for_each(|force| force.check(body))?;
        let strength = strength.or(body.asset().strength());
        Ok(Rules { gravity, strength, break_share, tolerance, max_iterations })
    }

    /// Sums the forces on each fragment, about its centre of mass.
    pub(super) fn latch(&self, body: &Body<'_>, applied: &mut [Applied]) {
        applied.fill(Applied::zeroed());
        for force in self.forces {
            force.add_to(applied, body, self.contact_time);
        }
    }
}
