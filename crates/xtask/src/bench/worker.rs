//! Builds and runs the contenders. `crates/bench/src/main.rs` describes what they read and print.

use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::setup::{python, require};
use crate::shell::{Run, artefact, command, root, scratch};
use crate::web;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Program {
    Brisance,
    /// Our command.
    Command,
    Manifold,
    Cgal,
    Voro,
    Blast,
    /// Our npm package.
    Package,
    Pinata,
}

#[derive(Clone, Copy)]
pub struct Job {
    pub program: Program,
    pub task: &'static str,
    pub label: &'static str,
}

#[derive(serde::Deserialize)]
pub struct Timing {
    pub seconds: f64,
    pub volumes: Vec<f64>,
    #[serde(default)]
    pub bytes: u64,
}

pub struct Workers {
    rounds: u32,
    /// The program and first arguments of each contender that has been built.
    built: HashMap<Program, Vec<PathBuf>>,
}

impl Workers {
    pub fn new(rounds: u32) -> Self {
        Self { rounds, built: HashMap::new() }
    }

    /// The best time of each job on its folder. They take turns, so that a busy spell on the
    /// machine falls on all of them, and a quiet one too.
    pub fn best_in_turn(&mut self, jobs: &[(Job, &Path)]) -> Result<Vec<Timing>> {
        // Beside the command, which cannot repeat its work, no peer does.
        let is_once = jobs.iter().any(|(job, _)| job.program == Program::Command);
        let (more, turns): (&[&str], _) = if is_once { (&["once"], 2) } else { (&[], 1) };
        let first = jobs.iter().map(|&(job, folder)| self.run(job, folder, more));
        let mut best = first.collect::<Result<Vec<_>>>()?;
        for _ in 1..turns * self.rounds {
            for (index, &(job, folder)) in jobs.iter().enumerate() {
                // A peer's method that takes over twice its other's time will not catch up.
                let outclassed = jobs.iter().zip(&best).any(|((other, _), timing)| {
                    other.program == job.program && 2.0 * timing.seconds < best[index].seconds
                });
                if job.program == Program::Brisance || !outclassed {
                    best[index].seconds =
                        best[index].seconds.min(self.run(job, folder, more)?.seconds);
                }
            }
        }
        Ok(best)
    }

    /// The best time of a job on each of two folders, each run once in a new process. In repeats,
    /// the allocator would keep the smaller one's memory and ask the system anew for the larger's.
    pub fn best_afresh(&mut self, job: Job, folders: [&Path; 2]) -> Result<[Timing; 2]> {
        let mut best =
            [self.run(job, folders[0], &["once"])?, self.run(job, folders[1], &["once"])?];
        for _ in 1..4 * self.rounds {
            for (best, folder) in best.iter_mut().zip(folders) {
                best.seconds = best.seconds.min(self.run(job, folder, &["once"])?.seconds);
            }
        }
        Ok(best)
    }

    fn run(&mut self, job: Job, folder: &Path, more: &[&str]) -> Result<Timing> {
        let words = match self.built.entry(job.program) {
            Entry::Occupied(built) => built.into_mut(),
            Entry::Vacant(slot) => slot.insert(build(job.program)?),
        };
        if job.program == Program::Command {
            return super::command::time(&words[0], job.task, folder);
        }
        let output = Command::new(&words[0])
            .args(&words[1..])
            .arg(job.task)
            .arg(folder)
            .args(more)
            .read()?;
        serde_json::from_str(&output).with_context(|| format!("{} gave no timing", job.label))
    }
}

fn peer(file: &str) -> PathBuf {
    root("crates/bench/peers").join(file)
}

fn build(program: Program) -> Result<Vec<PathBuf>> {
    Ok(match program {
        Program::Brisance => {
            vec![artefact(
                &mut command("cargo build --quiet --release --package bench --bin bench"),
                &[],
            )?]
        }
        Program::Command => {
            vec![artefact(&mut command("cargo build --quiet --release --bin brisance"), &[])?]
        }
        Program::Manifold => {
            vec![python("peers", &peer("requirements.txt"))?.join("python"), peer("manifold.py")]
        }
        Program::Blast => {
            require(&["c++"])?;
            let line = "cargo build --quiet --release --package bench --features blast --bin blast";
            vec![artefact(&mut command(line), &[])?]
        }
        Program::Package | Program::Pinata => {
            if program == Program::Package {
                web::build_modules(&["cutter"])?;
            }
            vec!["node".into(), web::folder().join("bench/race.mjs")]
        }
        Program::Cgal => vec![compile("cgal", "/usr/include/CGAL", &["-lgmp", "-lmpfr"])?],
        Program::Voro => vec![compile("voro", "/usr/include/voro++", &["-l:libvoro++.a"])?],
    })
}

fn compile(name: &str, headers: &str, libraries: &[&str]) -> Result<PathBuf> {
    let (source, program) = (peer(&format!("{name}.cpp")), scratch("bench")?.join(name));
    let modified = |path: &Path| path.metadata().and_then(|data| data.modified()).ok();
    if modified(&program) < modified(&source).max(modified(&peer("peer.h"))) {
        require(&["c++", headers])?;
        let mut compiler = command("c++ -std=c++17 -O3 -DNDEBUG -Wall -Wextra -o");
        compiler.arg(&program).arg(source).args(libraries).run()?;
    }
    Ok(program)
}
