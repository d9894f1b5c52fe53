//! Counts the instructions of shots, and the bytes that they take.
#![no_std]
#![no_main]

use brisance::bake::{Baker, Options};
use brisance::body::{self, Asset, Body};
use brisance::shot::{self, Shot};
use brisance::{Error, Fracture};
use fight::volley::{self, POOL_BYTES};

board::entry!(main);

#[derive(defmt::Format)]
enum Failure {
    Bake(Error),
    Body(body::Error),
}

fn main(board: board::Board) -> Result<(), Failure> {
    let (output, memory) = board.memory.split_at_mut(board.memory.len() / 2);
    let baked = fight::bake::<1>(volley::WALL, Options::new(), output, memory);
    ten_shots(baked.map_err(Failure::Bake)?.asset(), memory).map_err(Failure::Body)?;
    for columns in [4, 40, 400] {
        let asset = long_wall(columns, output, memory).map_err(Failure::Bake)?;
        one_shot(asset, columns, memory).map_err(Failure::Body)?;
    }
    Ok(())
}

/// No debris is released.
fn ten_shots(asset: Asset<'_>, memory: &mut [u8]) -> Result<(), body::Error> {
    let (state, workspace) = memory.split_at_mut(Body::state_bytes(&asset) + POOL_BYTES);
    let mut body = Body::with_pool(asset, state)?;
    for shot in volley::shots() {
        let (fired, count) = board::count(|| volley::fire(&mut body, &shot, workspace));
        let (report, loose) = fired?;
        defmt::info!(
            "shot {=u32} {=u32} {=u64} {=usize} {=usize} {=u8}",
            report.divided(),
            loose,
            count,
            POOL_BYTES - body.view().pool_free_bytes(),
            report.workspace_bytes(),
            report.fallback().is_some().into()
        );
    }
    Ok(())
}

/// A wall of three rows of fragments a metre wide. All walls are alike at their left ends.
fn long_wall<'a>(
    columns: usize,
    output: &'a mut [u8],
    memory: &mut [u8],
) -> Result<Asset<'a>, Error> {
    let (solid, memory) = fight::block([columns as f32, 3.0, 0.2], memory)?;
    let (sites, memory) = memory.split_at_mut(4 + 36 * columns);
    let sites = brisance_arena::view_mut::<[f32; 3]>(brisance_arena::words_in(sites));
    for (site, index) in sites.iter_mut().zip(0u16..) {
        let [column, row] = [index / 3, index % 3].map(f32::from);
        *site = [column + 0.3 * row + 0.2 - 0.5 * columns as f32, row + 0.5, 0.0];
    }
    let (cutting, baking) = memory.split_at_mut(memory.len() / 2);
    let options = Options::new().positions_only(true).hull_vertices(12).anchor_below(0.0);
    let mut baker = Baker::new(&solid, &options, output, baking)?;
    let mut fracture = Fracture::new(&solid, sites, cutting)?;
    while let Some(fragment) = fracture.next_fragment()? {
        baker.add(&fragment)?;
    }
    Ok(baker.finish()?.asset())
}

/// The mean of a few patterns, since a pattern depends on its place.
fn one_shot(asset: Asset<'_>, columns: usize, memory: &mut [u8]) -> Result<(), body::Error> {
    const SEEDS: u64 = 8;
    let (state, workspace) = memory.split_at_mut(Body::state_bytes(&asset) + POOL_BYTES);
    let (mut firing, mut splitting) = (0, 0);
    for seed in 0..SEEDS {
        let mut body = Body::with_pool(asset, state)?;
        let shot = Shot::sphere([2.5 - 0.5 * columns as f32, 1.5, 0.1], 0.25).seed(seed);
        let (fired, count) = board::count(|| shot::fire(&mut body, &shot, workspace));
        firing += fired.map(|_| count)?;
        splitting += board::count(|| while body.split().is_some() {}).1;
    }
    defmt::info!(
        "among {=u32} {=u64} {=u64}",
        asset.fragment_count(),
        firing / SEEDS,
        splitting / SEEDS
    );
    Ok(())
}
