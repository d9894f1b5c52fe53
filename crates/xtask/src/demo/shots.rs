//! Counts what shots cost on a Cortex-M4.

use anyhow::{Result, ensure};

use crate::board::{Board, Firmware};

/// The most instructions for a shot with its split.
const BUDGET: u64 = 4_000_000;
/// The most instructions that a shot may spend on each fragment that it misses.
const MISS_BUDGET: u64 = 100;

pub fn run() -> Result<()> {
    let log = Firmware::build(&Board::named("mps2-an386")?, "wall", "shots")?.run_quietly(&[])?;
    let rows = |name: &str| -> Vec<Vec<u64>> {
        let rows = log.lines.iter().filter_map(|line| Some(line.split_once(name)?.1));
        rows.map(|row| row.split(' ').filter_map(|number| number.parse().ok()).collect()).collect()
    };
    let (shots, walls) = (rows("shot "), rows("among "));
    println!(
        "fragments cut, pieces freed, instructions, bytes of pool and of workspace, fallbacks"
    );
    shots.iter().for_each(|row| println!("  {row:7?}"));
    println!("fragments in the wall, instructions of a shot and of its split");
    walls.iter().for_each(|row| println!("  {row:7?}"));
    let is_good = |row: &Vec<u64>| matches!(row[..], [_, freed, count, _, _, 0] if freed >= 4 && count <= BUDGET);
    ensure!(shots.len() == 10 && shots.iter().all(is_good), "a shot is over budget or fell short");
    let is_level =
        matches!(&walls[..], [few, .., many] if many[1] <= few[1] + MISS_BUDGET * many[0]);
    ensure!(is_level, "a shot spends over {MISS_BUDGET} instructions on a fragment that it misses");
    Ok(())
}
