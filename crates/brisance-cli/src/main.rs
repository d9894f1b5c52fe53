//! The `brisance` command. Each subcommand has a module with its arguments and its `run`.

mod asset;
mod console;
mod cure;
mod device;
mod diagram;
mod embed;
mod exit;
mod facts;
mod fracture;
mod inspect;
mod memory;
mod options;
mod report;
mod run;
mod stopwatch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

const EXAMPLES: &str = "\
Examples:
  brisance fracture barrel.glb --cells 20 -o broken.glb --preview broken.png
  brisance fracture props/*.glb --cells 20 --out-dir broken --preview sheet.png
  brisance inspect barrel.glb
  brisance bake wall.glb --cells 60 --anchor-below 0.1 -o wall.brisance
  brisance help fracture

Exit status: 0 on success, 1 on failure, 2 for a mistake in the command line.";

/// Breaks 3D models into rigid fragments for games.
#[derive(Parser)]
#[command(name = "brisance", version, after_help = EXAMPLES)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
enum Command {
    Fracture(fracture::Fracture),
    Inspect(inspect::Inspect),
    Bake(asset::Bake),
    Hit(asset::Hit),
    Prepare(device::Prepare),
    Plan(device::Plan),
    Diagram(diagram::Diagram),
    Completions(Completions),
}

/// Print the script that completes this command in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(brisance completions bash)")]
struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    fn run(self) -> anyhow::Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Command::command(), "brisance", &mut script);
        console::print(String::from_utf8_lossy(&script))
    }
}

fn main() -> ExitCode {
    let command = Command::parse();
    memory::keep_heap();
    exit::handle_signals();
    exit::status(match command {
        Command::Fracture(command) => command.run(),
        Command::Inspect(command) => command.run(),
        Command::Bake(command) => command.run(),
        Command::Hit(command) => command.run(),
        Command::Prepare(command) => command.run(),
        Command::Plan(command) => command.run(),
        Command::Diagram(command) => command.run(),
        Command::Completions(command) => command.run(),
    })
}

#[test]
fn the_arguments_are_consistent() {
    Command::command().debug_assert();
}
