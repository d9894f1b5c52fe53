//! Finds the groups that broken bonds have left.

use core::ops::Range;

use brisance_arena::le::U32;

use super::node::{at, update};
use super::settle::Falling;
use super::{Body, Group, Members, Node};
use crate::asset::Stored;
use crate::pool::Pool;

impl Body<'_> {
    /// The next group that hits have made, or `None` when all have been reported.
    ///
    /// When a group comes apart, each piece is reported once, with that group as its
    /// [`parent`](Group::parent). The last keeps the parent's id, and replaces it: so the parent's
    /// rigid body is still there to give the others their pose and velocity. A
    /// group that loses its last anchor is reported too, as its own only piece.
    ///
    /// What has not been reported is part of the state. Nothing is lost by stopping early, by more
    /// hits, or by saving and restoring; the work can be spread over frames.
    #[must_use = "each group is reported once"]
    pub fn split(&mut self) -> Option<Group<'_>> {
        self.regroup_until_report();
        let id = self.next_unreported()?;
        update(self.nodes, id, |node| node.set(Node::UNREPORTED, false));
        self.header.unreported_end = U32::new(id);
        Some(Group::new(self.view(), id, self.header.parent()))
    }

    /// The parent is reported last.
    fn is_reporting(&self) -> bool {
        at(self.nodes, self.header.parent()).has(Node::UNREPORTED)
    }

    fn regroup_until_report(&mut self) {
        while !self.is_reporting() {
            let cracked = self.next_cracked(self.header.first_cracked.get());
            self.header.first_cracked = U32::new(cracked.map_or(u32::MAX, |id| id + 1));
            let Some(id) = cracked else { return };
            self.regroup(id, Falling::Lighter);
        }
    }

    fn next_unreported(&self) -> Option<u32> {
        let end = self.header.unreported_end.get().min(self.nodes.len() as u32);
        let mut ids = self.header.parent()..if self.is_reporting() { end } else { 0 };
        ids.rfind(|&id| at(self.nodes, id).has(Node::UNREPORTED))
    }

    fn next_cracked(&self, first: u32) -> Option<u32> {
        (first..self.view().fragment_count()).find(|&id| at(self.nodes, id).has(Node::CRACKED))
    }

    /// Notes that the group of `fragment` may have come apart.
    #[inline(always)]
    pub(crate) fn crack(&mut self, fragment: u32) {
        let id = at(self.nodes, fragment).group();
        update(self.nodes, id, |node| node.set(Node::CRACKED, true));
        self.header.first_cracked = U32::new(self.header.first_cracked.get().min(id));
    }

    /// Finds what earlier hits have brought down, and leaves the groups as they are.
    #[inline(never)]
    pub(crate) fn note_fallen(&mut self) {
        let mut first = self.header.first_cracked.get();
        while let Some(id) = self.next_cracked(first) {
            unite(self, id);
            self.settle(id, Falling::Lighter);
            let mut members = Members::of_group(id);
            while let Some(fragment) = members.step(self.nodes) {
                update(self.nodes, fragment, |node| node.set_group(id));
            }
            first = id + 1;
        }
    }

    pub(super) fn find_first_groups(&mut self) {
        let count = self.asset.fragment_count();
        for (node, fragment) in self.nodes.iter_mut().zip(0..count) {
            *node = Node::new(0, if fragment + 1 < count { fragment + 1 } else { 0 });
        }
        update(self.nodes, 0, |node| node.set(Node::ANCHORED, self.asset.is_anchored));
        self.regroup(0, Falling::None);
    }

    /// Replaces a group by its connected parts, if it has more than one or has lost its anchors.
    fn regroup(&mut self, id: u32, falling: Falling) {
        update(self.nodes, id, |node| node.set(Node::CRACKED, false));
        let (parts, end) = unite(self, id);
        self.settle(id, falling);
        let (first, is_anchored) = (at(self.nodes, id), self.asset.is_anchored);
        if parts == 1 && !(first.has(Node::ANCHORED) && first.has(Node::FALLEN)) {
            return;
        }
        let mut members = Members::of_group(id);
        while let Some(fragment) = members.step(self.nodes) {
            update(self.nodes, fragment, |node| {
                let standing = if is_anchored { Node::ANCHORED } else { 0 };
                let flags = match (node.group() == fragment, node.has(Node::FALLEN)) {
                    (true, false) => Node::UNREPORTED | standing,
                    (true, true) => Node::UNREPORTED | Node::FALLEN,
                    (false, false) => 0,
                    (false, true) => Node::FALLEN,
                };
                *node = Node::new(node.group(), flags);
            });
        }
        link(self.nodes, id..end, Node::UNREPORTED);
        self.header.parent = U32::new(id | self.header.released());
        self.header.unreported_end = U32::new(end);
    }
}

/// Lists the `fragments` under those of their groups that have `flag`. Their lists must be empty.
pub(super) fn link(nodes: &mut [Node], fragments: Range<u32>, flag: u32) {
    for fragment in fragments.rev() {
        let id = at(nodes, fragment).group();
        if let Some(first) = nodes.get_mut(id as usize).filter(|at| at.has(flag) && id != fragment)
        {
            let second = first.next();
            first.set_next(fragment);
            update(nodes, fragment, |node| node.set_next(second));
        }
    }
}

/// Turns the `group` fields of a group into disjoint sets, each rooted at its lowest fragment.
/// Returns the number of sets, and one more than the highest fragment.
#[inline(never)]
fn unite(body: &mut Body<'_>, id: u32) -> (u32, u32) {
    let (asset, health, nodes) = (&body.asset, &*body.health, &mut *body.nodes);
    let (mut sets, mut end) = (0u32, id);
    let mut members = Members::of_group(id);
    while let Some(fragment) = members.step(nodes) {
        update(nodes, fragment, |node| node.set_group(fragment));
        (sets, end) = (sets + 1, fragment + 1);
    }
    let mut members = Members::of_group(id);
    while let Some(fragment) = members.step(nodes)
        && let Some(listed) = asset.fragments.get(fragment).map(Stored::bonds)
        && let Some(health) = health.get(listed.first.get() as usize..)
    {
        let joined = match listed.of(asset.bonds.whole) {
            Some(bonds) => join_neighbours(nodes, fragment, (bonds, |at| at.ends()[1]), health),
            None => {
                let bonds = listed.of(asset.bonds.packed).unwrap_or_default();
                join_neighbours(nodes, fragment, (bonds, |at| at.ends()[1]), health)
            }
        };
        sets = sets.wrapping_sub(joined);
    }
    if !body.pool.words.is_empty() {
        let health = health.get(asset.bonds.len() + asset.anchors.len()..).unwrap_or_default();
        sets = sets.wrapping_sub(join_pooled(nodes, id, body.pool.read(), health));
    }
    (sets, end)
}

/// As [`join_neighbours`], across all the group's bonds that shots made.
#[inline(never)]
fn join_pooled(nodes: &mut [Node], id: u32, pool: Pool<'_>, health: &[U32]) -> u32 {
    let (mut members, mut joined) = (Members::of_group(id), 0);
    while let Some(fragment) = members.step(nodes) {
        for bond in pool.bonds_of(fragment) {
            let holds = health.get(bond as usize).is_some_and(|health| health.get() > 0);
            let Some(([first, second], true)) = pool.bond(bond).map(|at| (at.0.ends(), holds))
            else {
                continue;
            };
            if first == fragment && !at(nodes, second).is_vacant() {
                let (a, b) = (root(nodes, first), root(nodes, second));
                update(nodes, a.max(b), |node| node.set_group(a.min(b)));
                joined += u32::from(a != b);
            }
        }
    }
    joined
}

/// Joins a fragment's set to those across its whole bonds, and counts the sets that it took in.
#[inline(never)]
fn join_neighbours<B>(
    nodes: &mut [Node],
    fragment: u32,
    (bonds, higher): (&[B], impl Fn(&B) -> u32),
    health: &[U32],
) -> u32 {
    let (mut own, mut joined) = (root(nodes, fragment), 0);
    for (bond, health) in bonds.iter().zip(health) {
        let neighbour = higher(bond);
        let Some(node) = nodes.get_mut(neighbour as usize) else { break };
        let parent = node.group();
        if parent == own || health.get() == 0 {
            continue;
        }
        node.set_group(own);
        if parent == neighbour {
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
