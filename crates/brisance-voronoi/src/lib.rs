//! The Voronoi cells of 3D sites, inside buffers that the caller owns.
//!
//! A [`Diagram`] rounds the sites to a grid and builds their Delaunay tetrahedralization, with
//! four ghost sites far outside so that every real cell is bounded. A [`Cell`] is its dual around
//! one site: the circumcentres of the site's tetrahedra, joined across their shared faces, and
//! then trimmed to a box.
//!
//! For exact work, a [`Builder`] makes the [`Dual`] a few sites at a time, and a [`Polyhedron`] is
//! one whole cell in integers.
//!
//! ```
//! use brisance_voronoi::{Aabb, Diagram};
//!
//! let bounds = Aabb::new([0.0, 0.0, 0.0], [4.0, 1.0, 1.0]);
//! let (mut workspace, mut scratch) = ([0; 4096], [0; 4096]);
//! let diagram = Diagram::new(&[[0.5, 0.5, 0.5], [1.5, 0.5, 0.5]], &bounds, &mut workspace)?;
//! let cell = diagram.cell(1, &bounds, &mut scratch)?;
//! assert!((cell.volume() - 3.0).abs() < 1e-12);
//! assert!(cell.neighbours().eq([0]));
//! # Ok::<(), brisance_voronoi::Error>(())
//! ```
#![no_std]
#![forbid(unsafe_code)]

mod builder;
mod cell;
mod diagram;
mod dual;
mod polyhedron;
mod sites;

use brisance_arena::Full;
pub use brisance_math::Aabb;
pub use builder::Builder;
pub use cell::{Cell, Face};
pub use diagram::Diagram;
pub use dual::Dual;
pub use polyhedron::{Bisector, Polyhedron};
pub use sites::SiteGrid;

/// The most sites that one diagram takes.
pub const MAX_SITES: usize = brisance_delaunay::MAX_POINTS - 4;

/// Why there is no diagram or cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// The workspace, or a cell's scratch, ran out.
    #[error("the workspace is too small: give more bytes or fewer sites")]
    WorkspaceTooSmall,
    /// There are no sites, or more than [`MAX_SITES`].
    #[error("a diagram takes from 1 to {MAX_SITES} sites")]
    SiteCount,
    /// The box is empty or not finite, or its longest side is outside about 1e-10 to 7e16.
    #[error("the box is empty, or not between 1e-10 and 7e16 long: check its corners, or rescale")]
    Bounds,
    /// A site has a NaN or an infinity.
    #[error("site {site} has a coordinate that is not a finite number: correct or remove it")]
    #[non_exhaustive]
    SiteNotFinite {
        /// The index of the site.
        site: u32,
    },
    /// A site is over 1,000 box sizes away, and yet may own part of the box.
    #[error("site {site} is over 1,000 sizes away from the box: move it nearer")]
    #[non_exhaustive]
    SiteTooFar {
        /// The index of the site.
        site: u32,
    },
}

impl From<Full> for Error {
    fn from(Full: Full) -> Self {
        Self::WorkspaceTooSmall
    }
}
