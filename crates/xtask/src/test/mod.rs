//! `cargo xtask test`: every check that runs the product, as named steps.

pub mod boards;
mod c;
mod command;
pub mod consoles;
mod examples;
mod no_panic;
mod rom;
mod suite;

use std::fmt;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};

use crate::demo;
use crate::setup::require;
use crate::shell::{Run, command};

struct Step {
    name: &'static str,
    about: &'static str,
    /// Left out unless it is named, or `--all` or `--slow` is given.
    slow: bool,
    run: fn() -> Result<()>,
}

const fn quick(name: &'static str, about: &'static str, run: fn() -> Result<()>) -> Step {
    Step { name, about, slow: false, run }
}

const fn slow(name: &'static str, about: &'static str, run: fn() -> Result<()>) -> Step {
    Step { name, about, slow: true, run }
}

const STEPS: &[Step] = &[
    quick("host", "The tests of every crate", host),
    quick("board", "The suite on a Cortex-M4, against the host", boards::one_agrees),
    quick("c", "The C library, on the host and as firmware", c::run),
    slow("instruments", "Each board's counts of instructions and stack", boards::instruments),
    slow("boards", "The suite on each board, its pins and its limits", boards::agree_within_limits),
    slow("flush-to-zero", "The suite with subnormal numbers flushed", suite::flush_to_zero),
    slow("no-panic", "Links every entry point without a panic handler", no_panic::run),
    slow("examples", "The Rust firmware examples", examples::run),
    slow("demos", "The demos, and the instructions of a hit", || demo::run(&Default::default())),
    slow("soak", "A short soak in both tunings, which must agree", crate::soak::briefly),
    slow("wasm", "The suite on wasm32 under node", suite::wasm),
    slow("web", "The npm package under node, and the playground in Chromium", command::on_the_web),
    slow("powerpc", "The suite on big-endian PowerPC", suite::powerpc),
    slow(
        "outside",
        "Our output in Khronos's validator, three.js and Blender",
        command::in_other_programs,
    ),
    slow("qhull", "Tetrahedra and cells against Qhull's", command::beside_qhull),
    slow("limits", "Hostile files under a cap on memory", command::with_hostile_files),
    slow(
        "assimp",
        "Debian's assimp-testmodels load, or are refused for a cause",
        command::with_odd_files,
    ),
    slow("models", "Real models through outside checkers, if present", command::with_real_models),
    slow("consoles", "The suite on four emulated consoles", consoles::agree_with_the_host),
    slow("console-c", "The C library on consoles, sealed by lld", consoles::c_library),
    slow("rom", "Plays the Game Boy Advance game in mGBA", rom::run),
    slow("compiled", "Compiles for the consoles that are not run", suite::only_compiled),
];

/// Options of `cargo xtask test`.
#[derive(clap::Args)]
pub struct Args {
    /// Run only these steps
    #[arg(value_parser = step_names())]
    steps: Vec<String>,
    /// Run the slow steps too
    #[arg(long, conflicts_with = "steps")]
    all: bool,
    /// Run only the slow steps
    #[arg(long, conflicts_with_all = ["steps", "all"])]
    slow: bool,
    /// Leave this step out
    #[arg(long, value_name = "STEP", value_parser = step_names(), hide_possible_values = true)]
    except: Vec<String>,
}

fn step_names() -> PossibleValuesParser {
    PossibleValuesParser::new(STEPS.iter().map(|step| {
        let note = if step.slow { " (slow)" } else { "" };
        PossibleValue::new(step.name).help(format!("{}{note}", step.about))
    }))
}

pub fn run(args: &Args) -> Result<()> {
    let chosen = STEPS.iter().filter(|step| match args.steps.as_slice() {
        [] => args.all || step.slow == args.slow,
        names => names.iter().any(|name| name == step.name),
    });
    let chosen = chosen.filter(|step| !args.except.iter().any(|name| name == step.name));
    run_steps(chosen.map(|step| (step.name, step.run)))
}

/// What a step returns when it cannot run here, with the reason. It neither passes nor fails.
#[derive(Debug)]
struct Skipped(&'static str);

impl fmt::Display for Skipped {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0)
    }
}

impl std::error::Error for Skipped {}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Passed,
    Skipped,
    Failed,
}

impl Outcome {
    fn of(result: Result<()>) -> Self {
        let Err(error) = result else { return Self::Passed };
        let outcome = if error.is::<Skipped>() { Self::Skipped } else { Self::Failed };
        eprintln!("{}: {error:#}", outcome.word());
        outcome
    }

    fn word(self) -> &'static str {
        match self {
            Self::Passed => "ok",
            Self::Skipped => "skipped",
            Self::Failed => "FAILED",
        }
    }
}

/// Runs every step, whatever becomes of the others, and ends with a summary.
pub fn run_steps(
    steps: impl IntoIterator<Item = (&'static str, fn() -> Result<()>)>,
) -> Result<()> {
    let mut results = Vec::new();
    for (name, run) in steps {
        println!("\n== {name}");
        let start = Instant::now();
        results.push((name, Outcome::of(run()), start.elapsed().as_secs()));
    }
    println!();
    for (name, outcome, seconds) in &results {
        println!("{name:<14} {:<7} {seconds:>4} s", outcome.word());
    }
    let [passed, skipped, failed] =
        [Outcome::Passed, Outcome::Skipped, Outcome::Failed].map(|outcome| {
            results
                .iter()
                .filter(|result| result.1 == outcome)
                .map(|result| result.0)
                .collect::<Vec<_>>()
        });
    println!("steps: {} passed, {} skipped, {} failed", passed.len(), skipped.len(), failed.len());
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}

/// Writes again all that is committed but generated.
pub fn pin() -> Result<()> {
    c::write_header()?;
    examples::write_solid()?;
    boards::pin()
}

fn host() -> Result<()> {
    // Some tests compile C.
    require(&["cc"])?;
    command("cargo test --quiet --workspace --no-fail-fast").run()
}

#[test]
fn a_skipped_step_is_neither_ok_nor_failed() {
    let results = [Ok(()), Err(Skipped("no models").into()), Err(anyhow::anyhow!("no models"))];
    assert_eq!(results.map(|result| Outcome::of(result).word()), ["ok", "skipped", "FAILED"]);
}
