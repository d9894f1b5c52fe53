//! Typed storage in a caller's bytes, without `std`, a heap or a path to a panic.
//!
//! An [`Arena`] carves typed slices from the bytes and knows the least that would have done.
//! A [`Stack`], a [`Map`] or [`Indices`] live in such a slice, and [`le`] reads stored bytes in place.
//! [`Slots`], [`sort`] and [`sets`] stand in for the parts of `core` that can panic.
#![no_std]
#![forbid(unsafe_code)]

mod arena;
mod indices;
pub mod le;
mod map;
pub mod sets;
mod slots;
pub mod sort;
mod stack;

pub use arena::{Arena, Full, Span, bytes_for_words, view, view_mut, words_in, words_of};
pub use indices::Indices;
pub use map::Map;
pub use slots::Slots;
pub use stack::Stack;

/// Whether this build is tuned for a device, for a layer with no build script of its own.
pub const IS_SMALL: bool = cfg!(small);

/// Stands where there is no index.
pub const NONE: u32 = u32::MAX;
