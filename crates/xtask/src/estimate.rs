//! `cargo xtask estimate`: how often the estimate of the workspace falls short.

use std::process::Command;

use anyhow::Result;
use brisance::estimate::workspace_bytes;

use crate::docs::{grouped, update_table};
use crate::shapes::{self, load};
use crate::shell::{Run, artefact, command, root, scratch};

/// Options of `cargo xtask estimate`.
#[derive(clap::Args)]
pub struct Args {
    /// How many seeds to try for each row
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..))]
    seeds: u32,
}

pub fn run(args: &Args) -> Result<()> {
    let example = |name| {
        anyhow::Ok(load(&root(format!("examples/models/{name}.obj")))?.solid().as_bytes().to_vec())
    };
    let torus = shapes::torus(32, 16).prepare(&mut Vec::new())?.as_bytes().to_vec();
    let models = [
        ("block", example("block")?, &[16, 100][..]),
        ("pane", example("pane")?, &[32]),
        ("torus", torus, &[32]),
        ("vase", example("vase")?, &[16]),
    ];
    let needs = artefact(&mut command("cargo build --quiet --release -p bench --bin needs"), &[])?;
    let (file, mut rows) = (scratch("bench")?.join("estimate.solid"), Vec::new());
    for (name, bytes, counts) in models {
        std::fs::write(&file, &bytes)?;
        let solid = brisance::Solid::open(&bytes)?;
        for &sites in counts {
            let numbers = [sites, args.seeds as usize].map(|number| number.to_string());
            let text = Command::new(&needs).arg(&file).args(numbers).read()?;
            let mut needs = text.lines().map(str::parse).collect::<Result<Vec<usize>, _>>()?;
            needs.sort_unstable();
            let estimate = workspace_bytes(&solid, sites);
            let (median, most) = (needs[needs.len() / 2], needs[needs.len() - 1]);
            let short = needs.iter().filter(|&&need| need > estimate).count();
            let figures = [solid.triangle_count(), sites, median, most, estimate, short];
            let figures = figures.map(|figure| grouped(figure as u64)).join(" | ");
            rows.push(format!("| {name} | {figures} of {} |", grouped(args.seeds.into())));
        }
    }
    let heading = "| model | triangles | sites | median need | largest need | estimate | too small |\n\
                   | --- | --: | --: | --: | --: | --: | --: |";
    update_table("docs/memory.md", heading, &rows)
}
