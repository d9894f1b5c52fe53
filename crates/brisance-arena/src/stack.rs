//! A vector inside a borrowed slice.

use core::ops::{Deref, DerefMut};

use crate::Full;

/// A vector that cannot outgrow the slice it was given.
#[derive(Debug)]
pub struct Stack<'a, T> {
    room: &'a mut [T],
    len: usize,
    /// The greatest length before the last shrinking, so that pushing need not track it.
    earlier_peak: usize,
}

impl<'a, T: Copy> Stack<'a, T> {
    /// An empty stack in `room`.
    #[inline]
    pub fn new(room: &'a mut [T]) -> Self {
        Self { room, len: 0, earlier_peak: 0 }
    }

    /// The number of items, as an index.
    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.len as u32
    }

    /// Appends `item`.
    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), Full> {
        *self.room.get_mut(self.len).ok_or(Full)? = item;
        self.len += 1;
        Ok(())
    }

    /// Appends `count` items that hold whatever the room held, and gives them.
    #[inline]
    pub fn grow(&mut self, count: usize) -> Result<&mut [T], Full> {
        let items = self.room.get_mut(self.len..).and_then(|rest| rest.get_mut(..count));
        let items = items.ok_or(Full)?;
        self.len += count;
        Ok(items)
    }

    /// Appends an item if it is wanted. A desktop makes it either way, which is cheaper than a branch
    /// that it cannot predict.
    #[inline(always)]
    pub fn push_if(&mut self, is_wanted: bool, item: impl FnOnce() -> T) -> Result<(), Full> {
        if !cfg!(small)
            && let Some(slot) = self.room.get_mut(self.len)
        {
            (*slot, self.len) = (item(), self.len + usize::from(is_wanted));
            return Ok(());
        }
        if is_wanted { self.push(item()) } else { Ok(()) }
    }

    /// Removes the last item.
    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        let last = *self.last()?;
        self.truncate(self.len - 1);
        Some(last)
    }

    /// Keeps at most the first `len` items.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.earlier_peak = self.peak();
        self.len = self.len.min(len);
    }

    /// The greatest length that it has had.
    #[inline]
    pub fn peak(&self) -> usize {
        self.earlier_peak.max(self.len)
    }

    /// The items, for as long as the slice is borrowed.
    #[inline]
    pub fn into_slice(self) -> &'a mut [T] {
        self.room.get_mut(..self.len).unwrap_or_default()
    }
}

impl<T> Deref for Stack<'_, T> {
    type Target = [T];
    #[inline]
    fn deref(&self) -> &[T] {
        // The minimum never bites, but compiles to less than a check that it does not.
        self.room.get(..self.len.min(self.room.len())).unwrap_or_default()
    }
}

impl<T> DerefMut for Stack<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        let len = self.len.min(self.room.len());
        self.room.get_mut(..len).unwrap_or_default()
    }
}
