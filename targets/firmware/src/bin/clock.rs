//! Checks the board's instruments against work of a known size.
#![no_std]
#![no_main]

use core::hint::black_box;

board::entry!(main);

/// Takes two instructions a turn.
fn spin(turns: u32) {
    // SAFETY: the loops touch one register and the flags.
    unsafe {
        #[cfg(target_arch = "arm")]
        core::arch::asm!("2: subs {0}, #1", "bne 2b", inout(reg) turns => _);
        #[cfg(target_arch = "riscv32")]
        core::arch::asm!("2: addi {0}, {0}, -1", "bnez {0}, 2b", inout(reg) turns => _);
    }
}

#[inline(never)]
fn use_two_kibibytes_of_stack() {
    black_box(&mut [1u8; 2048]);
}

fn main(board: board::Board) -> Result<(), &'static str> {
    // Long enough for SysTick to wrap on every board.
    let ((), counted) = board::count(|| spin(black_box(10_000_000)));
    defmt::info!("20000000 instructions counted as {=u64}", counted);
    if !(20_000_000..20_000_300).contains(&counted) {
        return Err("the clock in boards.toml is not the board's");
    }
    let before = board::stack_bytes();
    use_two_kibibytes_of_stack();
    if before > 1024 || !(2048..2560).contains(&board::stack_bytes()) {
        return Err("painting does not measure the stack");
    }
    let echoed = board.input.chunks(3).all(board::send);
    echoed.then_some(()).ok_or("the host's file cannot be written")
}
