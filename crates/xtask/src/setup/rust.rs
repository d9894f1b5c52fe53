//! Rust's standard library for other targets: installed, or built from source.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result, bail};

use super::{is_present, lock};
use crate::shell::{Run, command, root, scratch};

/// Where a target's standard library comes from.
#[derive(Clone)]
enum Library {
    Installed,
    /// Built from source, by this stand-in for `rustc` if the source is not in the toolchain.
    Built(Option<PathBuf>),
}

/// `cargo SUBCOMMAND --target TRIPLE`, once the target's standard library is to hand.
///
/// All such builds share one target folder, so that they share their procedural macros.
pub fn cargo_for(triple: &str, subcommand: &str) -> Result<Command> {
    static FOUND: Mutex<BTreeMap<String, Library>> = Mutex::new(BTreeMap::new());
    let mut found = FOUND.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    if !found.contains_key(triple) {
        found.insert(triple.to_owned(), find_library(triple)?);
    }
    let mut cargo = command(&format!("cargo {subcommand} --target {triple}"));
    cargo.env("CARGO_TARGET_DIR", root("target/cross")).env("DEFMT_LOG", "info");
    if let Library::Built(rustc) = &found[triple] {
        let crates = if triple.contains("linux") || triple.starts_with("wasm") {
            "std,panic_abort"
        } else {
            "core,alloc"
        };
        cargo.env("RUSTC_BOOTSTRAP", "1").env("CARGO_UNSTABLE_BUILD_STD", crates);
        cargo.envs(rustc.iter().map(|rustc| ("RUSTC", rustc)));
    }
    Ok(cargo)
}

/// As [`cargo_for`], with the settings that docs/consoles.md gives.
pub fn cargo_for_console(triple: &str, subcommand: &str) -> Result<Command> {
    let mut cargo = command(&format!("cargo {subcommand} --target"));
    let described = root(format!("crates/brisance-ffi/targets/{triple}.json"));
    cargo.arg(if described.exists() { described } else { triple.into() });
    cargo.env("CARGO_TARGET_DIR", root("target/cross")).envs(rustc_with_source()?).envs([
        ("DEFMT_LOG", "info"),
        ("RUSTC_BOOTSTRAP", "1"),
        ("CARGO_UNSTABLE_BUILD_STD", "core"),
        ("CARGO_UNSTABLE_BUILD_STD_FEATURES", "compiler-builtins-mem"),
        ("CARGO_UNSTABLE_JSON_TARGET_SPEC", "true"),
        ("CARGO_TARGET_MIPSEL_SONY_PSX_RUSTFLAGS", "-Cllvm-args=-disable-mips-delay-filler"),
    ]);
    Ok(cargo)
}

/// `cmake ARGUMENTS`, for a C library whose `core` is built from source.
pub fn cmake_for_console(arguments: &str) -> Result<Command> {
    let mut cmake = command(&format!("cmake {arguments}"));
    // As in targets/Cargo.toml, so that the library shares `core` with the firmware.
    cmake.envs(rustc_with_source()?).env("CARGO_PROFILE_RELEASE_DEBUG", "line-tables-only");
    Ok(cmake)
}

/// Makes sure of the standard library's source, and gives any variable that cargo needs to see it.
fn rustc_with_source() -> Result<Option<(&'static str, PathBuf)>> {
    let _turn = lock("rustup")?;
    let rustc = library_source().context("missing: run `rustup component add rust-src`")?;
    Ok(rustc.map(|rustc| ("RUSTC", rustc)))
}

fn rustc_says(question: &str) -> Result<String> {
    Ok(command(&format!("rustc --print {question}")).read()?.trim().to_owned())
}

/// The triple of this machine.
pub fn host_triple() -> Result<String> {
    rustc_says("host-tuple")
}

/// Without a network, `rustup` may never answer.
fn rustup(line: &str) -> bool {
    command(&format!("rustup {line}")).status_within(120).is_ok_and(|status| status.success())
}

fn find_library(triple: &str) -> Result<Library> {
    let _turn = lock("rustup")?;
    let folder = PathBuf::from(rustc_says(&format!("target-libdir --target {triple}"))?);
    if folder.is_dir() {
        return Ok(Library::Installed);
    }
    // Source that is already here is used only for what rustup does not ship, or did not send.
    let offered = command("rustup target list").stderr(Stdio::null()).read().unwrap_or_default();
    let gave_up = scratch("rust-src")?.join("rustup-failed");
    if offered.lines().any(|line| line == triple) && !gave_up.exists() {
        if rustup(&format!("target add {triple}")) && folder.is_dir() {
            return Ok(Library::Installed);
        }
        fs::write(gave_up, "")?;
    }
    let source = library_source().with_context(|| {
        format!(
            "missing: Rust's standard library for {triple}\n\
             Run `rustup target add {triple}` or `rustup component add rust-src`"
        )
    });
    source.map(Library::Built)
}

/// Makes sure of the standard library's source, and gives the `rustc` that sees it if ours cannot.
fn library_source() -> Result<Option<PathBuf>> {
    let sysroot = PathBuf::from(rustc_says("sysroot")?);
    let has_source = |sysroot: &Path| sysroot.join("lib/rustlib/src/rust/library").is_dir();
    let version = command("rustc --version").read()?;
    let version = version.split_whitespace().nth(1).context("rustc gave no version")?;
    let overlay = scratch("rust-src")?.join(version);
    let wrapper = overlay.join("rustc");
    if wrapper.is_file() && !has_source(&sysroot) {
        return Ok(Some(wrapper));
    }
    if has_source(&sysroot) || rustup("component add rust-src") && has_source(&sysroot) {
        return Ok(None);
    }
    if !is_present("micromamba") {
        bail!("rustup could not fetch it");
    }
    let mut fetch = command("micromamba create -q -y -c conda-forge --no-deps -p");
    fetch.arg(&overlay).arg(format!("rust-src={version}")).read()?;
    // Cargo looks for the source in rustc's sysroot, and ignores `--sysroot` in RUSTFLAGS.
    let host = Path::new("lib/rustlib").join(host_triple()?);
    command("ln -sfn").arg(sysroot.join(&host)).arg(overlay.join(&host)).run()?;
    fs::write(&wrapper, "#!/bin/sh\nexec rustc --sysroot \"$(dirname \"$0\")\" \"$@\"\n")?;
    command("chmod +x").arg(&wrapper).run()?;
    Ok(Some(wrapper))
}
