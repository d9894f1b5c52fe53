//! The Rust firmware of `examples/firmware`, built as a user would and run in QEMU.

use std::fs;

use anyhow::{Result, ensure};
use brisance::Solid;
use brisance_host::cut::Cutter;

use crate::board::{Board, Firmware};
use crate::setup::cargo_for;
use crate::shapes::{load, scatter};
use crate::shell::{artefact, root};

const SOLID: &str = "examples/firmware/block.solid";

pub fn run() -> Result<()> {
    let (board, bytes) = (Board::named("netduinoplus2")?, fs::read(root(SOLID))?);
    let solid = Solid::open(&bytes)?;
    let host = Cutter::new().cut(&solid, &scatter(&solid, 16, 7)?)?;
    for (binary, has_heap) in [("static-buffer", false), ("heap", true)] {
        println!("-- {binary}");
        let mut cargo = cargo_for(&board.triple, "build --release --quiet")?;
        cargo.args(["--bin", binary]).current_dir(root("examples/firmware"));
        let firmware = Firmware::load(&board, &artefact(&mut cargo, &[])?)?;
        let log = firmware.run(&[])?;
        let same = log.text("digest")? == host.digest().to_string()
            && log.number("workspace_bytes")? == host.workspace_bytes() as u64;
        ensure!(same, "{binary} disagrees with the host");
        ensure!(firmware.has_allocator()? == has_heap, "{binary} is wrong about its allocator");
        ensure!(!has_heap || log.number("heap_in_use")? == 0, "{binary} keeps some of its heap");
    }
    Ok(())
}

/// Prepares the examples' solid again.
pub fn write_solid() -> Result<()> {
    Ok(fs::write(root(SOLID), load(&root("examples/models/block.obj"))?.solid().as_bytes())?)
}
