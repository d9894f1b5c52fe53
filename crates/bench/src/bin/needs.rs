//! For `cargo xtask estimate`. Given a solid's file, a number of uniform sites and a number of
//! seeds, it prints the exact workspace for each seed.

use anyhow::{Result, bail};
use brisance::{Fracture, Pattern, Solid};

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [path, sites, seeds] = &arguments[..] else { bail!("run `cargo xtask estimate`") };
    let bytes = std::fs::read(path)?;
    let solid = Solid::open(&bytes)?;
    let (mut sites, mut workspace) = (vec![[0.0; 3]; sites.parse()?], vec![0; 1 << 26]);
    for seed in 0..seeds.parse()? {
        let sites = Pattern::uniform().seed(seed).scatter(&solid, &mut sites)?;
        let mut fracture = Fracture::new(&solid, sites, &mut workspace)?;
        while fracture.next_fragment()?.is_some() {}
        println!("{}", fracture.workspace_bytes());
    }
    Ok(())
}
