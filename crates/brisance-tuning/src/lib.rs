//! What the build scripts of Brisance's `no_std` crates decide about the target: how to tune for
//! it, and whether the compiler can be trusted with it.
//!
//! With `cfg(small)` they use 32-bit arithmetic, keep shared functions out of line, and leave out
//! the short cuts that need a desktop. Results and byte counts are the same either way.

mod load_delay;

pub use load_delay::refuse_miscompilation;

/// Sets `cfg(small)` if the target is not a 64-bit one, or if the `small` feature is on.
/// Cargo builds this crate once for all its users, so they cannot disagree.
pub fn decide() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(small)");
    let is_64_bit = std::env::var("CARGO_CFG_TARGET_POINTER_WIDTH").is_ok_and(|bits| bits == "64");
    if cfg!(feature = "small") || !is_64_bit {
        println!("cargo::rustc-cfg=small");
    }
    // Thumb-1 has no instruction for the upper half of a product.
    println!("cargo::rustc-check-cfg=cfg(short_multiply)");
    let target = std::env::var("TARGET").unwrap_or_default();
    if ["thumbv4", "thumbv5", "thumbv6", "thumbv8m.base"].iter().any(|it| target.starts_with(it)) {
        println!("cargo::rustc-cfg=short_multiply");
    }
}
