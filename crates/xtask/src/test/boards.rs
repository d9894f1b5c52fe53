//! The checks that run in QEMU.

use anyhow::{Result, ensure};

use crate::board::{Board, Firmware};

/// Every other figure for a board rests on these.
pub fn instruments() -> Result<()> {
    for board in Board::all()? {
        println!("-- {}", board.name);
        let log = Firmware::build(&board, "firmware", "clock")?.run(b"there and back")?;
        ensure!(log.output == b"there and back", "{} did not send its input back", board.name);
    }
    Ok(())
}
