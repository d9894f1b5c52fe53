//! FBX, binary and text.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| brisance_fuzz::files::read_model("a.fbx", bytes));
