//! Preconditioned conjugate gradients, with no matrix but the springs.
//!
//! One iteration is the coarse solve, forward and backward, and then the three loops here.

use brisance_arena::{Slots, view_mut};

use super::algebra::{Six, larger};
use super::job::{Job, Phase, State};
use super::pace::{Pace, Paused};
use super::space::{Cluster, Link, Node, Search, Space};
use super::spring::strain;

/// A search that takes longer is ill-conditioned, and what is left is underestimated. So the
/// tolerance then falls with the square of the iterations.
const USUAL_ITERATIONS: f32 = 25.0;

/// Solves for the node alone, hands its residual to its cluster, and returns its share of the error.
#[inline(always)]
pub(super) fn precondition(node: &Node, search: &mut Search, cluster: &mut Cluster) -> f32 {
    let arm = node.springs.centre() - cluster.springs.centre();
    cluster.vector = cluster.vector.plus(search.residual.load_from(arm));
    search.response = node.springs.apply(search.residual);
    search.residual.dot(search.response)
}

/// Adds each spring's pull to its nodes. This is half of all the work, and with each slice an
/// argument of its own, the compiler knows that they are apart.
#[inline(never)]
fn pull(
    pace: &mut Pace,
    links: &mut [Link],
    nodes: &[Node],
    searches: &mut [Search],
    curvature: &mut f32,
) -> Result<(), Paused> {
    let Some(searches) = searches.get_mut(..nodes.len()) else { return Ok(()) };
    while let Some((_, link)) = pace.along(links, 165)? {
        let [first, second] = link.ends;
        let end = |index: u32| nodes.get(index as usize).zip(searches.get(index as usize));
        let (Some((first_node, from)), Some((second_node, to))) = (end(first), end(second)) else {
            continue;
        };
        let arms = [link.arm(first_node), link.arm(second_node)];
        let strain = strain([from.direction, to.direction], arms);
        let load = link.spring.apply(strain);
        // A sum of squares: summed over the nodes it could come out negative.
        *curvature += strain.dot(load);
        searches.update(first, |it| it.response = it.response.minus(load.load_from(arms[0])));
        searches.update(second, |it| it.response = it.response.plus(load.load_from(arms[1])));
    }
    Ok(())
}

impl Job<'_> {
    /// Decides whether to go on, once the error is known.
    pub fn judge(&mut self) -> Phase {
        let sums = &self.state.part.search;
        let slowness = larger(1.0, sums.iterations as f32 / USUAL_ITERATIONS);
        let small = self.state.rules.tolerance * sums.energy / (slowness * slowness);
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
        while let Some((index, node)) = self.state.pace.along(self.space.nodes, 85)? {
            if let Some(search) = searches.get_mut(index as usize)
                && let Some(cluster) = self.space.clusters.get(node.cluster as usize)
            {
                let coarse =
                    cluster.vector.motion_at(node.springs.centre() - cluster.springs.centre());
                search.direction = search.response.plus(coarse).plus(search.direction.times(carry));
                // Zero, which as a constant would cost a call to `memset` on a device.
                search.response = coarse.minus(coarse);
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
    pub fn multiply(&mut self) -> Result<Phase, Paused> {
        let State { pace, part, .. } = self.state;
        let Space { nodes, links, scratch, .. } = &mut self.space;
        pull(pace, links, nodes, view_mut(scratch), &mut part.search.curvature)?;
        Ok(Phase::Advance)
    }

    /// Moves along the direction as far as lowers the energy.
    #[inline(never)]
    pub fn advance(&mut self) -> Result<Phase, Paused> {
        let sums = &mut self.state.part.search;
        let stride = sums.last_error / sums.curvature;
        let searches = view_mut::<Search>(self.space.scratch);
        while let Some((index, node)) = self.state.pace.along(self.space.nodes, 150)? {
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
