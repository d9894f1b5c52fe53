//! A body to read.

use brisance_arena::le::{self, U32};
use brisance_math::{Polygon, Vec3};

use super::node::{self, Members, Node};
use super::{Group, Header, Parts};
use crate::asset::{Face, Stored};
use crate::error::require;
use crate::format::{BondRecord, FragmentHead, FragmentRecord, UNIT_HEALTH, load};
use crate::pool::{Field, Pool, Shard};
use crate::{Asset, Bond, Error, Fragment, Scope};

/// All that can be asked of a [`Body`](crate::Body) without changing it. Copying it copies the view.
///
/// [`Body::view`](crate::Body::view) gives one, and [`View::attach`] makes one from shared bytes.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub(super) asset: &'a Asset<'a>,
    pub(super) header: &'a Header,
    pub(super) health: &'a [U32],
    pub(super) nodes: &'a [Node],
    pub(super) pool: Pool<'a>,
}

impl<'a> View<'a> {
    /// As [`Body::attach`](crate::Body::attach), for bytes that others may be reading too.
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`], or [`Error::WrongAsset`] if no body of `asset` is there.
    pub fn attach(asset: &'a Asset<'a>, mut state: &'a [u8]) -> Result<Self, Error> {
        let parts = Parts::found_in(asset, state)?;
        let mut read = || {
            let header = le::take(&mut state, 1)?.first()?;
            le::take::<U32>(&mut state, parts.size_words)?;
            let health = le::take(&mut state, parts.bonds)?;
            let nodes = le::take(&mut state, parts.fragments)?;
            let words = le::take(&mut state, parts.room.words as usize)?;
            Some(Self { asset, header, health, nodes, pool: Pool { room: parts.room, words } })
        };
        read().ok_or(Error::WrongAsset)
    }

    /// The asset that this is an instance of.
    pub fn asset(&self) -> &'a Asset<'a> {
        self.asset
    }

    /// All the fragments have lower indices. After shots or releases, some of those are vacant.
    #[inline]
    pub fn fragment_count(&self) -> u32 {
        let end = self.pool.get(Field::FragmentEnd).min(self.nodes.len() as u32);
        end.max(self.asset.fragment_count())
    }

    /// No fragment will ever have this index or a higher one, so it can size a game's arrays.
    pub fn fragment_capacity(&self) -> u32 {
        self.nodes.len() as u32
    }

    /// The fragment at `index`, if there is one. Until a shot it is the asset's.
    #[inline]
    pub fn fragment(&self, index: u32) -> Option<Fragment<'a>> {
        match self.shard(index) {
            _ if node::at(self.nodes, index).is_vacant() => None,
            Some(shard) => Fragment::of_shard(self.asset, index, shard),
            None => self.asset.fragment(index),
        }
    }

    /// The fragments, in the order of their indices.
    pub fn fragments(&self) -> impl Iterator<Item = Fragment<'a>> + Clone + use<'a> {
        let view = *self;
        (0..self.fragment_count()).filter_map(move |index| view.fragment(index))
    }

    /// Whether a fragment is fixed for good, as the anchored ones of a version 1 asset are.
    #[inline]
    pub fn is_pinned(&self, fragment: u32) -> bool {
        self.asset.has_pins
            && self.stored(fragment).is_some_and(|at| at.has(FragmentRecord::ANCHORED))
    }

    /// All the bonds have lower indices: the asset's, then its anchors, then those that shots made.
    pub fn bond_count(&self) -> u32 {
        self.first_pooled_bond() + self.pool.bond_end()
    }

    /// The bond or the anchor at `index`, whole or broken, if there is one. A bond goes when either
    /// of its fragments does, and when a shot both makes and breaks it.
    pub fn bond(&self, index: u32) -> Option<Bond<'a>> {
        self.present_ends(index)?;
        Some(Bond::new(index, self.bond_record(index, &mut None)?))
    }

    /// The fragments of [`View::bond`].
    pub(crate) fn present_ends(&self, index: u32) -> Option<[u32; 2]> {
        let is_baked = index < self.first_pooled_bond();
        let is_there = |end: u32| {
            let is_replaced = is_baked && self.shard(end).is_some();
            end == Bond::GROUND || !(node::at(self.nodes, end).is_vacant() || is_replaced)
        };
        self.bond_ends(index).filter(|ends| ends.iter().copied().all(is_there))
    }

    /// The bonds and the anchors, whole or broken, in the order of their indices.
    pub fn bonds(&self) -> impl Iterator<Item = Bond<'a>> + Clone + use<'a> {
        let view = *self;
        (0..self.bond_count()).filter_map(move |index| view.bond(index))
    }

    /// Tells `visit` of each triangle of a bond's face. A bond across a gap has none.
    pub fn bond_face(&self, bond: u32, visit: &mut dyn FnMut([Vec3; 3])) {
        self.face(bond).into_iter().flat_map(Face::triangles).for_each(visit);
    }

    /// As [`View::bond_face`], in convex parts that `visit` may cut down.
    pub fn bond_polygons(&self, bond: u32, visit: &mut dyn FnMut(&mut Polygon)) {
        self.face(bond).inspect(|face| face.each_polygon(visit));
    }

    /// The damage that a bond can still take, which is zero once it is broken or gone. `None` from
    /// [`View::bond_count`] on.
    pub fn health(&self, bond: u32) -> Option<f32> {
        (bond < self.bond_count()).then(|| self.stored_health(bond) as f32 / UNIT_HEALTH)
    }

    /// The group that holds `fragment`, as of the last split. `None` if there is no such fragment.
    /// A group's id is one of its fragments, so this also finds a group by its id.
    pub fn group(&self, fragment: u32) -> Option<Group<'a>> {
        let node = node::at(self.nodes, fragment);
        (!node.is_vacant()).then(|| Group::new(*self, node.group(), node.group()))
    }

    /// All the groups, as of the last split, in the order of their ids.
    ///
    /// That includes any that `split` is yet to report, so call it until it gives `None` first.
    pub fn groups(&self) -> impl Iterator<Item = Group<'a>> + Clone + use<'a> {
        let view = *self;
        let ids =
            (0..self.fragment_count()).filter(move |&id| node::at(view.nodes, id).group() == id);
        ids.map(move |id| Group::new(view, id, id))
    }

    /// The bytes of the pool that new fragments and bonds can still have.
    pub fn pool_free_bytes(&self) -> usize {
        4 * self.pool.room.heap_words().saturating_sub(self.pool.get(Field::Live)) as usize
    }

    /// The indices of a fragment's bonds, whole or broken.
    pub(crate) fn bonds_of(self, fragment: u32) -> impl Iterator<Item = u32> + use<'a> {
        let pooled = self.pool.bonds_of(fragment).map(move |bond| self.first_pooled_bond() + bond);
        let is_own = move |ends: [u32; 2]| ends.contains(&fragment);
        let all = self.asset.bonds_near(fragment).chain(pooled);
        all.filter(move |&index| self.present_ends(index).is_some_and(is_own))
    }

    #[inline]
    pub(crate) fn first_pooled_bond(&self) -> u32 {
        self.asset.bond_count() + self.asset.anchor_count()
    }

    /// The record at `index`, even if the bond is gone or only staged. It may be unpacked into `spare`.
    #[inline]
    pub(crate) fn bond_record<'s>(
        &self,
        index: u32,
        spare: &'s mut Option<BondRecord>,
    ) -> Option<&'s BondRecord>
    where
        'a: 's,
    {
        match index.checked_sub(self.asset.bond_count()) {
            Some(later) => self.later_bond(later),
            None => self.asset.bond_record(index, spare),
        }
    }

    /// The fragments of such a record.
    #[inline]
    pub(crate) fn bond_ends(&self, index: u32) -> Option<[u32; 2]> {
        match index.checked_sub(self.asset.bond_count()) {
            Some(later) => self.later_bond(later).map(BondRecord::ends),
            None => self.asset.bonds.ends(index),
        }
    }

    /// An anchor or a shot's bond, counted from the first anchor.
    #[inline]
    pub(super) fn later_bond(&self, anchor: u32) -> Option<&'a BondRecord> {
        match anchor.checked_sub(self.asset.anchor_count()) {
            Some(pooled) => Some(self.pool.bond(pooled)?.0),
            None => self.asset.anchors.get(anchor as usize),
        }
    }

    #[inline(never)]
    pub(crate) fn face(&self, bond: u32) -> Option<Face<'a>> {
        Some(match bond.checked_sub(self.first_pooled_bond()) {
            Some(pooled) => Face::Polygons(self.pool.bond(pooled)?.1),
            None => Face::of(self.asset, self.bond_record(bond, &mut None)?, &mut None),
        })
    }

    #[inline]
    pub(crate) fn stored_health(&self, bond: u32) -> u32 {
        self.health.get(bond as usize).map_or(0, |health| health.get())
    }

    #[inline(always)]
    pub(super) fn shard(&self, fragment: u32) -> Option<Shard<'a>> {
        if self.pool.words.is_empty() { None } else { self.pooled_shard(fragment) }
    }

    #[inline(never)]
    fn pooled_shard(&self, fragment: u32) -> Option<Shard<'a>> {
        Shard::of(self.pool.block(self.pool.room.fragment_slot(fragment))?)
    }

    #[inline(always)]
    fn stored(&self, fragment: u32) -> Option<Stored<'a>> {
        match self.shard(fragment) {
            Some(shard) => Some(Stored::Whole(shard.record())),
            None => self.asset.fragments.get(fragment),
        }
    }

    #[inline(always)]
    pub(super) fn record(&self, fragment: u32) -> Option<&'a FragmentHead> {
        self.stored(fragment).map(Stored::head)
    }

    /// The centres of a bond's fragments. That of the ground is the bond's centroid.
    pub(super) fn link(&self, bond: &BondRecord) -> [Vec3; 2] {
        bond.ends().map(|end| load(self.record(end).map_or(bond.centroid, |record| record.centre)))
    }

    #[inline(always)]
    pub(super) fn members(&self, scope: Scope) -> Members {
        Members::of(scope, self.nodes, self.fragment_count())
    }

    pub(super) fn is_in(&self, scope: Scope, fragment: u32) -> bool {
        let node = node::at(self.nodes, fragment);
        !node.is_vacant()
            && match scope {
                Scope::All => true,
                Scope::Anchored => !node.has(Node::FALLEN),
                Scope::Group(member) => node::at(self.nodes, member).group() == node.group(),
            }
    }

    pub(super) fn check_fragment(&self, fragment: u32, name: &'static str) -> Result<(), Error> {
        require(!node::at(self.nodes, fragment).is_vacant(), name, "the index of a fragment")
    }

    pub(super) fn check_scope(&self, scope: Scope) -> Result<(), Error> {
        match scope {
            Scope::Group(fragment) => self.check_fragment(fragment, "the group"),
            Scope::All | Scope::Anchored => Ok(()),
        }
    }
}
