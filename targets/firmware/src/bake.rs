//! The whole path from a solid to a body that can be hit, with the default options.
//!
//! The input is a [`Job`], and the solid.

use brisance::bake::{Baker, Options};
use brisance::body::{self, Asset, Body};
use brisance::{Error, Fracture, Pattern, Solid};

use crate::{Tally, cut, scatter};

/// Little-endian words: the count of sites, the bytes of the asset and of the baker's workspace,
/// and the low and the high half of the seed.
type Job = [[u8; 4]; 5];

/// All that the image `bake` does.
pub fn bake(board: board::Board) -> Result<(), Error> {
    let malformed = Error::invalid_argument("input", "a job and a solid");
    let (job, stored) = board.input.split_at_checked(size_of::<Job>()).ok_or(malformed)?;
    let job: Job = bytemuck::try_pod_read_unaligned(job).map_err(|_| malformed)?;
    let [cells, asset_bytes, baking_bytes, low, high] = job.map(u32::from_le_bytes);
    let pattern = Pattern::uniform().seed(u64::from(high) << 32 | u64::from(low));
    defmt::info!("baking {=u32} cells in {=usize} bytes of RAM", cells, board.memory.len());

    let mut memory = board.memory;
    let mut take = |bytes: usize| memory.split_off_mut(..bytes).ok_or(Error::OUTPUT_TOO_SMALL);
    let sites = take(cells as usize * size_of::<[f32; 3]>())?;
    let sites = bytemuck::try_cast_slice_mut(sites).map_err(|_| malformed)?;
    let (output, baking) = (take(asset_bytes as usize)?, take(baking_bytes as usize)?);

    let (solid, tally) = (Solid::open(stored)?, &mut Tally::default());
    let sites = scatter::in_steps(&solid, &pattern, sites, tally)?;
    let scattering = tally.work;
    let mut baker = tally.count(|| Baker::new(&solid, &Options::new(), output, baking))?;
    let mut adding = tally.work - scattering;
    cut(Fracture::new, (stored, sites), memory, tally, |fragment, tally| {
        let before = tally.work;
        tally.count(|| baker.add(fragment))?;
        adding += tally.work - before;
        Ok(())
    })?;
    let added = tally.work;
    let earlier_largest = core::mem::take(&mut tally.largest_step);
    while !tally.count(|| baker.step())? {}
    let baked = tally.count(|| baker.finish())?;
    let finished = tally.work;
    defmt::info!(
        "asset_bytes={=usize} asset_checksum={=u32} baker_workspace_bytes={=usize}",
        baked.asset().as_bytes().len(),
        baked.asset().checksum(),
        baked.workspace_bytes()
    );
    open(baked.asset().as_bytes(), memory, tally).map_err(|error| {
        defmt::error!("{}", error);
        Error::invalid_argument("asset", "one that opens")
    })?;
    defmt::info!(
        "scattering={=u64} cutting={=u64} adding={=u64} finishing={=u64} opening={=u64}",
        scattering,
        added - adding - scattering,
        adding,
        finished - added,
        tally.work - finished
    );
    defmt::info!("largest_finishing_step={=u64}", tally.largest_step);
    tally.largest_step = tally.largest_step.max(earlier_largest);
    tally.log();
    Ok(())
}

/// Makes a body where the cut had its workspace. The bytes were just baked, so they are trusted.
#[inline(never)]
fn open(bytes: &[u8], state: &mut [u8], tally: &mut Tally) -> Result<(), body::Error> {
    let asset = tally.count(|| Asset::open_trusted(bytes))?;
    tally.count(|| Body::new(asset, state))?;
    // This shows that the bytes are those of their checksum, and is no part of the path.
    let (checked, work) = board::count(|| Asset::open(bytes));
    defmt::info!("checked_open={=u64}", work);
    checked.map(drop)
}
