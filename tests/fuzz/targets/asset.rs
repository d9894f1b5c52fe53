//! Assets with a true checksum. One that opens must be safe to draw and to break.
#![no_main]

use std::hint::black_box;

use brisance::body::{Asset, Body};
use brisance_fuzz::stored::{ASSETS, damaged, fight, seal};

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    let mut bytes = damaged(&ASSETS[script.len() % 2], script);
    let claimed = bytes
        .get(12..)
        .and_then(|rest| rest.first_chunk())
        .map_or(0, |&word| u32::from_le_bytes(word));
    seal(&mut bytes, 16, 20..claimed as usize);
    let asset = match Asset::open(&bytes) {
        Ok(asset) => asset,
        Err(error) => return assert!(script.len() >= 7, "the undamaged asset: {error}"),
    };
    black_box(asset.material_names().count());
    for fragment in asset.fragments() {
        let (mesh, hull) = (fragment.mesh(), fragment.hull());
        for vertex in mesh.triangles().flatten() {
            assert!(mesh.position(vertex).unwrap().iter().all(|value| value.is_finite()));
            black_box((
                mesh.normal(vertex),
                mesh.colour(vertex),
                mesh.tangent(vertex),
                mesh.uv(vertex, 0),
            ));
        }
        assert!(mesh.parts().all(|part| part.triangles().end <= mesh.triangle_count()));
        assert!(hull.triangles().flatten().all(|vertex| (vertex as usize) < hull.vertices().len()));
    }
    fight(&mut Body::new(asset, &mut vec![0; Body::state_bytes(&asset)]).unwrap());
});
