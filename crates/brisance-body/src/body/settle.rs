//! Decides which parts of a group that has come apart are still in place.
//!
//! Each part's lowest fragment lends its `group` word to a tally, so no other memory is needed. The
//! tally is a float, marked by its sign bit: how many anchors hold the part, or with no anchors in
//! the asset, its volume.

use super::node::{at, update};
use super::{Body, Members, Node};
use crate::Bond;

const TALLY: u32 = 1 << 31;

/// What falls from an asset that has no anchors.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Falling {
    /// Nothing: its parts stand side by side from the start.
    None,
    /// All but the heaviest part.
    Lighter,
}

impl Body<'_> {
    /// Sets `FALLEN` throughout a group whose `group` words are disjoint sets, and points each of
    /// those at its root.
    #[inline(never)]
    pub(super) fn settle(&mut self, id: u32, falling: Falling) {
        let mut members = Members::of_group(id);
        while let Some(fragment) = members.step(self.nodes) {
            // A parent is lower than its child, so it is a root or already points at its root.
            let parent = at(self.nodes, fragment).group();
            let word = if parent == fragment { TALLY } else { root(self.nodes, parent) };
            update(self.nodes, fragment, |node| node.set_group(word));
        }
        let mut heaviest = None;
        if self.asset.is_anchored {
            self.count_anchors(id);
        } else if falling == Falling::Lighter {
            heaviest = Some(self.weigh(id));
        }
        let mut members = Members::of_group(id);
        while let Some(fragment) = members.step(self.nodes) {
            let (word, is_anchored) = (at(self.nodes, fragment).group(), self.asset.is_anchored);
            let has_fallen = match heaviest {
                _ if word < TALLY => at(self.nodes, word).has(Node::FALLEN),
                Some(heaviest) => heaviest != Some(fragment),
                None => is_anchored && word == TALLY,
            };
            update(self.nodes, fragment, |node| {
                node.set(Node::FALLEN, has_fallen);
                node.set_group(word.min(fragment));
            });
        }
    }

    fn count_anchors(&mut self, id: u32) {
        let health = self.health.get(self.asset.bonds.len()..).unwrap_or_default();
        for (anchor, _) in self.asset.anchors.iter().zip(health).filter(|(_, left)| left.get() > 0)
        {
            add(self.nodes, anchor.ends()[0], 1.0);
        }
        if !self.asset.has_pins && self.pool.words.is_empty() {
            return;
        }
        let mut members = Members::of_group(id);
        while let Some(fragment) = members.step(self.nodes) {
            let view = self.view();
            let is_anchor = |bond: u32| {
                view.stored_health(view.first_pooled_bond() + bond) > 0
                    && view.pool.bond(bond).is_some_and(|at| at.0.ends()[1] == Bond::GROUND)
            };
            if view.is_pinned(fragment) || view.pool.bonds_of(fragment).any(is_anchor) {
                add(self.nodes, fragment, 1.0);
            }
        }
    }

    /// The root of the heaviest part that is in place, and the first of equals.
    fn weigh(&mut self, id: u32) -> Option<u32> {
        let mut members = Members::of_group(id);
        while let Some(fragment) = members.step(self.nodes) {
            let volume = self.view().record(fragment).map_or(0.0, |record| record.volume.get());
            add(self.nodes, fragment, volume);
        }
        let nodes =
            Members::of_group(id).iter(self.nodes).map(|index| (at(self.nodes, index), index));
        // Floats of one sign are in the order of their bits.
        let roots = nodes.filter(|(node, _)| node.group() >= TALLY && !node.has(Node::FALLEN));
        roots.min_by_key(|(node, _)| !node.group()).map(|(_, root)| root)
    }
}

#[inline(always)]
fn root(nodes: &[Node], fragment: u32) -> u32 {
    let word = at(nodes, fragment).group();
    if word >= TALLY { fragment } else { word }
}

/// Adds to the tally of a fragment's part. One of another group has none.
#[inline(always)]
fn add(nodes: &mut [Node], fragment: u32, amount: f32) {
    update(nodes, root(nodes, fragment), |node| {
        if node.group() >= TALLY && !node.is_vacant() {
            node.set_group((f32::from_bits(node.group()) - amount).to_bits() | TALLY);
        }
    });
}
