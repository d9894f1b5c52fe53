//! Counts instructions. Under QEMU's `-icount`, every instruction takes the same virtual time.

use core::hint::black_box;

use crate::arch::ticks;

unsafe extern "C" {
    /// Its address is the instructions in one tick of the clock, times 2^32.
    static _instructions_per_tick: u8;
}

/// Runs `work`, and gives its result and the instructions that it took. These are not cycles.
///
/// The count is the same on every run. It includes reading the clock, some 20 instructions.
#[inline(always)]
pub fn count<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let start = ticks();
    let result = black_box(work());
    (result, instructions_in(ticks() - start))
}

#[inline(never)]
fn instructions_in(ticks: u64) -> u64 {
    let scale = (&raw const _instructions_per_tick).addr() as u64;
    (ticks >> 32) * scale + (((ticks & 0xFFFF_FFFF) * scale + (1 << 31)) >> 32)
}
