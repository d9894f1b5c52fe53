//! The GameCube. The clock is the time base, and text goes to the debug port on the EXI bus.

use core::arch::{asm, global_asm};

global_asm!(
    ".section .start, \"ax\"",
    ".global _start",
    "_start: lis 1, (_stack_start - 16)@ha",
    "addi 1, 1, (_stack_start - 16)@l",
    // Turns the FPU on.
    "mfmsr 3",
    "ori 3, 3, 0x2000",
    "mtmsr 3",
    "isync",
    "b {reset}",
    reset = sym super::reset,
);

const EXI_SELECT: *mut u32 = 0xCC00_6800_usize as _;
const EXI_CONTROL: *mut u32 = 0xCC00_680C_usize as _;
const EXI_DATA: *mut u32 = 0xCC00_6810_usize as _;

pub fn put(byte: u8) {
    let byte = if byte == b'\n' { b'\r' } else { byte };
    // SAFETY: these are the console's registers, which nothing else uses.
    unsafe {
        EXI_SELECT.write_volatile(0x130);
        // The address of the port, and then the byte.
        for (word, length) in [(0xA001_0000, 4), (u32::from(byte) << 24, 1)] {
            EXI_DATA.write_volatile(word);
            EXI_CONTROL.write_volatile((length - 1) << 4 | 5);
            while EXI_CONTROL.read_volatile() & 1 != 0 {}
        }
        EXI_SELECT.write_volatile(0);
    }
}

pub fn start_clock() {}

#[inline(never)]
pub fn ticks() -> u64 {
    loop {
        let (high, low, high_after): (u32, u32, u32);
        // SAFETY: it only reads registers.
        unsafe {
            asm!("mftbu {}", "mftb {}", "mftbu {}", out(reg) high, out(reg) low, out(reg) high_after);
        }
        if high == high_after {
            return u64::from(high) << 32 | u64::from(low);
        }
    }
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let pointer;
    // SAFETY: it only reads a register.
    unsafe { asm!("mr {}, 1", out(reg) pointer, options(nomem, nostack)) };
    pointer
}
