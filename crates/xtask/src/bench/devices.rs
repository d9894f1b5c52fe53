//! The rows that count instructions and bytes, which repeat exactly.

use anyhow::{Context, Result};
use brisance::bake::Options;

use super::Verdicts;
use super::rows::{ELEPHANT, Model, SEED};
use crate::board::{Board, Fracturer, Task};
use crate::shapes::Shape;

/// What a row has to stay within.
#[derive(Clone, Copy)]
enum Limit {
    /// Millions of instructions, and KiB of workspace.
    Cut(f64, u64),
    /// Millions of instructions, and instructions in a step.
    Steps(f64, u64),
    /// Times the cut, for scattering.
    Scattering(f64),
    None,
}

/// Work on an emulated board or console.
pub struct BoardRow {
    pub name: &'static str,
    board: &'static str,
    input: (Model, usize),
    task: Task,
    limit: Limit,
}

const fn row(
    name: &'static str,
    board: &'static str,
    input: (Model, usize),
    task: Task,
    limit: Limit,
) -> BoardRow {
    BoardRow { name, board, input, task, limit }
}

const M4: &str = "mps2-an386";
const M0: &str = "roomy-m0";
const CUBE: (Model, usize) = (Model::Cube, 32);

#[rustfmt::skip]
pub const BOARD_ROWS: &[BoardRow] = &[
    row("Cortex-M4, cube × 32", M4, CUBE, Task::Flat, Limit::Cut(2.5, 12)),
    row("Cortex-M4, cube × 32, to a body", M4, CUBE, Task::Baked, Limit::Steps(6.0, 300_000)),
    row("Cortex-M4, elephant × 100", M4, (ELEPHANT, 100), Task::Flat, Limit::Cut(24.0, 40)),
    row("Cortex-M4, elephant × 100, to a body", M4, (ELEPHANT, 100), Task::Baked, Limit::None),
    row("Cortex-M4, rough cube × 24", M4, (Model::Cube, 24), Task::Rough, Limit::Cut(200.0, 96)),
    row("Cortex-M0, cube × 32", M0, CUBE, Task::Flat, Limit::Cut(10.0, 12)),
    row("Cortex-M0, cube × 32, to a body", M0, CUBE, Task::Baked, Limit::None),
    row("Cortex-M0, elephant × 100", M0, (ELEPHANT, 100), Task::Flat, Limit::None),
    row("Game Boy Advance, cube × 32 even sites", "gba", CUBE, Task::Scattered("even"), Limit::Scattering(5.0)),
];

pub const BOARD_COLUMNS: &str = "board and work | instructions or cycles | largest step | workspace, bytes | stack | flash | at most";

pub fn on_board(row: &BoardRow, verdicts: &mut Verdicts) -> Result<()> {
    let ((model, cells), mut buffer) = (row.input, Vec::new());
    let solid = model.shape()?.prepare(&mut buffer)?;
    let (cost, _) =
        Fracturer::build(&Board::named(row.board)?, row.task)?.run(&solid, cells, SEED)?;
    let millions = cost.work as f64 / 1e6;
    let (limit, is_met) = match row.limit {
        Limit::Cut(most, kib) => {
            (format!("{most} M, {kib} KiB"), millions <= most && cost.workspace_bytes <= kib * 1024)
        }
        Limit::Steps(most, step) => {
            (format!("{most} M, {step} a step"), millions <= most && cost.largest_step <= step)
        }
        Limit::Scattering(most) => {
            let work = cost.scattered.as_ref().context("nothing was scattered")?.work;
            let times = work as f64 / cost.work as f64;
            (format!("{most} times the cut to scatter: {work} is {times:.2}"), times <= most)
        }
        Limit::None => (String::new(), true),
    };
    println!(
        "| {} | {} | {} | {} | {} | {} | {limit}{} |",
        row.name,
        cost.work,
        cost.largest_step,
        cost.workspace_bytes,
        cost.stack_bytes,
        cost.flash_bytes,
        verdicts.add(row.name, is_met)
    );
    Ok(())
}

pub const WALL: &str = "asset of a wall × 100";
pub const WALL_COLUMNS: &str = "work | bytes by default | at the least | at most";

pub fn wall_asset(verdicts: &mut Verdicts) {
    const MOST: usize = 50_000;
    let bytes = |options: Options<'_>| {
        Shape::block([4.0, 3.0, 0.25]).baked(100, SEED, options.anchor_below(0.0)).as_bytes().len()
    };
    let smallest = Options::new().compact(true).positions_only(true).hull_vertices(4);
    let (usual, least) = (bytes(Options::new()), bytes(smallest.whole_mesh(false)));
    println!("| {WALL} | {usual} | {least} | {MOST}{} |", verdicts.add(WALL, least <= MOST));
}
