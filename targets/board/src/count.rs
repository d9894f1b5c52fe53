//! Counts work: instructions on a board, and cycles on a console.

use core::hint::black_box;

use crate::machine::{ticks, work_in};

/// Runs `work`, and gives its result and how many of [`unit`](crate::unit) it took.
///
/// The count is the same on every run. It includes reading the clock, some 20 instructions.
#[inline(always)]
pub fn count<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let start = ticks();
    let result = black_box(work());
    (result, work_in(ticks() - start))
}
