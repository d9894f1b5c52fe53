//! A sorted set of words that come with many repeats.

use brisance_arena::{Arena, Full, NONE, Slots, Stack, sort};

/// Takes words other than [`NONE`].
pub struct Gathering<'a, 'b> {
    words: &'a mut Stack<'b, u32>,
    /// Repeats come close together, so this keeps most of them out of the sort.
    recent: [u32; 128],
}

impl Gathering<'_, '_> {
    #[inline]
    pub fn add(&mut self, word: u32) -> Result<(), Full> {
        self.add_if(word, || true)
    }

    /// `is_member` is not asked about a word that came lately.
    #[inline]
    pub fn add_if(&mut self, word: u32, is_member: impl FnOnce() -> bool) -> Result<(), Full> {
        let slot = word.wrapping_mul(0x9E37_79B9) >> 25;
        let is_new = self.recent.at(slot) != word;
        self.recent.set(slot, word);
        self.words.push_if(is_new && is_member(), || word)
    }
}

/// The different words that `fill` gives.
pub fn sorted_set<'a>(
    arena: &mut Arena<'a>,
    fill: impl FnOnce(&mut Gathering<'_, '_>) -> Result<(), Full>,
) -> Result<&'a [u32], Full> {
    let set = arena.collect(|words| {
        fill(&mut Gathering { words, recent: [NONE; _] })?;
        sort::words(words);
        let mut kept = words.count().min(1);
        for index in 1..words.count() {
            let word = words.at(index);
            words.set(kept, word);
            kept += u32::from(word != words.at(kept - 1));
        }
        words.truncate(kept as usize);
        Ok(())
    })?;
    Ok(set)
}
