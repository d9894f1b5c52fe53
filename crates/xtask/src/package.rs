//! `cargo xtask package`: every way to get Brisance, tried outside the checkout.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::setup::cargo_for;
use crate::shell::{Run, command, read_text, root, scratch};
use crate::test::run_steps;

pub fn run() -> Result<()> {
    run_steps([
        ("from-crates", install_from_crates as fn() -> _),
        ("from-git", install_from_git),
        ("no-std-by-git", depend_by_git),
    ])
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    /// The registries that it may go to. Absent means any.
    publish: Option<Vec<String>>,
}

fn published() -> Result<Vec<Package>> {
    #[derive(Deserialize)]
    struct Metadata {
        packages: Vec<Package>,
    }
    let text = command("cargo metadata --no-deps --format-version 1").read()?;
    let metadata: Metadata = serde_json::from_str(&text)?;
    Ok(metadata.packages.into_iter().filter(|package| package.publish.is_none()).collect())
}

/// The installs share a target folder, so that other people's crates are compiled once.
fn cargo(line: &str) -> Result<Command> {
    let mut cargo = command(&format!("cargo {line}"));
    cargo.env("CARGO_TARGET_DIR", scratch("packaging")?);
    Ok(cargo)
}

fn install_from_crates() -> Result<()> {
    let packages = published()?;
    let names = packages.iter().map(|package| format!("--package={}", package.name));
    cargo("package --allow-dirty")?.args(names).run()?;

    let outside = tempfile::tempdir()?;
    let mut install = cargo("install --root .")?;
    install.current_dir(&outside);
    for Package { name, version, .. } in &packages {
        let archive = scratch("packaging/package")?.join(format!("{name}-{version}.crate"));
        // With fresh times, so that cargo does not take an earlier build for this one.
        command("tar -xzmf").arg(archive).current_dir(&outside).run()?;
        let folder = outside.path().join(format!("{name}-{version}"));
        for file in ["LICENSE-APACHE", "LICENSE-MIT", "README.md"] {
            ensure!(folder.join(file).is_file(), "{name} is packaged without {file}");
        }
        if name == "brisance-cli" {
            install.arg("--path").arg(folder);
        } else {
            // This stands in for the registry.
            install.arg(format!("--config=patch.crates-io.{name}.path='{}'", folder.display()));
        }
    }
    install.run()?;
    fractures_a_model(outside.path())
}

/// Git gives the last commit, not the working tree.
fn url() -> String {
    format!("file://{}", root("").display())
}

fn install_from_git() -> Result<()> {
    let outside = tempfile::tempdir()?;
    let mut install = cargo("install --locked --root . brisance-cli --git")?;
    install.arg(url()).current_dir(&outside).run()?;
    fractures_a_model(outside.path())
}

fn fractures_a_model(folder: &Path) -> Result<()> {
    fs::copy(root("examples/models/vase.obj"), folder.join("vase.obj"))?;
    let arguments = "fracture vase.obj --cells 20 -o broken.glb --report report.json";
    let mut brisance = Command::new(folder.join("bin/brisance"));
    brisance.args(arguments.split(' ')).current_dir(folder).run()?;
    let report: serde_json::Value = serde_json::from_slice(&fs::read(folder.join("report.json"))?)?;
    let fragments = report["fragments"].as_array().context("the report has no fragments")?.len();
    ensure!(fragments >= 20, "20 cells gave {fragments} fragments");
    ensure!(fs::read(folder.join("broken.glb"))?.starts_with(b"glTF"), "the output is not GLB");
    Ok(())
}

/// The static-buffer example as a user would copy it, for a core without an FPU or atomics.
fn depend_by_git() -> Result<()> {
    let outside = tempfile::tempdir()?;
    command("cp -R examples/firmware/.").arg(outside.path()).run()?;
    let manifest = outside.path().join("Cargo.toml");
    let text = read_text(&manifest)?;
    let by_git = text.replace(r#"path = "../../crates/brisance""#, &format!("git = {:?}", url()));
    ensure!(by_git != text, "the example no longer depends on brisance by its path");
    fs::write(manifest, by_git)?;
    let mut build = cargo_for("thumbv6m-none-eabi", "build --release --bin static-buffer")?;
    build.current_dir(&outside).run()
}
