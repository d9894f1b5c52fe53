//! Times the `brisance` command, for which every fracture is the first in its process.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use serde::Deserialize;

use super::rows::SEED;
use super::worker::Timing;
use crate::shell::{Run, read_text};

/// The task that is timed from the start of the process to its end.
pub const WHOLE: &str = "whole";

#[derive(Deserialize)]
struct Report {
    seconds: Seconds,
    sites: Vec<[f64; 3]>,
    fragments: Vec<Fragment>,
}

#[derive(Deserialize)]
struct Seconds {
    fracture: f64,
}

#[derive(Deserialize)]
struct Fragment {
    cells: [usize; 1],
    volume: f64,
}

/// Fractures the folder's `model.off` on one thread, at as many sites as the folder has. They are
/// the same ones, or the volumes would not agree.
pub fn time(program: &Path, task: &str, folder: &Path) -> Result<Timing> {
    let cells = folder.join("sites.f64").metadata()?.len() as usize / size_of::<[f64; 3]>();
    let fracture = |output: [&str; 2]| {
        let options = format!("fracture model.off --cells {cells} --seed {SEED} --threads 1");
        let (mut command, began) = (Command::new(program), Instant::now());
        command.args(options.split(' ')).args(output).current_dir(folder).read()?;
        anyhow::Ok(began.elapsed().as_secs_f64())
    };
    fracture(["--report", "report.json"])?;
    let report: Report = serde_json::from_str(&read_text(&folder.join("report.json"))?)?;
    let mut volumes = vec![0.0; report.sites.len()];
    report.fragments.iter().for_each(|fragment| volumes[fragment.cells[0]] += fragment.volume);
    let seconds = match task {
        WHOLE => fracture(["-o", "pieces.glb"])?,
        _ => report.seconds.fracture,
    };
    Ok(Timing { seconds, volumes, bytes: 0 })
}
