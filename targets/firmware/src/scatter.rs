//! Scattering in steps, beside the cut of the same sites.
//!
//! The input is a [`Job`], and the solid.

use brisance::{Error, Fracture, Pattern, Scatter, Solid};

use crate::{Tally, cut};

/// Little-endian words: the count of sites, the place of the pattern in [`suite::patterns`], and the
/// low and the high half of the seed.
type Job = [[u8; 4]; 4];

/// All that the image `scatter` does.
pub fn scatter(board: board::Board) -> Result<(), Error> {
    let malformed = Error::invalid_argument("input", "a job and a solid");
    let (job, stored) = board.input.split_at_checked(size_of::<Job>()).ok_or(malformed)?;
    let job: Job = bytemuck::try_pod_read_unaligned(job).map_err(|_| malformed)?;
    let [cells, place, low, high] = job.map(u32::from_le_bytes);
    let room = board.memory.split_at_mut_checked(cells as usize * size_of::<[f32; 3]>());
    let (sites, workspace) = room.ok_or(Error::OUTPUT_TOO_SMALL)?;
    let sites = bytemuck::try_cast_slice_mut(sites).map_err(|_| malformed)?;

    let solid = Solid::open(stored)?;
    let pattern = suite::patterns::at(place as usize, &solid).ok_or(malformed)?;
    let pattern = pattern.seed(u64::from(high) << 32 | u64::from(low));
    let mut scattering = Tally::default();
    let sites = in_steps(&solid, &pattern, sites, &mut scattering)?;
    defmt::info!(
        "sites={=u64:016x} scattering={=u64} scattering_steps={=u32} largest_scattering_step={=u64}",
        suite::patterns::digest(sites),
        scattering.work,
        scattering.steps,
        scattering.largest_step
    );

    let mut tally = Tally::default();
    cut(Fracture::new, (stored, sites), workspace, &mut tally, |_, _| Ok(()))?;
    tally.log();
    Ok(())
}

/// Not inlined, so that what it keeps on the stack is not there during the cut.
#[inline(never)]
pub(crate) fn in_steps<'s>(
    solid: &Solid<'_>,
    pattern: &Pattern,
    sites: &'s mut [[f32; 3]],
    tally: &mut Tally,
) -> Result<&'s [[f32; 3]], Error> {
    let mut scatter = Scatter::new(solid, pattern, sites);
    while !tally.count(|| scatter.step())? {}
    let count = scatter.site_count();
    Ok(sites.get(..count).unwrap_or_default())
}
