//! Every public function of the no_std crates. `cargo xtask test no-panic` holds these lists to
//! what rustdoc shows. `Display` and `Debug` are left out, since `core::fmt` can panic.
#![no_std]
#![no_main]

mod body;
mod cutter;
mod geometry;
mod storage;

use brisance_ffi as _;
use no_panic::keep;

#[unsafe(no_mangle)]
extern "C" fn _start() {
    body::link();
    cutter::link();
    geometry::link();
    storage::link();
    include!(concat!(env!("OUT_DIR"), "/c_api.rs"));
}
