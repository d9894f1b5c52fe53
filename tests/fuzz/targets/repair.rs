//! Repair of triangles and boxes on a small lattice, where every kind of tie is common. Whatever it
//! returns must be a solid.
#![no_main]

use brisance::Solid;
use brisance_host::model::Surface;
use brisance_host::repair::Repair;

const FACES: [[u32; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// Two bits for each axis, and two for a hairline shift.
fn point(byte: u8) -> [f32; 3] {
    let shift = [0.0, 0.0, 2e-5, 1e-3][usize::from(byte >> 6)];
    [0, 2, 4].map(|bits| f32::from(byte >> bits & 3) + shift)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut surface = Surface::default();
    for &[kind, a, b, c] in bytes.as_chunks().0.iter().take(6) {
        let first = surface.positions.len() as u32;
        if kind % 2 == 0 {
            surface.positions.extend([a, b, c].map(point));
            surface.triangles.push([first, first + 1, first + 2]);
            continue;
        }
        let corner = |bits: usize| [0, 1, 2].map(|axis| point([a, b][bits >> axis & 1])[axis]);
        surface.positions.extend((0..8).map(corner));
        for (_, face) in FACES.iter().enumerate().filter(|(face, _)| c >> face & 1 == 0) {
            let [a, b, c, d] = face.map(|corner| first + corner);
            surface.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    surface.normals = surface.positions.clone();
    let repair = if bytes.len() % 4 == 3 { Repair::new().thickness(0.3) } else { Repair::new() };
    if let Ok(repaired) = repair.run(surface) {
        let mesh = repaired.surface.mesh();
        Solid::prepare(&mesh, &mut vec![0; mesh.prepare_bytes()]).unwrap();
    }
});
