//! Fractures the solid that the host put in flash, and logs what that costs.
//!
//! The input is a little-endian `u32` count of sites, the sites in our byte order, and the solid.
#![no_std]

mod bake;
mod scatter;

pub use bake::bake;
use brisance::{Digest, Error, Fracture, Fragment, Solid, Step};
pub use scatter::scatter;

#[derive(Default)]
struct Tally {
    digest: Digest,
    fragments: u32,
    steps: u32,
    work: u64,
    largest_step: u64,
}

impl Tally {
    #[inline(always)]
    fn count<T>(&mut self, step: impl FnOnce() -> T) -> T {
        let (result, taken) = board::count(step);
        self.steps += 1;
        self.work += taken;
        self.largest_step = self.largest_step.max(taken);
        result
    }

    fn log(&self) {
        defmt::info!(
            "{=istr}={=u64} steps={=u32} largest_step={=u64}",
            board::unit(),
            self.work,
            self.steps,
            self.largest_step
        );
    }
}

/// [`Fracture::new`], or another way to begin one.
pub trait Begin<'a>:
    FnOnce(&Solid<'a>, &'a [[f32; 3]], &'a mut [u8]) -> Result<Fracture<'a>, Error>
{
}

impl<'a, F> Begin<'a> for F where
    F: FnOnce(&Solid<'a>, &'a [[f32; 3]], &'a mut [u8]) -> Result<Fracture<'a>, Error>
{
}

/// All that such an image does.
#[inline(always)]
pub fn fracture(board: board::Board, new: impl Begin<'static>) -> Result<(), Error> {
    let malformed = Error::invalid_argument("input", "sites and a solid");
    let (sites, solid) = split(board.input).ok_or(malformed)?;
    defmt::info!(
        "cutting {=usize} cells in {=usize} bytes of RAM",
        sites.len(),
        board.memory.len()
    );

    let mut tally = Tally::default();
    cut(new, (solid, sites), board.memory, &mut tally, |_, _| Ok(()))?;
    tally.log();
    Ok(())
}

/// Gives each fragment to `take`, and logs the result.
#[inline(always)]
fn cut<'a>(
    new: impl Begin<'a>,
    (solid, sites): (&'a [u8], &'a [[f32; 3]]),
    workspace: &'a mut [u8],
    tally: &mut Tally,
    mut take: impl FnMut(&Fragment<'_>, &mut Tally) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut begun = begin(new, solid, sites, workspace, tally);
    // Borrowed where it lies: moving it out would put a second copy on the stack.
    let fracture = begun.as_mut().map_err(|error| *error)?;
    while advance(fracture, tally, &mut take)? {}
    defmt::info!(
        "fragments={=u32} digest={=u64:016x} workspace_bytes={=usize}",
        tally.fragments,
        tally.digest.value(),
        fracture.workspace_bytes()
    );
    Ok(())
}

/// Not inlined, so that what it keeps on the stack is not there during the steps.
#[inline(never)]
fn begin<'a>(
    new: impl Begin<'a>,
    solid: &'a [u8],
    sites: &'a [[f32; 3]],
    workspace: &'a mut [u8],
    tally: &mut Tally,
) -> Result<Fracture<'a>, Error> {
    let solid = Solid::open(solid)?;
    tally.count(|| new(&solid, sites, workspace))
}

/// Says whether there is more to do.
fn advance(
    fracture: &mut Fracture<'_>,
    tally: &mut Tally,
    take: &mut impl FnMut(&Fragment<'_>, &mut Tally) -> Result<(), Error>,
) -> Result<bool, Error> {
    let step = tally.count(|| fracture.step())?;
    if let Step::Fragment(fragment) = &step {
        tally.digest.add(fragment);
        tally.fragments += 1;
        take(fragment, tally)?;
    }
    Ok(!matches!(step, Step::Done))
}

fn split(input: &[u8]) -> Option<(&[[f32; 3]], &[u8])> {
    let (count, rest) = input.split_first_chunk()?;
    let length = (u32::from_le_bytes(*count) as usize).checked_mul(size_of::<[f32; 3]>())?;
    let (sites, solid) = rest.split_at_checked(length)?;
    Some((bytemuck::try_cast_slice(sites).ok()?, solid))
}
