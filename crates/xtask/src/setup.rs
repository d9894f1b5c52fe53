//! Installs what a task needs, or names it and the way to get it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

use crate::shell::{Run, command, read_text, root, scratch};

/// The Debian packages that provide each program or file that we use.
const PACKAGES: &[(&str, &str)] = &[
    ("qemu-system-arm", "qemu-system-arm"),
    ("qemu-system-riscv32", "qemu-system-misc"),
    ("qemu-ppc", "qemu-user"),
    ("arm-none-eabi-gcc", "gcc-arm-none-eabi libnewlib-arm-none-eabi"),
    ("arm-none-eabi-addr2line", "binutils-arm-none-eabi"),
    ("powerpc-linux-gnu-gcc", "gcc-powerpc-linux-gnu libc6-dev-powerpc-cross"),
    ("cc", "gcc"),
    ("c++", "g++"),
    ("cmake", "cmake"),
    ("make", "make"),
    ("node", "nodejs"),
    ("npm", "npm"),
    ("python3", "python3 python3-venv"),
    ("blender", "blender python3-numpy"),
    ("shellcheck", "shellcheck"),
    ("/usr/share/assimp/models", "assimp-testmodels"),
    ("/usr/include/CGAL", "libcgal-dev"),
    ("/usr/include/voro++", "voro++-dev"),
    ("/usr/share/doc/libcgal-dev/data.tar.gz", "libcgal-demo"),
];

/// Held while installing, since `.ci/run` has two tasks going, and installers do not take turns.
fn lock(installer: &str) -> Result<fs::File> {
    let file = fs::File::create(scratch("locks")?.join(installer))?;
    file.lock()?;
    Ok(file)
}

fn is_present(need: &str) -> bool {
    if need.starts_with('/') {
        return Path::new(need).exists();
    }
    let program = format!("{need}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(&program).is_file())
}

/// Makes sure of some programs or files from [`PACKAGES`].
///
/// Only root on a system with `apt-get` has them installed. Anyone else is told what to run.
pub fn require(needs: &[&str]) -> Result<()> {
    let missing = || needs.iter().copied().filter(|need| !is_present(need)).collect::<Vec<_>>();
    if missing().is_empty() {
        return Ok(());
    }
    let _turn = lock("apt")?;
    let absent = missing();
    if absent.is_empty() {
        return Ok(());
    }
    let packages = PACKAGES.iter().filter(|(need, _)| absent.contains(need));
    let packages = packages.map(|(_, names)| *names).collect::<Vec<_>>().join(" ");
    if is_present("apt-get") && command("id -u").read().is_ok_and(|id| id.trim() == "0") {
        eprintln!("Installing {packages}");
        let apt = |line: &str| {
            let mut apt = command(&format!("apt-get -qq -o DPkg::Lock::Timeout=300 {line}"));
            apt.env("DEBIAN_FRONTEND", "noninteractive").stdout(Stdio::null()).run()
        };
        // One stale source fails the update, and need not stop the install.
        let installed =
            [apt("update"), apt(&format!("install -y --no-install-recommends {packages}"))];
        installed.into_iter().filter_map(Result::err).for_each(|error| eprintln!("{error:#}"));
    }
    let absent = missing();
    ensure!(
        absent.is_empty(),
        "missing: {}\nOn Debian or Ubuntu, run: sudo apt-get install {packages}",
        absent.join(", ")
    );
    Ok(())
}

/// The `bin` folder of a Python environment that holds the packages of a requirements file.
pub fn python(name: &str, requirements: &Path) -> Result<PathBuf> {
    let (_turn, folder) = (lock("pip")?, scratch("python")?.join(name));
    let (wanted, stamp) = (read_text(requirements)?, folder.join("requirements.txt"));
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&wanted) {
        require(&["python3"])?;
        eprintln!("Installing the Python packages of {}", requirements.display());
        let made = command("python3 -m venv").arg(&folder).run();
        made.context("on Debian or Ubuntu, run: sudo apt-get install python3-venv")?;
        Command::new(folder.join("bin/pip")).args(["install", "-qr"]).arg(requirements).run()?;
        fs::write(stamp, wanted)?;
    }
    Ok(folder.join("bin"))
}

/// Installs the npm packages of a folder.
pub fn npm(folder: &Path) -> Result<()> {
    require(&["node", "npm"])?;
    command("npm ci --silent --no-audit --no-fund").current_dir(folder).run()
}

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
