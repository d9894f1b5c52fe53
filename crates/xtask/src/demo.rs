//! The two demos.

use anyhow::{Result, bail};

/// Options of `cargo xtask demo`.
#[derive(clap::Args, Default)]
pub struct Args {}

/// Runs the demos.
pub fn run(_: &Args) -> Result<()> {
    bail!("there is no demo yet")
}
