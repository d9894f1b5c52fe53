//! RV32. The clock is the machine timer, since what `minstret` counts depends on QEMU's version.

use riscv::register::{mepc, time};

pub fn start_clock() {}

#[inline(never)]
pub fn ticks() -> u64 {
    time::read64()
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let pointer;
    // SAFETY: it only reads a register.
    unsafe { core::arch::asm!("mv {}, sp", out(reg) pointer, options(nomem, nostack)) };
    pointer
}

#[unsafe(export_name = "ExceptionHandler")]
extern "C" fn exception(_: &riscv_rt::TrapFrame) -> ! {
    defmt::error!("exception at {=usize:#010x}", mepc::read());
    semihosting::process::exit(102)
}
