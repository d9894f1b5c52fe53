//! Builds one program of `targets/` for a board or a console, and runs it in the emulator.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use object::{Object, ObjectSegment, ObjectSymbol};

use super::{Board, Log, Machine, console, qemu};
use crate::setup::{cargo_for, cargo_for_console};
use crate::shell::{artefact, root, scratch};

/// A linked image, and the board that it is for.
pub struct Firmware {
    board: Board,
    elf: Vec<u8>,
}

impl Firmware {
    /// Builds the program `binary` of a package in `targets/`.
    pub fn build(board: &Board, package: &str, binary: &str) -> Result<Self> {
        Self::build_with(board, package, binary, &[], &[])
    }

    /// As [`Firmware::build`], with more arguments and variables for the `rustc` that links.
    pub fn build_with(
        board: &Board,
        package: &str,
        binary: &str,
        more: &[String],
        variables: &[(&str, String)],
    ) -> Result<Self> {
        let build = "rustc --release --quiet";
        let (mut cargo, script, mut arguments) = match &board.machine {
            Machine::Qemu(qemu) => (
                cargo_for(&board.triple, build)?,
                qemu.linker_script(),
                qemu::link_arguments(board),
            ),
            Machine::Console(console) => (
                cargo_for_console(&board.triple, &format!("{build} --no-default-features"))?,
                console.linker_script(board)?,
                console::link_arguments(board)?,
            ),
        };
        arguments.extend(script_arguments(&(board.memory_map() + &script))?);
        arguments.extend_from_slice(more);
        cargo.envs(variables.iter().cloned());
        cargo.current_dir(root("targets")).args(["--package", package, "--bin", binary]);
        Self::load(board, &artefact(&mut cargo, &arguments)?)
    }

    /// An image that was linked for `board` some other way.
    pub fn load(board: &Board, elf: &Path) -> Result<Self> {
        let elf = fs::read(elf).with_context(|| format!("cannot read {}", elf.display()))?;
        Ok(Self { board: board.clone(), elf })
    }

    /// The bytes of code, constants and initial data. The input is not among them.
    pub fn flash_bytes(&self) -> Result<u64> {
        let file = object::File::parse(&*self.elf)?;
        // A linker may map the file's own header, at offset zero, which no programmer writes.
        let stored = file.segments().map(|segment| segment.file_range());
        Ok(stored.filter(|&(offset, _)| offset > 0).map(|(_, size)| size).sum())
    }

    /// The RAM that the stack and the statics leave.
    pub fn free_ram_bytes(&self) -> Result<u64> {
        let file = object::File::parse(&*self.elf)?;
        let start = file.symbol_by_name("__sheap").context("the image has no `__sheap`")?;
        Ok(self.board.ram.end() - start.address())
    }

    pub fn is_little_endian(&self) -> Result<bool> {
        Ok(object::File::parse(&*self.elf)?.is_little_endian())
    }

    /// Whether a heap is linked in.
    pub fn has_allocator(&self) -> Result<bool> {
        let file = object::File::parse(&*self.elf)?;
        let mut names = file.symbols().filter_map(|symbol| symbol.name().ok());
        Ok(names
            .any(|name| ["__rust_alloc", "HEAP", "malloc"].iter().any(|part| name.contains(part))))
    }

    /// Runs it with `input` in flash, and shows its log. It is an error for the firmware to fail.
    pub fn run(&self, input: &[u8]) -> Result<Log> {
        self.run_shown(input, true)
    }

    /// As [`Firmware::run`], but shows the log only if the firmware fails.
    pub fn run_quietly(&self, input: &[u8]) -> Result<Log> {
        self.run_shown(input, false)
    }

    fn run_shown(&self, input: &[u8], show: bool) -> Result<Log> {
        let folder = tempfile::tempdir()?;
        let (log, verdict) = match &self.board.machine {
            Machine::Qemu(_) => {
                qemu::run(self.qemu(input, folder.path())?, &self.elf, folder.path())?
            }
            Machine::Console(console) => {
                console.run(self.board.flash, &self.elf, &self.stored(input)?, folder.path())?
            }
        };
        if show || verdict.is_err() {
            print!("{log}");
        }
        verdict.with_context(|| format!("the firmware failed on {}", self.board.name))?;
        Ok(log)
    }

    /// QEMU, ready to run in `folder`, where the image is `firmware.elf`.
    pub(super) fn qemu(&self, input: &[u8], folder: &Path) -> Result<Command> {
        let Machine::Qemu(qemu) = &self.board.machine else {
            bail!("{} is not in QEMU", self.board.name)
        };
        qemu.command(self.board.flash, &self.elf, &self.stored(input)?, folder)
    }

    /// The input as it lies at the end of flash: padded to a word, and then its length.
    fn stored(&self, input: &[u8]) -> Result<Vec<u8>> {
        let Board { name, flash, .. } = &self.board;
        let mut stored = input.to_vec();
        stored.resize(input.len().next_multiple_of(4), 0);
        stored.extend((input.len() as u32).to_le_bytes());
        // A little is left for the padding between sections.
        let (image, length) = (self.flash_bytes()? + 256, stored.len() as u64);
        ensure!(
            image + length <= flash.kib * 1024,
            "{name} has {} KiB of flash, too little for {image} bytes of firmware and {length} of \
             input: take a smaller model or a larger board",
            flash.kib
        );
        Ok(stored)
    }
}

/// Offers a script as `memory.x`. Only this last step of a build differs between boards of a triple.
fn script_arguments(script: &str) -> Result<[String; 2]> {
    // Cargo does not watch the script, so its folder is named for what it holds.
    let mut hasher = DefaultHasher::new();
    script.hash(&mut hasher);
    let folder = scratch(format!("cross/memory/{:016x}", hasher.finish()))?;
    fs::write(folder.join("memory.x"), script)?;
    // Where cortex-m-rt looks for the names of interrupts, of which we have none.
    fs::write(folder.join("device.x"), "")?;
    Ok(["-Clink-arg=-Tdefmt.x".to_owned(), format!("-L{}", folder.display())])
}
