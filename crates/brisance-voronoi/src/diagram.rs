//! A finished diagram.

use brisance_arena::{Arena, bytes_for_words, words_in};
use brisance_math::{Aabb, Grid, Scalar};

use crate::{Builder, Cell, Dual, Error, SiteGrid};

/// The Voronoi diagram of some sites, valid within a box.
///
/// Sites are rounded to a grid of at least 2^22 units across the box's longest side, or a coarser
/// one if a site far outside owns part of the box. Of sites that round to one point, the first
/// gets the cell and the others are empty. Any number of sites will do, on a line or in a plane too.
#[derive(Clone, Copy, Debug)]
pub struct Diagram<'a> {
    pub(crate) dual: Dual<'a>,
    pub(crate) site_grid: SiteGrid,
    pub(crate) bounds: Aabb<f64>,
    workspace_words: usize,
}

impl<'a> Diagram<'a> {
    /// Builds the diagram inside `workspace`, which may have any alignment.
    /// Scattered sites need about 240 bytes each and 4 KiB more.
    ///
    /// # Errors
    ///
    /// Each variant of [`Error`].
    pub fn new<T: Scalar>(
        sites: &[[T; 3]],
        bounds: &Aabb<T>,
        workspace: &'a mut [u8],
    ) -> Result<Self, Error> {
        let words = words_in(workspace);
        let mut builder =
            Builder::new(sites, bounds, Grid::around(bounds).ok_or(Error::Bounds)?, words)?;
        builder.advance(usize::MAX, words)?;
        Ok(Self {
            dual: builder.dual(words),
            site_grid: builder.site_grid(),
            bounds: Aabb::new(bounds.min.cast(), bounds.max.cast()),
            workspace_words: builder.peak_words(),
        })
    }

    /// Where a site stands once rounded: the point that the diagram is exact for.
    pub fn rounded<T: Scalar>(&self, site: [T; 3]) -> [f64; 3] {
        self.site_grid.rounded(site)
    }

    /// The rounded sites in units of the grid, as `brisance_delaunay` takes them. A site outside
    /// the box that was dropped for owning none of it reads as the origin.
    pub fn grid_sites(&self) -> &'a [[i32; 3]] {
        self.dual.points.get(..self.dual.star_ends.len()).unwrap_or_default()
    }

    /// The part of a site's cell that lies both in `within` and in the diagram's own box.
    /// It is empty if there is no such site. 16 KiB of `scratch` hold a cell of about 50 faces.
    ///
    /// # Errors
    ///
    /// [`Error::WorkspaceTooSmall`] if `scratch` runs out, and [`Error::Bounds`] if `within` is
    /// not finite.
    pub fn cell<'s, T: Scalar>(
        &self,
        site: u32,
        within: &Aabb<T>,
        scratch: &'s mut [u8],
    ) -> Result<Cell<'s>, Error> {
        if !within.size().is_finite() {
            return Err(Error::Bounds);
        }
        let within = Aabb::new(
            self.bounds.min.max(within.min.cast()),
            self.bounds.max.min(within.max.cast()),
        );
        Ok(Cell::new(self, site, &within, &mut Arena::new(words_in(scratch)))?)
    }

    /// The sites that have cells, in an order that keeps near ones together. On large diagrams,
    /// reading cells in this order is kinder to the cache.
    pub fn spatial_order(&self) -> impl Iterator<Item = u32> + use<'a> {
        self.dual.spatial_order()
    }

    /// The smallest workspace that would have done, on any target.
    pub fn workspace_bytes(&self) -> usize {
        bytes_for_words(self.workspace_words)
    }
}
