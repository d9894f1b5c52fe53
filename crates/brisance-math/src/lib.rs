//! The geometry under Brisance, without `std` or a heap.
//!
//! [`Vec3`], [`Plane`] and [`Aabb`] are the vocabulary. [`distance`] finds where lines, rays,
//! segments and points come closest, and [`MassProperties`] weighs a closed mesh. A [`Grid`] turns
//! floats into integers, on which the predicates of [`exact`] never err. [`ratio`] and [`meet`]
//! round rational points back to it, and [`kd`] sorts its points in space.
//!
//! With the `mint` feature, a [`Vec3`] converts to and from `mint`'s vectors and points.
//!
//! Only IEEE 754's correctly rounded operations are used, so every target gets the same bits.
#![no_std]
#![forbid(unsafe_code)]

mod aabb;
mod coarse;
pub mod distance;
pub mod exact;
mod grid;
pub mod kd;
#[cfg(not(small))]
mod lanes;
mod mass;
pub mod meet;
#[cfg(feature = "mint")]
mod mint;
pub mod multiply;
mod plane;
mod polygon;
pub mod random;
pub mod ratio;
mod vector;

pub use aabb::Aabb;
pub use grid::Grid;
pub use mass::MassProperties;
pub use plane::Plane;
pub use polygon::{Area, Polygon};
pub use vector::{Scalar, Vec3};
