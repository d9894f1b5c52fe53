//! Cuts a closed mesh with Voronoi cells, exactly, inside buffers that the caller owns.
//! Most programs use it through the `brisance` crate.
//!
//! 1. A [`Mesh`] is prepared into a [`Solid`]: welded, on an integer grid, with a box tree.
//! 2. A [`Planner`] makes the [`Plan`] that all cells share: the diagram and its rounded vertices.
//! 3. [`Plan::cut`] intersects the solid with one cell, and gives its [`Islands`]. The cell is
//!    flat, or as [`Rough`] as [`Planner::rough`] was told.
//! 4. An [`Island`] tells the [`SurfaceTriangle`] or the [`Contact`] that each triangle lies on.
//!
//! ```
//! use brisance_arena::Arena;
//! use brisance_clip::{Mesh, Planner, Solid};
//!
//! # let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
//! # let triangles = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
//! let (mut storage, mut shared, mut own) = ([0; 1024], [0; 1024], [0; 1024]);
//! let solid = Solid::prepare(&Mesh::new(&positions, &triangles), &mut storage)?;
//! let mut planner = Planner::new(&solid, &[[0.25, 0.1, 0.1], [0.75, 0.1, 0.1]], &mut shared)?;
//! while !planner.advance(8, &mut shared)? {}
//! let islands = planner.plan(&solid, &shared).cut(1, &mut [], &mut Arena::new(&mut own))?;
//! let tip = islands.get(0, &own).unwrap();
//! assert!((tip.volume(&solid) - solid.volume() / 8.0).abs() < 1e-6);
//! # Ok::<(), brisance_clip::Error>(())
//! ```
#![no_std]
#![forbid(unsafe_code)]

mod cell;
mod error;
mod mesh;
mod origin;
mod plan;
mod prepare;
mod rough;
mod snap;
mod solid;
mod triangulate;

pub use cell::{CUT, Contact, Island, Islands};
pub use error::Error;
pub use mesh::{Attributes, Mesh};
pub use origin::Origin;
pub use plan::{Plan, Planner};
pub use rough::Rough;
pub use solid::{Solid, SurfaceTriangle};
