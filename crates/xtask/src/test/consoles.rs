//! The checks that run in the consoles' emulators.

use std::fs;

use anyhow::{Context, Result, ensure};

use super::c::is_sealed;
use super::suite::{on_board, on_host};
use crate::board::{Board, Firmware, Fracturer, Measured, Task};
use crate::setup::{cargo_for_console, cmake_for_console, require};
use crate::shapes::cuboid;
use crate::shell::{Run, root, scratch};

/// For [`box_in_sixteen`] on the Game Boy Advance, with each of [`SEEDS`].
const GBA_CYCLE_LIMIT: u64 = 11_000_000;
const SEEDS: [u64; 4] = [0, 1, 2, 3];

/// The fracture by which consoles are compared.
pub fn box_in_sixteen(fracturer: &Fracturer, seed: u64) -> Result<Measured> {
    let mut buffer = Vec::new();
    let solid = cuboid([0.0; 3], [3.0, 2.0, 1.0]).prepare(&mut buffer)?;
    Ok(fracturer.run(&solid, 16, seed)?.0)
}

pub fn agree_with_the_host() -> Result<()> {
    let host = on_host()?;
    for console in Board::consoles()? {
        let name = &console.name;
        println!("-- {name}");
        let (_, stack) = on_board(&console, &host).with_context(|| format!("on {name}"))?;
        // Nothing faults when a console's stack overflows.
        ensure!(stack < console.stack, "{name} used all of its stack");

        let fracturer = Fracturer::build(&console, Task::Flat)?;
        let is_gba = name == "gba";
        for &seed in if is_gba { &SEEDS } else { &SEEDS[..1] } {
            let Measured { work: cycles, largest_step, .. } = box_in_sixteen(&fracturer, seed)?;
            println!("a box into 16 with seed {seed}: {cycles} cycles");
            // A clock that stops or loses its overflows gives too few.
            ensure!(cycles > 1_000_000 && largest_step < cycles, "the clock of {name} is wrong");
            ensure!(!is_gba || cycles <= GBA_CYCLE_LIMIT, "that is over {GBA_CYCLE_LIMIT}");
        }
    }
    playstation_needs_its_flag()
}

fn playstation_needs_its_flag() -> Result<()> {
    let mut cargo = cargo_for_console("mipsel-sony-psx", "check --quiet --package brisance-body")?;
    let output = cargo.env("RUSTFLAGS", "").output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        !output.status.success() && complaint.contains("-Cllvm-args=-disable-mips-delay-filler"),
        "a PlayStation build without its flag is not refused with the cure\n{complaint}"
    );
    Ok(())
}

/// Builds the C library as docs/consoles.md says, seals it with lld, and runs its self-test.
/// The ROM does as much for the Game Boy Advance, with GNU's linker.
pub fn c_library() -> Result<()> {
    require(&["cc", "cmake", "make", "ld.lld", "llvm-objcopy"])?;
    for console in Board::consoles()?.iter().filter(|console| console.name != "gba") {
        println!("-- {}", console.name);
        let folder = scratch(format!("c/{}", console.name))?;
        let mut configure = cmake_for_console(
            "-S crates/brisance-ffi -DBRISANCE_OPT_LEVEL=s \
             -DCMAKE_LINKER:STRING=ld.lld -DCMAKE_OBJCOPY:STRING=llvm-objcopy",
        )?;
        configure.arg(format!("-DBRISANCE_RUST_TARGET={}", console.triple));
        configure.arg(format!("-DBRISANCE_CARGO_DIR={}", root("target/cross").display()));
        configure.arg("-B").arg(&folder).read()?;
        cmake_for_console("--build")?.arg(&folder).read()?;
        is_sealed(&folder.join("libbrisance.a"), &[])?;

        // Cargo does not watch the library, and links again only if its name is new.
        let library = tempfile::Builder::new().suffix(".a").tempfile()?;
        fs::copy(folder.join("libbrisance.a"), &library)?;
        let link = [format!("-Clink-arg={}", library.path().display())];
        Firmware::build_with(console, "firmware", "self-test", &link, &[])?.run(&[])?;
    }
    Ok(())
}
