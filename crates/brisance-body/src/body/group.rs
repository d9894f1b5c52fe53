//! Fragments that move as one.

use super::{Body, Members, Node, node};
use crate::{Asset, Mass};

/// Fragments that whole bonds connect: one rigid body of a physics engine.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    asset: &'a Asset<'a>,
    nodes: &'a [Node],
    id: u32,
    parent: u32,
}

impl<'a> Group<'a> {
    pub(super) fn new(body: &'a Body<'_>, id: u32, parent: u32) -> Self {
        Self { asset: &body.asset, nodes: body.nodes, id, parent }
    }

    /// Its lowest fragment. No other group has this id, so it can index an array of rigid bodies.
    ///
    /// After a split the id stays with that fragment, which may be in the smallest chip. So an id
    /// that was stored before a split may name another piece than the one that was meant.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// For a group from [`Body::split`], the id of the group that it was part of. Otherwise its own.
    pub fn parent(&self) -> u32 {
        self.parent
    }

    /// The asset that its fragments belong to, for use while [`Body::split`] has the body borrowed.
    pub fn asset(&self) -> &'a Asset<'a> {
        self.asset
    }

    /// Whether one of its fragments is anchored. A group that is not should fall.
    pub fn is_anchored(&self) -> bool {
        node::at(self.nodes, self.id).has(Node::ANCHORED)
    }

    /// The indices of its fragments, in ascending order.
    pub fn fragments(&self) -> impl Iterator<Item = u32> + Clone + use<'a> {
        Members::of_group(self.id).iter(self.nodes)
    }

    /// The mass, volume, centroid and inertia of its fragments together. Each call adds them up.
    #[inline(never)]
    pub fn mass(&self) -> Mass {
        let records = self.asset.fragments;
        Mass::of_all(self.fragments().filter_map(|index| records.get(index as usize)))
    }
}

impl core::fmt::Debug for Group<'_> {
    fn fmt(&self, out: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        out.debug_struct("Group")
            .field("id", &self.id)
            .field("parent", &self.parent)
            .field("anchored", &self.is_anchored())
            .finish_non_exhaustive()
    }
}
