//! The checks that run in QEMU.

use anyhow::{Context, Result, ensure};
use brisance::estimate;

use super::suite::{on_board, on_host};
use crate::board::{Board, Firmware, Fracturer, Measured, Task};
use crate::pins::{Instructions, Outcome, Pins};
use crate::shapes::{self, Shape};

/// For the whole of the firmware that only fractures.
const STACK_LIMIT: u64 = estimate::STACK_BYTES as u64;
/// For the suite, whose cases keep solids, jobs and a baker on the stack, and which bakes.
const SUITE_STACK_LIMIT: u64 = 5 * 1024;
const M4_SCATTERING_STEP_LIMIT: u64 = 300_000;
const M4_FLASH_LIMIT: u64 = estimate::CORTEX_M4_CODE_BYTES as u64;

/// A fracture of a solid from the host, by the firmware that only fractures.
pub struct Fracture {
    pub name: &'static str,
    shape: fn() -> Shape,
    cells: usize,
    /// The least RAM of a board that runs it.
    kib: u64,
}

pub const FRACTURES: [Fracture; 4] = [
    Fracture { name: "cube × 16", shape: shapes::cube, cells: 16, kib: 16 },
    Fracture { name: "cube × 32", shape: shapes::cube, cells: 32, kib: 64 },
    Fracture { name: "9 cavities × 4", shape: || shapes::honeycomb(9), cells: 4, kib: 64 },
    Fracture { name: "torus × 100", shape: || shapes::torus(64, 32), cells: 100, kib: 128 },
];

const ROUGH: Fracture =
    Fracture { name: "rough cube × 24", shape: shapes::cube, cells: 24, kib: 128 };
const BAKED: Fracture =
    Fracture { name: "baked cube × 32", shape: shapes::cube, cells: 32, kib: 128 };
/// Its fragments are concave, so that they have many hulls, of which some are trimmed.
const BAKED_RING: Fracture =
    Fracture { name: "baked torus × 12", shape: || shapes::torus(32, 16), cells: 12, kib: 1024 };
/// For all of [`BAKED`] but its cut.
const BAKING_LIMIT: u64 = 3_200_000;
const STEP_LIMIT: u64 = 300_000;
const M4_BOARD: &str = "mps2-an386";

impl Fracture {
    /// `None` if the board is too small.
    pub fn measure(&self, board: &Board, fracturer: &Fracturer) -> Result<Option<Measured>> {
        if board.ram.kib < self.kib {
            return Ok(None);
        }
        let mut buffer = Vec::new();
        let solid = (self.shape)().prepare(&mut buffer)?;
        let (measured, log) = fracturer.run(&solid, self.cells, 1)?;
        eprint!("{log}");
        ensure!(measured.fragments >= self.cells as u64, "some cells gave no fragment");
        Ok(Some(measured))
    }
}

/// Every other figure for a board rests on these.
pub fn instruments() -> Result<()> {
    for board in Board::all()? {
        println!("-- {}", board.name);
        let log = Firmware::build(&board, "firmware", "clock")?.run(b"there and back")?;
        ensure!(log.output == b"there and back", "{} did not send its input back", board.name);
    }
    Ok(())
}

/// Runs everything on every board against the host. Gives what would be pinned, and the limits
/// on stack and flash that were broken.
fn survey() -> Result<(Pins, Vec<String>)> {
    let host = on_host()?;
    let (mut pins, mut broken) = (Pins { results: host.clone(), ..Pins::default() }, Vec::new());
    for board in Board::all()? {
        let name = &board.name;
        println!("-- {name}");
        let (mut counts, suite_stack) =
            on_board(&board, &host).with_context(|| format!("on {name}"))?;
        let (fracturer, mut stack) = (Fracturer::build(&board, Task::Flat)?, 0);
        for fracture in &FRACTURES {
            let Some(measured) = fracture.measure(&board, &fracturer)? else { continue };
            stack = stack.max(measured.stack_bytes);
            counts.insert(fracture.name.to_owned(), measured.work);
            let outcome = Outcome { digest: measured.digest, bytes: measured.workspace_bytes };
            pins.results.insert(fracture.name.to_owned(), outcome);
        }
        let flash = fracturer.flash_bytes()?;
        if board.core == "Cortex-M4F" && flash > M4_FLASH_LIMIT {
            broken.push(format!("{name} takes {flash} bytes of flash, over {M4_FLASH_LIMIT}"));
        }
        for (taken, limit) in [(stack, STACK_LIMIT), (suite_stack, SUITE_STACK_LIMIT)] {
            if taken >= limit {
                broken.push(format!("{name} takes {taken} bytes of stack, not under {limit}"));
            }
        }
        if board.name == M4_BOARD {
            let rough = Fracturer::build(&board, Task::Rough)?;
            let measured = ROUGH.measure(&board, &rough)?.context("the board is too small")?;
            counts.insert(ROUGH.name.to_owned(), measured.work);
            for (what, taken, limit) in [
                ("flash", measured.flash_bytes, estimate::ROUGH_CORTEX_M4_CODE_BYTES),
                ("stack", measured.stack_bytes, estimate::ROUGH_STACK_BYTES),
                ("workspace", measured.workspace_bytes, 96 * 1024),
            ] {
                if taken > limit as u64 {
                    broken.push(format!("rough cuts take {taken} bytes of {what}, over {limit}"));
                }
            }
            broken.extend(bake(&board, &mut counts)?);
            broken.extend(long_scattering_steps(&board)?);
        }
        pins.instructions.insert(name.clone(), counts);
    }
    Ok((pins, broken))
}

/// Counts the whole path, beside the cuts that are in `counts`. Gives the limits that were broken.
fn bake(board: &Board, counts: &mut Instructions) -> Result<Vec<String>> {
    let baker = Fracturer::build(board, Task::Baked)?;
    let measure = |work: &Fracture| work.measure(board, &baker)?.context("the board is too small");
    let (cube, ring) = (measure(&BAKED)?, measure(&BAKED_RING)?);
    counts.extend([(BAKED.name.to_owned(), cube.work), (BAKED_RING.name.to_owned(), ring.work)]);
    let finishing = ring.baked.context("nothing was baked")?.largest_finishing_step;
    let limits = [
        ("all but the cut of a cube", cube.work - counts[FRACTURES[1].name], BAKING_LIMIT),
        ("a step of baking a cube", cube.largest_step, STEP_LIMIT),
        ("a step of finishing a ring", finishing, STEP_LIMIT),
    ];
    let broken = limits.iter().filter(|(_, taken, limit)| taken > limit);
    Ok(broken
        .map(|(what, taken, limit)| format!("{what} takes {taken} instructions, over {limit}"))
        .collect())
}

/// Scatters each pattern in a cube.
fn long_scattering_steps(board: &Board) -> Result<Vec<String>> {
    let mut buffer = Vec::new();
    let cube = shapes::cube().prepare(&mut buffer)?;
    let mut broken = Vec::new();
    for name in suite::patterns::NAMES {
        let (measured, _) = Fracturer::build(board, Task::Scattered(name))?.run(&cube, 32, 1)?;
        let step = measured.scattered.context("nothing was scattered")?.largest_step;
        if step > M4_SCATTERING_STEP_LIMIT {
            broken
                .push(format!("a step of `{name}` takes {step}, over {M4_SCATTERING_STEP_LIMIT}"));
        }
    }
    Ok(broken)
}

pub fn one_agrees() -> Result<()> {
    on_board(&Board::named(M4_BOARD)?, &on_host()?).map(drop)
}

pub fn agree_within_limits() -> Result<()> {
    let (pinned, (found, mut broken)) = (Pins::read()?, survey()?);
    let counts = found.instructions.iter();
    let checks = counts.map(|(board, counts)| pinned.check_instructions(board, counts));
    let checks = checks.chain([pinned.check_results(&found.results)]);
    broken.extend(checks.filter_map(|check| Some(check.err()?.to_string())));
    ensure!(broken.is_empty(), "{}", broken.join("\n"));
    Ok(())
}

/// Pins only what all the boards and the host agree on.
pub fn pin() -> Result<()> {
    let (pins, broken) = survey()?;
    pins.write()?;
    ensure!(broken.is_empty(), "pinned, but:\n{}", broken.join("\n"));
    Ok(())
}
