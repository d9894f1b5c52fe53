//! `cargo xtask bench`: Brisance and its peers in turn, on the same inputs. It fails if a row
//! misses its figure.

mod command;
mod devices;
mod plot;
mod rows;
mod worker;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use devices::{BOARD_ROWS, WALL};
use rows::{RACES, Race, SCALINGS, Scaling};
use worker::{Job, Program, Timing, Workers};

/// Options of `cargo xtask bench`.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cargo xtask bench elephant\n  cargo xtask bench m4 delaunay")]
pub struct Args {
    /// Run only the rows whose names hold one of these, in either case
    filters: Vec<String>,
    /// How often each contender takes its turn. Its best time counts. Single runs get twice as many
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
    let names: Vec<_> = names.chain(BOARD_ROWS.iter().map(|row| row.name)).chain([WALL]).collect();
    ensure!(names.iter().any(|name| chosen(name)), "no row matches:\n{}", names.join("\n"));

    let (workers, verdicts) = (&mut Workers::new(args.rounds), &mut Verdicts::default());
    heading(&races, "work | Brisance, ms | against | its ms | ratio | must reach | goal");
    let bars = races.iter().map(|row| race(row, workers, verdicts)).collect::<Result<Vec<_>>>()?;
    heading(&scalings, "ten times the | ms | ratio | workspace, bytes | ratio | at most");
    scalings.iter().try_for_each(|row| scaling(row, workers, verdicts))?;
    heading(&boards, devices::BOARD_COLUMNS);
    boards.iter().try_for_each(|row| devices::on_board(row, verdicts))?;
    if chosen(WALL) {
        heading(&[WALL], devices::WALL_COLUMNS);
        devices::wall_asset(verdicts);
    }
    if let Some(path) = &args.plot {
        std::fs::write(path, plot::svg(&bars.into_iter().flatten().collect::<Vec<_>>()))?;
    }
    verdicts.all_met()
}

fn heading<T>(rows: &[T], columns: &str) {
    if !rows.is_empty() {
        println!("\n| {columns} |\n| --- |{}", " --: |".repeat(columns.matches('|').count()));
    }
}

/// The rows that missed their figures.
#[derive(Default)]
struct Verdicts(Vec<&'static str>);

impl Verdicts {
    /// Gives what to print after the figure.
    fn add(&mut self, row: &'static str, is_met: bool) -> &'static str {
        self.0.extend((!is_met).then_some(row));
        if is_met { "" } else { " (missed)" }
    }

    fn all_met(&self) -> Result<()> {
        ensure!(self.0.is_empty(), "these rows missed their figures:\n{}", self.0.join("\n"));
        Ok(())
    }
}

/// Milliseconds to three figures or more.
fn ms(timing: &Timing) -> String {
    let ms = timing.seconds * 1e3;
    format!("{ms:.*}", (2.0 - ms.log10().floor()).clamp(0.0, 4.0) as usize)
}

fn race(row: &Race, workers: &mut Workers, verdicts: &mut Verdicts) -> Result<Option<plot::Bar>> {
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
        row.must_reach.map(|least| least.to_string()).unwrap_or_default(),
        verdicts.add(row.name, row.must_reach.is_none_or(|least| ratio >= least)),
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

fn scaling(row: &Scaling, workers: &mut Workers, verdicts: &mut Verdicts) -> Result<()> {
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
        verdicts.add(row.name, time.max(memory) <= row.at_most)
    );
    Ok(())
}

#[test]
fn a_missed_row_fails_the_run_by_name() {
    let mut verdicts = Verdicts::default();
    assert_eq!(verdicts.add("cube", true), "");
    assert!(verdicts.all_met().is_ok());
    assert_eq!(verdicts.add("torus", false), " (missed)");
    assert!(verdicts.all_met().is_err_and(|error| error.to_string().ends_with(":\ntorus")));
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
