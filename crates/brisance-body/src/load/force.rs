//! What acts on a body beside gravity.

use brisance_arena::Slots;
use brisance_math::Vec3;

use super::algebra::{Six, Tensor};
use super::space::Applied;
use crate::error::require;
use crate::format::in_range;
use crate::{Body, Error, Mass};

/// A force on a fragment, or what acts as one. It is laid out as the C API's `BrisanceForce`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Force {
    kind: u32,
    fragment: u32,
    point: Vec3,
    vector: Vec3,
}

const STEADY: u32 = 0;
const IMPULSE: u32 = 1;
const SPIN: u32 = 2;

impl Force {
    /// A force on `fragment` at `point`, in newtons.
    pub fn at(fragment: u32, point: [f32; 3], force: [f32; 3]) -> Self {
        Self { kind: STEADY, fragment, point: point.into(), vector: force.into() }
    }

    /// An impulse on `fragment` at `point`, in newton seconds. It is a force for the
    /// [contact time](super::Load::contact_time).
    pub fn impulse(fragment: u32, point: [f32; 3], impulse: [f32; 3]) -> Self {
        Self { kind: IMPULSE, ..Self::at(fragment, point, impulse) }
    }

    /// The group that holds `fragment` spins about its centre of mass, in radians a second.
    pub fn spin(fragment: u32, angular_velocity: [f32; 3]) -> Self {
        Self { kind: SPIN, ..Self::at(fragment, [0.0; 3], angular_velocity) }
    }

    pub(super) fn check(&self, body: &Body<'_>) -> Result<(), Error> {
        require(self.kind <= SPIN, "the kind of a force", "steady, an impulse or a spin")?;
        let exists = body.view().fragment(self.fragment).is_some();
        require(exists, "the fragment of a force", "one of the body's")?;
        require(in_range(self.point), "the point of a force", "between -1e9 and 1e9")?;
        require(self.vector.is_finite(), "a force, an impulse or a spin", "finite")
    }

    /// Adds it to the loads of the fragments that it acts on.
    pub(super) fn add_to(
        &self,
        applied: &mut [Applied],
        body: &Body<'_>,
        contact_time: f32,
    ) -> Option<()> {
        let mass = |fragment| Some(body.view().fragment(fragment)?.mass());
        let mut add = |fragment, mass: Mass, load| {
            let load = applied.at(fragment).load.plus(load);
            applied.set(fragment, Applied { load, mass: mass.mass() });
        };
        if self.kind == SPIN {
            let (group, spin) = (body.group(self.fragment)?, self.vector);
            let centre = Vec3::from(group.mass().centroid());
            for fragment in group.fragments() {
                let mass = mass(fragment)?;
                let arm = Vec3::from(mass.centroid()) - centre;
                let centrifugal = spin.cross(arm).cross(spin) * mass.mass();
                let gyroscopic = Tensor::of(mass.inertia()).apply(spin).cross(spin);
                add(fragment, mass, Six::new(centrifugal, gyroscopic));
            }
        } else {
            let force = self.vector / if self.kind == IMPULSE { contact_time } else { 1.0 };
            let mass = mass(self.fragment)?;
            let arm = self.point - mass.centroid().into();
            add(self.fragment, mass, Six::new(force, Vec3::ZERO).load_from(arm));
        }
        Some(())
    }
}
