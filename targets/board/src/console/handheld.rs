//! The Game Boy Advance and the DS, which start in Arm state and have the same timers.

use core::arch::{asm, global_asm};

pub use super::mailbox::put;

global_asm!(
    ".section .start, \"ax\"",
    ".arm",
    ".global _start",
    "_start: ldr sp, =_stack_start",
    "ldr r0, ={reset}",
    "bx r0",
    ".pool",
    reset = sym super::reset,
);

/// Each of the four timers has a count, and then its control.
const TIMERS: *mut [u16; 2] = 0x0400_0100 as _;
const RUN: u16 = 0x80;
const COUNT_OVERFLOWS: u16 = 0x04;

pub fn start_clock() {
    // SAFETY: these are the console's registers, which nothing else uses.
    unsafe {
        // WAITCNT: the prefetch and the wait states that retail cartridges run with.
        #[cfg(not(target_feature = "v5te"))]
        (0x0400_0204 as *mut u16).write_volatile(0x4317);
        for (timer, control) in [(2, RUN | COUNT_OVERFLOWS), (1, RUN | COUNT_OVERFLOWS), (0, RUN)] {
            (&raw mut (*TIMERS.add(timer))[1]).write_volatile(control);
        }
    }
}

#[inline(never)]
pub fn ticks() -> u64 {
    // SAFETY: reading a count changes nothing.
    let count = |timer| u32::from(unsafe { TIMERS.add(timer).cast::<u16>().read_volatile() });
    let overflows = || count(2) << 16 | count(1);
    loop {
        let high = overflows();
        let low = count(0);
        if high == overflows() {
            return u64::from(high) << 16 | u64::from(low);
        }
    }
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let pointer;
    // SAFETY: it only reads a register.
    unsafe { asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack)) };
    pointer
}
