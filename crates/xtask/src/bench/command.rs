//! Times the `brisance` command, for which every fracture is the first in its process.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;

use super::rows::SEED;
use super::worker::Timing;
use crate::shell::{Run, read_text};

/// The task that takes the processor time of the whole process.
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
        let (mut command, before) = (Command::new(program), seconds_of_children()?);
        command.args(options.split(' ')).args(output).current_dir(folder).read()?;
        anyhow::Ok(seconds_of_children()? - before)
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

#[cfg(not(unix))]
fn seconds_of_children() -> Result<f64> {
    anyhow::bail!("the command is timed only on Unix")
}

#[cfg(unix)]
fn seconds_of_children() -> Result<f64> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
}
