//! Seeded random and degenerate cases, through the invariant checker.

use anyhow::{Result, bail};

/// Options of `cargo xtask soak`.
#[derive(clap::Args)]
pub struct Args {}

/// Runs the soak.
pub fn run(_: &Args) -> Result<()> {
    bail!("there is no soak yet")
}
