//! Assets with a true checksum. One that opens must be safe to draw, to break and to shoot.
#![no_main]

use std::hint::black_box;

use brisance::body::{Asset, Body};
use brisance_fuzz::game::{Trust, is_safe_to_draw, moves_and_edits, play};
use brisance_fuzz::stored::{ASSETS, damaged, seal};

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    let (mut moves, edits) = moves_and_edits(script);
    let sound = &ASSETS[script.len() % ASSETS.len()];
    let mut bytes = damaged(sound, edits);
    let claimed = bytes
        .get(12..)
        .and_then(|rest| rest.first_chunk())
        .map_or(0, |&word| u32::from_le_bytes(word));
    seal(&mut bytes, 16, 20..claimed as usize);
    let asset = match Asset::open(&bytes) {
        Ok(asset) => asset,
        Err(error) => return assert!(bytes != *sound, "the undamaged asset: {error}"),
    };
    black_box((asset.material_names().count(), asset.anchors().count()));
    assert!(asset.whole_mesh().is_none_or(is_safe_to_draw));
    let trust = if bytes == *sound { Trust::Sound } else { Trust::Forged };
    let mut memory = vec![0; 2048 * (1 + moves.whole(31) % 32) as usize];
    play(&mut Body::with_pool(asset, &mut memory).unwrap(), &mut moves, trust);
});
