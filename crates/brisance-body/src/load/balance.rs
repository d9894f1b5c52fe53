//! The loads on a part.
//!
//! A standing part bears its weight. A free one falls, and so has none; the caller's forces
//! accelerate it as a rigid body, and each fragment's inertia pushes back. Those loads add up to
//! nothing, so any one fragment can be held still without changing a stress.

use brisance_arena::{NONE, Slots, view_mut};
use brisance_math::Vec3;
use bytemuck::Zeroable;

use super::algebra::{Lump, Six, larger};
use super::cluster::Clumps;
use super::iterate::precondition;
use super::job::{Job, Phase, State};
use super::pace::Paused;
use super::space::{Applied, Node, Search};
use super::structure::Structure;

impl State {
    /// The caller's load on a fragment, about its centre of mass, in the frame's lengths.
    fn applied_to(&self, applied: &[Applied], fragment: u32, mass: &Lump) -> Six {
        let applied = applied.at(fragment);
        let is_due = self.strength().is_some() && applied.mass == mass.weight;
        let load = if is_due { applied.load } else { Six::ZERO };
        Six::new(load.linear(), load.angular() * self.frame.scale)
    }
}

impl Job<'_> {
    /// Adds up the part's mass and loads, and decides how it is held.
    #[inline(never)]
    pub fn weigh(&mut self, structure: &Structure<'_>) -> Result<Phase, Paused> {
        let state = &mut *self.state;
        let mut clumps = Clumps::of(self.space.scratch);
        while let Some((index, node)) = state.pace.along(self.space.nodes, 450)? {
            let mass = state.frame.mass(structure.fragment(index));
            let load = state.applied_to(self.space.applied, index, &mass);
            let part = &mut state.part;
            part.node_count += 1;
            part.mass.add(&mass);
            part.applied = part.applied.plus(load.load_from(mass.centre()));
            part.force_unit = larger(part.force_unit, load.max_abs());
            if part.node_count == 1 || mass.weight > part.heaviest_mass {
                part.heaviest_mass = mass.weight;
                part.held = index;
            }
            clumps.seed(index, &mass);
            node.springs = Lump::default();
        }

        let is_grounded = self.space.nodes.at(state.part.root).has(Node::GROUNDED);
        let asset = structure.view.asset();
        let gravity = match (structure.as_baked, is_grounded) {
            (false, true) => state.rules.gravity,
            (true, _) if is_grounded || !asset.is_anchored => state.proof_gravity(asset),
            _ => Vec3::ZERO,
        };
        let part = &mut state.part;
        part.force_unit = larger(part.force_unit, part.heaviest_mass * gravity.max_abs());
        if part.force_unit == 0.0 {
            return Ok(self.leave_part(0));
        }
        part.acceleration = Six::new(-gravity, Vec3::ZERO);
        if is_grounded {
            part.held = NONE;
        } else if !structure.as_baked {
            let about_centre = part.applied.load_from(-part.mass.centre());
            part.acceleration = part.mass.inverse(1e-6).apply(about_centre);
        }
        part.cluster_count = part.node_count;
        state.settled.count_solve();
        Ok(Phase::Measure)
    }

    /// Starts the search from no motion, with all of the load to balance.
    #[inline(never)]
    pub fn load(&mut self, structure: &Structure<'_>) -> Result<Phase, Paused> {
        let ground = self.space.ground();
        let state = &mut *self.state;
        let searches = view_mut::<Search>(self.space.scratch);
        searches.set(ground, Search::zeroed());
        while let Some((index, node)) = state.pace.along(self.space.nodes, 650)? {
            let mass = state.frame.mass(structure.fragment(index));
            let part = &state.part;
            let inertia =
                mass.apply(part.acceleration.motion_at(mass.centre() - part.mass.centre()));
            let load = state.applied_to(self.space.applied, index, &mass).minus(inertia);
            let load = load.times(1.0 / part.force_unit);

            node.springs = node.springs.inverse(1e-5);
            node.motion = Six::ZERO;
            let residual = load.load_from(mass.centre() - node.springs.centre());
            let mut search = Search { residual, ..Search::zeroed() };
            if let Some(cluster) = self.space.clusters.get_mut(node.cluster as usize) {
                state.part.search.error += precondition(node, &mut search, cluster);
            }
            searches.set(index, search);
        }
        Ok(Phase::Forward)
    }
}
