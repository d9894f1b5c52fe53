//! Breaks what cannot bear its load. A [`Solver`] takes a [`Load`], and leaves the body [`Settled`].
//!
//! ```
//! use brisance_body::load::{Force, Load, Solver};
//! use brisance_body::{Asset, Body};
//!
//! // Four unit cubes, one on another. The lowest is anchored.
//! let asset = Asset::open(include_bytes!("../../tests/samples/column.brisance"))?;
//! let mut state = vec![0; Body::state_bytes(&asset)];
//! let mut body = Body::new(asset, &mut state)?;
//! let mut workspace = vec![0; Solver::workspace_bytes(&body)];
//!
//! let mut solver = Solver::new(&body, &Load::new(), &mut workspace)?;
//! assert_eq!(solver.settle(&mut body)?.broken(), 0);
//!
//! let shove = [Force::at(3, [0.0, 4.0, 0.5], [10.0 * asset.density(), 0.0, 0.0])];
//! solver.restart(&body, &Load::new().forces(&shove))?;
//! while solver.step(&mut body, 100_000)?.is_none() {
//!     // Draw a frame.
//! }
//! while body.split().is_some() {}
//! assert!(body.group(0).is_some_and(|foot| foot.is_anchored() && foot.fragments().eq([0])));
//! # Ok::<(), brisance_body::Error>(())
//! ```
//!
//! # Method
//!
//! Fragments are rigid, and each bond is a bed of springs over its face: Kawai's rigid-body-spring
//! model. Young's modulus cancels out of the stresses, so it is 1. Each connected part is solved
//! alone and from zero, by conjugate gradients. The preconditioner has two levels: each fragment
//! with its neighbours held, and a few rigid clusters of fragments, which are solved directly. A
//! part that nothing anchors is first balanced by its own inertia.

mod algebra;
mod assess;
mod balance;
mod cluster;
mod coarse;
mod footing;
mod force;
mod input;
mod iterate;
mod job;
mod pace;
mod parts;
mod settled;
mod solver;
mod space;
mod spring;
mod strength;
mod stress;
mod structure;

pub use force::Force;
pub use input::Load;
pub use settled::Settled;
pub use solver::Solver;
pub use stress::Stress;
