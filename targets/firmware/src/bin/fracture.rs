//! Fractures the solid that the host put in flash, and nothing else: this is the measured image.
//!
//! The input is a `u32` count of sites, the sites, and the solid.
#![no_std]
#![no_main]

use brisance::{Digest, Error, Fracture, Solid, Step};

board::entry!(main);

fn main(board: board::Board) -> Result<(), Error> {
    let malformed = Error::InvalidArgument { name: "input", expected: "sites and a solid" };
    let (sites, solid) = split(board.input).ok_or(malformed)?;
    let solid = Solid::open(solid)?;
    defmt::info!(
        "cutting {=usize} triangles with {=usize} sites in {=usize} bytes of RAM",
        solid.triangle_count(),
        sites.len(),
        board.memory.len()
    );

    let (fracture, mut instructions) = board::count(|| Fracture::new(&solid, sites, board.memory));
    let mut fracture = fracture?;
    let (mut digest, mut fragments, mut steps, mut largest) = (Digest::new(), 0, 0, instructions);
    loop {
        let fracture = &mut fracture;
        let (step, taken) = board::count(move || fracture.step());
        (instructions, largest, steps) = (instructions + taken, largest.max(taken), steps + 1);
        match step? {
            Step::Fragment(fragment) => {
                digest.add(&fragment);
                fragments += 1;
            }
            Step::Done => break,
            Step::Working => {}
        }
    }
    defmt::info!(
        "fragments={=u32} digest={=u64:016x} workspace_bytes={=usize}",
        fragments,
        digest.value(),
        fracture.workspace_bytes()
    );
    defmt::info!(
        "instructions={=u64} steps={=u32} largest_step={=u64}",
        instructions,
        steps,
        largest
    );
    Ok(())
}

fn split(input: &[u8]) -> Option<(&[[f32; 3]], &[u8])> {
    let (count, rest) = input.split_first_chunk()?;
    let length = (u32::from_le_bytes(*count) as usize).checked_mul(size_of::<[f32; 3]>())?;
    let (sites, solid) = rest.split_at_checked(length)?;
    Some((bytemuck::try_cast_slice(sites).ok()?, solid))
}
