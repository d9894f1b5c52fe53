//! Indexing without a panic path.

use bytemuck::Zeroable;

/// Access by an index that the caller knows to be in range.
///
/// A wrong index is a bug. It fails an assertion in tests; in release builds a read gives zeros
/// and a write does nothing.
pub trait Slots<T> {
    /// The item at `index`.
    fn at(&self, index: u32) -> T;
    /// Changes the item at `index`.
    fn update(&mut self, index: u32, change: impl FnOnce(&mut T));
    /// Replaces the item at `index`.
    #[inline(always)]
    fn set(&mut self, index: u32, value: T) {
        self.update(index, |item| *item = value);
    }
    /// Swaps two items.
    fn exchange(&mut self, a: u32, b: u32);
    /// The number of items, as an index.
    fn count(&self) -> u32;
}

impl<T: Copy + Zeroable> Slots<T> for [T] {
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    fn at(&self, index: u32) -> T {
        debug_assert!((index as usize) < self.len(), "no item {index} among {}", self.len());
        match self.get(index as usize) {
            Some(&item) => item,
            None => {
                core::hint::cold_path();
                T::zeroed()
            }
        }
    }

    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    fn update(&mut self, index: u32, change: impl FnOnce(&mut T)) {
        debug_assert!((index as usize) < self.len(), "no item {index} among {}", self.len());
        if let Some(item) = self.get_mut(index as usize) {
            change(item);
        }
    }

    #[cfg_attr(not(small), inline)]
    #[cfg_attr(small, inline(never))]
    #[cfg_attr(debug_assertions, track_caller)]
    fn exchange(&mut self, a: u32, b: u32) {
        debug_assert!((a.max(b) as usize) < self.len(), "no item {a} or {b} among {}", self.len());
        // Copies that may overlap would link 1.5 KiB of `memmove` into firmware.
        if let Ok([a, b]) = self.get_disjoint_mut([a as usize, b as usize]) {
            core::mem::swap(a, b);
        }
    }

    #[inline(always)]
    fn count(&self) -> u32 {
        self.len() as u32
    }
}
