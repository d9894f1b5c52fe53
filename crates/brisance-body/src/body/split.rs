//! Finds the groups that broken bonds have left.

use core::ops::Range;

use brisance_arena::le::U32;

use super::node::{at, update};
use super::{Body, Group, Members, Node};
use crate::Asset;
use crate::format::{BondRecord, FragmentRecord};

impl Body<'_> {
    /// The next group that hits have made, or `None` when all have been reported.
    ///
    /// When a group comes apart, each piece is reported once, with that group as its
    /// [`parent`](Group::parent). The last keeps the parent's id, and replaces it: so the parent's
    /// rigid body is still there to give the others their pose and velocity.
    ///
    /// What has not been reported is part of the state. Nothing is lost by stopping early, by more
    /// hits, or by saving and restoring; the work can be spread over frames.
    #[must_use = "each group is reported once"]
    pub fn split(&mut self) -> Option<Group<'_>> {
        loop {
            if let Some(id) = self.take_unreported() {
                return Some(Group::new(self, id, self.header.parent.get()));
            }
            let cracked = self.take_cracked()?;
            self.regroup(cracked);
        }
    }

    fn take_unreported(&mut self) -> Option<u32> {
        let end = self.header.unreported_end.get().min(self.asset.fragment_count());
        let id = (self.header.parent.get()..end)
            .rfind(|&id| at(self.nodes, id).has(Node::UNREPORTED))?;
        update(self.nodes, id, |node| node.set(Node::UNREPORTED, false));
        self.header.unreported_end = U32::new(id);
        Some(id)
    }

    fn take_cracked(&mut self) -> Option<u32> {
        let count = self.asset.fragment_count();
        let id = (self.header.first_cracked.get()..count)
            .find(|&id| at(self.nodes, id).has(Node::CRACKED));
        self.header.first_cracked = U32::new(id.map_or(count, |id| id + 1));
        update(self.nodes, id?, |node| node.set(Node::CRACKED, false));
        id
    }

    pub(super) fn find_first_groups(&mut self) {
        let count = self.asset.fragment_count();
        for (node, fragment) in self.nodes.iter_mut().zip(0..) {
            *node = Node::new(0, if fragment + 1 < count { fragment + 1 } else { 0 });
        }
        let anchored =
            self.asset.fragments.iter().any(|record| record.has(FragmentRecord::ANCHORED));
        update(self.nodes, 0, |node| node.set(Node::ANCHORED, anchored));
        self.regroup(0);
        while self.take_unreported().is_some() {}
    }

    /// Replaces a group by its connected parts, if it has more than one.
    fn regroup(&mut self, id: u32) {
        let (parts, end) = unite(&self.asset, self.health, self.nodes, id);
        let mut members = Members::of_group(id);
        while let Some(fragment) = members.step(self.nodes) {
            // A parent is lower than its child, so it already points at its root.
            let root = at(self.nodes, at(self.nodes, fragment).group()).group();
            update(self.nodes, fragment, |node| match parts {
                1 => node.set_group(root),
                _ => *node = Node::new(root, if root == fragment { Node::UNREPORTED } else { 0 }),
            });
        }
        if parts != 1 {
            self.link(id..end, Node::UNREPORTED);
            self.header.parent = U32::new(id);
            self.header.unreported_end = U32::new(end);
        }
    }

    /// Lists the `fragments` under their groups, and notes which groups are anchored, for the
    /// groups that have `flag`. Their lists must be empty.
    pub(super) fn link(&mut self, fragments: Range<u32>, flag: u32) {
        let (nodes, records) = (&mut *self.nodes, self.asset.fragments);
        for fragment in fragments.rev() {
            let Some(record) = records.get(fragment as usize) else { continue };
            let Some(id) = nodes.get(fragment as usize).map(|node| node.group()) else { continue };
            let Some(first) = nodes.get_mut(id as usize).filter(|first| first.has(flag)) else {
                continue;
            };
            if record.has(FragmentRecord::ANCHORED) {
                first.set(Node::ANCHORED, true);
            }
            if id != fragment {
                let second = first.next();
                first.set_next(fragment);
                update(nodes, fragment, |node| *node = Node::new(id, second));
            }
        }
    }
}

/// Turns the `group` fields of a group into disjoint sets, each rooted at its lowest fragment.
/// Returns the number of sets, and one more than the highest fragment.
#[inline(never)]
fn unite(asset: &Asset<'_>, health: &[U32], nodes: &mut [Node], id: u32) -> (u32, u32) {
    let (mut sets, mut end) = (0u32, id);
    let mut members = Members::of_group(id);
    while let Some(fragment) = members.step(nodes) {
        update(nodes, fragment, |node| node.set_group(fragment));
        (sets, end) = (sets + 1, fragment + 1);
    }
    let mut members = Members::of_group(id);
    while let Some(fragment) = members.step(nodes)
        && let Some(record) = asset.fragments.get(fragment as usize)
        && let Some(bonds) = record.bonds.of(asset.bonds)
        && let Some(health) = health.get(record.bonds.first.get() as usize..)
    {
        sets = sets.wrapping_sub(join_neighbours(nodes, fragment, bonds, health));
    }
    (sets, end)
}

/// Joins a fragment's set to those across its whole bonds, and counts the sets that it took in.
#[inline(never)]
fn join_neighbours(nodes: &mut [Node], fragment: u32, bonds: &[BondRecord], health: &[U32]) -> u32 {
    let (mut own, mut joined) = (root(nodes, fragment), 0);
    for (&BondRecord { fragments: [_, neighbour], .. }, health) in bonds.iter().zip(health) {
        let Some(node) = nodes.get_mut(neighbour.get() as usize) else { break };
        let parent = node.group();
        if parent == own || health.get() == 0 {
            continue;
        }
        node.set_group(own);
        if parent == neighbour.get() {
            joined += 1;
            continue;
        }
        let other = root(nodes, parent);
        if other != own {
            update(nodes, own.max(other), |node| node.set_group(own.min(other)));
            (own, joined) = (own.min(other), joined + 1);
        }
    }
    joined
}

/// The root of a fragment's set. It halves the path on the way.
#[inline(always)]
fn root(nodes: &mut [Node], mut fragment: u32) -> u32 {
    loop {
        let parent = at(nodes, fragment).group();
        if parent >= fragment {
            return fragment;
        }
        let grandparent = at(nodes, parent).group();
        if grandparent >= parent {
            return parent;
        }
        update(nodes, fragment, |node| node.set_group(grandparent));
        fragment = grandparent;
    }
}
