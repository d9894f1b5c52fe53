//! The project's own tasks: set-up, tests, boards and benchmarks.
#![allow(dead_code)]

mod board;
mod demo;
mod setup;
mod shell;
mod soak;
mod test;

use std::process::ExitCode;

use clap::Parser;

/// Tests, boards and benchmarks. Each task installs or names what it needs.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the tests, on the host and on the boards
    Test(test::Args),
    /// Run the demos
    Demo(demo::Args),
    /// Put seeded random and degenerate cases through the invariant checker
    Soak(soak::Args),
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Demo(args) => demo::run(&args),
        Task::Soak(args) => soak::run(&args),
        Task::Test(args) => test::run(&args),
    };
    if let Err(error) = &result {
        eprintln!("error: {error:#}");
    }
    ExitCode::from(u8::from(result.is_err()))
}
