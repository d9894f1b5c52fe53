//! `cargo xtask estimate`: how often the estimate of the workspace falls short.

use anyhow::Result;
use brisance::estimate::workspace_bytes;
use brisance_host::cut::Cutter;

use crate::docs::{grouped, update_table};
use crate::shapes::{self, load, scatter};
use crate::shell::root;

/// Options of `cargo xtask estimate`.
#[derive(clap::Args)]
pub struct Args {
    /// How many seeds to try for each row
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..))]
    seeds: u32,
}

pub fn run(args: &Args) -> Result<()> {
    let example = |name| load(&root(format!("examples/models/{name}.obj")));
    let (block, pane, vase) = (example("block")?, example("pane")?, example("vase")?);
    let models = [
        ("block", block.solid(), 16),
        ("block", block.solid(), 100),
        ("pane", pane.solid(), 32),
        ("torus", shapes::torus(32, 16).solid(), 32),
        ("vase", vase.solid(), 16),
    ];
    let mut rows = Vec::new();
    for (name, solid, sites) in models {
        let need =
            |seed| Ok(Cutter::new().cut(&solid, &scatter(&solid, sites, seed)?)?.workspace_bytes());
        let mut needs = (0..args.seeds.into()).map(need).collect::<Result<Vec<usize>>>()?;
        needs.sort_unstable();
        let estimate = workspace_bytes(&solid, sites);
        let (median, most) = (needs[needs.len() / 2], needs[needs.len() - 1]);
        let short = needs.iter().filter(|&&need| need > estimate).count();
        let figures = [solid.triangle_count(), sites, median, most, estimate, short];
        let figures = figures.map(|figure| grouped(figure as u64)).join(" | ");
        rows.push(format!("| {name} | {figures} of {} |", grouped(args.seeds.into())));
    }
    let heading = "| model | triangles | sites | median need | largest need | estimate | too small |\n\
                   | --- | --: | --: | --: | --: | --: | --: |";
    update_table("docs/memory.md", heading, &rows)
}
