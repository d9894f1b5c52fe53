//! A list of indices that takes half the room if they are all small.

use core::cell::Cell;

use crate::Slots;

/// Reads indices of 16 or 32 bits.
#[derive(Clone, Copy, Debug)]
pub struct Indices<'a> {
    narrow: &'a [u16],
    wide: &'a [u32],
}

impl<'a> Indices<'a> {
    /// Packs indices that are all under 2^16 into the first half of their words, rounded up.
    pub fn narrow(words: &mut [u32]) {
        let cells = Cell::from_mut(words).as_slice_of_cells();
        let pack = |first: u32, second: u32| bytemuck::cast([first as u16, second as u16]);
        let (whole, odd) = cells.as_chunks();
        for (packed, [first, second]) in cells.iter().zip(whole) {
            packed.set(pack(first.get(), second.get()));
        }
        if let (Some(packed), [last]) = (cells.get(whole.len()), odd) {
            packed.set(pack(last.get(), 0));
        }
    }

    /// The indices in `words`, which `is_narrow` if they have been through [`Indices::narrow`].
    #[inline]
    pub fn new(words: &'a [u32], is_narrow: bool) -> Self {
        let (narrow, wide) = if is_narrow { (words, &[][..]) } else { (&[][..], words) };
        Self { narrow: bytemuck::try_cast_slice(narrow).unwrap_or_default(), wide }
    }

    /// As [`Slots::at`].
    #[inline(always)]
    pub fn at(&self, place: u32) -> u32 {
        match self.narrow.get(place as usize) {
            Some(&index) => index.into(),
            None => self.wide.at(place),
        }
    }
}
