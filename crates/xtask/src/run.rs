//! `cargo xtask run`: one fracture or bake on an emulated board or console.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use suite::patterns::NAMES;

use crate::board::{Board, Fracturer, Task};
use crate::shapes::load;

/// Options of `cargo xtask run`.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cargo xtask run mps2-an386 examples/models/vase.obj --cells 32"
)]
pub struct Args {
    /// gba, nds, ps1, gamecube, or a board of targets/boards.toml
    board: String,
    /// The model, which the host reads, repairs and prepares as `brisance fracture` does
    model: PathBuf,
    /// How many sites to scatter
    #[arg(long, value_name = "N")]
    cells: usize,
    /// Picks one of the many arrangements
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Make the cuts rough, as `--rough 1` does
    #[arg(long)]
    rough: bool,
    /// Count all from the solid to a body that can be hit: scattering, cutting, baking and opening
    #[arg(long, conflicts_with = "rough")]
    bake: bool,
    /// Also scatter the sites on the board, in this pattern, and count that beside the cut
    #[arg(long, value_name = "NAME", value_parser = NAMES, conflicts_with_all = ["rough", "bake"])]
    pattern: Option<String>,
    /// Also show where the instructions and the flash go (Arm boards)
    #[arg(long)]
    profile: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let board = Board::named(&args.board)?;
    ensure!(!(args.profile && board.is_console()), "only Arm boards in QEMU can be profiled");
    let most = board.flash.kib as usize * 1024 / size_of::<[f32; 3]>();
    ensure!((1..=most).contains(&args.cells), "give from 1 to {most} cells on {}", board.name);
    let subject = load(&args.model)?;
    let solid = subject.solid();
    let pattern = NAMES.into_iter().find(|&name| args.pattern.as_deref() == Some(name));
    let task = match args {
        Args { bake: true, .. } => Task::Baked,
        Args { rough: true, .. } => Task::Rough,
        _ => pattern.map_or(Task::Flat, Task::Scattered),
    };
    let fracturer = Fracturer::build(&board, task)?;
    let (measured, log) = fracturer.run(&solid, args.cells, args.seed)?;
    print!("{log}");
    if args.profile {
        fracturer.profile(&solid, args.cells, args.seed)?;
    }
    println!("{}", measured.to_json(&board));
    Ok(())
}
