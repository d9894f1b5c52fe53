//! Prepared solids with a true checksum. One that opens must fracture with no panic or hang.
#![no_main]

use std::hint::black_box;

use brisance::{Fracture, Interior, Solid};
use brisance_fuzz::stored::{SITES, SOLIDS, damaged, seal};

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    let mut bytes = damaged(&SOLIDS[script.len() % 2], script);
    let length = bytes.len();
    seal(&mut bytes, 12, 16..length);
    let solid = match Solid::open(&bytes) {
        Ok(solid) => solid,
        Err(error) => return assert!(script.len() >= 7, "the undamaged solid: {error}"),
    };
    black_box(SITES.map(|site| solid.contains(site)));
    let mut workspace = vec![0; 1 << 16];
    let Ok(mut fracture) = Fracture::new(&solid, &SITES, &mut workspace) else { return };
    while let Ok(Some(fragment)) = fracture.next_fragment() {
        black_box(fragment.mass_properties());
        for triangle in 0..fragment.triangles().len() {
            black_box(fragment.triangle_vertices(triangle, &Interior::planar(1.0)));
        }
    }
});
