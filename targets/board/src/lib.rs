//! What firmware needs on every board and console in `boards.toml`: start-up, a defmt log, its RAM
//! and input, and counts of work and stack. There is no allocator.
//!
//! `cargo xtask` writes the board's description into the linker script, so nothing here is
//! compiled for one board. Firmware names its `fn(Board) -> Result<(), impl Format>` in [`entry!`].
#![no_std]
#![cfg_attr(target_arch = "mips", feature(asm_experimental_arch))]

mod count;
#[cfg_attr(feature = "qemu", path = "qemu/mod.rs")]
#[cfg_attr(not(feature = "qemu"), path = "console/mod.rs")]
mod machine;
mod memory;

use core::hint::black_box;

pub use count::count;
use machine::exit;
#[cfg(feature = "qemu")]
pub use machine::send;
pub use machine::unit;
pub use memory::stack_bytes;

/// What the firmware is given to work with.
pub struct Board {
    /// All the RAM that the stack and the statics leave.
    pub memory: &'static mut [u8],
    /// The bytes that the host put in flash for this run, aligned to four.
    pub input: &'static [u8],
}

/// Makes a function the firmware's entry point. The run passes if it returns `Ok`.
#[macro_export]
macro_rules! entry {
    ($main:path) => {
        #[unsafe(export_name = "main")]
        extern "C" fn after_reset() -> ! {
            // SAFETY: the runtime calls `main` once.
            unsafe { $crate::start($main) }
        }
    };
}

/// Sets the board up, runs `main`, logs the stack that it used, and stops the emulator.
///
/// # Safety
/// Call it once: it hands out the board's RAM.
#[doc(hidden)]
pub unsafe fn start<E: defmt::Format>(main: fn(Board) -> Result<(), E>) -> ! {
    memory::paint_stack();
    machine::start_clock();
    // SAFETY: this is the only call, by the caller's promise.
    let board = Board { memory: unsafe { memory::free_ram() }, input: memory::input() };
    // Were `main` inlined, its frame would be in place before the paint.
    let result = black_box(main)(board);
    defmt::info!("stack_bytes={=usize}", stack_bytes());
    if let Err(error) = &result {
        defmt::error!("{}", error);
    }
    exit(result.is_err().into())
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    // Formatting the message would put `core::fmt` into every measured image.
    defmt::error!("the firmware panicked");
    exit(101)
}
