//! Runs the self-test and the suite. Logs `name=digest,bytes,work` for each case that fits.
#![no_std]
#![no_main]

use suite::{CASES, Case, Failure};

board::entry!(main);

/// The cases that the board has RAM for. They are chosen here, so that the others take no flash.
static FITTING: [Option<Case>; CASES.len()] = {
    let ram_kib = match option_env!("BOARD_RAM_KIB") {
        Some(text) if let Ok(kib) = usize::from_str_radix(text, 10) => kib,
        _ => usize::MAX,
    };
    let mut cases = [const { None }; _];
    let mut index = 0;
    while index < CASES.len() {
        if CASES[index].kib < ram_kib {
            cases[index] = Some(Case { ..CASES[index] });
        }
        index += 1;
    }
    cases
};

fn main(board: board::Board) -> Result<(), Failure> {
    #[cfg(target_abi = "eabihf")]
    if board.input == b"flush-to-zero" {
        flush_to_zero()?;
    }
    if let Err(error) = brisance::self_test::run(board.memory) {
        defmt::error!("{}", error);
        return Err(Failure::Untrue("the self-test passes"));
    }
    for case in FITTING.iter().flatten() {
        if board.memory.len() < case.kib * 1024 {
            defmt::info!("{=str} is too large for this board", case.name);
            continue;
        }
        let (outcome, work) = board::count(|| (case.run)(board.memory));
        let outcome = outcome.inspect_err(|_| defmt::error!("{=str} failed", case.name))?;
        defmt::info!(
            "{=str}={=u64:016x},{=usize},{=u64}",
            case.name,
            outcome.digest,
            outcome.bytes,
            work
        );
    }
    Ok(())
}

#[cfg(target_abi = "eabihf")]
fn flush_to_zero() -> Result<(), Failure> {
    use core::hint::black_box;
    // SAFETY: Rust assumes the default mode; that breaking this changes no result is the test.
    unsafe { core::arch::asm!("vmsr fpscr, {}", in(reg) 1_u32 << 24) };
    let half_the_least = black_box(f32::MIN_POSITIVE) * black_box(0.5);
    suite::expect(black_box(half_the_least).to_bits() == 0, "subnormal numbers are flushed")
}
