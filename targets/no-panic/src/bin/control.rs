//! Must fail to link, or the check proves nothing.
#![no_std]
#![no_main]

fn index(items: &[u8], index: usize) -> u8 {
    items[index]
}

#[unsafe(no_mangle)]
extern "C" fn _start() {
    no_panic::keep!(index);
}
