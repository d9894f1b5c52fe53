//! `cargo xtask web`: the npm package and the playground.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::setup::{cargo_for, npm};
use crate::shell::{Run, command, read_text, root};

const TRIPLE: &str = "wasm32-unknown-unknown";

/// Options of `cargo xtask web`.
#[derive(clap::Args)]
pub struct Args {
    /// Then serve the page, to this machine alone
    #[arg(long)]
    serve: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let package = build()?;
    println!("{}\n{}", package.display(), root("target/web").display());
    if args.serve { npm_run("serve").run() } else { Ok(()) }
}

pub fn folder() -> PathBuf {
    root("crates/web")
}

/// One of the scripts in `package.json`.
pub fn npm_run(script: &str) -> Command {
    let mut npm = command(&format!("npm run --silent {script}"));
    npm.current_dir(folder());
    npm
}

/// Fills `dist` with the package's scripts and these of its modules.
pub fn build_modules(names: &[&str]) -> Result<()> {
    let mut cargo = cargo_for(TRIPLE, "build --quiet --package brisance-web --profile web")?;
    cargo.args(names.iter().map(|name| format!("--bin={name}"))).run()?;
    npm(&folder())?;
    let dist = folder().join("dist");
    if dist.exists() {
        // What an earlier build left would be packed too.
        fs::remove_dir_all(&dist)?;
    }
    npm_run("build").run()?;
    for file in names.iter().map(|name| format!("{name}.wasm")) {
        fs::copy(root(format!("target/cross/{TRIPLE}/web/{file}")), dist.join(file))?;
    }
    Ok(())
}

/// Builds the page in `target/web`, and gives the package's archive.
pub fn build() -> Result<PathBuf> {
    build_modules(&["bodies", "cutter", "files"])?;
    npm_run("page").run()?;
    let mut pack = command("npm pack --silent --pack-destination");
    let name = pack.arg(root("target")).current_dir(folder()).read()?;

    let manifest: toml::Table = toml::from_str(&read_text(&root("Cargo.toml"))?)?;
    let version = manifest["workspace"]["package"]["version"].as_str().context("no version")?;
    let wanted = format!("brisance-{version}.tgz");
    ensure!(name.trim() == wanted, "crates/web/package.json must have version {version}");
    Ok(root("target").join(wanted))
}
