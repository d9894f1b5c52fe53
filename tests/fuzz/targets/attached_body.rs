//! A body's own bytes, changed. They are trusted, so it may give any answer, but must give one.
#![no_main]

use brisance::body::Body;
use brisance_fuzz::game::{Trust, moves_and_edits, play};
use brisance_fuzz::stored::{USED, damaged};

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    let (mut moves, edits) = moves_and_edits(script);
    let used = &USED[script.len() % USED.len()];
    // The tables are a small part of the bytes, and get half of the edits.
    let (for_tables, for_all) = edits.split_at(edits.len().div_ceil(14).min(edits.len() / 7) * 7);
    let (tables, heap) = used.state.split_at(used.state.len() / 12);
    let mut state = damaged(&[&damaged(tables, for_tables), heap].concat(), for_all);
    if let Ok(mut body) = Body::attach(used.asset, &mut state) {
        play(&mut body, &mut moves, Trust::Changed);
    }
});
