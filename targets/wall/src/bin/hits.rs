//! Counts the instructions of a hit and a split on 100 fragments.
#![no_std]
#![no_main]

use core::hint::black_box;

use brisance::bake::Options;
use brisance::body::{self, Body};

board::entry!(main);

#[derive(defmt::Format)]
enum Failure {
    Bake(brisance::Error),
    Body(body::Error),
}

fn main(board: board::Board) -> Result<(), Failure> {
    let (output, memory) = board.memory.split_at_mut(board.memory.len() / 2);
    for (shape, size) in fight::SHAPES {
        let baked = fight::bake::<100>(size, Options::new(), output, memory);
        let asset = baked.map_err(Failure::Bake)?.asset();
        defmt::info!(
            "{=str} has {=u32} fragments, {=u32} bonds and {=usize} bytes of state",
            shape,
            asset.fragment_count(),
            asset.bond_count(),
            Body::state_bytes(&asset)
        );
        for (name, hit) in fight::benchmarks(size) {
            let mut body = Body::new(asset, memory).map_err(Failure::Body)?;
            let (groups, count) = board::count(|| fight::strike(&mut body, black_box(&hit)));
            let groups = groups.map_err(Failure::Body)?;
            defmt::info!("hit {=str} {=str} {=u32} {=u64}", shape, name, groups, count);
        }
    }
    Ok(())
}
