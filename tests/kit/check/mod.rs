//! The invariants that every test holds its results to.
//!
//! It works in floats from what a caller can see, and shares no geometry with the cutter.

pub mod body;
mod fracture;
mod tetrahedra;

pub use fracture::{Rigour, fracture};
pub use tetrahedra::delaunay;

/// Returns a broken invariant, described by a format string, unless the condition holds.
macro_rules! require {
    ($holds:expr, $($fault:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($fault)*));
        }
    };
}
use require;
