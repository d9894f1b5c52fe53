//! `cargo xtask bench`: Brisance and its peers in turn, on the same inputs.

mod plot;
mod rows;
mod worker;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::board::{Board, Fracturer, Task};
use rows::{BOARD_ROWS, BoardRow, RACES, Race, SCALINGS, SEED, Scaling};
use worker::{Job, Program, Timing, Workers};

/// Options of `cargo xtask bench`.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cargo xtask bench elephant\n  cargo xtask bench m4 delaunay")]
pub struct Args {
    /// Run only the rows whose names hold one of these, in either case
    filters: Vec<String>,
    /// How often each contender takes its turn. Its best time counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Draw the ratios to the peers as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let chosen = |name: &str| {
        let holds = |filter: &String| name.to_lowercase().contains(&filter.to_lowercase());
        args.filters.is_empty() || args.filters.iter().any(holds)
    };
    let races: Vec<_> = RACES.iter().filter(|row| chosen(row.name)).collect();
    let scalings: Vec<_> = SCALINGS.iter().filter(|row| chosen(row.name)).collect();
    let boards: Vec<_> = BOARD_ROWS.iter().filter(|row| chosen(row.name)).collect();
    let names = RACES.iter().map(|row| row.name).chain(SCALINGS.iter().map(|row| row.name));
    let names: Vec<_> = names.chain(BOARD_ROWS.iter().map(|row| row.name)).collect();
    ensure!(names.iter().any(|name| chosen(name)), "no row matches:\n{}", names.join("\n"));

    let mut workers = Workers::new(args.rounds);
    heading(&races, "work | Brisance, ms | against | its ms | ratio | must reach | goal");
    let bars = races.iter().map(|row| race(row, &mut workers)).collect::<Result<Vec<_>>>()?;
    heading(&scalings, "ten times the | ms | ratio | workspace, bytes | ratio | at most");
    scalings.iter().try_for_each(|row| scaling(row, &mut workers))?;
    heading(&boards, "board and work | instructions | workspace, bytes | stack | flash | at most");
    boards.iter().try_for_each(|row| on_board(row))?;
    if let Some(path) = &args.plot {
        std::fs::write(path, plot::svg(&bars.into_iter().flatten().collect::<Vec<_>>()))?;
    }
    Ok(())
}

fn heading<T>(rows: &[T], columns: &str) {
    if !rows.is_empty() {
        println!("\n| {columns} |\n| --- |{}", " --: |".repeat(columns.matches('|').count()));
    }
}

fn verdict(met: bool) -> &'static str {
    if met { "" } else { " (missed)" }
}

/// Milliseconds to three figures or more.
fn ms(timing: &Timing) -> String {
    let ms = timing.seconds * 1e3;
    format!("{ms:.*}", (2.0 - ms.log10().floor()).clamp(0.0, 4.0) as usize)
}

fn race(row: &Race, workers: &mut Workers) -> Result<Option<plot::Bar>> {
    let folder = row.input.write()?;
    let jobs: Vec<_> = [row.ours].iter().chain(row.rivals).map(|&job| (job, &*folder)).collect();
    let mut timings = workers.best_in_turn(&jobs)?;
    for timing in timings.iter_mut().filter(|_| row.ours.task == rows::ROUGH) {
        timing.volumes = vec![timing.volumes.iter().sum()];
    }
    let (ours, rivals) = (&timings[0], row.rivals.iter().zip(&timings[1..]));
    rivals.clone().try_for_each(|(job, timing)| agree(row.name, ours, job, timing))?;

    let mut rivals: Vec<_> = rivals.collect();
    rivals.sort_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds));
    let (rival, best) = rivals[0];
    let others = rivals[1..].iter().map(|(job, timing)| format!(" ({}: {})", job.task, ms(timing)));
    let ratio = best.seconds / ours.seconds;
    println!(
        "| {} | {} | {} | {}{} | {ratio:.2} | {}{} | {} |",
        row.name,
        ms(ours),
        rival.label,
        ms(best),
        others.collect::<String>(),
        row.must_reach,
        verdict(ratio >= row.must_reach),
        row.goal.map(|goal| goal.to_string()).unwrap_or_default(),
    );
    let bar = plot::Bar { work: row.name, rival: rival.label, ratio };
    Ok((rival.program != Program::Brisance).then_some(bar))
}

/// A time counts only if the work was the same. Sites are rounded to our grid, hence the slack.
fn agree(work: &str, ours: &Timing, rival: &Job, theirs: &Timing) -> Result<()> {
    let (ours, theirs, rival) = (&ours.volumes, &theirs.volumes, rival.label);
    ensure!(!ours.is_empty() && ours.len() == theirs.len(), "{work}: {rival} has other cells");
    let mean = ours.iter().sum::<f64>() / ours.len() as f64;
    for (cell, (a, b)) in ours.iter().zip(theirs).enumerate() {
        let close = (a - b).abs() <= 1e-3 * mean;
        ensure!(close, "{work}: volume {cell} is {a} by Brisance and {b} by {rival}");
    }
    Ok(())
}

fn scaling(row: &Scaling, workers: &mut Workers) -> Result<()> {
    let (small, large) = (row.small.write()?, row.large.write()?);
    let [small, large] = &workers.best_afresh(row.job, [&small, &large])?;
    let (time, memory) = (large.seconds / small.seconds, large.bytes as f64 / small.bytes as f64);
    println!(
        "| {} | {} to {} | {time:.1} | {} to {} | {memory:.1} | {}{} |",
        row.name,
        ms(small),
        ms(large),
        small.bytes,
        large.bytes,
        row.at_most,
        verdict(time.max(memory) <= row.at_most)
    );
    Ok(())
}

fn on_board(row: &BoardRow) -> Result<()> {
    let mut buffer = Vec::new();
    let solid = row.model.shape()?.prepare(&mut buffer)?;
    let task = if row.is_rough { Task::Rough } else { Task::Flat };
    let (cost, _) =
        Fracturer::build(&Board::named(row.board)?, task)?.run(&solid, row.cells, SEED)?;
    let limit = row.limit.map(|(instructions, kib)| {
        let met = cost.work <= instructions && cost.workspace_bytes <= kib * 1024;
        format!("{} M, {kib} KiB{}", instructions as f64 / 1e6, verdict(met))
    });
    println!(
        "| {} | {} | {} | {} | {} | {} |",
        row.name,
        cost.work,
        cost.workspace_bytes,
        cost.stack_bytes,
        cost.flash_bytes,
        limit.unwrap_or_default()
    );
    Ok(())
}

#[test]
fn volumes_that_differ_are_refused() {
    let timing = |volumes: &[f64]| Timing { seconds: 1.0, bytes: 0, volumes: volumes.to_vec() };
    let agrees = |theirs| agree("", &timing(&[1.0, 3.0]), &RACES[0].rivals[0], &timing(theirs));
    assert!(agrees(&[1.0001, 3.0]).is_ok());
    for theirs in [&[3.0, 1.0][..], &[1.01, 3.0], &[1.0], &[1.0, f64::NAN]] {
        assert!(agrees(theirs).is_err());
    }
}
