//! The eight bytes that a body keeps for each fragment.
//!
//! A group is a list of its fragments in ascending order, and its id is the first. Every link that
//! is followed leads strictly up or strictly down, so no contents can make a walk endless.

use brisance_arena::le::U32;
use bytemuck::{Pod, Zeroable};

use crate::Scope;
use crate::format::MAX_FRAGMENTS;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Node {
    group: U32,
    /// The next fragment of the group, or zero, with the flags above it.
    link: U32,
}

impl Node {
    /// On a group's first fragment: a bond has broken since it was last seen to be connected.
    pub(super) const CRACKED: u32 = MAX_FRAGMENTS;
    /// On a group's first fragment: the group is new, and the caller has yet to be told.
    pub(super) const UNREPORTED: u32 = MAX_FRAGMENTS << 1;
    /// On a group's first fragment: it was anchored when it was last split.
    pub(super) const ANCHORED: u32 = MAX_FRAGMENTS << 2;
    /// On any fragment: it is no longer in place.
    pub(super) const FALLEN: u32 = MAX_FRAGMENTS << 3;

    /// That of an index which no fragment has.
    pub(super) const VACANT: Self = Self::new(u32::MAX, Self::FALLEN);

    pub(super) const fn new(group: u32, link: u32) -> Self {
        Self { group: U32::new(group), link: U32::new(link) }
    }

    pub(super) fn is_vacant(self) -> bool {
        self.group() == u32::MAX
    }

    pub(super) fn group(self) -> u32 {
        self.group.get()
    }

    pub(super) fn next(self) -> u32 {
        self.link.get() % MAX_FRAGMENTS
    }

    pub(super) fn has(self, flag: u32) -> bool {
        self.link.get() & flag != 0
    }

    pub(super) fn set_group(&mut self, group: u32) {
        self.group = U32::new(group);
    }

    pub(super) fn set_next(&mut self, next: u32) {
        self.link = U32::new(self.link.get() - self.next() + next);
    }

    pub(super) fn set(&mut self, flag: u32, on: bool) {
        self.link = U32::new(if on { self.link.get() | flag } else { self.link.get() & !flag });
    }
}

#[inline(always)]
pub(super) fn at(nodes: &[Node], fragment: u32) -> Node {
    nodes.get(fragment as usize).copied().unwrap_or(Node::VACANT)
}

#[inline(always)]
pub(super) fn update(nodes: &mut [Node], fragment: u32, change: impl FnOnce(&mut Node)) {
    if let Some(node) = nodes.get_mut(fragment as usize) {
        change(node);
    }
}

/// A walk over the fragments of a scope, in ascending order. It borrows the nodes only for each
/// step, and has moved on before it gives a fragment, so the caller may rewrite that one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Members {
    scope: Scope,
    next: u32,
    end: u32,
}

impl Members {
    pub(super) fn of_group(id: u32) -> Self {
        Self { scope: Scope::Group(id), next: id, end: u32::MAX }
    }

    pub(super) fn of(scope: Scope, nodes: &[Node], end: u32) -> Self {
        match scope {
            Scope::Group(fragment) => Self::of_group(at(nodes, fragment).group()),
            Scope::All | Scope::Anchored => Self { scope, next: 0, end },
        }
    }

    #[inline(always)]
    pub(super) fn step(&mut self, nodes: &[Node]) -> Option<u32> {
        loop {
            let (fragment, node) = (self.next, nodes.get(self.next as usize)?);
            if let Scope::Group(_) = self.scope {
                self.next = if node.next() > fragment { node.next() } else { u32::MAX };
                return Some(fragment);
            }
            self.next += 1;
            if !node.has(Node::FALLEN) || (self.scope == Scope::All && !node.is_vacant()) {
                return Some(fragment);
            } else if fragment >= self.end {
                return None;
            }
        }
    }

    #[inline(always)]
    pub(super) fn iter(mut self, nodes: &[Node]) -> impl Iterator<Item = u32> + Clone {
        core::iter::from_fn(move || self.step(nodes))
    }
}
