//! Gathers a part's nodes into a few compact, stiff clusters.
//!
//! As in Borůvka's algorithm, every clump picks its best link to another: the stiffest for the
//! squared distance between their centres. The picks are merged best first, until few enough are left.

use brisance_arena::{Arena, NONE, Slots, sets, words_of};
use brisance_math::Vec3;
use bytemuck::{Pod, Zeroable};

use super::algebra::Lump;
use super::job::{Job, Phase};
use super::pace::Paused;
use super::space::{Cluster, Search, cluster_limit};

/// Nodes that have been merged so far. It is kept at the lowest of them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Clump {
    mass: f32,
    centre: [f32; 3],
    /// The clump that it would join, or `NONE`, and how much it wants to.
    pick: u32,
    score: f32,
    /// Its cluster, once it has one.
    number: u32,
}

/// The scratch space, while it serves clustering.
pub(super) struct Clumps<'s> {
    parents: &'s mut [u32],
    clumps: &'s mut [Clump],
    /// A binary heap of the clumps that have picked, with the best score on top.
    heap: &'s mut [u32],
}

impl<'s> Clumps<'s> {
    #[inline(never)]
    pub fn of(scratch: &'s mut [u32]) -> Self {
        const { assert!(words_of::<Clump>() + 2 <= words_of::<Search>()) };
        let count = scratch.len() / words_of::<Search>();
        let mut arena = Arena::new(scratch);
        Self {
            parents: arena.take(count).unwrap_or_default(),
            clumps: arena.take(count).unwrap_or_default(),
            heap: arena.take(count).unwrap_or_default(),
        }
    }

    /// Makes a node a clump of its own.
    pub fn seed(&mut self, node: u32, mass: &Lump) {
        self.parents.set(node, node);
        let Lump { weight: mass, centre, .. } = *mass;
        self.clumps.set(node, Clump { mass, centre, pick: NONE, score: 0.0, number: NONE });
    }

    fn offer(&mut self, clump: u32, other: u32, score: f32) {
        self.clumps.update(clump, |clump| {
            if clump.pick == NONE || score > clump.score {
                clump.pick = other;
                clump.score = score;
            }
        });
    }

    /// Merges the clumps of two nodes, and tells whether they were two.
    fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (sets::root(self.parents, a), sets::root(self.parents, b));
        let (kept, gone) = (a.min(b), a.max(b));
        let Ok([into, from]) = self.clumps.get_disjoint_mut([kept as usize, gone as usize]) else {
            return false;
        };
        into.mass += from.mass;
        let share = if into.mass > 0.0 { from.mass / into.mass } else { 0.0 };
        let centre = Vec3::from(into.centre);
        into.centre = (centre + (Vec3::from(from.centre) - centre) * share).into();
        self.parents.set(gone, kept);
        true
    }

    /// Whether the clump at one place of the heap is merged before that at another.
    fn precedes(&self, place: u32, other: u32) -> bool {
        let (a, b) = (self.heap.at(place), self.heap.at(other));
        let (score, other_score) = (self.clumps.at(a).score, self.clumps.at(b).score);
        score > other_score || (score == other_score && a < b)
    }

    /// Adds a clump to a heap of `length`.
    fn push(&mut self, length: u32, clump: u32) {
        let mut place = length;
        self.heap.set(place, clump);
        while place > 0 && self.precedes(place, (place - 1) / 2) {
            self.heap.exchange(place, (place - 1) / 2);
            place = (place - 1) / 2;
        }
    }

    /// Takes the top of the heap, which leaves it of `length`.
    fn pop(&mut self, length: u32) -> u32 {
        let top = self.heap.at(0);
        self.heap.set(0, self.heap.at(length));
        let mut place = 0;
        while place < length / 2 {
            let left = 2 * place + 1;
            let child = left + u32::from(left + 1 < length && self.precedes(left + 1, left));
            if !self.precedes(child, place) {
                break;
            }
            self.heap.exchange(place, child);
            place = child;
        }
        top
    }
}

impl Job<'_> {
    /// Another round of picks, or the end of them. A part is connected, so each round merges some.
    pub fn cluster_further(&mut self) -> Phase {
        let part = &mut self.state.part;
        if part.cluster_count > cluster_limit(part.node_count) {
            return Phase::Pick;
        }
        part.cluster_count = 0;
        Phase::Number
    }

    #[inline(never)]
    pub fn pick(&mut self) -> Result<Phase, Paused> {
        let ground = self.space.ground();
        let mut clumps = Clumps::of(self.space.scratch);
        while let Some((_, link)) = self.state.pace.along(self.space.links, 130)? {
            let [first, second] = link.ends;
            if first.max(second) == ground {
                continue;
            }
            let (a, b) = (sets::root(clumps.parents, first), sets::root(clumps.parents, second));
            if a != b {
                let gap =
                    Vec3::from(clumps.clumps.at(a).centre) - clumps.clumps.at(b).centre.into();
                let score = link.spring.weight / gap.length_squared();
                clumps.offer(a, b, score);
                clumps.offer(b, a, score);
            }
        }
        Ok(Phase::Rank)
    }

    #[inline(never)]
    pub fn rank(&mut self) -> Result<Phase, Paused> {
        let state = &mut *self.state;
        let mut clumps = Clumps::of(self.space.scratch);
        while let Some((index, _)) = state.pace.along(self.space.nodes, 30)? {
            if clumps.clumps.at(index).pick != NONE {
                clumps.push(state.part.queued, index);
                state.part.queued += 1;
                state.pace.charge(150);
            }
        }
        Ok(if state.part.queued == 0 { self.give_up() } else { Phase::Merge })
    }

    #[inline(never)]
    pub fn merge(&mut self) -> Result<Phase, Paused> {
        let part = &mut self.state.part;
        let limit = cluster_limit(part.node_count);
        let mut clumps = Clumps::of(self.space.scratch);
        while part.queued > 0 && part.cluster_count > limit {
            self.state.pace.spend(150 + 100 * part.queued.checked_ilog2().unwrap_or(0))?;
            part.queued -= 1;
            let clump = clumps.pop(part.queued);
            let pick = clumps.clumps.at(clump).pick;
            clumps.clumps.update(clump, |clump| clump.pick = NONE);
            part.cluster_count -= u32::from(clumps.join(clump, pick));
        }
        Ok(self.cluster_further())
    }

    /// Makes a cluster of each clump. The held node is in none.
    #[inline(never)]
    pub fn number(&mut self) -> Result<Phase, Paused> {
        let part = &mut self.state.part;
        let clumps = Clumps::of(self.space.scratch);
        while let Some((index, node)) = self.state.pace.along(self.space.nodes, 70)? {
            node.cluster = NONE;
            if index == part.held {
                continue;
            }
            clumps.clumps.update(sets::root(clumps.parents, index), |clump| {
                if clump.number == NONE {
                    clump.number = part.cluster_count;
                    self.space.clusters.set(clump.number, Cluster::zeroed());
                    part.cluster_count += 1;
                }
                node.cluster = clump.number;
            });
        }
        Ok(Phase::Fold)
    }
}
