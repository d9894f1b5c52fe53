//! The C library: its seal, its tests in C and C++, and the example on the host and as firmware.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use object::read::archive::ArchiveFile;
use object::{Object, ObjectSymbol};

use crate::board::{Board, Firmware, Log};
use crate::setup::{cargo_for, require};
use crate::shell::{Run, command, root, scratch};

const WARNINGS: &str = "-pedantic -Wall -Wextra -Werror";
const TESTS: &str = "crates/brisance-ffi/tests/c";

pub fn run() -> Result<()> {
    require(&["cc", "c++", "cmake", "make", "arm-none-eabi-gcc"])?;
    let host = build_example("host", command("cmake"), &[])?;
    let library = host.join("brisance/libbrisance.a");
    is_sealed(&library, &[])?;
    for test in ["cutter.c", "body.c", "load.c"] {
        passes("cc -std=c99", test, &[&library, "-lm".as_ref()])?;
    }
    let other = scratch("c")?.join("libother.a");
    let mut rustc = command("rustc --edition=2024 --crate-type=staticlib -Cpanic=abort -o");
    rustc.arg(&other).arg(root(TESTS).join("other.rs")).run()?;
    passes(
        "c++ -std=c++11",
        "beside_rust.cpp",
        &[&library, &other, "-pthread".as_ref(), "-ldl".as_ref()],
    )?;
    let on_host = Log::of_text(&Command::new(host.join("shatter")).read_within(60)?);
    let count = |fate| on_host.lines.iter().filter(|line| line.ends_with(fate)).count();
    ensure!(count("stand") == 1 && count("fall") >= 1, "the column is not cut in two\n{on_host}");

    // CMake runs cargo, which needs whatever ours needs to find `core`.
    let (board, mut cmake) = (Board::named("netduinoplus2")?, command("cmake"));
    let cargo = cargo_for(&board.triple, "build")?;
    cmake.envs(cargo.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let firmware = build_example("m4", cmake, &["--toolchain", "firmware/cortex-m4.cmake"])?;
    is_sealed(&firmware.join("brisance/libbrisance.a"), &[])?;
    let on_board = Firmware::load(&board, &firmware.join("shatter"))?.run(&[])?;
    ensure!(on_board.lines == on_host.lines, "the firmware differs from the host:\n{on_host}");
    Ok(())
}

/// Configures and builds `examples/c`, and gives the build folder.
fn build_example(name: &str, mut cmake: Command, options: &[&str]) -> Result<PathBuf> {
    let folder = scratch(format!("c/{name}"))?;
    let mut configure =
        command("cmake -S examples/c -DCMAKE_C_STANDARD=99 -DCMAKE_C_EXTENSIONS=OFF");
    configure.arg(format!("-DBRISANCE_CARGO_DIR={}", root("target/cross").display()));
    configure.env("CFLAGS", WARNINGS).arg("-B").arg(&folder).args(options).read()?;
    cmake.arg("--build").arg(&folder).read()?;
    Ok(folder)
}

fn passes(compiler: &str, test: &str, libraries: &[&Path]) -> Result<()> {
    println!("-- {test}");
    let program = scratch("c")?.join(test.replace('.', "-"));
    let mut compile = command(&format!("{compiler} {WARNINGS} -Icrates/brisance-ffi/include -o"));
    compile.arg(&program).arg(root(TESTS).join(test)).args(libraries).run()?;
    Command::new(program).read_within(60).map(drop)
}

/// It exports its own names alone, has no variables, and needs next to nothing but the routines
/// that start with one of `own`.
pub fn is_sealed(library: &Path, own: &[&str]) -> Result<()> {
    let (bytes, mut exports) = (fs::read(library)?, 0);
    for member in ArchiveFile::parse(&*bytes)?.members() {
        let file = object::File::parse(member?.data(&*bytes)?)?;
        for symbol in file.symbols().filter(ObjectSymbol::is_global) {
            let name = symbol.name()?;
            let basic = ["mem", "bcmp", "__aeabi_unwind", "_GLOBAL_OFFSET"];
            let may_need = basic.iter().chain(own).any(|start| name.starts_with(start));
            if symbol.is_undefined() {
                ensure!(may_need, "the library needs `{name}`");
            } else {
                ensure!(name.starts_with("brisance_"), "the library exports `{name}`");
                exports += 1;
            }
        }
        for section in file.sections() {
            let name = object::ObjectSection::name(&section)?;
            let is_variable =
                [".bss", ".data", ".tbss", ".tdata"].iter().any(|s| name.starts_with(s));
            let is_used =
                object::ObjectSection::size(&section) > 0 && !name.starts_with(".data.rel.ro");
            ensure!(!(is_variable && is_used), "the library has a global variable in {name}");
        }
    }
    ensure!(exports > 50, "the library exports only {exports} functions");
    Ok(())
}

/// Writes the header from the source.
pub fn write_header() -> Result<()> {
    let mut test = command("cargo test --quiet --workspace --test header");
    test.env("BRISANCE_WRITE_HEADER", "1").run()
}
