//! Fragments that come and go: those that shots make, and debris that the game gives back.

use brisance_arena::le::U32;

use super::node::{self, Members, Node};
use super::{Body, Header};
use crate::Error;
use crate::error::require;
use crate::pool::{Field, Mark};

/// What shots have done to one index of a body's fragments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Change {
    /// The fragment that had this index is no more: drop its mesh and its collider.
    Went(u32),
    /// There is a new fragment with this index.
    Came(u32),
}

impl Change {
    /// The index.
    pub fn fragment(self) -> u32 {
        let (Self::Went(index) | Self::Came(index)) = self;
        index
    }
}

impl Body<'_> {
    /// The fragments that shots have replaced and made since this was last asked, in the order of
    /// their indices. One of a fragment's parts takes its index, which then goes before it comes.
    ///
    /// Each is given once, and nothing is lost by stopping early. Ask before [`Body::split`], so
    /// that a group's fragments are known when it is reported. After [`Body::reset`] or
    /// [`Body::restore`] there are none: build the whole again.
    pub fn changes(&mut self) -> impl Iterator<Item = Change> {
        let (mut index, pool) = (0, &mut self.pool);
        core::iter::from_fn(move || {
            let read = pool.read();
            index = read.next_marked(index, [Mark::Went, Mark::Came])?;
            let went = read.has(index, Mark::Went);
            pool.mark(index, if went { Mark::Went } else { Mark::Came }, false);
            Some(if went { Change::Went(index) } else { Change::Came(index) })
        })
    }

    /// Takes the group that holds `fragment` out of the body, and frees what it has of the pool.
    /// Its indices are vacant until a shot uses them again. [`Body::changes`] does not tell of it.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidArgument`] if there is no such fragment, or if [`Body::split`] is yet to report
    /// its group.
    pub fn release(&mut self, fragment: u32) -> Result<(), Error> {
        self.view().check_fragment(fragment, "the group")?;
        let id = node::at(self.nodes, fragment).group();
        let is_known = !node::at(self.nodes, id).has(Node::UNREPORTED);
        require(is_known, "the group", "one that split has reported")?;
        if node::at(self.nodes, self.pool.read().get(Field::Dividing)).group() == id {
            self.discard_staged();
        }
        let mut members = Members::of_group(id);
        while let Some(member) = members.step(self.nodes) {
            self.vacate(member);
        }
        self.header.parent = U32::new(self.header.parent() | Header::RELEASED);
        Ok(())
    }

    /// The lowest vacant index that a part of `parent` may have. It is above the id of their group,
    /// which so stays the lowest.
    pub(crate) fn vacant_fragment(&mut self, parent: u32) -> Option<u32> {
        let pool = self.pool.read();
        let is_vacant = |&index: &u32| pool.start(pool.room.fragment_slot(index)).is_none();
        let first = (pool.get(Field::FreeFragment)..pool.room.fragments).find(is_vacant)?;
        let above = node::at(self.nodes, parent).group().saturating_add(1);
        let index = (first.max(above)..pool.room.fragments).find(is_vacant);
        self.pool.set(Field::FreeFragment, first);
        index
    }

    /// Puts a staged fragment in the place of `parent`.
    pub(crate) fn replace(&mut self, parent: u32, heir: u32) {
        self.empty(parent);
        let (read, room) = (self.pool.read(), self.pool.room);
        let (is_known, is_struck) = (!read.has(parent, Mark::Came), read.has(heir, Mark::Struck));
        self.pool.hand_over(room.fragment_slot(heir), room.fragment_slot(parent));
        self.pool.hand_over_bonds(heir, parent);
        self.vacate(heir);
        self.pool.mark(parent, Mark::Struck, is_struck);
        self.pool.mark(parent, Mark::Came, true);
        if is_known {
            self.pool.mark(parent, Mark::Went, true);
        }
    }

    /// Makes a staged fragment a member of the group of `sibling`.
    pub(crate) fn adopt(&mut self, index: u32, sibling: u32) {
        let like = node::at(self.nodes, sibling);
        let is_member = |&before: &u32| node::at(self.nodes, before).group() == like.group();
        let Some(before) = (0..index).rfind(is_member) else { return };
        let mut new = Node::new(like.group(), node::at(self.nodes, before).next());
        new.set(Node::FALLEN, like.has(Node::FALLEN));
        node::update(self.nodes, index, |node| *node = new);
        node::update(self.nodes, before, |node| node.set_next(index));
        self.pool.mark(index, Mark::Came, true);
    }

    /// Drops the parts of a fragment that were staged, if there are any.
    pub(crate) fn discard_staged(&mut self) {
        if self.pool.read().get(Field::Dividing) == u32::MAX {
            return;
        }
        self.pool.set(Field::Dividing, u32::MAX);
        for index in self.asset.fragment_count()..self.view().fragment_count() {
            let has_block = self.pool.read().start(self.pool.room.fragment_slot(index)).is_some();
            if has_block && node::at(self.nodes, index).is_vacant() {
                self.vacate(index);
            }
        }
    }

    fn vacate(&mut self, index: u32) {
        self.empty(index);
        node::update(self.nodes, index, |node| *node = Node::VACANT);
        for mark in [Mark::Came, Mark::Touched, Mark::Struck] {
            self.pool.mark(index, mark, false);
        }
        if index >= self.asset.fragment_count() {
            self.pool.update(Field::FreeFragment, |free| free.min(index));
        }
    }

    /// Removes a fragment's bonds, and frees its block.
    fn empty(&mut self, fragment: u32) {
        for index in self.asset.bonds_near(fragment) {
            if self.view().bond_ends(index).is_some_and(|ends| ends.contains(&fragment)) {
                self.set_health(index, 0);
            }
        }
        for _ in 0..self.pool.room.bonds {
            let Some(bond) = self.pool.read().first_bond(fragment) else { break };
            self.remove_pooled_bond(bond);
        }
        self.pool.free(self.pool.room.fragment_slot(fragment));
    }

    pub(super) fn remove_pooled_bond(&mut self, bond: u32) {
        self.set_health(self.view().first_pooled_bond().saturating_add(bond), 0);
        self.pool.remove_bond(bond);
    }
}
