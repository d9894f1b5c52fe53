//! Runs the self-test and the suite. Logs `name=digest,bytes,work` for each case of this image.
#![no_std]
#![no_main]

use suite::{CASES, Case, Failure};

board::entry!(main);

/// The cases of this image: those that `SUITE_CASES` has a bit for, or all.
/// They are chosen here, so that the others take no flash.
static CHOSEN: [Option<Case>; CASES.len()] = {
    let bits = match option_env!("SUITE_CASES") {
        Some(text) if let Ok(bits) = u64::from_str_radix(text, 10) => bits,
        _ => u64::MAX,
    };
    let mut cases = [const { None }; _];
    let mut index = 0;
    while index < CASES.len() {
        if bits >> index & 1 == 1 {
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
    for case in CHOSEN.iter().flatten() {
        suite::expect(board.memory.len() >= case.kib * 1024, "the board has RAM for its cases")?;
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
