//! Breakable objects for games, without `std` or a heap, and without the cutter.
//!
//! An [`Asset`] is the baked object: [`Fragment`]s with a [`Mesh`], a [`Mass`] and a [`Hull`], the
//! [`Bond`]s between them, and anchors to the world. It is checked once, then read in place, and
//! shared by all its instances. A [`Body`] is one instance, in a few of the caller's bytes. A
//! [`Hit`] weakens its bonds, and [`Body::split`] reports each [`Group`] that has come apart.
//!
//! ```
//! use brisance_body::{Asset, Body, Hit};
//!
//! // Four unit cubes, one on another. The lowest is anchored.
//! let asset = Asset::open(include_bytes!("../tests/samples/column.brisance"))?;
//! let mut state = [0; Body::state_bytes_for(4, 3)];
//! let mut body = Body::new(asset, &mut state)?;
//!
//! body.hit(&Hit::plane([0.0, 2.0, 0.0], [0.0, 1.0, 0.0]))?;
//! let top = body.split().expect("the top has come off");
//! assert!(top.fragments().eq([2, 3]) && !top.is_anchored());
//! assert_eq!(top.mass().centroid(), [0.5, 3.0, 0.5]);
//! let foot = body.split().expect("and the foot is what is left");
//! assert!(foot.fragments().eq([0, 1]) && foot.is_anchored());
//! assert!(body.split().is_none());
//! # Ok::<(), brisance_body::Error>(())
//! ```
//!
//! Everything is in the asset's coordinates. The same calls give the same state on every target.
#![no_std]
#![forbid(unsafe_code)]

mod asset;
mod body;
mod checksum;
mod error;
pub mod format;
mod hit;
mod inset;
pub mod load;
mod mass;
mod packed;
pub mod pool;
mod reach;
mod vertex;

pub use asset::{Asset, Attribute, Bond, Fragment, Hull, Layout, Mesh, Part};
pub use body::{Body, Change, Group, Outcome, Pick, View};
/// The vectors and boxes that [`Asset::bounds`] is made of.
pub use brisance_math as math;
pub use error::Error;
pub use hit::{Hit, Scope};
pub use mass::Mass;
pub use vertex::{Interior, Vertex};
