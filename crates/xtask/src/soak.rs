//! Seeded random and degenerate cases, through the invariant checker.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::shell::{Run, artefact, command};

/// Options of `cargo xtask soak`.
#[derive(clap::Args)]
pub struct Args {
    /// How many cases to run
    #[arg(long, default_value_t = 1_000_000)]
    cases: u64,
    /// The seed of the first case; each later case has the next
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many threads to use [default: one for each core]
    #[arg(long)]
    threads: Option<usize>,
}

/// Runs the soak in both tunings, with every overflow and index checked.
pub fn run(args: &Args) -> Result<()> {
    let threads =
        args.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
    both_ways("soak", args.seed, args.cases, threads)
}

/// A short soak, in the profile that the tests are built in.
pub fn briefly() -> Result<()> {
    both_ways("dev", 2000, 2000, 1)
}

fn both_ways(profile: &str, seed: u64, cases: u64, threads: usize) -> Result<()> {
    let soak = |tuning: &str, features: &str| {
        println!("-- tuned for {tuning}");
        // The whole workspace is selected so that the features are those that the tests had.
        let mut build = command("cargo build --quiet --workspace --example soak");
        build.args(["--profile", profile, "--features", features]);
        let output = Command::new(artefact(&mut build, &[])?)
            .args([seed.to_string(), cases.to_string(), threads.to_string()])
            .read()?;
        print!("{output}");
        anyhow::Ok(output)
    };
    let is_same = soak("a desktop", "")? == soak("a small device", "brisance-tests/small")?;
    ensure!(is_same, "the tunings differ in a digest or a byte count");
    Ok(())
}
