//! `cargo xtask lint`: formatting, linters and type checkers, on all code in the repository.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::setup::{cargo_for, npm, python, require};
use crate::shell::{Run, command, read_text, root, scratch};
use crate::test::run_steps;

/// Workspaces for bare metal, and the triples that between them compile all of their code.
const BARE_METAL: &[(&str, &[&str])] = &[
    ("targets", &["thumbv7em-none-eabihf", "riscv32imac-unknown-none-elf"]),
    ("examples/firmware", &["thumbv7em-none-eabihf"]),
];

pub fn run() -> Result<()> {
    run_steps([
        ("rustfmt", rustfmt as fn() -> _),
        ("clippy", clippy),
        ("bare-metal", bare_metal),
        ("rustdoc", rustdoc),
        ("python", python_scripts),
        ("javascript", javascript),
        ("shell", shell_scripts),
    ])
}

/// The files that match a pattern and that git does not ignore.
fn files(pattern: &str) -> Result<Vec<PathBuf>> {
    let names =
        command("git ls-files -z --cached --others --exclude-standard").arg(pattern).read()?;
    Ok(names.split_terminator('\0').map(root).filter(|path| path.exists()).collect())
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// The top folder of each Cargo workspace.
fn workspaces() -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for manifest in files("*Cargo.toml")? {
        if read_text(&manifest)?.lines().any(|line| line == "[workspace]") {
            folders.push(folder_of(&manifest).to_owned());
        }
    }
    Ok(folders)
}

fn rustfmt() -> Result<()> {
    workspaces()?
        .iter()
        .try_for_each(|top| command("cargo fmt --all --check").current_dir(top).run())
}

fn clippy() -> Result<()> {
    let clippy = || {
        let mut cargo = command("cargo clippy --quiet --all-targets");
        cargo.env("CARGO_TARGET_DIR", root("target"));
        cargo
    };
    for top in workspaces()? {
        if !BARE_METAL.iter().any(|(folder, _)| top == root(folder)) {
            clippy().current_dir(top).args(["--workspace", "--", "-Dwarnings"]).run()?;
        }
    }
    clippy().current_dir(root("targets")).args(["--package=hosted", "--", "-Dwarnings"]).run()
}

fn bare_metal() -> Result<()> {
    for (folder, triples) in BARE_METAL {
        for triple in *triples {
            let mut clippy = cargo_for(triple, "clippy --quiet --workspace --all-features")?;
            clippy.args((*folder == "targets").then_some("--exclude=hosted"));
            clippy.current_dir(root(folder)).args(["--", "-Dwarnings"]).run()?;
        }
    }
    // Every no_std crate is among these or under them.
    let libraries = "clippy --quiet --all-features --package=brisance --package=brisance-ffi";
    cargo_for("thumbv6m-none-eabi", libraries)?.args(["--", "-Dwarnings"]).run()
}

fn rustdoc() -> Result<()> {
    command("cargo doc --quiet --no-deps").env("RUSTDOCFLAGS", "-Dwarnings").run()
}

fn python_scripts() -> Result<()> {
    let (tools, scripts) = (python("lint", &root(".ci/requirements.txt"))?, files("*.py")?);
    let cache = scratch("python/cache")?;
    let tool = |name, arguments: &str| {
        let mut tool = std::process::Command::new(tools.join(name));
        tool.args(arguments.split(' ')).arg("--cache-dir").arg(&cache);
        tool.args(&scripts).current_dir(root("")).run()
    };
    tool("ruff", "check --config=.ci/ruff.toml")?;
    tool("ruff", "format --check --config=.ci/ruff.toml")?;
    tool("mypy", "--config-file=.ci/mypy.ini")
}

fn javascript() -> Result<()> {
    for manifest in files("*package.json")? {
        npm(folder_of(&manifest))?;
        command("npm run --silent lint").current_dir(folder_of(&manifest)).run()?;
    }
    Ok(())
}

fn shell_scripts() -> Result<()> {
    require(&["shellcheck"])?;
    command("shellcheck .ci/run").args(files("*.sh")?).run()
}
