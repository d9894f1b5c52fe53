//! Another Rust static library, which can panic, for `beside_rust.cpp`.

#[unsafe(no_mangle)]
extern "C" fn other_item(items: &[u32; 2], index: u32) -> u32 {
    items[index as usize]
}
