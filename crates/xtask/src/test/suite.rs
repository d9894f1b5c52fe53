//! The suite of `targets/suite` on every target.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use suite::{CASES, Case};

use crate::board::{Board, Firmware, Log};
use crate::pins::{Instructions, Outcome, Results};
use crate::setup::{cargo_for, host_triple, require};
use crate::shell::{Run, artefact, command, root};

/// A board with less flash than this runs the suite a part at a time.
const WHOLE_SUITE_KIB: u64 = 768;

pub fn on_host() -> Result<Results> {
    let mut memory = vec![0; 1 << 20];
    let run = |case: &Case| {
        let suite::Outcome { digest, bytes } = (case.run)(&mut memory)
            .with_context(|| format!("`{}` fails on the host", case.name))?;
        Ok((
            case.name.to_owned(),
            Outcome { digest: format!("{digest:016x}"), bytes: bytes as u64 },
        ))
    };
    CASES.iter().map(run).collect()
}

/// Runs each case that fits the board's RAM. Gives the work of each, and the most stack taken.
pub fn on_board(board: &Board, host: &Results) -> Result<(Instructions, u64)> {
    let mut images = BTreeMap::<_, u64>::new();
    for (index, case) in CASES.iter().enumerate() {
        if (case.kib as u64) < board.ram.kib {
            let image = (board.flash.kib < WHOLE_SUITE_KIB).then_some(case.part);
            *images.entry(image).or_default() |= 1 << index;
        }
    }
    let (mut counts, mut stack) = (Instructions::new(), 0);
    for cases in images.into_values() {
        let chosen = [("SUITE_CASES", cases.to_string())];
        let firmware = Firmware::build_with(board, "firmware", "suite", &[], &chosen)?;
        ensure!(!firmware.has_allocator()?, "an allocator is linked into the firmware");
        let log = firmware.run(&[])?;
        println!("flash_bytes={}", firmware.flash_bytes()?);
        counts.extend(check_against_host(&log, host, cases)?);
        stack = stack.max(log.number("stack_bytes")?);
        if board.triple.ends_with("eabihf") {
            let flushed = firmware.run_quietly(b"flush-to-zero")?;
            check_against_host(&flushed, host, cases).context("with flush-to-zero")?;
        }
    }
    Ok((counts, stack))
}

/// Fails unless each case that has a bit in `cases` is logged with the host's outcome.
/// Gives the work of those that were counted.
fn check_against_host(log: &Log, host: &Results, cases: u64) -> Result<Instructions> {
    let mut counts = Instructions::new();
    for (_, Case { name, .. }) in (0..).zip(CASES).filter(|(index, _)| cases >> index & 1 == 1) {
        let (Outcome { digest, bytes }, logged) = (&host[*name], log.text(name)?);
        let fields: Vec<_> = logged.split(',').collect();
        let same = fields.starts_with(&[digest, &bytes.to_string()]);
        ensure!(same, "`{name}` gives {logged}, and on the host {digest},{bytes}");
        if let Some(count) = fields.get(2) {
            counts.insert((*name).to_owned(), count.parse()?);
        }
    }
    Ok(counts)
}

fn cargo_for_hosted(triple: &str) -> Result<Command> {
    let profile = if triple.starts_with("wasm") { "web" } else { "release" };
    let mut cargo =
        cargo_for(triple, &format!("rustc --quiet --package hosted --profile {profile}"))?;
    cargo.current_dir(root("targets"));
    Ok(cargo)
}

fn agrees(program: &mut Command) -> Result<()> {
    let log = Log::of_text(&program.read_within(120)?);
    print!("{log}");
    check_against_host(&log, &on_host()?, u64::MAX).map(drop)
}

pub fn flush_to_zero() -> Result<()> {
    let program = artefact(&mut cargo_for_hosted(&host_triple()?)?, &[])?;
    agrees(Command::new(program).arg("--flush-to-zero"))
}

pub fn powerpc() -> Result<()> {
    require(&["powerpc-linux-gnu-gcc", "qemu-ppc"])?;
    let mut cargo = cargo_for_hosted("powerpc-unknown-linux-gnu")?;
    let program = artefact(&mut cargo, &["-Clinker=powerpc-linux-gnu-gcc".to_owned()])?;
    agrees(command("qemu-ppc -L /usr/powerpc-linux-gnu").arg(program))
}

pub fn wasm() -> Result<()> {
    const PRINT_REPORT: &str = "
        const module = new WebAssembly.Module(fs.readFileSync(process.argv[1]));
        const { report_text, memory } = new WebAssembly.Instance(module).exports;
        const start = report_text(), text = Buffer.from(memory.buffer, start);
        process.stdout.write(text.subarray(0, text.indexOf(0)));";
    require(&["node"])?;
    let module = artefact(&mut cargo_for_hosted("wasm32-unknown-unknown")?, &[])?;
    agrees(command("node --eval").arg(PRINT_REPORT).arg(module))
}

/// Nintendo's 3DS and Switch, and Sony's PSP.
const NOT_RUN: [&str; 3] =
    ["armv6k-nintendo-3ds", "aarch64-nintendo-switch-freestanding", "mipsel-sony-psp"];

/// To machine code, which nothing here can run.
pub fn only_compiled() -> Result<()> {
    for triple in NOT_RUN {
        println!("-- {triple}");
        // The C API depends on every other no_std crate.
        cargo_for(triple, "build --quiet --package brisance-ffi")?.run()?;
    }
    Ok(())
}
