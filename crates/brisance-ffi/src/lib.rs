//! The C API of Brisance. `CMakeLists.txt` builds it as a sealed static library, and
//! `include/brisance.h` is its reference. Rust programs use the `brisance` crate instead.
//!
//! # Safety
//!
//! Every function has the contract at the top of the header. `pointer` checks all that can be
//! checked of it, `handle` keeps Rust's values in the caller's structs, and the other modules
//! only translate.
#![no_std]
#![allow(unsafe_code, reason = "this is the C boundary")]
#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc, reason = "all share one contract")]
#![allow(missing_docs, reason = "a struct's comment covers its plain fields")]

// In the order of the header.
pub mod status;

pub mod self_test;

pub mod solid;

pub mod pattern;

pub mod fracture;

pub mod fragment;

pub mod triangle;

pub mod bonds;

pub mod distance;

pub mod bake;

pub mod masonry;

pub mod asset;

pub mod geometry;

pub mod body;

pub mod hit;

pub mod shot;

pub mod live;

pub mod load;

mod handle;
mod options;
mod pointer;

/// Nothing reaches these: `cargo xtask test no-panic` links every entry point without them.
#[cfg(all(feature = "runtime", panic = "abort"))]
mod runtime {
    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
        loop {
            core::hint::spin_loop();
        }
    }

    /// Unwinding tables in the host's precompiled `core` name it.
    /// cbindgen:ignore
    #[cfg(not(target_os = "none"))]
    #[unsafe(no_mangle)]
    extern "C" fn rust_eh_personality() {}
}
