//! Saved bodies with a true checksum. A refused one must leave the body as it was.
#![no_main]

use brisance::body::{Asset, Body, Hit};
use brisance_fuzz::stored::{ASSETS, damaged, fight, seal};

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    let asset = Asset::open(&ASSETS[0]).unwrap();
    let (mut state, mut saved) =
        (vec![0; Body::state_bytes(&asset)], vec![0; Body::saved_bytes(&asset)]);
    let mut body = Body::new(asset, &mut state).unwrap();
    for fragment in 0..script.len() as u32 % 4 {
        let _ = body.split();
        body.hit(&Hit::fragment(fragment)).unwrap();
    }
    let mut bytes = damaged(body.save(&mut saved).unwrap(), script);
    let end = bytes.len().saturating_sub(4);
    seal(&mut bytes, end, 0..end);

    let before = body.checksum();
    if let Err(error) = body.restore(&bytes) {
        assert!(script.len() >= 7, "the undamaged body: {error}");
        assert_eq!(body.checksum(), before);
    }
    fight(&mut body);
});
