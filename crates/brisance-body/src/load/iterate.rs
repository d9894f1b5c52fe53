//! Preconditioned conjugate gradients, with no matrix but the springs.
//!
//! One iteration is the coarse solve, forward and backward, and then the three loops here.

use brisance_arena::view_mut;

use super::algebra::Six;
use super::job::{Job, Phase};
use super::pace::Paused;
use super::space::{Cluster, Node, Search};
use super::spring::strain;

/// The search ends when the energy that is left, and the last gain, are this share of the whole.
const TOLERANCE: f32 = 1e-6;

/// Solves for the node alone, hands its residual to its cluster, and returns its share of the error.
#[inline(always)]
pub(super) fn precondition(node: &Node, search: &mut Search, cluster: &mut Cluster) -> f32 {
    let arm = node.springs.centre() - cluster.springs.centre();
    cluster.vector = cluster.vector.plus(search.residual.load_from(arm));
    search.response = node.springs.apply(search.residual);
    search.residual.dot(search.response)
}

impl Job<'_> {
    /// Decides whether to go on, once the error is known.
    pub fn judge(&mut self) -> Phase {
        let sums = &self.state.part.search;
        let small = TOLERANCE * sums.energy;
        if !(sums.error.is_finite() && sums.energy.is_finite()) {
            self.give_up()
        } else if sums.error == 0.0 || (sums.error <= small && sums.gain <= small) {
            Phase::AddAnchors
        } else if sums.iterations >= self.state.rules.max_iterations {
            self.give_up()
        } else {
            Phase::Backward
        }
    }

    /// Leaves the part as it is. The stresses of an early iterate can be several times too high.
    pub fn give_up(&mut self) -> Phase {
        self.state.settled.count_failure();
        self.leave_part(Node::FAILED)
    }

    /// Chooses the next direction.
    #[inline(never)]
    pub fn direct(&mut self) -> Result<Phase, Paused> {
        let sums = &mut self.state.part.search;
        let carry = if sums.iterations == 0 { 0.0 } else { sums.error / sums.last_error };
        let searches = view_mut::<Search>(self.space.scratch);
        while let Some((index, node)) = self.state.pace.along(self.space.nodes, 110)? {
            if let Some(search) = searches.get_mut(index as usize)
                && let Some(cluster) = self.space.clusters.get(node.cluster as usize)
            {
                let coarse = cluster.vector.motion_at(node.springs.centre() - cluster.springs.centre());
                search.direction = search.response.plus(coarse).plus(search.direction.times(carry));
                search.response = Six::ZERO;
            }
        }
        for cluster in self.space.clusters.iter_mut().take(self.state.part.cluster_count as usize) {
            cluster.vector = Six::ZERO;
        }
        sums.last_error = core::mem::take(&mut sums.error);
        sums.curvature = 0.0;
        Ok(Phase::Multiply)
    }

    /// Finds the loads that the direction takes.
    #[inline(never)]
    pub fn multiply(&mut self) -> Result<Phase, Paused> {
        let searches = view_mut::<Search>(self.space.scratch);
        let (nodes, state) = (&*self.space.nodes, &mut *self.state);
        while let Some((_, link)) = state.pace.along(self.space.links, 210)? {
            let ends = [link.ends[0] as usize, link.ends[1] as usize];
            if let (Some(first_node), Some(second_node)) = (nodes.get(ends[0]), nodes.get(ends[1]))
                && let Ok([first, second]) = searches.get_disjoint_mut(ends)
            {
                let arms = [link.arm(first_node), link.arm(second_node)];
                let strain = strain([first.direction, second.direction], arms);
                let load = link.spring.apply(strain);
                // A sum of squares: summed over the nodes it could come out negative.
                state.part.search.curvature += strain.dot(load);
                first.response = first.response.minus(load.load_from(arms[0]));
                second.response = second.response.plus(load.load_from(arms[1]));
            }
        }
        Ok(Phase::Advance)
    }

    /// Moves along the direction as far as lowers the energy.
    #[inline(never)]
    pub fn advance(&mut self) -> Result<Phase, Paused> {
        let sums = &mut self.state.part.search;
        let stride = sums.last_error / sums.curvature;
        let searches = view_mut::<Search>(self.space.scratch);
        while let Some((index, node)) = self.state.pace.along(self.space.nodes, 180)? {
            if let Some(search) = searches.get_mut(index as usize)
                && let Some(cluster) = self.space.clusters.get_mut(node.cluster as usize)
            {
                node.motion = node.motion.plus(search.direction.times(stride));
                search.residual = search.residual.minus(search.response.times(stride));
                sums.error += precondition(node, search, cluster);
            }
        }
        sums.gain = stride * sums.last_error;
        sums.energy += sums.gain;
        sums.iterations += 1;
        self.state.settled.count_iteration();
        Ok(Phase::Forward)
    }
}
