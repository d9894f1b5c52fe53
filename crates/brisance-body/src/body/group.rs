//! Fragments that move as one.

use super::{Members, Node, View, node};
use crate::{Asset, Mass};

/// Fragments that whole bonds connect: one rigid body of a physics engine.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    body: View<'a>,
    id: u32,
    parent: u32,
}

impl<'a> Group<'a> {
    pub(super) fn new(body: View<'a>, id: u32, parent: u32) -> Self {
        Self { body, id, parent }
    }

    /// Its lowest fragment. No other group has this id, so it can index an array of rigid bodies.
    ///
    /// After a split the id stays with that fragment, which may be in the smallest chip. So an id
    /// that was stored before a split may name another piece than the one that was meant.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// For a group from [`Body::split`](crate::Body::split), the id of the group that it was part of. Otherwise its own.
    pub fn parent(&self) -> u32 {
        self.parent
    }

    /// The body, for use while [`Body::split`](crate::Body::split) has it borrowed.
    pub fn body(&self) -> View<'a> {
        self.body
    }

    /// The body's asset. After a shot, take fragments from [`Group::body`] instead.
    pub fn asset(&self) -> &'a Asset<'a> {
        self.body.asset
    }

    /// Whether one of its fragments has an anchor that holds. A group that is not should fall.
    pub fn is_anchored(&self) -> bool {
        node::at(self.body.nodes, self.id).has(Node::ANCHORED)
    }

    /// The indices of its fragments, in ascending order.
    pub fn fragments(&self) -> impl Iterator<Item = u32> + Clone + use<'a> {
        Members::of_group(self.id).iter(self.body.nodes)
    }

    /// The mass, volume, centroid and inertia of its fragments together. Each call adds them up.
    #[inline(never)]
    pub fn mass(&self) -> Mass {
        Mass::of_all(self.fragments().filter_map(|index| self.body.record(index)))
    }

    /// What shows of it, as fragments and triangles of their meshes: see
    /// [`View::visible_triangles`].
    pub fn visible_triangles(&self) -> impl Iterator<Item = (u32, u32)> + use<'a> {
        let body = self.body;
        let of = move |at: u32| body.visible_triangles(at).map(move |triangle| (at, triangle));
        self.fragments().flat_map(of)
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
