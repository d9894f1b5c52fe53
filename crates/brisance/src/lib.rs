//! Breaks 3D models into rigid fragments: closed, fitting their neighbours bit for bit, and the
//! same on every target. It needs neither `std` nor a heap, and has no path to a panic.
//!
//! ```
//! use brisance::{Fracture, Mesh, Solid};
//!
//! # let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
//! # let triangles = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
//! let (mut storage, mut workspace) = ([0; 1024], [0; 8192]);
//! let solid = Solid::prepare(&Mesh::new(&positions, &triangles), &mut storage)?;
//! let sites = [[0.1, 0.1, 0.1], [0.6, 0.1, 0.1]];
//! let mut fracture = Fracture::new(&solid, &sites, &mut workspace)?;
//! while let Some(fragment) = fracture.next_fragment()? {
//!     println!("{} triangles, volume {}", fragment.triangles().len(), fragment.volume());
//! }
//! # Ok::<(), brisance::Error>(())
//! ```
//!
//! 1. A [`Mesh`] is prepared into a [`Solid`], on the device or beforehand.
//! 2. Sites are given, or a [`Pattern`] scatters them.
//! 3. A [`Fracture`] cuts the solid with each site's Voronoi cell, and yields one [`Fragment`] at a
//!    time. [`Fragment::triangle_vertices`] gives normals, UVs and colours for drawing.
//!    [`Fracture::rough`] cuts as stone or wood breaks.
//! 4. A [`Graph`] ties kept fragments together and merges specks. [`Bonds`] only ties them, and
//!    keeps none.
//! 5. [`bake`] makes of them an asset that a [`body`] breaks at run time.
//! 6. A [`shot`] cuts that body again, where it is hit.
#![no_std]
#![forbid(unsafe_code)]

pub mod bake;
mod digest;
pub mod estimate;
mod fracture;
mod fragment;
mod graph;
mod pattern;
pub mod self_test;
pub mod shot;
mod vertex;

pub use brisance_body as body;
pub use brisance_body::{Interior, Vertex};
pub use brisance_clip::{Attributes, Contact, Error, Mesh, Origin, Rough, Solid};
pub use brisance_math as math;
pub use digest::Digest;
pub use fracture::{Fracture, Step};
pub use fragment::{Fragment, Source};
pub use graph::{Bond, Bonds, Graph, Piece};
pub use pattern::{Pattern, Scatter};
