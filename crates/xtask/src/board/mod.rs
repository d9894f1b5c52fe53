//! The emulated boards: their descriptions, and building and running firmware for them.

mod firmware;
mod fracture;
mod log;
mod profile;

use anyhow::{Context, Result};
use serde::Deserialize;

pub use firmware::Firmware;
pub use fracture::{Fracturer, Measured};
pub use log::Log;

use crate::shell::{read_text, root};

/// Under `-icount`, an instruction takes 2 to this power nanoseconds: over a tick on every board.
const ICOUNT_SHIFT: u32 = 7;

/// One entry of `targets/boards.toml`, which explains the fields.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Board {
    pub name: String,
    pub core: String,
    pub triple: String,
    emulator: String,
    clock: u64,
    pub flash: Region,
    pub ram: Region,
    stack: u64,
    #[serde(default)]
    benchmark_only: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Region {
    origin: u64,
    pub kib: u64,
}

impl Region {
    fn end(self) -> u64 {
        self.origin + self.kib * 1024
    }
}

impl Board {
    fn described() -> Result<Vec<Self>> {
        #[derive(Deserialize)]
        struct File {
            board: Vec<Board>,
        }
        let file: File = toml::from_str(&read_text(&root("targets/boards.toml"))?)
            .context("cannot read targets/boards.toml")?;
        Ok(file.board)
    }

    /// The boards that the tests run on.
    pub fn all() -> Result<Vec<Self>> {
        Ok(Self::described()?.into_iter().filter(|board| !board.benchmark_only).collect())
    }

    pub fn named(name: &str) -> Result<Self> {
        let boards = Self::described()?;
        boards.iter().find(|board| board.name == name).cloned().with_context(|| {
            let names: Vec<_> = boards.iter().map(|board| board.name.as_str()).collect();
            format!("there is no board `{name}`; the boards are {}", names.join(", "))
        })
    }

    /// The `memory.x` of cortex-m-rt and riscv-rt, with the symbols that `targets/board` reads.
    ///
    /// The stack is at the bottom of RAM, so that an overflow faults and spoils no workspace.
    fn linker_script(&self) -> String {
        let Self { flash, ram, stack, .. } = self;
        let per_tick = (1_000_000_000u64 << (32 - ICOUNT_SHIFT)).div_ceil(self.clock);
        let regions = [
            ("FLASH", flash.origin, flash.end()),
            ("STACK", ram.origin, ram.origin + stack),
            ("RAM", ram.origin + stack, ram.end()),
        ]
        .map(|(name, from, to)| format!("  {name} : ORIGIN = {from:#x}, LENGTH = {}\n", to - from));
        let aliases = [
            ("TEXT", "FLASH"),
            ("RODATA", "FLASH"),
            ("DATA", "RAM"),
            ("BSS", "RAM"),
            ("HEAP", "RAM"),
            ("STACK", "STACK"),
        ]
        .map(|(alias, region)| format!("REGION_ALIAS(\"REGION_{alias}\", {region});\n"));
        format!(
            "MEMORY {{\n{}}}\n{}\
             _stack_end = ORIGIN(STACK);\n\
             _stack_start = ORIGIN(STACK) + LENGTH(STACK);\n\
             _free_end = ORIGIN(RAM) + LENGTH(RAM);\n\
             _input_length = ORIGIN(FLASH) + LENGTH(FLASH) - 4;\n\
             _instructions_per_tick = {per_tick};\n",
            regions.concat(),
            aliases.concat(),
        )
    }
}
