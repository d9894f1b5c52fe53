//! Runs seeded cases through the invariant checker: `soak FIRST_SEED CASES THREADS`.

use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

fn main() -> ExitCode {
    let numbers: Vec<u64> = std::env::args().skip(1).filter_map(|word| word.parse().ok()).collect();
    let [first, cases, threads] = numbers[..] else {
        eprintln!("usage: soak FIRST_SEED CASES THREADS");
        return ExitCode::from(2);
    };
    let [taken, fragments, checksum, failed] = [0; 4].map(AtomicU64::new);
    let work = || {
        while let index = taken.fetch_add(1, Relaxed)
            && index < cases
        {
            let seed = first.wrapping_add(index);
            let outcome = std::panic::catch_unwind(|| brisance_tests::soak::run(seed));
            match outcome.unwrap_or_else(|_| Err(format!("seed {seed}: panic"))) {
                Ok(tally) => {
                    checksum.fetch_add(tally.checksum, Relaxed);
                    fragments.fetch_add(tally.fragments as u64, Relaxed)
                }
                Err(fault) => {
                    println!("{fault}");
                    failed.fetch_add(1, Relaxed)
                }
            };
        }
    };
    std::thread::scope(|scope| (0..threads.max(1)).for_each(|_| drop(scope.spawn(work))));
    let failed = failed.into_inner();
    println!(
        "{} fragments checked, checksum {:016x}\n{} passed, {failed} failed",
        fragments.into_inner(),
        checksum.into_inner(),
        cases - failed
    );
    ExitCode::from(u8::from(failed > 0))
}
