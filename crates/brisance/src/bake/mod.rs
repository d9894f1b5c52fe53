//! Turns a fracture into an [`Asset`](crate::body::Asset), without `std` or a heap, so that a
//! device can cut an object where it is struck and then play the result.
//!
//! A [`Baker`] takes fragments as they are cut. [`graph()`] takes a [`Graph`](crate::Graph), whose
//! fragments may have been merged.
//!
//! ```
//! use brisance::bake::{Baker, Options};
//! use brisance::{Fracture, Mesh, Solid};
//!
//! # let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
//! # let triangles = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
//! # let mut storage = [0; 1024];
//! # let solid = Solid::prepare(&Mesh::new(&positions, &triangles), &mut storage)?;
//! let [mut cutting, mut baking, mut output] = [[0; 8192]; 3];
//! let mut fracture = Fracture::new(&solid, &[[0.1, 0.1, 0.1], [0.1, 0.6, 0.1]], &mut cutting)?;
//! let options = Options::new().density(2400.0).anchor_below(0.0);
//! let mut baker = Baker::new(&solid, &options, &mut output, &mut baking)?;
//! while let Some(fragment) = fracture.next_fragment()? {
//!     baker.add(&fragment)?;
//! }
//! let asset = baker.finish()?.asset();
//! assert_eq!((asset.fragment_count(), asset.bond_count()), (2, 1));
//! # Ok::<(), brisance::Error>(())
//! ```

mod baker;
pub(crate) mod hull;
mod levels;
pub(crate) mod mass;
mod moments;
mod options;
mod substance;
mod writer;

pub use baker::{Baked, Baker, graph, graph_bytes};
pub use hull::{Hull, Shape, hulls, hulls_bytes};
pub use levels::levels;
pub use options::Options;
pub use substance::Substance;
