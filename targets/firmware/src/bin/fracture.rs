//! Fractures the solid that the host put in flash, and nothing else: this is the measured image.
#![no_std]
#![no_main]

board::entry!(main);

fn main(board: board::Board) -> Result<(), brisance::Error> {
    firmware::fracture(board, brisance::Fracture::new)
}
