//! Borrows the workspace from a heap for one fracture, and gives it back.
#![no_std]
#![no_main]

extern crate alloc;

use alloc::{vec, vec::Vec};

use brisance::{Digest, Error, Fracture, Pattern, Solid, estimate};
use cortex_m as _;
use defmt_semihosting as _;
use embedded_alloc::LlffHeap;

/// From `brisance prepare examples/models/block.obj -o block.solid`.
static BLOCK: &[u8] = include_bytes!("../../block.solid");

#[global_allocator]
static HEAP: LlffHeap = LlffHeap::empty();

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: this runs once, before anything is allocated.
    unsafe {
        embedded_alloc::init!(HEAP, 32 * 1024);
    }
    let result = shatter(16).inspect_err(|error| defmt::error!("{}", error));
    defmt::info!("heap_in_use={}", HEAP.used());
    semihosting::process::exit(result.is_err().into())
}

fn shatter(cells: usize) -> Result<(), Error> {
    let solid = Solid::open(BLOCK)?;
    let mut room = vec![[0.0; 3]; cells];
    let mut sites = Pattern::uniform().seed(7).scatter(&solid, &mut room)?;

    let bytes = estimate::workspace_bytes(&solid, cells);
    let mut workspace = Vec::new();
    workspace.try_reserve_exact(bytes).map_err(|_| Error::WorkspaceTooSmall)?;
    workspace.resize(bytes, 0);
    loop {
        match cut(&solid, sites, &mut workspace) {
            // The estimate is rarely short. When it is, fewer sites usually fit.
            Err(Error::WorkspaceTooSmall) if sites.len() > 1 => sites = &sites[..sites.len() / 2],
            result => return result,
        }
    }
}

fn cut(solid: &Solid<'_>, sites: &[[f32; 3]], workspace: &mut [u8]) -> Result<(), Error> {
    let mut digest = Digest::new();
    let mut fracture = Fracture::new(solid, sites, workspace)?;
    while let Some(fragment) = fracture.next_fragment()? {
        digest.add(&fragment);
    }
    defmt::info!("digest={:016x} workspace_bytes={}", digest.value(), fracture.workspace_bytes());
    Ok(())
}
