//! Fractures a solid that lies in flash, in a static buffer. No allocator is linked.
#![no_std]
#![no_main]

use brisance::{Digest, Error, Fracture, Pattern, Solid};
use cortex_m as _;
use defmt_semihosting as _;

/// From `brisance prepare examples/models/block.obj -o block.solid`.
static BLOCK: &[u8] = include_bytes!("../../block.solid");

/// `brisance plan examples/models/block.obj --cells 16` says what is enough.
const WORKSPACE_BYTES: usize = 16 * 1024;

#[cortex_m_rt::entry]
fn main() -> ! {
    // `entry` turns this into a `&'static mut`.
    static mut WORKSPACE: [u8; WORKSPACE_BYTES] = [0; WORKSPACE_BYTES];

    let result = shatter(WORKSPACE).inspect_err(|error| defmt::error!("{}", error));
    semihosting::process::exit(result.is_err().into())
}

fn shatter(workspace: &mut [u8]) -> Result<(), Error> {
    let solid = Solid::open(BLOCK)?;
    let mut sites = [[0.0; 3]; 16];
    let sites = Pattern::uniform().seed(7).scatter(&solid, &mut sites)?;

    let mut digest = Digest::new();
    let mut fracture = Fracture::new(&solid, sites, workspace)?;
    while let Some(fragment) = fracture.next_fragment()? {
        // The next fragment overwrites this one: draw it, or copy what you need.
        defmt::info!("cell {} has {} triangles", fragment.cell(), fragment.triangles().len());
        digest.add(&fragment);
    }
    defmt::info!("digest={:016x} workspace_bytes={}", digest.value(), fracture.workspace_bytes());
    Ok(())
}
