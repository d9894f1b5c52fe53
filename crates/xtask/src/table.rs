//! `cargo xtask table`: the tables of docs/boards.md and docs/consoles.md.

use anyhow::Result;

use crate::board::{Board, Fracturer, Measured, Task};
use crate::docs::{grouped, update_table};
use crate::test::boards::FRACTURES;
use crate::test::consoles::box_in_sixteen;

pub fn run() -> Result<()> {
    boards()?;
    consoles()
}

fn boards() -> Result<()> {
    let mut rows = Vec::new();
    for board in Board::all()? {
        let fracturer = Fracturer::build(&board, Task::Flat)?;
        let mut name = format!("`{}`, {}, {} KiB", board.name, board.core, board.ram.kib);
        for fracture in &FRACTURES {
            let Some(cost) = fracture.measure(&board, &fracturer)? else { continue };
            let figures = figures(&cost);
            rows.push(format!("| {} | {} | {figures} |", std::mem::take(&mut name), fracture.name));
        }
    }
    let heading = "| board | work | instructions | largest step | workspace | stack | flash |\n\
                   | --- | --- | --: | --: | --: | --: | --: |";
    update_table("docs/boards.md", heading, &rows)
}

fn consoles() -> Result<()> {
    let mut rows = Vec::new();
    for console in Board::consoles()? {
        let cost = box_in_sixteen(&Fracturer::build(&console, Task::Flat)?, 1)?;
        rows.push(format!("| `{}`, {} | {} |", console.name, console.core, figures(&cost)));
    }
    let heading = "| console | cycles | largest step | workspace | stack | image |\n\
                   | --- | --: | --: | --: | --: | --: |";
    update_table("docs/consoles.md", heading, &rows)
}

fn figures(cost: &Measured) -> String {
    [cost.work, cost.largest_step, cost.workspace_bytes, cost.stack_bytes, cost.flash_bytes]
        .map(grouped)
        .join(" | ")
}
