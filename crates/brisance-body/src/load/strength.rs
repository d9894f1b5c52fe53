//! The default strength: three times what the asset needs as it was baked.
//!
//! That is the greatest stress, of any kind, that its own weight gives it. An asset with no anchors
//! has to bear being picked up: it is laid on its flattest side and held by its heaviest fragment.
//! A few large fragments have no bonds to show the stress inside them, which a shot lays bare, so
//! the need is at least that of each fragment as a beam on its ends, averaged by mass.

use brisance_math::Vec3;

use super::algebra::{Lump, larger, root};
use super::input::EARTH;
use super::job::{Job, Phase, State};
use super::pace::Paused;
use super::structure::Structure;
use crate::Asset;

const SAFETY_FACTOR: f32 = 3.0;

impl State {
    /// The gravity that the asset as baked must stand. It is the Earth's if the game has none.
    pub fn proof_gravity(&self, asset: &Asset<'_>) -> Vec3 {
        let gravity = if self.rules.gravity == Vec3::ZERO { EARTH } else { self.rules.gravity };
        if asset.is_anchored {
            return gravity;
        }
        let (size, pull) = (asset.bounds().size(), gravity.length());
        if size.y <= size.x && size.y <= size.z {
            Vec3::new(0.0, -pull, 0.0)
        } else if size.z <= size.x {
            Vec3::new(0.0, 0.0, -pull)
        } else {
            Vec3::new(-pull, 0.0, 0.0)
        }
    }

    /// Ends the round on the asset as baked, and starts on the body.
    pub fn adopt_default_strength(&mut self) -> Phase {
        let is_known = self.settled.has_converged();
        let strength = larger(f32::MIN_POSITIVE, SAFETY_FACTOR * self.need);
        self.rewind();
        if !is_known {
            self.settled.count_failure();
            return Phase::Done;
        }
        self.default_strength = Some(strength);
        Phase::Separate
    }
}

impl Job<'_> {
    /// Starts the need at what the fragments hide.
    #[inline(never)]
    pub fn survey(&mut self, structure: &Structure<'_>) -> Result<Phase, Paused> {
        let state = &mut *self.state;
        let gravity = state.proof_gravity(structure.view.asset());
        let down = gravity.normalized().unwrap_or_default();
        let unit_weight = structure.view.asset().density() * gravity.dot(down) / state.frame.scale;
        while let Some(index) = state.pace.up_to(self.space.ground(), 350)? {
            let mass = state.frame.mass(structure.fragment(index));
            if mass.weight > 0.0 {
                state.surveyed_mass += mass.weight;
                let share = mass.weight / state.surveyed_mass;
                state.need += (unit_weight * head(&mass, down) - state.need) * share;
            }
        }
        Ok(Phase::NextPart)
    }
}

/// The stress in a box of the same inertia that rests on its ends, as a depth of its own material.
fn head(mass: &Lump, down: Vec3) -> f32 {
    let gyration = mass.turning.times(1.0 / mass.weight);
    let span_squared = 12.0 * down.dot(gyration.apply(down));
    let depth_squared = 6.0 * gyration.trace() - span_squared;
    // The difference is only rounding for what is under a thousandth as deep as it is long.
    let depth = root(larger(depth_squared, 1e-6 * span_squared));
    if depth > 0.0 { depth + 0.75 * span_squared / depth } else { 0.0 }
}
