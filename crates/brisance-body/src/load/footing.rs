//! Evens out the stresses of anchors that lie side by side.
//!
//! Irregular fragments share a load unevenly. A bond between two is oblique, and hides that; an
//! anchor lies square to the load, and reads up to half too high. So its stresses are lowered
//! towards those of all the part's anchors as one plane section. They keep at least two thirds, so
//! that a load which really is local still shows.

use brisance_arena::Slots;

use super::Stress;
use super::algebra::{Lump, larger};
use super::job::{Job, Phase};
use super::pace::Paused;
use super::space::Node;
use super::structure::Structure;

const LEAST_SHARE: f32 = 2.0 / 3.0;

impl Job<'_> {
    /// Adds up the anchors' faces, and the load that they carry.
    #[inline(never)]
    pub fn add_anchors(&mut self) -> Result<Phase, Paused> {
        let (ground, nodes, state) = (self.space.ground(), &*self.space.nodes, &mut *self.state);
        while let Some((_, link)) = state.pace.along(self.space.links, 25)? {
            if link.ends[1] == ground && nodes.at(link.ends[0]).has(Node::ANCHORED) {
                state.pace.charge(500);
                let length = state.gauge_length() / link.gauge;
                let Lump { weight, centre, turning } = link.spring;
                let face = Lump { weight: weight * length, centre, turning: turning.times(length) };
                let load = link.spring.apply(link.strain(nodes).unwrap_or_default());
                let part = &mut state.part;
                // The moment is kept about the centre so far, so that nothing cancels.
                let before = part.footing.centre();
                part.footing.add(&face);
                let moved = part.reaction.load_from(before - part.footing.centre());
                part.reaction = moved.plus(load.load_from(face.centre() - part.footing.centre()));
            }
        }
        Ok(Phase::EvenOut)
    }

    #[inline(never)]
    pub fn even_out(&mut self, structure: &Structure<'_>) -> Result<Phase, Paused> {
        let (ground, nodes, state) = (self.space.ground(), &*self.space.nodes, &mut *self.state);
        let section = state.part.footing.inverse(1e-6).apply(state.part.reaction);
        while let Some((index, link)) = state.pace.along(self.space.links, 25)? {
            if link.ends[1] == ground
                && nodes.at(link.ends[0]).has(Node::BESIDE_ANCHORED)
                && let Some((normal, _)) = structure.condition(index)
                && let Some(own) = Stress::of(link, nodes, normal)
            {
                state.pace.charge(1000);
                let plane = section.motion_at(link.spring.centre() - state.part.footing.centre());
                let strain = plane.times(state.gauge_length() / link.gauge);
                let even = Stress::under(strain, link, normal).normal();
                if even < own.normal() {
                    link.gauge *= larger(LEAST_SHARE, even / own.normal());
                }
            }
        }
        Ok(Phase::Assess)
    }
}
