//! Appends to the caller's bytes.

use brisance_arena::le::{self, U32};
use brisance_body::format::polygon_words;
use brisance_math::Polygon;
use bytemuck::Pod;

use super::{Fault, require};

#[derive(Debug)]
pub(super) struct Output<'a> {
    bytes: &'a mut [u8],
    used: usize,
}

impl<'a> Output<'a> {
    pub(super) fn new(bytes: &'a mut [u8]) -> Self {
        Self { bytes, used: 0 }
    }

    pub(super) fn used(&self) -> usize {
        self.used
    }

    pub(super) fn written(&self) -> &[u8] {
        self.bytes.get(..self.used).unwrap_or_default()
    }

    pub(super) fn into_written(self) -> &'a mut [u8] {
        self.bytes.get_mut(..self.used).unwrap_or_default()
    }

    /// Appends `count` items, which hold whatever the buffer held, and lends them.
    #[inline(always)]
    pub(super) fn append<T: Pod>(&mut self, count: usize) -> Result<&mut [T], Fault> {
        let end = self.used.saturating_add(count.saturating_mul(size_of::<T>()));
        let added = self.bytes.get_mut(self.used..end).ok_or(Fault::Output)?;
        require(u32::try_from(end).is_ok(), "asset", "under 4 GiB: use fewer triangles")?;
        self.used = end;
        Ok(bytemuck::try_cast_slice_mut(added).unwrap_or_default())
    }

    /// Appends `count` zeros.
    pub(super) fn skip(&mut self, count: usize) -> Result<(), Fault> {
        self.append::<u8>(count).map(|added| added.fill(0))
    }

    /// The items are made of little-endian numbers.
    pub(super) fn extend<T: Pod>(
        &mut self,
        items: impl ExactSizeIterator<Item = T>,
    ) -> Result<(), Fault> {
        self.append(items.len())?.iter_mut().zip(items).for_each(|(place, item)| *place = item);
        Ok(())
    }

    pub(super) fn push<T: Pod>(&mut self, value: T) -> Result<(), Fault> {
        self.append(1).map(|added| added.fill(value))
    }

    pub(super) fn push_polygon(&mut self, polygon: &Polygon) -> Result<(), Fault> {
        polygon_words(polygon.corners()).try_for_each(|word| self.push(U32::new(word)))
    }

    /// The words that were written from `start` on.
    pub(super) fn words(&self, start: usize) -> &[U32] {
        bytemuck::try_cast_slice(self.written().get(start..).unwrap_or_default())
            .unwrap_or_default()
    }

    pub(super) fn align(&mut self) -> Result<(), Fault> {
        self.skip(self.used.wrapping_neg() % 4)
    }

    /// `count` items that were written from `start` on.
    pub(super) fn items<T: Pod>(&mut self, start: usize, count: usize) -> &mut [T] {
        let mut rest = self.bytes.get_mut(start..).unwrap_or_default();
        le::take_mut(&mut rest, count).unwrap_or_default()
    }
}
