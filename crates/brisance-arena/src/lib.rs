//! Storage for Brisance's `no_std` crates. It serves them alone and makes no promise to others.
//!
//! An [`Arena`] carves typed slices from the caller's bytes and knows the least that would have
//! done. A [`Stack`] grows inside such a slice. [`Slots`], [`sort`] and [`sets`] stand in for the
//! parts of `core` that can panic, and [`le`] reads stored bytes in place.
#![no_std]
#![forbid(unsafe_code)]

mod arena;
pub mod le;
pub mod sets;
mod slots;
pub mod sort;
mod stack;

pub use arena::{Arena, Full, bytes_for_words, view, view_mut, words_in, words_of};
pub use slots::Slots;
pub use stack::Stack;
