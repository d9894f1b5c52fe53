//! Builds one program of `targets/` for a board, and runs it in QEMU.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSegment, ObjectSymbol};

use super::{Board, ICOUNT_SHIFT, Log};
use crate::setup::{cargo_for, require};
use crate::shell::{Run, artefact, command, root, scratch};

/// A stack overflow hangs some boards, so no run is left without a limit.
const TIME_LIMIT_SECONDS: u64 = 300;

/// A linked image, and the board that it is for.
pub struct Firmware {
    board: Board,
    elf: Vec<u8>,
}

impl Firmware {
    /// Builds the program `binary` of a package in `targets/`.
    pub fn build(board: &Board, package: &str, binary: &str) -> Result<Self> {
        let mut cargo = cargo_for(&board.triple, "rustc --release --quiet")?;
        cargo.current_dir(root("targets")).args(["--package", package, "--bin", binary]);
        Self::load(board, &artefact(&mut cargo, &link_arguments(board)?)?)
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
        let file = |name| folder.path().join(name);
        let mut qemu = self.emulator(input, folder.path())?;
        qemu.args(["-icount", &format!("shift={ICOUNT_SHIFT},sleep=off")]);
        qemu.stdout(File::create(file("log"))?).stderr(File::create(file("errors"))?);
        let status = qemu.status_within(TIME_LIMIT_SECONDS);

        let log = Log::decode(&self.elf, &fs::read(file("log"))?, fs::read(file("output"))?)?;
        let passed = status.as_ref().is_ok_and(|status| status.success());
        if show || !passed {
            print!("{log}");
        }
        let name = &self.board.name;
        let status = status.with_context(|| format!("the firmware hung on {name}"))?;
        let errors = fs::read_to_string(file("errors"))?;
        ensure!(passed, "the firmware failed on {name} ({status})\n{}", errors.trim_end());
        Ok(log)
    }

    /// QEMU, ready to run in `folder`, where the image is `firmware.elf`.
    pub(super) fn emulator(&self, input: &[u8], folder: &Path) -> Result<Command> {
        let Board { name, flash, emulator, .. } = &self.board;
        require(&[emulator.split(' ').next().unwrap_or_default()])?;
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
        fs::write(folder.join("firmware.elf"), &self.elf)?;
        fs::write(folder.join("input"), stored)?;
        fs::write(folder.join("output"), [])?;
        let mut qemu = command(&format!(
            "{emulator} -display none -monitor none -serial none -nic none \
             -semihosting-config enable=on,target=native -kernel firmware.elf \
             -device loader,file=input,force-raw=on,addr={:#x}",
            flash.end() - length
        ));
        qemu.current_dir(folder);
        Ok(qemu)
    }
}

/// Only the last step of a build differs between boards of one triple.
fn link_arguments(board: &Board) -> Result<Vec<String>> {
    let script = board.linker_script();
    // Cargo does not watch the script, so its folder is named for what it holds.
    let mut hasher = DefaultHasher::new();
    script.hash(&mut hasher);
    let folder = scratch(format!("cross/memory/{:016x}", hasher.finish()))?;
    fs::write(folder.join("memory.x"), script)?;
    // Where cortex-m-rt looks for the names of interrupts, of which we have none.
    fs::write(folder.join("device.x"), "")?;
    // cortex-m-rt includes the memory map by itself.
    let scripts = ["memory.x", "link.x", "defmt.x"];
    let scripts = &scripts[usize::from(board.triple.starts_with("thumb"))..];
    let scripts = scripts.iter().map(|script| format!("-Clink-arg=-T{script}"));
    Ok(scripts.chain([format!("-L{}", folder.display())]).collect())
}
