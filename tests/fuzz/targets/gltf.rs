//! glTF, by itself and in a GLB whose lengths fit and whose binary chunk follows the first NUL.
#![no_main]

use brisance_fuzz::files::read_model;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(end) = bytes.iter().position(|&byte| byte == 0).filter(|_| bytes[0] == b'{') else {
        return read_model("a.gltf", bytes);
    };
    let (json, binary) = (&bytes[..end], &bytes[end + 1..]);
    let [whole, first, second] =
        [bytes.len() + 27, json.len(), binary.len()].map(|n| (n as u32).to_le_bytes());
    read_model(
        "a.glb",
        &[b"glTF\x02\0\0\0", &whole[..], &first, b"JSON", json, &second, b"BIN\0", binary].concat(),
    );
});
