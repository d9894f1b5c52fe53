//! Cuts a closed mesh with Voronoi cells, exactly, inside buffers that the caller owns.
//! Use it through the `brisance` crate, which re-exports what is public here.
//!
//! From the bottom up:
//!
//! - `prepare` turns a [`Mesh`] into a [`Solid`]: welded, on an integer grid, with a box tree,
//!   as plain bytes.
//! - `plan` builds what all cells share: the diagram and its rounded vertices.
//! - `cell` intersects the solid with one cell, and `triangulate` fills the cuts.
#![no_std]
#![forbid(unsafe_code)]

mod cell;
mod error;
mod mesh;
mod origin;
mod plan;
mod prepare;
mod snap;
mod solid;
mod triangulate;

pub use cell::{CUT, Contact, Island, Islands};
pub use error::Error;
pub use mesh::{Attributes, Mesh};
pub use origin::Origin;
pub use plan::{Plan, Planner};
pub use solid::{Solid, SurfaceTriangle};
