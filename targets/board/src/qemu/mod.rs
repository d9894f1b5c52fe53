//! A board in QEMU. It reaches the host by semihosting, and under `-icount` every instruction takes
//! the same virtual time.

#[cfg_attr(target_arch = "arm", path = "arm.rs")]
#[cfg_attr(target_arch = "riscv32", path = "riscv.rs")]
mod arch;

pub use arch::{stack_pointer, start_clock, ticks};
use defmt_semihosting as _;
use semihosting::io::{Seek, SeekFrom, Write};
pub use semihosting::process::exit;

unsafe extern "C" {
    /// Its address is the instructions in one tick of the clock, times 2^32.
    static _instructions_per_tick: u8;
}

/// What [`count`](crate::count) counts here.
pub fn unit() -> defmt::Str {
    defmt::intern!("instructions")
}

#[inline(never)]
pub fn work_in(ticks: u64) -> u64 {
    let scale = (&raw const _instructions_per_tick).addr() as u64;
    (ticks >> 32) * scale + (((ticks & 0xFFFF_FFFF) * scale + (1 << 31)) >> 32)
}

/// Appends to the bytes that the host receives when the run ends. Says whether that worked.
#[must_use]
pub fn send(bytes: &[u8]) -> bool {
    // QEMU runs in a folder of its own, where the host has made this file.
    let file = semihosting::fs::File::options().read(true).write(true).open(c"output");
    file.and_then(|mut file| file.seek(SeekFrom::End(0)).and_then(|_| file.write_all(bytes)))
        .is_ok()
}
