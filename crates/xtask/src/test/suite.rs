//! The suite of `targets/suite` on the host, and on the targets that are not boards.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::board::Log;
use crate::pins::{Instructions, Outcome, Results};
use crate::setup::{cargo_for, host_triple, require};
use crate::shell::{Run, artefact, command, root};

pub fn on_host() -> Result<Results> {
    let mut memory = vec![0; 1 << 20];
    let run = |case: &suite::Case| {
        let suite::Outcome { digest, bytes } = (case.run)(&mut memory)
            .with_context(|| format!("`{}` fails on the host", case.name))?;
        Ok((
            case.name.to_owned(),
            Outcome { digest: format!("{digest:016x}"), bytes: bytes as u64 },
        ))
    };
    suite::CASES.iter().map(run).collect()
}

/// Fails unless each case that fits in this much RAM is logged with the host's outcome.
/// Gives the instructions of those that were counted.
pub fn check_against_host(log: &Log, host: &Results, ram_kib: u64) -> Result<Instructions> {
    let mut counts = Instructions::new();
    for suite::Case { name, .. } in suite::CASES.iter().filter(|case| (case.kib as u64) < ram_kib) {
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
