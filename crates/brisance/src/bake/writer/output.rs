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

    /// Appends `count` zeros, and lends them.
    pub(super) fn skip(&mut self, count: usize) -> Result<&mut [u8], Fault> {
        let end = self.used.saturating_add(count);
        let added = self.bytes.get_mut(self.used..end).ok_or(Fault::Output)?;
        require(u32::try_from(end).is_ok(), "asset", "under 4 GiB: use fewer triangles")?;
        added.fill(0);
        self.used = end;
        Ok(added)
    }

    pub(super) fn extend(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        self.skip(bytes.len())?.iter_mut().zip(bytes).for_each(|(place, &byte)| *place = byte);
        Ok(())
    }

    /// `value` is made of little-endian numbers.
    pub(super) fn push<T: Pod>(&mut self, value: T) -> Result<(), Fault> {
        self.extend(bytemuck::try_cast_slice(core::slice::from_ref(&value)).unwrap_or_default())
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
        self.skip(self.used.wrapping_neg() % 4).map(|_| ())
    }

    /// `count` items that were written from `start` on.
    pub(super) fn items<T: Pod>(&mut self, start: usize, count: usize) -> &mut [T] {
        let mut rest = self.bytes.get_mut(start..).unwrap_or_default();
        le::take_mut(&mut rest, count).unwrap_or_default()
    }
}
