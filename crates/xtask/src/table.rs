//! `cargo xtask table`: the table by board of docs/boards.md.

use anyhow::Result;

use crate::board::{Board, Fracturer};
use crate::docs::{grouped, update_table};
use crate::test::boards::FRACTURES;

pub fn run() -> Result<()> {
    let mut rows = Vec::new();
    for board in Board::all()? {
        let fracturer = Fracturer::build(&board)?;
        let mut name = format!("`{}`, {}, {} KiB", board.name, board.core, board.ram.kib);
        for fracture in &FRACTURES {
            let Some(cost) = fracture.measure(&board, &fracturer)? else { continue };
            let figures = [
                cost.instructions,
                cost.largest_step_instructions,
                cost.workspace_bytes,
                cost.stack_bytes,
                cost.flash_bytes,
            ];
            let figures = figures.map(grouped).join(" | ");
            rows.push(format!("| {} | {} | {figures} |", std::mem::take(&mut name), fracture.name));
        }
    }
    let heading = "| board | work | instructions | largest step | workspace | stack | flash |\n\
                   | --- | --- | --: | --: | --: | --: | --: |";
    update_table("docs/boards.md", heading, &rows)
}
