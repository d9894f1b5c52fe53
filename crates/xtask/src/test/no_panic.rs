//! Links `targets/no-panic`, whose panic handler calls a function that does not exist.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::setup::{cargo_for, require};
use crate::shell::{Run, artefact, command, read_text, root};

/// Each crate, and the file of `targets/no-panic` that lists its functions.
const LISTS: [(&str, &str); 7] = [
    ("brisance", "cutter.rs"),
    ("brisance-body", "body.rs"),
    ("brisance-arena", "storage.rs"),
    ("brisance-math", "geometry.rs"),
    ("brisance-delaunay", "geometry.rs"),
    ("brisance-voronoi", "geometry.rs"),
    ("brisance-clip", "cutter.rs"),
];

/// Whether a check is optimised away can depend on the target and the opt-level.
const BUILDS: [(&str, &str); 2] = [("thumbv7em-none-eabihf", "3"), ("thumbv6m-none-eabi", "s")];

const UNDEFINED: &str = "undefined symbol: a_panic_is_reachable";

pub fn run() -> Result<()> {
    every_function_is_listed()?;
    let mut failed = Vec::new();
    for (triple, level) in BUILDS {
        println!("-- {triple} at opt-level {level}");
        let control = link(triple, level, "control")?.output()?;
        let complaint = String::from_utf8_lossy(&control.stderr);
        let caught = complaint.contains(UNDEFINED);
        ensure!(caught, "the control did not fail as it should\n{complaint}");
        let linked = link(triple, level, "entry-points")?.output()?;
        let complaint = String::from_utf8_lossy(&linked.stderr);
        if !linked.status.success() {
            ensure!(complaint.contains(UNDEFINED), "{complaint}");
            show_panics(triple, level)?;
            failed.push(triple);
        }
    }
    ensure!(failed.is_empty(), "a panic is reachable on {failed:?}");
    Ok(())
}

fn link(triple: &str, level: &str, binary: &str) -> Result<Command> {
    let mut cargo = cargo_for(triple, "rustc --release --quiet --package no-panic")?;
    cargo
        .args(["--bin", binary])
        .current_dir(root("targets"))
        .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", level);
    Ok(cargo)
}

/// Links after all, to print the source of each call to a panic.
fn show_panics(triple: &str, level: &str) -> Result<()> {
    require(&["arm-none-eabi-addr2line"])?;
    let allow = ["-Clink-arg=--unresolved-symbols=ignore-all".to_owned()];
    let program = artefact(&mut link(triple, level, "entry-points")?, &allow)?;
    let code = command("arm-none-eabi-objdump -dC --no-show-raw-insn").arg(&program).read()?;
    let is_panic = |line: &&str| line.contains("<core::") && !line.contains("+0x");
    let is_panic =
        |line: &&str| is_panic(line) && ["panic", "fail"].iter().any(|w| line.contains(w));
    for call in code.lines().filter(is_panic).filter(|line| line.contains(":\t")) {
        let address = call.split(':').next().unwrap_or_default().trim();
        let places = command("arm-none-eabi-addr2line -ie").arg(&program).arg(address).read()?;
        let ours = places.lines().filter_map(|place| Some(place.rsplit_once("crates/")?.1));
        let callee = call.split_once('<').unwrap_or_default().1.trim_end_matches('>');
        println!("{callee} from {}", ours.take(3).collect::<Vec<_>>().join(" in "));
    }
    Ok(())
}

fn every_function_is_listed() -> Result<()> {
    let mut doc = command("cargo doc --quiet --no-deps --target-dir target");
    doc.args(LISTS.map(|(name, _)| format!("--package={name}"))).run()?;
    let mut missing = Vec::new();
    for (name, list) in LISTS {
        let list = read_text(&root("targets/no-panic/src/bin/entry-points").join(list))?;
        let list = list.replace("::<T>::", "::");
        let words: Vec<_> =
            list.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).collect();
        let functions = documented(&root("target/doc").join(name.replace('-', "_")))?;
        ensure!(
            !functions.is_empty(),
            "rustdoc's pages for {name} are in a form that we cannot read"
        );
        let is_listed = |name: &String| words.iter().any(|word| word.trim_end_matches(':') == name);
        missing.extend(functions.into_iter().filter(|function| !is_listed(function)));
    }
    ensure!(missing.is_empty(), "add these to targets/no-panic: {}", missing.join(", "));
    Ok(())
}

/// Each `Type::method` and `module::function` in a crate's pages.
fn documented(folder: &Path) -> Result<Vec<String>> {
    let mut functions = Vec::new();
    for link in read_text(&folder.join("all.html"))?.split("<li><a href=\"").skip(1) {
        let Some((page, rest)) = link.split_once("\">").filter(|(page, _)| page.ends_with(".html"))
        else {
            continue;
        };
        let path = rest.split('<').next().unwrap_or_default();
        if page.rsplit('/').next().is_some_and(|file| file.starts_with("fn.")) {
            functions.push(path.to_owned());
        }
        let text = fs::read_to_string(folder.join(page))?;
        let Some((_, inherent)) = text.split_once("id=\"implementations-list\"") else { continue };
        let inherent = inherent.split("id=\"trait-implementations\"").next().unwrap_or_default();
        let inherent = inherent.split("id=\"deref-methods").next().unwrap_or_default();
        let methods = inherent.split("id=\"method.").skip(1).filter_map(|at| at.split('"').next());
        let owner = path.rsplit("::").next().unwrap_or(path);
        functions.extend(methods.map(|method| format!("{owner}::{method}")));
    }
    Ok(functions)
}
