//! The emulated boards and consoles: their descriptions, and building and running firmware for them.

mod console;
mod firmware;
mod fracture;
mod log;
mod profile;
mod qemu;

use anyhow::{Context, Result};
use serde::Deserialize;

use console::Console;
pub use console::play;
pub use firmware::Firmware;
pub use fracture::{Fracturer, Measured, Task};
pub use log::Log;
use qemu::Qemu;

use crate::shell::{read_text, root};

/// A stack overflow hangs some boards, so no run is left without a limit.
const TIME_LIMIT_SECONDS: u64 = 300;

/// One entry of `targets/boards.toml`, which explains the fields.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Board {
    pub name: String,
    pub core: String,
    pub triple: String,
    #[serde(flatten)]
    machine: Machine,
    pub flash: Region,
    pub ram: Region,
    fast_ram: Option<Region>,
    pub stack: u64,
    #[serde(default)]
    benchmark_only: bool,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Machine {
    Qemu(Qemu),
    Console(Console),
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

    /// The boards in QEMU that the tests run on.
    pub fn all() -> Result<Vec<Self>> {
        let boards = Self::described()?.into_iter();
        Ok(boards.filter(|board| !board.benchmark_only && !board.is_console()).collect())
    }

    pub fn consoles() -> Result<Vec<Self>> {
        Ok(Self::described()?.into_iter().filter(Self::is_console).collect())
    }

    pub fn is_console(&self) -> bool {
        matches!(self.machine, Machine::Console(_))
    }

    /// What its firmware counts work in.
    pub fn unit(&self) -> &'static str {
        if self.is_console() { "cycles" } else { "instructions" }
    }

    pub fn named(name: &str) -> Result<Self> {
        let boards = Self::described()?;
        boards.iter().find(|board| board.name == name).cloned().with_context(|| {
            let names: Vec<_> = boards.iter().map(|board| board.name.as_str()).collect();
            format!("there is no board `{name}`; the boards are {}", names.join(", "))
        })
    }

    /// The linker's regions, and the symbols that `targets/board` reads.
    ///
    /// The stack is at the bottom of its RAM, so that an overflow spoils no workspace.
    fn memory_map(&self) -> String {
        let Self { flash, ram, fast_ram, stack, .. } = self;
        let stack_ram = fast_ram.unwrap_or(*ram);
        let stack_top = stack_ram.origin + stack;
        let mut regions =
            vec![("FLASH", flash.origin, flash.end()), ("STACK", stack_ram.origin, stack_top)];
        match fast_ram {
            Some(fast) => {
                regions.extend([("FAST", stack_top, fast.end()), ("RAM", ram.origin, ram.end())]);
            }
            None => regions.push(("RAM", stack_top, ram.end())),
        }
        let regions = regions.iter().map(|(name, from, to)| {
            format!("  {name} : ORIGIN = {from:#x}, LENGTH = {}\n", to - from)
        });
        format!(
            "MEMORY {{\n{}}}\n\
             _stack_end = ORIGIN(STACK);\n\
             _stack_start = ORIGIN(STACK) + LENGTH(STACK);\n\
             _free_end = ORIGIN(RAM) + LENGTH(RAM);\n\
             _input_length = ORIGIN(FLASH) + LENGTH(FLASH) - 4;\n",
            regions.collect::<String>(),
        )
    }
}
