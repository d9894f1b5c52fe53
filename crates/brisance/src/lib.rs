//! Breaks 3D models into rigid fragments.
#![no_std]
#![forbid(unsafe_code)]

pub mod bake;
pub mod estimate;
pub mod pattern;

pub use brisance_body as body;
pub use brisance_math as math;
