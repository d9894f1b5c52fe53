//! Holds a solved part's stresses against its strength, and breaks the worst bonds.
//!
//! Only those near the worst break at once. The others are often relieved when what they held up
//! has fallen, so the next round looks at them again.

use brisance_arena::Slots;

use super::Stress;
use super::algebra::larger;
use super::job::{Job, Phase, State};
use super::pace::Paused;
use super::space::{Link, Node};
use super::structure::Structure;
use crate::Body;

const COST: u32 = 550;

impl State {
    /// A bond's stresses, and the share of its strength that they take.
    fn loading(
        &self,
        structure: &Structure<'_>,
        (index, link): (u32, &Link),
        nodes: &[Node],
    ) -> Option<(Stress, f32)> {
        let (normal, health) = structure.condition(index)?;
        let stress = Stress::of(link, nodes, normal)?;
        let strength = self.strength().map(|usual| structure.strength(index, usual));
        let ratio = stress.demand() / health / strength.unwrap_or(f32::INFINITY);
        let is_finite = stress.normal().is_finite() && stress.shear().is_finite();
        is_finite.then_some((stress, if ratio > f32::MAX { f32::MAX } else { ratio }))
    }
}

impl Job<'_> {
    #[inline(never)]
    pub fn assess(&mut self, structure: &Structure<'_>) -> Result<Phase, Paused> {
        while let Some((index, link)) = self.state.pace.along(self.space.links, COST)? {
            let Some((stress, ratio)) =
                self.state.loading(structure, (index, link), self.space.nodes)
            else {
                return Ok(self.give_up());
            };
            let state = &mut *self.state;
            state.part.peak_stress = larger(state.part.peak_stress, stress.normal());
            state.part.worst_ratio = larger(state.part.worst_ratio, ratio);
            if structure.as_baked {
                state.need = larger(state.need, larger(stress.normal(), stress.shear()));
            }
        }
        let part = &self.state.part;
        if part.worst_ratio > 1.0 {
            return Ok(Phase::Break);
        }
        self.state.settled.note_standing(part.peak_stress, part.worst_ratio);
        Ok(self.leave_part(Node::SOLVED))
    }

    #[inline(never)]
    pub fn break_overloaded(&mut self, body: &mut Body<'_>) -> Result<Phase, Paused> {
        let state = &mut *self.state;
        let least = state.rules.break_share * state.part.worst_ratio;
        while let Some((index, link)) = state.pace.along(self.space.links, COST)? {
            let loading = state.loading(&Structure::now(body), (index, link), self.space.nodes);
            if loading.is_some_and(|(_, ratio)| ratio > 1.0 && ratio >= least) {
                state.pace.charge(150);
                body.break_bond(index);
                state.settled.count_break();
                state.round.has_broken = true;
                // Each piece that this leaves has an end of a broken bond.
                for &end in &link.ends {
                    self.space.nodes.update(end, |node| node.flags |= Node::STALE);
                }
            }
        }
        Ok(self.leave_part(0))
    }
}
