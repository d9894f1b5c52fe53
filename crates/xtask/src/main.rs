//! The project's own tasks: set-up, tests, boards and benchmarks.

mod bench;
mod board;
mod demo;
mod docs;
mod estimate;
mod lint;
mod package;
mod pins;
mod rom;
mod run;
mod setup;
mod shapes;
mod shell;
mod soak;
mod table;
mod test;
mod web;

use std::process::ExitCode;

use clap::Parser;

/// Tests, boards and benchmarks. Each task installs or names what it needs.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the tests, on the host and on the boards
    Test(test::Args),
    /// Check formatting, and run every linter and type checker
    Lint,
    /// Fracture a model on an emulated board or console, and check the result against the host's
    Run(run::Args),
    /// Build the Game Boy Advance game, and print where its ROM is
    Rom,
    /// Build the npm package and the playground
    Web(web::Args),
    /// Race the peers, and count instructions on the Cortex-M4 and M0
    Bench(bench::Args),
    /// Run the demos
    Demo(demo::Args),
    /// Put seeded random and degenerate cases through the invariant checker
    Soak(soak::Args),
    /// Write targets/pins.json, the C header and the examples' solid again
    Pin,
    /// Measure the tables of docs/boards.md and docs/consoles.md again
    Table,
    /// Measure the table of docs/memory.md again
    Estimate(estimate::Args),
    /// Package every crate, and install and depend on Brisance from outside the checkout
    Package,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Test(args) => test::run(&args),
        Task::Lint => lint::run(),
        Task::Run(args) => run::run(&args),
        Task::Rom => rom::build().map(|rom| println!("{}", rom.display())),
        Task::Web(args) => web::run(&args),
        Task::Bench(args) => bench::run(&args),
        Task::Demo(args) => demo::run(&args),
        Task::Soak(args) => soak::run(&args),
        Task::Pin => test::pin(),
        Task::Table => table::run(),
        Task::Estimate(args) => estimate::run(&args),
        Task::Package => package::run(),
    };
    if let Err(error) = &result {
        eprintln!("error: {error:#}");
    }
    ExitCode::from(u8::from(result.is_err()))
}
