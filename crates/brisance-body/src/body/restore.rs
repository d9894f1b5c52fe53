//! Checks a saved body, and only then takes it up.
//!
//! Version 1 is version 2 without blocks, anchors or the flags that say what has fallen.

use brisance_arena::le::{self, U32};

use super::save::{BOND_BLOCK, FLAGS, HAS_BLOCKS, HEADER_WORDS, MAGIC, VERSION};
use super::split::link;
use super::{Body, Header, Node, node};
use crate::asset::validate::{are_sound_polygons, has_sound_measures};
use crate::error::well_formed;
use crate::format::{BondRecord, MAX_FRAGMENTS, checksum_on};
use crate::pool::{BLOCK_HEAD, Field, PoolMut, Room, Shard};
use crate::{Asset, Bond, Error};

impl Body<'_> {
    /// Replaces the state by the one saved at the start of `saved`. [`Body::split`] goes on from
    /// where the saved body had got to. To make a rigid body for each group, call it until it gives
    /// `None` and then take [`Body::groups`]: before that, a group may come from both.
    ///
    /// # Errors
    ///
    /// [`Error::NotASavedBody`], [`Error::Unsupported`], [`Error::Truncated`], [`Error::Checksum`],
    /// [`Error::WrongAsset`] or [`Error::Malformed`]; or [`Error::BufferTooSmall`], with a size for
    /// [`Body::with_pool`], if the pool cannot hold what shots made. The body is then as it was.
    pub fn restore(&mut self, saved: &[u8]) -> Result<(), Error> {
        let saved = Saved::open(saved, &self.asset)?;
        saved.validate(&self.asset)?;
        self.check_room(&saved)?;
        self.clear();
        self.health.iter_mut().zip(saved.health).for_each(|(health, &word)| *health = word);
        for ((node, word), index) in self.nodes.iter_mut().zip(saved.groups).zip(0..) {
            let Some(group) = saved.group(index) else { continue };
            // Which groups were cracked is not saved: `split` finds nothing in those that were not.
            *node = Node::new(group, if group == index { Node::CRACKED } else { 0 });
            FLAGS.iter().for_each(|&(bit, flag)| node.set(flag, word.get() & bit != 0));
        }
        let count = saved.groups.len() as u32;
        link(self.nodes, 0..count, Node::CRACKED);
        self.header.first_cracked = U32::new(0);
        self.header.parent = U32::new(saved.parent & !HAS_BLOCKS);
        self.header.unreported_end = U32::new(count);
        self.pool.set(Field::FragmentEnd, count);
        saved.blocks().for_each(|(index, words)| _ = self.store(index, words));
        if saved.version == 1 {
            self.find_pinned_groups();
        }
        Ok(())
    }

    fn check_room(&self, saved: &Saved<'_>) -> Result<(), Error> {
        let overhead = |index: u32| if index < BOND_BLOCK { 0 } else { PoolMut::BOND_OVERHEAD };
        let sizes = saved.blocks().map(|(index, words)| words.len() + overhead(index));
        let words = sizes.map(|size| size + BLOCK_HEAD as usize).sum();
        let fits =
            saved.groups.len() <= self.nodes.len() && saved.health.len() <= self.health.len();
        if fits && words <= self.pool.room.heap_words() as usize {
            return Ok(());
        }
        let fragments = saved.groups.len() - self.asset.fragments.len();
        let bonds = saved.health.len() - self.view().first_pooled_bond() as usize;
        let pool = Room::bytes_for(self.asset.fragment_count(), [fragments, bonds, words]);
        let needed = Self::state_bytes(&self.asset).saturating_add(pool);
        Err(Error::BufferTooSmall { needed, found: self.used_bytes() })
    }

    fn store(&mut self, index: u32, words: &[U32]) -> Option<()> {
        if let Some(bond) = index.checked_sub(BOND_BLOCK) {
            let (record, polygons) = BondRecord::with_polygons(words)?;
            let place = bond.checked_sub(self.view().first_pooled_bond())?;
            return self.pool.add_bond(place, record, polygons);
        }
        let block = self.pool.allocate(self.pool.room.fragment_slot(index), words.len())?;
        block.iter_mut().zip(words).for_each(|(place, word)| *place = *word);
        Some(())
    }

    fn find_pinned_groups(&mut self) {
        let count = self.asset.fragment_count();
        for fragment in 0..count {
            if self.view().is_pinned(fragment) {
                let id = node::at(self.nodes, fragment).group();
                node::update(self.nodes, id, |node| node.set(Node::ANCHORED, true));
            }
        }
        for fragment in (0..count).filter(|_| self.asset.is_anchored) {
            let first = node::at(self.nodes, node::at(self.nodes, fragment).group());
            node::update(self.nodes, fragment, |at| {
                at.set(Node::FALLEN, !first.has(Node::ANCHORED))
            });
        }
    }
}

struct Saved<'a> {
    version: u32,
    parent: u32,
    health: &'a [U32],
    groups: &'a [U32],
    /// Each block's index, its length and its words.
    blocks: &'a [U32],
}

impl<'a> Saved<'a> {
    fn open(bytes: &'a [u8], asset: &Asset<'_>) -> Result<Self, Error> {
        let magic = MAGIC.iter().flat_map(|word| word.to_le_bytes());
        if bytes.is_empty() || bytes.iter().zip(magic).any(|(&byte, magic)| byte != magic) {
            return Err(Error::NotASavedBody);
        }
        let needed = Body::saved_bytes(asset).max(bytes.len() + 1);
        let truncated = Error::Truncated { needed, found: bytes.len() };
        let all: &[U32] = le::take(&mut &*bytes, bytes.len() / 4).unwrap_or_default();
        let (header, mut rest) = all.split_first_chunk::<HEADER_WORDS>().ok_or(truncated)?;
        let [_, _, version, checksum, fragments, bonds, parent] = header.map(U32::get);
        if !(1..=VERSION).contains(&version) {
            return Err(Error::Unsupported);
        }
        let has_all = (asset.fragment_count()..=MAX_FRAGMENTS).contains(&fragments)
            && bonds >= asset.bond_count() + asset.anchor_count();
        if checksum != asset.checksum() || !has_all {
            return Err(Error::WrongAsset);
        }
        let health = rest.split_off(..bonds as usize).ok_or(truncated)?;
        let groups = rest.split_off(..fragments as usize).ok_or(truncated)?;
        let mut blocks: &[U32] = &[];
        if parent & HAS_BLOCKS != 0 {
            let count = rest.split_off_first().ok_or(truncated)?.get();
            blocks = rest;
            (0..count).try_for_each(|_| take_block(&mut rest).map(drop)).ok_or(truncated)?;
            blocks = blocks.get(..blocks.len() - rest.len()).unwrap_or_default();
        }
        let covered = bytes.get(..4 * (all.len() - rest.len())).unwrap_or_default();
        if checksum_on(0, covered) != rest.first().ok_or(truncated)?.get() {
            return Err(Error::Checksum);
        }
        Ok(Self { version, parent, health, groups, blocks })
    }

    fn blocks(&self) -> impl Iterator<Item = (u32, &'a [U32])> + use<'a> {
        let mut rest = self.blocks;
        core::iter::from_fn(move || take_block(&mut rest))
    }

    /// The group of a fragment, if there is one at this index.
    fn group(&self, fragment: u32) -> Option<u32> {
        let word = self.groups.get(fragment as usize)?.get();
        (word != u32::MAX).then_some(word % MAX_FRAGMENTS)
    }

    fn validate(&self, asset: &Asset<'_>) -> Result<(), Error> {
        let [(unreported, _), _, (anchored, _)] = FLAGS;
        let parent = self.parent & !(HAS_BLOCKS | Header::RELEASED);
        let is_reporting = self.group(parent) == Some(parent)
            && self.groups.get(parent as usize).is_some_and(|word| word.get() & unreported != 0);
        well_formed(is_reporting || parent == 0, "the saved group", parent)?;
        let mut blocks = self.blocks;
        for (word, index) in self.groups.iter().map(|word| word.get()).zip(0..) {
            let Some(id) = self.group(index) else { continue };
            let may_be_unreported = is_reporting && id == index && id >= parent;
            let has_shape = match take_block_of(index, &mut blocks) {
                Some(block) => Shard::of(block).is_some_and(|shard| shard.is_sound(asset)),
                None => index < asset.fragment_count(),
            };
            let sound = (id <= index && self.group(id) == Some(id) && has_shape)
                && (word & unreported == 0 || may_be_unreported)
                && (word & anchored == 0 || (id == index && asset.is_anchored));
            well_formed(sound, "the saved fragment", index)?;
        }
        let spare = &mut None;
        for (health, index) in self.health.iter().map(|health| health.get()).zip(0..) {
            let anchor = || asset.anchors.get((index - asset.bond_count()) as usize);
            let sound = if let Some(bond) = asset.bond_record(index, spare).or_else(anchor) {
                self.may_have(bond, health)
            } else if let Some(block) = take_block_of(BOND_BLOCK | index, &mut blocks) {
                BondRecord::with_polygons(block).is_some_and(|(bond, polygons)| {
                    let [first, second] = bond.ends();
                    (self.group(first).is_some() && first != second)
                        && (self.group(second).is_some() || second == Bond::GROUND)
                        && (has_sound_measures(bond) && are_sound_polygons(polygons))
                        && self.may_have(bond, health)
                })
            } else {
                health == 0
            };
            well_formed(sound, "the saved bond", index)?;
        }
        well_formed(blocks.is_empty(), "the saved block", blocks.first().map_or(0, |at| at.get()))
    }

    /// No bond is above its strength, and no whole one joins two groups.
    fn may_have(&self, bond: &BondRecord, health: u32) -> bool {
        let [first, second] = bond.ends();
        let is_within = self.group(first).is_some()
            && (second == Bond::GROUND || self.group(first) == self.group(second));
        health <= bond.health.get() && (health == 0 || is_within)
    }
}

fn take_block<'a>(words: &mut &'a [U32]) -> Option<(u32, &'a [U32])> {
    let index = words.split_off_first()?.get();
    let length = words.split_off_first()?.get();
    Some((index, words.split_off(..length as usize)?))
}

fn take_block_of<'a>(index: u32, words: &mut &'a [U32]) -> Option<&'a [U32]> {
    words.first().filter(|own| own.get() == index).and_then(|_| Some(take_block(words)?.1))
}
