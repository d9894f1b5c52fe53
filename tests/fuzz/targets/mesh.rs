//! OBJ with its MTL, OFF, PLY and STL. The first byte picks the format.
#![no_main]

use brisance_fuzz::files::{read_model, save};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((format, bytes)) = bytes.split_first() else { return };
    let name = ["a.obj", "a.off", "a.ply", "a.stl"][usize::from(format % 4)];
    if name == "a.obj" {
        // Each reader passes over the other's keywords.
        save("a.mtl", bytes);
    }
    read_model(name, bytes);
});
