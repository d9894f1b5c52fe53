//! Linking for a board, and running its firmware in QEMU.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::{Board, Log, Region, TIME_LIMIT_SECONDS};
use crate::setup::require;
use crate::shell::{Run, command};

/// Under `-icount`, an instruction takes 2 to this power nanoseconds: over a tick on every board.
const ICOUNT_SHIFT: u32 = 7;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Qemu {
    command: String,
    clock: u64,
}

impl Qemu {
    /// What cortex-m-rt, riscv-rt and `targets/board` need after the memory map.
    pub fn linker_script(&self) -> String {
        let per_tick = (1_000_000_000u64 << (32 - ICOUNT_SHIFT)).div_ceil(self.clock);
        let aliases = [
            ("TEXT", "FLASH"),
            ("RODATA", "FLASH"),
            ("DATA", "RAM"),
            ("BSS", "RAM"),
            ("HEAP", "RAM"),
            ("STACK", "STACK"),
        ]
        .map(|(alias, region)| format!("REGION_ALIAS(\"REGION_{alias}\", {region});\n"));
        format!("{}_instructions_per_tick = {per_tick};\n", aliases.concat())
    }

    /// Ready to run in `folder`, with `stored` at the end of flash.
    pub fn command(
        &self,
        flash: Region,
        elf: &[u8],
        stored: &[u8],
        folder: &Path,
    ) -> Result<Command> {
        require(&[self.command.split(' ').next().unwrap_or_default()])?;
        fs::write(folder.join("firmware.elf"), elf)?;
        fs::write(folder.join("input"), stored)?;
        fs::write(folder.join("output"), [])?;
        let mut qemu = command(&format!(
            "{} -display none -monitor none -serial none -nic none \
             -semihosting-config enable=on,target=native -kernel firmware.elf \
             -device loader,file=input,force-raw=on,addr={:#x}",
            self.command,
            flash.end() - stored.len() as u64
        ));
        qemu.current_dir(folder);
        Ok(qemu)
    }
}

pub fn link_arguments(board: &Board) -> Vec<String> {
    // cortex-m-rt includes the memory map by itself.
    let scripts = &["memory.x", "link.x"][usize::from(board.triple.starts_with("thumb"))..];
    scripts.iter().map(|script| format!("-Clink-arg=-T{script}")).collect()
}

/// Runs a [`Qemu::command`]. Gives the log, and whether the firmware passed.
pub fn run(mut qemu: Command, elf: &[u8], folder: &Path) -> Result<(Log, Result<()>)> {
    let file = |name| folder.join(name);
    qemu.args(["-icount", &format!("shift={ICOUNT_SHIFT},sleep=off")]);
    qemu.stdout(File::create(file("log"))?).stderr(File::create(file("errors"))?);
    let verdict = qemu.status_within(TIME_LIMIT_SECONDS).and_then(|status| {
        ensure!(status.success(), "{status}\n{}", fs::read_to_string(file("errors"))?.trim_end());
        Ok(())
    });
    Ok((Log::decode(elf, &fs::read(file("log"))?, fs::read(file("output"))?)?, verdict))
}
