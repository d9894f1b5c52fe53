//! A console. It has no runtime crate and no semihosting, so this is start-up and a log.
//!
//! The log is text: a line `defmt:HEX` for each frame, and `exit:STATUS` last.

#[cfg_attr(target_arch = "arm", path = "handheld.rs")]
#[cfg_attr(target_arch = "mips", path = "playstation.rs")]
#[cfg_attr(target_arch = "powerpc", path = "gamecube.rs")]
mod arch;
#[cfg(not(target_arch = "powerpc"))]
mod mailbox;

use arch::put;
pub use arch::{stack_pointer, start_clock, ticks};

/// A section that is stored in the image and runs elsewhere, as the linker script lists it.
#[repr(C)]
struct Copied {
    stored: *const u32,
    start: *mut u32,
    end: *mut u32,
}

unsafe extern "C" {
    static _copied: [Copied; 2];
    static mut _bss_start: u32;
    static mut __sheap: u32;
    /// Its address is the number.
    static _cycles_per_tick: u8;
    fn main() -> !;
}

/// Where each console's `_start` goes once there is a stack.
unsafe extern "C" fn reset() -> ! {
    // SAFETY: the linker script lays these out. Being volatile, the loops do not become calls of
    // `memcpy`, which may itself be waiting to be copied.
    unsafe {
        for section in &_copied {
            for word in 0..(section.end.addr() - section.start.addr()) / 4 {
                section.start.add(word).write_volatile(section.stored.add(word).read());
            }
        }
        let mut word = &raw mut _bss_start;
        while word.addr() < (&raw mut __sheap).addr() {
            word.write_volatile(0);
            word = word.wrapping_add(1);
        }
        main()
    }
}

/// What [`count`](crate::count) counts here.
pub fn unit() -> defmt::Str {
    defmt::intern!("cycles")
}

pub fn work_in(ticks: u64) -> u64 {
    ticks * (&raw const _cycles_per_tick).addr() as u64
}

/// No emulator has an exit status: the host stops it on this line.
pub fn exit(status: i32) -> ! {
    print("\nexit:");
    print_hex(&[status as u8]);
    print("\n");
    loop {
        core::hint::black_box(());
    }
}

fn print(text: &str) {
    text.bytes().for_each(put);
}

fn print_hex(bytes: &[u8]) {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.for_each(|digit| put(b"0123456789abcdef"[usize::from(digit)]));
}

#[defmt::global_logger]
struct Logger;

static mut ENCODER: defmt::Encoder = defmt::Encoder::new();

// SAFETY: there is one thread, and no interrupt logs.
#[allow(static_mut_refs)]
unsafe impl defmt::Logger for Logger {
    fn acquire() {
        print("defmt:");
        unsafe { ENCODER.start_frame(print_hex) };
    }

    unsafe fn write(bytes: &[u8]) {
        unsafe { ENCODER.write(bytes, print_hex) };
    }

    unsafe fn release() {
        unsafe { ENCODER.end_frame(print_hex) };
        print("\n");
    }

    unsafe fn flush() {}
}
