//! As `fracture`, with cuts of the natural roughness.
#![no_std]
#![no_main]

use brisance::{Error, Fracture, Rough};

board::entry!(main);

fn main(board: board::Board) -> Result<(), Error> {
    firmware::fracture(board, |solid, sites, memory| {
        Fracture::rough(solid, sites, &Rough::new(1.0), memory)
    })
}
