//! Saved bodies with a true checksum. A refused one must leave the body as it was.
#![no_main]

use brisance::body::Body;
use brisance_fuzz::game::{Trust, moves_and_edits, play};
use brisance_fuzz::stored::{USED, damaged, seal};

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    let (mut moves, edits) = moves_and_edits(script);
    let used = &USED[script.len() % USED.len()];
    let mut bytes = damaged(&used.saved, edits);
    let end = bytes.len().saturating_sub(4);
    seal(&mut bytes, end, 0..end);

    let mut state = used.state.clone();
    let mut body = Body::attach(used.asset, &mut state).unwrap();
    let is_sound = bytes == used.saved;
    if let Err(error) = body.restore(&bytes) {
        assert!(!is_sound, "the undamaged body: {error}");
        return assert!(state == used.state);
    }
    play(&mut body, &mut moves, if is_sound { Trust::Sound } else { Trust::Forged });
});
