//! A hash table of indices.

use core::hint::select_unpredictable;

use crate::{Arena, Full, NONE, Slots};

/// Maps indices other than [`NONE`] to indices, by open addressing.
#[derive(Debug)]
pub struct Map<'a> {
    entries: &'a mut [[u32; 2]],
}

impl<'a> Map<'a> {
    /// An empty map for at most `keys` keys. It must be the last thing taken from `arena`, as it
    /// spreads into free words to have fewer collisions.
    #[inline]
    pub fn new(arena: &mut Arena<'a>, keys: u32) -> Result<Self, Full> {
        let entries = arena.take_rest((keys + keys / 2) as usize + 1, 4 * keys as usize)?;
        entries.fill([NONE; 2]);
        Ok(Self { entries })
    }

    /// The value of `key`. If it has none, it gets `fresh`, and that is returned.
    #[inline]
    pub fn get_or_insert(&mut self, key: u32, fresh: u32) -> u32 {
        let count = self.entries.count();
        // Fibonacci hashing, scaled to the table without a division.
        let mut slot = ((u64::from(key.wrapping_mul(0x9E37_79B9)) * u64::from(count)) >> 32) as u32;
        loop {
            let Some(entry) = self.entries.get_mut(slot as usize) else { return fresh };
            let is_new = entry[0] == NONE;
            // "It is this key, or empty (all ones)" as one branch, which is easy to predict.
            if (entry[0] ^ key).min(!entry[0]) == 0 {
                *entry = [key, select_unpredictable(is_new, fresh, entry[1])];
                return entry[1];
            }
            slot = if slot + 1 == count { 0 } else { slot + 1 };
        }
    }
}
