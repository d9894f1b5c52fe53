//! The pool's bonds, and each fragment's list of them.
//!
//! A bond's block is a link for each of its two fragments, its record, and the polygons of its
//! face. A link is one more than the next bond of that fragment, or zero.

use brisance_arena::le::U32;
use brisance_arena::words_of;

use super::{Field, Pool, PoolMut};
use crate::format::BondRecord;

const LINKS: usize = 2;

impl<'a> Pool<'a> {
    /// A bond's record and then its polygons, as they are saved.
    #[inline]
    pub fn bond_words(&self, bond: u32) -> Option<&'a [U32]> {
        self.block(self.room.bond_slot(bond))?.get(LINKS..)
    }

    #[inline]
    pub fn bond(&self, bond: u32) -> Option<(&'a BondRecord, &'a [U32])> {
        BondRecord::with_polygons(self.bond_words(bond)?)
    }

    /// One more than the highest bond.
    pub fn bond_end(&self) -> u32 {
        self.get(Field::BondEnd).min(self.room.bonds)
    }

    pub fn first_bond(&self, fragment: u32) -> Option<u32> {
        self.linked(self.room.fragment_slot(fragment) + 1)
    }

    pub fn next_bond(&self, fragment: u32, bond: u32) -> Option<u32> {
        self.linked(self.link(fragment, bond)?)
    }

    /// The bond that a link names. It has a slot, whatever the words hold.
    #[inline]
    fn linked(&self, link: u32) -> Option<u32> {
        Some(self.word(link).wrapping_sub(1)).filter(|&bond| bond < self.room.bonds)
    }

    /// The limit keeps the walk finite whatever the words hold.
    pub fn bonds_of(self, fragment: u32) -> impl Iterator<Item = u32> + use<'a> {
        let next = move |&bond: &u32| self.next_bond(fragment, bond);
        core::iter::successors(self.first_bond(fragment), next).take(self.room.bonds as usize)
    }

    /// Where a bond keeps its link for one of its fragments.
    fn link(&self, fragment: u32, bond: u32) -> Option<u32> {
        let start = self.start(self.room.bond_slot(bond))?;
        // A record starts with its fragments, in the order of the links before it.
        Some(start + u32::from(self.word(start + LINKS as u32) != fragment))
    }
}

impl BondRecord {
    /// The record at the start of `words`, and the rest.
    #[inline]
    pub(crate) fn with_polygons(words: &[U32]) -> Option<(&Self, &[U32])> {
        let (record, polygons) = words.split_first_chunk::<{ words_of::<Self>() }>()?;
        Some((bytemuck::try_cast_ref(record).ok()?, polygons))
    }
}

impl PoolMut<'_> {
    /// The words of heap that a bond takes beyond those that are saved.
    pub const BOND_OVERHEAD: usize = LINKS;

    /// The lowest bond that there is not.
    pub fn vacant_bond(&mut self) -> Option<u32> {
        let pool = self.read();
        let is_vacant = |&bond: &u32| pool.start(pool.room.bond_slot(bond)).is_none();
        let bond = (pool.get(Field::FreeBond)..pool.room.bonds).find(is_vacant)?;
        self.set(Field::FreeBond, bond);
        Some(bond)
    }

    /// Stores a bond in a vacant slot, if there is room.
    pub fn add_bond(&mut self, bond: u32, record: &BondRecord, polygons: &[U32]) -> Option<()> {
        let stored: &[U32; words_of::<BondRecord>()] = bytemuck::try_cast_ref(record).ok()?;
        let heads = record.ends().map(|fragment| self.room.fragment_slot(fragment) + 1);
        let links = heads.map(|head| U32::new(self.read().word(head)));
        let block =
            self.allocate(self.room.bond_slot(bond), LINKS + stored.len() + polygons.len())?;
        let words = links.iter().chain(stored).chain(polygons);
        block.iter_mut().zip(words).for_each(|(place, word)| *place = *word);
        heads.into_iter().for_each(|head| self.set_word(head, bond + 1));
        self.update(Field::BondEnd, |end| end.max(bond + 1));
        Some(())
    }

    pub fn remove_bond(&mut self, bond: u32) {
        let Some(ends) = self.read().bond(bond).map(|(record, _)| record.ends()) else { return };
        for fragment in ends {
            let pool = self.read();
            let earlier = pool.bonds_of(fragment).take_while(|&other| other != bond).last();
            let link = earlier.and_then(|earlier| pool.link(fragment, earlier));
            let next = pool.next_bond(fragment, bond).map_or(0, |next| next + 1);
            self.set_word(link.unwrap_or(pool.room.fragment_slot(fragment) + 1), next);
        }
        self.free(self.room.bond_slot(bond));
        self.update(Field::FreeBond, |free| free.min(bond));
    }

    /// Gives all the bonds of `from` to `to`, which has none.
    pub fn hand_over_bonds(&mut self, from: u32, to: u32) {
        let (mut next, head) = (self.read().first_bond(from), self.room.fragment_slot(from) + 1);
        self.set_word(self.room.fragment_slot(to) + 1, self.read().word(head));
        self.set_word(head, 0);
        for _ in 0..self.room.bonds {
            let Some(link) = next.and_then(|bond| self.read().link(from, bond)) else { break };
            self.set_word(link + LINKS as u32, to);
            next = self.read().linked(link);
        }
    }
}
