//! What the workspace keeps of the pieces: an entry for each hull, from the back.
//!
//! An entry is a hull's slot, room for a record, and a word. A piece's first has its record, and the
//! word of entry k tells which that is for piece k.

use brisance_arena::{Full, view, view_mut, words_of};
use brisance_body::format::FragmentRecord;

use super::super::hull::{self, Hull};

const RECORD_WORDS: usize = words_of::<FragmentRecord>();

/// The words of an entry, with hulls of up to `limit` vertices.
pub(super) const fn entry_words(limit: u32) -> usize {
    hull::slot_words(limit) + RECORD_WORDS + 1
}

pub(super) struct Staged<'a> {
    pub words: &'a mut [u32],
    pub stride: usize,
}

impl Staged<'_> {
    /// Notes a new piece's first entry, and gives the slot and the record there.
    pub fn begin(
        &mut self,
        piece: u32,
        first: u32,
    ) -> Result<(&mut [u32], &mut FragmentRecord), Full> {
        *self.words.get_mut(self.last_word(piece)).ok_or(Full)? = first;
        let entry = self.words.get_mut(self.start(first)..).ok_or(Full)?;
        let (slot, rest) =
            entry.split_at_mut_checked(self.stride - RECORD_WORDS - 1).ok_or(Full)?;
        Ok((slot, view_mut(rest).first_mut().ok_or(Full)?))
    }

    pub fn first_entry(&self, piece: u32) -> u32 {
        self.words.get(self.last_word(piece)).copied().unwrap_or_default()
    }

    /// Past the last entry it is empty.
    pub fn hull(&self, entry: u32) -> Hull<'_> {
        Hull::read(self.words.get(self.start(entry)..).unwrap_or_default())
    }

    pub fn record(&self, piece: u32) -> Result<&FragmentRecord, Full> {
        self.words.get(self.record_start(piece)..).and_then(|words| view(words).first()).ok_or(Full)
    }

    pub fn record_mut(&mut self, piece: u32) -> Result<&mut FragmentRecord, Full> {
        let start = self.record_start(piece);
        self.words.get_mut(start..).and_then(|words| view_mut(words).first_mut()).ok_or(Full)
    }

    fn start(&self, entry: u32) -> usize {
        self.words.len().wrapping_sub((entry as usize + 1) * self.stride)
    }

    fn last_word(&self, entry: u32) -> usize {
        self.start(entry).wrapping_add(self.stride - 1)
    }

    fn record_start(&self, piece: u32) -> usize {
        self.last_word(self.first_entry(piece)).wrapping_sub(RECORD_WORDS)
    }
}
