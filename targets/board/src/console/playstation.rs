//! The PlayStation, with no BIOS to call. The clock is timer 2; an interrupt widens its 16 bits.

use core::arch::{asm, global_asm};

pub use super::mailbox::put;

static mut WRAPS: u32 = 0;

// A loaded value arrives one instruction late, and the instruction after a jump is run before it.
global_asm!(
    ".set push",
    ".set noreorder",
    ".section .start, \"ax\"",
    ".global _start",
    // Turns the instruction cache on, as a BIOS would have.
    "_start: li $8, 0xFFFE0130",
    "li $9, 0x1E988",
    "sw $9, 0($8)",
    "la $sp, _stack_start - 16",
    "j {reset}",
    "nop",

    ".global exception",
    "exception: mfc0 $k0, $13",
    "nop",
    "andi $k0, $k0, 0x7C",
    "beqz $k0, 2f",
    "lui $k0, 0x1F80",
    "j {fault}",
    "nop",
    // An interrupt, and so the timer's: acknowledge and count it.
    "2: sw $zero, 0x1070($k0)",
    "lui $k0, %hi({wraps})",
    "lw $k1, %lo({wraps})($k0)",
    "nop",
    "addiu $k1, $k1, 1",
    "sw $k1, %lo({wraps})($k0)",
    "mfc0 $k0, $14",
    "nop",
    "jr $k0",
    ".word 0x42000010", // rfe
    ".set pop",
    reset = sym super::reset,
    fault = sym fault,
    wraps = sym WRAPS,
);

unsafe extern "C" {
    fn exception();
}

extern "C" fn fault() -> ! {
    defmt::error!("the processor took an exception");
    super::exit(102)
}

const EXCEPTION_VECTOR: *mut [u32; 2] = 0x8000_0080_usize as _;
const INTERRUPT_MASK: *mut u32 = 0x1F80_1074 as _;
const TIMER_COUNT: *const u16 = 0x1F80_1120 as _;
const TIMER_MODE: *mut u16 = 0x1F80_1124 as _;
const TIMER_TARGET: *mut u16 = 0x1F80_1128 as _;
const PERIOD: u16 = 0xFFFF;

pub fn start_clock() {
    let jump = 2 << 26 | (exception as *const () as u32) >> 2 & 0x03FF_FFFF;
    // SAFETY: these are the console's vector and registers, which nothing else uses.
    unsafe {
        EXCEPTION_VECTOR.write_volatile([jump, 0]);
        TIMER_TARGET.write_volatile(PERIOD);
        // An eighth of the processor's clock. At the target, it interrupts and starts again.
        TIMER_MODE.write_volatile(0x258);
        INTERRUPT_MASK.write_volatile(1 << 6);
        asm!("mtc0 $2, $12", in("$2") 0x401);
    }
}

#[inline(never)]
pub fn ticks() -> u64 {
    // SAFETY: the interrupt writes the whole word at once.
    let wraps = || unsafe { (&raw const WRAPS).read_volatile() };
    loop {
        let high = wraps();
        // SAFETY: reading the count changes nothing.
        let low = unsafe { TIMER_COUNT.read_volatile() };
        if high == wraps() {
            return u64::from(high) * u64::from(PERIOD) + u64::from(low);
        }
    }
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let pointer;
    // SAFETY: it only reads a register.
    unsafe { asm!("move $2, $sp", out("$2") pointer, options(nomem, nostack)) };
    pointer
}
