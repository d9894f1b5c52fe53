//! The words of a pool: a ledger, a slot for each fragment and each bond, and a heap of blocks.
//!
//! A slot says where its block is, and a block starts with its slot and its length. So a block is
//! freed by clearing the slot, and one pass closes the gaps. That is done only when the top is
//! reached, so whether a block fits depends on the live ones alone.

use brisance_arena::le::U32;

use crate::format::MAX_FRAGMENTS;

/// The words of the ledger.
#[derive(Clone, Copy)]
pub(crate) enum Field {
    /// Where the next block goes.
    Top,
    /// The words of all live blocks.
    Live,
    /// No fragment has this index or a higher one.
    FragmentEnd,
    /// The same for the pool's bonds, which count from zero here.
    BondEnd,
    /// No lower index is free, beyond the asset's.
    FreeFragment,
    FreeBond,
    /// The number of the shot under way.
    Shot,
    /// The fragment that is being divided.
    Dividing,
}

const LEDGER: u32 = 8;
/// A block's slot and length.
pub(crate) const BLOCK_HEAD: u32 = 2;
/// The bits of a slot that say where its block is.
const PLACE: u32 = (1 << 28) - 1;

/// The other bits of a fragment's slot.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
    /// The game is yet to be told of the fragment that is there.
    Came = 28,
    /// The game is yet to be told that the one which it knew is gone.
    Went,
    /// The shot under way touches it, and has yet to divide it.
    Touched,
    /// It is within the shot's radius.
    Struck,
}

/// How the bytes of a pool are shared out. The body keeps a node and a health for each slot.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Room {
    /// The asset's fragments among them.
    pub fragments: u32,
    pub bonds: u32,
    pub words: u32,
}

impl Room {
    /// Somewhat less than the smallest fragments take, and than they take for each bond.
    const BYTES_A_FRAGMENT: u32 = 352;
    const BYTES_A_BOND: u32 = 288;

    /// The bytes of a pool that holds nothing, with the word that says its size.
    pub const fn least_bytes(baked: u32) -> usize {
        (baked as usize).saturating_mul(8).saturating_add(4 + 4 * LEDGER as usize)
    }

    pub fn of(baked: u32, bytes: u32) -> Option<Self> {
        let least = Self::least_bytes(baked);
        let spare = (bytes.min(4 * PLACE) as usize).checked_sub(least)? as u32;
        let fragments = (spare / Self::BYTES_A_FRAGMENT).min(MAX_FRAGMENTS - baked);
        let bonds = spare / Self::BYTES_A_BOND;
        let words = least as u32 / 4 - 1 + spare / 4 - 2 * fragments - bonds;
        Some(Self { fragments: baked + fragments, bonds, words })
    }

    /// Bytes that are enough for this many more fragments and bonds, and words of blocks.
    pub fn bytes_for(baked: u32, [fragments, bonds, words]: [usize; 3]) -> usize {
        let by_fragments = fragments.saturating_mul(Self::BYTES_A_FRAGMENT as usize);
        let by_bonds = bonds.saturating_mul(Self::BYTES_A_BOND as usize);
        // The slots take under a tenth.
        let by_words = words.saturating_mul(4).saturating_add(words / 2 + 4);
        by_fragments.max(by_bonds).max(by_words).saturating_add(Self::least_bytes(baked))
    }

    /// Where a fragment's slot is. The next word names its first bond.
    #[inline]
    pub fn fragment_slot(&self, fragment: u32) -> u32 {
        if fragment < self.fragments { LEDGER + 2 * fragment } else { u32::MAX - 1 }
    }

    #[inline]
    pub fn bond_slot(&self, bond: u32) -> u32 {
        if bond < self.bonds { LEDGER + 2 * self.fragments + bond } else { u32::MAX }
    }

    fn heap_start(&self) -> u32 {
        LEDGER + 2 * self.fragments + self.bonds
    }

    pub fn heap_words(&self) -> u32 {
        self.words.saturating_sub(self.heap_start())
    }
}

/// A pool to read. A body without one has no words, which all read as zero.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pool<'a> {
    pub room: Room,
    pub words: &'a [U32],
}

impl<'a> Pool<'a> {
    #[inline]
    pub fn word(&self, at: u32) -> u32 {
        self.words.get(at as usize).map_or(0, |word| word.get())
    }

    pub fn get(&self, field: Field) -> u32 {
        self.word(field as u32)
    }

    #[inline]
    pub fn has(&self, fragment: u32, mark: Mark) -> bool {
        self.word(self.room.fragment_slot(fragment)) >> mark as u32 & 1 != 0
    }

    /// The lowest fragment from `first` on that has either of two marks.
    pub fn next_marked(&self, first: u32, [one, other]: [Mark; 2]) -> Option<u32> {
        let slots = self.words.get(LEDGER as usize..)?.as_chunks::<2>().0;
        let end = self.get(Field::FragmentEnd).min(self.room.fragments);
        let slots = slots.get(first as usize..end as usize)?;
        let marks = 1 << one as u32 | 1 << other as u32;
        Some(first + slots.iter().position(|[slot, _]| slot.get() & marks != 0)? as u32)
    }

    /// Where the contents of a slot's block start, if it has one.
    #[inline]
    pub fn start(&self, slot: u32) -> Option<u32> {
        Some(self.word(slot) & PLACE).filter(|&place| place != 0).map(|place| place + BLOCK_HEAD)
    }

    #[inline]
    pub fn block(&self, slot: u32) -> Option<&'a [U32]> {
        let start = self.start(slot)?;
        self.words.get(start as usize..)?.get(..self.word(start - 1) as usize)
    }
}

#[derive(Debug, Default)]
pub(crate) struct PoolMut<'a> {
    pub room: Room,
    pub words: &'a mut [U32],
}

impl PoolMut<'_> {
    #[inline]
    pub fn read(&self) -> Pool<'_> {
        Pool { room: self.room, words: self.words }
    }

    pub fn set_word(&mut self, at: u32, value: u32) {
        self.words.get_mut(at as usize).into_iter().for_each(|word| *word = U32::new(value));
    }

    pub fn set(&mut self, field: Field, value: u32) {
        self.set_word(field as u32, value);
    }

    pub fn update(&mut self, field: Field, change: impl FnOnce(u32) -> u32) {
        self.set(field, change(self.read().get(field)));
    }

    pub fn mark(&mut self, fragment: u32, mark: Mark, on: bool) {
        let (slot, bit) = (self.room.fragment_slot(fragment), 1 << mark as u32);
        self.set_word(slot, self.read().word(slot) & !bit | if on { bit } else { 0 });
    }

    /// Empties it, and ends any shot.
    pub fn clear(&mut self, baked: u32) {
        let (shot, start) = (self.read().get(Field::Shot), self.room.heap_start());
        self.words.iter_mut().take(start as usize).for_each(|word| *word = U32::new(0));
        self.set(Field::Top, start);
        self.set(Field::FragmentEnd, baked);
        self.set(Field::FreeFragment, baked);
        self.set(Field::Shot, shot.wrapping_add(1));
        self.set(Field::Dividing, u32::MAX);
    }

    /// Gives an empty slot a block of this many words, whatever they hold, if there is room.
    pub fn allocate(&mut self, slot: u32, length: usize) -> Option<&mut [U32]> {
        let size = u32::try_from(length).ok()?.checked_add(BLOCK_HEAD)?;
        let live = self.read().get(Field::Live).checked_add(size)?;
        if live > self.room.heap_words() || slot >= self.room.heap_start() {
            return None;
        }
        if self.read().get(Field::Top).saturating_add(size) > self.room.words {
            self.close_gaps();
        }
        let top = self.read().get(Field::Top).min(self.room.words);
        self.set(Field::Live, live);
        self.set(Field::Top, top + size);
        self.set_word(top + 1, length as u32);
        self.place(slot, top);
        self.words.get_mut((top + BLOCK_HEAD) as usize..)?.get_mut(..length)
    }

    /// Empties a slot of its block. Its marks stay.
    pub fn free(&mut self, slot: u32) {
        if let Some(length) = self.read().block(slot).map(<[U32]>::len) {
            self.update(Field::Live, |live| live.saturating_sub(length as u32 + BLOCK_HEAD));
            self.set_word(slot, self.read().word(slot) & !PLACE);
        }
    }

    /// Gives an empty slot the block of another.
    pub fn hand_over(&mut self, from: u32, to: u32) {
        let word = self.read().word(from);
        self.set_word(from, word & !PLACE);
        self.place(to, word & PLACE);
    }

    fn place(&mut self, slot: u32, place: u32) {
        self.set_word(slot, self.read().word(slot) & !PLACE | place);
        self.set_word(place, slot);
    }

    #[cold]
    fn close_gaps(&mut self) {
        let top = self.read().get(Field::Top).min(self.room.words);
        let (mut from, mut to) = (self.room.heap_start(), self.room.heap_start());
        while from < top {
            let slot = self.read().word(from);
            let size = self.read().word(from + 1).saturating_add(BLOCK_HEAD).min(top - from);
            if self.read().word(slot) & PLACE == from {
                move_down(self.words, from as usize, to as usize, size as usize);
                self.place(slot, to);
                to += size;
            }
            from += size;
        }
        self.set(Field::Top, to);
    }
}

/// As `copy_within`, which could panic. It goes in runs that do not overlap.
fn move_down(words: &mut [U32], from: usize, to: usize, size: usize) -> Option<()> {
    let gap = from.checked_sub(to).filter(|&gap| gap > 0)?;
    let mut rest = words.get_mut(to..)?.get_mut(..gap + size)?;
    while let Some((places, later @ [_, ..])) = rest.split_at_mut_checked(gap) {
        places.iter_mut().zip(&*later).for_each(|(place, word)| *place = *word);
        rest = later;
    }
    Some(())
}
