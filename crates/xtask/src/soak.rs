//! Seeded random and degenerate cases, through the invariant checker.

use anyhow::Result;

use crate::shell::{Run, command};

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

/// Runs the soak with every overflow and index checked.
pub fn run(args: &Args) -> Result<()> {
    let threads =
        args.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
    command("cargo run --profile soak --package brisance-tests --example soak")
        .args([args.seed.to_string(), args.cases.to_string(), threads.to_string()])
        .run()
}
