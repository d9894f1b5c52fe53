//! Installs what a task needs, or names it and the way to get it.

mod rust;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, command, read_text, scratch};
pub use rust::{cargo_for, cargo_for_console, cmake_for_console, host_triple};

/// The Debian packages that provide each program or file that we use.
const PACKAGES: &[(&str, &str)] = &[
    ("qemu-system-arm", "qemu-system-arm"),
    ("qemu-system-riscv32", "qemu-system-misc"),
    ("qemu-ppc", "qemu-user"),
    ("arm-none-eabi-gcc", "gcc-arm-none-eabi libnewlib-arm-none-eabi"),
    ("arm-none-eabi-addr2line", "binutils-arm-none-eabi"),
    ("powerpc-linux-gnu-gcc", "gcc-powerpc-linux-gnu libc6-dev-powerpc-cross"),
    ("/usr/include/libretro-common", "retroarch-dev"),
    ("libretro/mgba_libretro.so", "libretro-mgba"),
    ("libretro/desmume_libretro.so", "libretro-desmume"),
    ("libretro/mednafen_psx_libretro.so", "libretro-beetle-psx"),
    ("/usr/games/dolphin-emu-nogui", "dolphin-emu"),
    ("unshare", "util-linux"),
    ("ld.lld", "lld"),
    ("llvm-objcopy", "llvm"),
    ("cc", "gcc"),
    ("c++", "g++"),
    ("cmake", "cmake"),
    ("make", "make"),
    ("node", "nodejs"),
    ("npm", "npm"),
    ("chromium", "chromium"),
    ("python3", "python3 python3-venv"),
    ("/usr/lib/x86_64-linux-gnu/libGL.so.1", "libgl1"),
    ("/usr/lib/x86_64-linux-gnu/libSM.so.6", "libsm6"),
    ("/usr/lib/x86_64-linux-gnu/libXfixes.so.3", "libxfixes3"),
    ("/usr/lib/x86_64-linux-gnu/libXi.so.6", "libxi6"),
    ("/usr/lib/x86_64-linux-gnu/libxkbcommon.so.0", "libxkbcommon0"),
    ("/usr/lib/x86_64-linux-gnu/libXrender.so.1", "libxrender1"),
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

/// Where the C compiler finds a shared library, whose folder is named for the architecture.
pub fn shared_library(name: &str) -> Result<PathBuf> {
    Ok(command(&format!("cc -print-file-name={name}")).read()?.trim().into())
}

fn is_present(need: &str) -> bool {
    if need.ends_with(".so") {
        return shared_library(need).is_ok_and(|path| path.is_absolute());
    }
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
