//! Turns fragments into an [`Asset`](crate::body::Asset), without `std` or a heap.

mod anchor;
#[doc(hidden)]
pub mod hull;
mod options;
#[doc(hidden)]
pub mod writer;

pub use options::{DEFAULT_HULL_VERTICES, Options};
