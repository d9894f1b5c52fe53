//! Runs the demos of the breakable body, and counts the instructions of its hits.

mod shots;

use std::borrow::Cow;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use crate::board::{Board, Firmware};
use crate::shell::{Run, command, scratch};

/// The most instructions for a hit, its split and the masses. The cube has far more bonds to reach.
const BUDGETS: [(&str, u64); 2] = [("wall", 100_000), ("cube", 150_000)];
/// The side of a firmware pixel in the animation.
const ZOOM: usize = 3;
const FRAME_CENTISECONDS: u16 = 4;
/// A palette entry that the firmware leaves unused.
const UNCHANGED: u8 = 255;

/// Options of `cargo xtask demo`.
#[derive(clap::Args, Default)]
pub struct Args {
    /// Run only this one
    only: Option<Demo>,
    /// Where the wall's animation goes [default: target/demo/demo.gif]
    #[arg(long, short, value_name = "FILE.gif")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Demo {
    /// A wall is shot on an STM32F405
    Wall,
    /// The instructions of each kind of hit on a Cortex-M4
    Hits,
    /// The instructions and the bytes of shots on a Cortex-M4
    Shots,
    /// The instructions of a load solve on a Cortex-M4
    Load,
    /// Rapier simulates a struck column
    Rapier,
}

/// Runs the demos, and fails unless each does what it is there to show.
pub fn run(args: &Args) -> Result<()> {
    let wanted = |demo| args.only.is_none_or(|only| only == demo);
    if wanted(Demo::Wall) {
        wall(
            args.output
                .clone()
                .map_or_else(|| scratch("demo").map(|at| at.join("demo.gif")), Ok)?,
        )?;
    }
    if wanted(Demo::Hits) {
        hits()?;
    }
    if wanted(Demo::Shots) {
        shots::run()?;
    }
    if wanted(Demo::Load) {
        load()?;
    }
    if wanted(Demo::Rapier) {
        let mut cargo = command("cargo run --quiet --manifest-path examples/rapier/Cargo.toml");
        cargo.arg("--target-dir").arg(scratch("rapier")?).run()?;
    }
    Ok(())
}

fn wall(path: PathBuf) -> Result<()> {
    let firmware = Firmware::build(&Board::named("netduinoplus2")?, "wall", "wall")?;
    ensure!(!firmware.has_allocator()?, "the wall's firmware has an allocator");
    let log = firmware.run(&[])?;
    ensure!(log.number("frames")? > 1, "a shot was not spread over frames");
    let (loose, grounded) = (log.number("released")?, log.number("grounded")?);
    ensure!(loose >= 30 && grounded == loose, "of {loose} loose groups, {grounded} came down");
    let overloads: Vec<_> = log.lines.iter().filter(|line| line.contains("overloaded=")).collect();
    let stood = overloads.iter().filter(|line| line.contains("overloaded=0 ")).count();
    ensure!(stood + 1 == overloads.len(), "the wall did not stand until the last shot");
    let (broken, left) = (log.number("overloaded")?, log.number("per_cent_left")?);
    ensure!(broken > 0 && left < 10, "{left}% of the wall stands without its base");

    let (width, height) = (log.number("width")? as usize, log.number("height")? as usize);
    let (palette, pixels) = log.output.split_at_checked(3 * 256).context("no palette came")?;
    let frames: Vec<_> = pixels.chunks(width * height).collect();
    ensure!(pixels.len() % (width * height) == 0, "the last frame is cut short");
    let changes = frames.windows(2).filter(|pair| pair[0] != pair[1]).count();
    ensure!(changes >= 50, "only {changes} frames show anything new");
    fs::write(&path, animation(palette, &frames, width)?)
        .with_context(|| format!("cannot write {}", path.display()))?;
    println!(
        "{} frames in {}; flash_bytes={}",
        frames.len(),
        path.display(),
        firmware.flash_bytes()?
    );
    Ok(())
}

/// A looping GIF, in which each frame holds only the pixels that have changed.
pub fn animation(palette: &[u8], frames: &[&[u8]], width: usize) -> Result<Vec<u8>> {
    let size = [width, frames[0].len() / width].map(|side| (side * ZOOM) as u16);
    let mut gif = gif::Encoder::new(Vec::new(), size[0], size[1], palette)?;
    gif.set_repeat(gif::Repeat::Infinite)?;
    for (index, frame) in frames.iter().enumerate() {
        let mut pixels = frame.to_vec();
        if let Some(before) = index.checked_sub(1) {
            let same =
                pixels.iter_mut().zip(frames[before]).filter(|(now, before)| *now == *before);
            same.for_each(|(pixel, _)| *pixel = UNCHANGED);
        }
        let rows = pixels.chunks(width).flat_map(|row| [row; ZOOM]);
        let is_last = index + 1 == frames.len();
        gif.write_frame(&gif::Frame {
            width: size[0],
            height: size[1],
            delay: if is_last { 100 } else { FRAME_CENTISECONDS },
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer: Cow::Owned(rows.flatten().flat_map(|&pixel| [pixel; ZOOM]).collect()),
            ..gif::Frame::default()
        })?;
    }
    Ok(gif.into_inner()?)
}

fn hits() -> Result<()> {
    let log = Firmware::build(&Board::named("mps2-an386")?, "wall", "hits")?.run_quietly(&[])?;
    let mut counts = Vec::new();
    for line in &log.lines {
        let Some((_, row)) = line.split_once("hit ") else {
            if line.contains("fragments") {
                println!("{line}");
            }
            continue;
        };
        let [shape, hit, groups, count] = row.split(' ').collect::<Vec<_>>()[..] else {
            bail!("cannot read the firmware's line `{line}`");
        };
        println!("  {hit:8} {groups:>3} groups {count:>7} instructions");
        ensure!(groups.parse::<u32>()? >= 2, "the {hit} did not break the {shape}");
        counts.push((shape, count.parse::<u64>()?, hit));
    }
    for (shape, budget) in BUDGETS {
        let costliest = counts.iter().filter(|count| count.0 == shape).max();
        let &(_, count, hit) =
            costliest.with_context(|| format!("no hit on the {shape} was counted"))?;
        ensure!(count <= budget, "the {hit} on the {shape} is over {budget} instructions");
    }
    Ok(())
}

fn load() -> Result<()> {
    let log = Firmware::build(&Board::named("mps2-an386")?, "wall", "load")?.run(&[])?;
    ensure!(log.number("workspace_bytes")? <= 48 * 1024, "the load solver needs over 48 KiB");
    for case in ["first", "whole", "holed", "undercut"] {
        let number = |key: &str| log.number(&format!("{case}.{key}"));
        ensure!(log.text(&format!("{case}.converged"))? == "true", "{case}: it did not converge");
        ensure!((number("broken")? > 0) == (case == "undercut"), "{case}: the wrong wall fell");
        ensure!(number("step")? <= 200_000, "{case}: a step is over 200,000 instructions");
        if ["whole", "holed"].contains(&case) {
            ensure!(number("instructions")? <= 3_500_000, "{case}: over 3.5 M instructions");
        }
    }
    Ok(())
}
