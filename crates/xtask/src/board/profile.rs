//! Where an Arm firmware's instructions go, counted exactly from QEMU's trace.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSymbol, SymbolKind};

use super::Firmware;
use crate::setup::require;
use crate::shell::{Run, command};

/// Prints the busiest functions and lines of a whole run, and the largest functions.
pub fn print(firmware: &Firmware, input: &[u8]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut qemu = firmware.qemu(input, folder.path())?;
    ensure!(qemu.get_program() == "qemu-system-arm", "only Arm boards can be profiled");
    require(&["arm-none-eabi-addr2line"])?;
    qemu.args(["-d", "in_asm,exec,nochain"]).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = qemu.start()?;
    let counts = count_by_address(BufReader::new(child.stderr.take().context("no trace")?))?;
    ensure!(child.wait()?.success(), "the firmware failed while it was traced");
    let total = counts.values().sum();
    ensure!(total > 0, "QEMU's trace is in a form that we cannot read");

    let [mut symbols, mut inlined, mut lines] = [(); 3].map(|()| HashMap::new());
    for (address, frames) in locate(counts.keys().copied(), folder.path())? {
        let add = |to: &mut HashMap<_, u64>, key| *to.entry(key).or_default() += counts[&address];
        let Some((outermost, _)) = frames.last() else { continue };
        add(&mut symbols, outermost.clone());
        let mut ours = frames.iter().filter_map(|(name, place)| {
            Some((name, place.rsplit_once("crates/")?.1.split(' ').next()?))
        });
        if let Some((name, place)) = ours.next() {
            add(&mut inlined, format!("{name} ({})", place.split(':').next().unwrap_or(place)));
            add(&mut lines, place.to_owned());
        }
    }
    table("Instructions by function, with what is inlined in it", symbols, total);
    table("Instructions by innermost function of ours", inlined, total);
    table("Instructions by line of ours", lines, total);
    table("Bytes of flash by function", sizes(folder.path())?, firmware.flash_bytes()?);
    Ok(())
}

/// QEMU lists each block's instructions when it translates it, and names it whenever it runs.
fn count_by_address(trace: impl BufRead) -> Result<HashMap<u64, u64>> {
    let hex = |text: &str| u64::from_str_radix(text.trim_start_matches("0x"), 16).ok();
    let mut blocks: HashMap<u64, (Vec<u64>, u64)> = HashMap::new();
    let mut listed = Vec::new();
    for line in trace.lines() {
        let line = line?;
        if line.starts_with("0x") {
            listed.extend(line.split(':').next().and_then(hex));
        } else if line.starts_with("Trace") {
            let Some(translation) = line.split(' ').nth(2).and_then(hex) else { continue };
            let (addresses, runs) = blocks.entry(translation).or_default();
            if !listed.is_empty() {
                *addresses = std::mem::take(&mut listed);
            }
            *runs += 1;
        }
    }
    let mut counts = HashMap::new();
    for (addresses, runs) in blocks.into_values() {
        addresses.into_iter().for_each(|address| *counts.entry(address).or_default() += runs);
    }
    Ok(counts)
}

/// Functions and their places in the source, innermost first.
type Frames = Vec<(String, String)>;

fn locate(addresses: impl Iterator<Item = u64>, folder: &Path) -> Result<Vec<(u64, Frames)>> {
    let list = folder.join("addresses");
    fs::write(&list, addresses.map(|address| format!("{address:#x}\n")).collect::<String>())?;
    let mut addr2line = command("arm-none-eabi-addr2line -afiC -e firmware.elf");
    let text = addr2line.current_dir(folder).stdin(File::open(list)?).read()?;
    let (mut located, mut lines) = (Vec::<(u64, Frames)>::new(), text.lines());
    while let Some(line) = lines.next() {
        if let Some(address) = line.strip_prefix("0x") {
            located.push((u64::from_str_radix(address, 16)?, Vec::new()));
        } else if let (Some((_, frames)), Some(place)) = (located.last_mut(), lines.next()) {
            frames.push((line.to_owned(), place.to_owned()));
        }
    }
    Ok(located)
}

fn sizes(folder: &Path) -> Result<HashMap<String, u64>> {
    let elf = fs::read(folder.join("firmware.elf"))?;
    let file = object::File::parse(&*elf)?;
    let functions = file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text);
    // The lowest bit of an address marks Thumb code.
    let sizes: HashMap<_, _> = functions.map(|f| (f.address() & !1, f.size())).collect();
    let mut by_name = HashMap::new();
    for (address, mut frames) in locate(sizes.keys().copied(), folder)? {
        *by_name.entry(frames.pop().unwrap_or_default().0).or_default() += sizes[&address];
    }
    Ok(by_name)
}

fn table(title: &str, counts: HashMap<String, u64>, total: u64) {
    let mut rows: Vec<_> = counts.into_iter().map(|(name, count)| (count, name)).collect();
    rows.sort_unstable_by(|a, b| b.cmp(a));
    println!("\n{title} ({total} in all)");
    for (count, name) in rows.iter().take(30) {
        println!("{count:>11} {:>5.1}%  {name}", 100.0 * *count as f64 / total as f64);
    }
}
