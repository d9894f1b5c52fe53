//! The suite on targets that have `std`: big-endian PowerPC, wasm32, and the host with subnormal
//! numbers flushed to zero.

use std::hint::black_box;

fn main() {
    if std::env::args().any(|argument| argument == "--flush-to-zero") {
        flush_to_zero();
        let half_the_least = black_box(f32::MIN_POSITIVE) * black_box(0.5);
        assert_eq!(black_box(half_the_least).to_bits(), 0, "subnormal numbers are not flushed");
    }
    print!("{}", report());
}

/// One `name=digest,bytes` a case.
fn report() -> String {
    // Off by one, as a caller's buffer may be.
    let memory = &mut vec![0xA5; 1 << 20][1..];
    let line = |case: &suite::Case| match (case.run)(memory) {
        Ok(outcome) => format!("{}={:016x},{}\n", case.name, outcome.digest, outcome.bytes),
        Err(failure) => format!("{} failed: {failure:?}\n", case.name),
    };
    suite::CASES.iter().map(line).collect()
}

/// The report as a C string, since wasm32 has nowhere to print it.
#[cfg(target_arch = "wasm32")]
#[unsafe(no_mangle)]
extern "C" fn report_text() -> *const u8 {
    (report() + "\0").leak().as_ptr()
}

/// Sets the mode that game threads often run in.
fn flush_to_zero() {
    // SAFETY: Rust assumes the default mode; that breaking this changes no result is the test.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        // All exceptions masked, as by default, with flush-to-zero and denormals-are-zero.
        std::arch::asm!("ldmxcsr [{}]", in(reg) &0x9FC0_u32);
    }
    // SAFETY: as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("msr fpcr, {}", in(reg) 1_u64 << 24);
    }
}
