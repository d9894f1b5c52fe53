//! The exact Delaunay tetrahedralization of integer points, inside a buffer that the caller owns.
//!
//! Points go in one at a time, in a spatial order. A walk finds the tetrahedron that holds the
//! point; those whose circumsphere holds it are removed; and the cavity's faces are joined to it.
//! A vertex at infinity closes the convex hull. [`Grid`] rounds float points to integers.
//! [`Delaunay`] does it all in one call, and a [`Builder`] a point at a time.
//!
//! ```
//! use brisance_delaunay::{Aabb, Delaunay, Grid};
//!
//! let floats = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.2, 0.2, 0.2]];
//! let grid = Grid::around(&Aabb::<f32>::around(floats).unwrap()).unwrap();
//! let points = floats.map(|point| grid.round(point));
//! let mut workspace = [0; 2048];
//! let delaunay = Delaunay::new(&points, &mut workspace)?;
//! assert_eq!(delaunay.tetrahedra().count(), 4);
//! assert_eq!(delaunay.hull().count(), 4);
//! # Ok::<(), brisance_delaunay::Error>(())
//! ```
#![no_std]
#![forbid(unsafe_code)]

mod builder;
mod conflict;
mod order;
pub mod rings;
mod tetrahedron;

use brisance_arena::{Arena, Full, Slots, bytes_for_words, view, words_in};
use brisance_math::exact::{self, LIMIT, Point};
pub use brisance_math::{Aabb, Grid};

pub use builder::Builder;
pub use order::sort_for_insertion;
pub use tetrahedron::Tetrahedron;

/// The most points that one tetrahedralization takes.
pub const MAX_POINTS: usize = 1 << 24;

/// Why there is no tetrahedralization.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// The workspace ran out.
    #[error("the workspace is too small: give more bytes or fewer points")]
    WorkspaceTooSmall,
    /// There are more than [`MAX_POINTS`] points.
    #[error("there are more than {MAX_POINTS} points: give fewer")]
    TooManyPoints,
    /// A coordinate is beyond ±2^24.
    #[error("point {point} has a coordinate beyond ±{LIMIT}: round the points with a Grid")]
    #[non_exhaustive]
    OutOfRange {
        /// The index of the point.
        point: u32,
    },
}

impl From<Full> for Error {
    fn from(Full: Full) -> Self {
        Self::WorkspaceTooSmall
    }
}

/// Tetrahedra that fill the convex hull of some points, with no point inside any circumsphere.
///
/// - **Repeated points:** the lowest index is used, and the others appear nowhere.
/// - **Five or more on a sphere:** each point counts as infinitesimally heavier than all later
///   ones, which picks one answer with no flat tetrahedron.
/// - **All in a plane, or fewer than four:** there are no tetrahedra and no hull.
#[derive(Clone, Copy, Debug)]
pub struct Delaunay<'a> {
    tetrahedra: &'a [Tetrahedron],
    workspace_words: usize,
}

impl<'a> Delaunay<'a> {
    /// Tetrahedralizes `points` inside `workspace`, which may have any alignment.
    ///
    /// Scattered points need about 230 bytes each and 4 KiB more. Contrived ones, such as points
    /// along two skew lines, have quadratically many tetrahedra.
    ///
    /// # Errors
    ///
    /// Each variant of [`Error`].
    pub fn new(points: &[[i32; 3]], workspace: &'a mut [u8]) -> Result<Self, Error> {
        if points.len() > MAX_POINTS {
            return Err(Error::TooManyPoints);
        }
        let in_range = |point: &Point| point.iter().all(|value| (-LIMIT..=LIMIT).contains(value));
        if let Some(point) = points.iter().position(|point| !in_range(point)) {
            return Err(Error::OutOfRange { point: point as u32 });
        }
        let mut arena = Arena::new(words_in(workspace));
        let order = arena.take(points.len())?;
        order.iter_mut().zip(0..).for_each(|(slot, index)| *slot = index);
        order::sort_for_insertion(order, points, &mut arena)?;
        let (used, peak, words) = (arena.used(), arena.peak(), arena.into_free());
        let Some(first) = first_tetrahedron(order, points) else {
            return Ok(Self { tetrahedra: &[], workspace_words: peak });
        };
        let mut builder = Builder::new(first, points, words)?;
        for &index in order.iter().filter(|index| !first.contains(index)) {
            builder.insert(index, points, words)?;
        }
        Ok(Self {
            tetrahedra: view(words).get(..builder.len()).unwrap_or_default(),
            workspace_words: peak.max(used + builder.peak_words()),
        })
    }

    /// The indices of each tetrahedron's corners, ordered so that its volume is positive.
    pub fn tetrahedra(&self) -> impl Iterator<Item = [u32; 4]> + use<'a> {
        let finite = self.tetrahedra.iter().filter(|each| each.infinite_corner().is_none());
        finite.map(|each| each.corners)
    }

    /// The triangles of the convex hull, anticlockwise seen from outside.
    pub fn hull(&self) -> impl Iterator<Item = [u32; 3]> + use<'a> {
        self.tetrahedra.iter().filter_map(|each| {
            let [a, b, c] = each.face(each.infinite_corner()?);
            Some([a, c, b])
        })
    }

    /// The smallest workspace that would have done, on any target.
    pub fn workspace_bytes(&self) -> usize {
        bytes_for_words(self.workspace_words)
    }
}

/// Four points that do not lie in a plane.
fn first_tetrahedron(order: &[u32], points: &[Point]) -> Option<[u32; 4]> {
    let mut rest = order.iter().map(|&index| (index, points.at(index)));
    let (a, first) = rest.next()?;
    let (b, second) = rest.find(|&(_, point)| point != first)?;
    let (c, third) = rest.find(|&(_, point)| exact::normal([first, second, point]) != [0; 3])?;
    let (d, _) =
        rest.find(|&(_, point)| exact::orientation([first, second, third, point]).is_ne())?;
    Some([a, b, c, d])
}
