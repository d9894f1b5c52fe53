//! A finished diagram.

use brisance_arena::{Arena, Slots, bytes_for_words, words_in};
use brisance_delaunay::internal::Tetrahedron;
use brisance_math::exact::{self, Point, wide};
use brisance_math::{Aabb, Grid, Scalar, Vec3, ratio};
use bytemuck::{Pod, Zeroable};

use crate::builder::Builder;
use crate::sites::SiteGrid;
use crate::{Cell, Error};

/// The tetrahedra around a site: one of them, and how many. A dropped or repeated site has none.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Star {
    pub tetrahedron: u32,
    pub size: u32,
}

/// The tetrahedralization that the cells are read from.
#[derive(Clone, Copy, Debug)]
pub struct Dual<'a> {
    pub(crate) shift: u32,
    pub(crate) points: &'a [Point],
    pub(crate) stars: &'a [Star],
    pub(crate) tetrahedra: &'a [Tetrahedron],
}

impl<'a> Dual<'a> {
    /// As [`Diagram::spatial_order`]. Tetrahedra are made in spatial order.
    pub fn spatial_order(&self) -> impl Iterator<Item = u32> + use<'a> {
        let Self { stars, tetrahedra, .. } = *self;
        tetrahedra.iter().zip(0..).flat_map(move |(tetrahedron, index)| {
            let starts_here = move |site: &u32| {
                stars.get(*site as usize).is_some_and(|star| star.tetrahedron == index)
            };
            tetrahedron.corners.into_iter().filter(starts_here)
        })
    }

    /// The number of sites, ghosts aside.
    #[inline]
    pub fn site_count(&self) -> u32 {
        self.stars.count()
    }

    /// The number of tetrahedra.
    #[inline]
    pub fn tetrahedron_count(&self) -> u32 {
        self.tetrahedra.count()
    }

    /// A site or a ghost, in units.
    #[inline]
    pub fn site(&self, index: u32) -> Point {
        self.points.at(index)
    }

    /// The corners of a tetrahedron, unless it is outside the ghosts.
    #[inline]
    pub fn corners(&self, tetrahedron: u32) -> Option<[u32; 4]> {
        let tetrahedron = self.tetrahedra.get(tetrahedron as usize)?;
        tetrahedron.infinite_corner().is_none().then_some(tetrahedron.corners)
    }

    /// The first corner, and the edges from there to the others.
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    fn frame(&self, [origin, a, b, c]: [u32; 4]) -> (Point, [Point; 3]) {
        let origin = self.site(origin);
        let edge = |site| exact::difference(self.site(site), origin);
        (origin, [edge(a), edge(b), edge(c)])
    }

    /// The circumcentre in steps, by Cramer's rule: numerators under 2^119 over a denominator in
    /// 1..2^79.
    fn exact_centre(&self, corners: [u32; 4]) -> ([i128; 3], i128) {
        let (origin, [mut edge, mut second, mut third]) = self.frame(corners);
        let mut numerators = [0; 3];
        for _ in 0..3 {
            // The bisector with the first corner is `2 edge · centre = edge · (edge + 2 origin)`.
            let far = [edge[0] + 2 * origin[0], edge[1] + 2 * origin[1], edge[2] + 2 * origin[2]];
            let weight = exact::dot(edge, far) << ((self.shift - 1) % 16);
            for (sum, &along) in numerators.iter_mut().zip(&exact::cross(second, third)) {
                *sum += wide(weight, along);
            }
            (edge, second, third) = (second, third, edge);
        }
        (numerators, exact::triple(exact::cross(second, third), edge))
    }

    /// The circumcentre, rounded to steps and held within [`ratio::BOUND`].
    pub fn centre(&self, corners: [u32; 4]) -> Point {
        let exact = || {
            let (numerators, denominator) = self.exact_centre(corners);
            ratio::round(numerators, denominator)
        };
        if cfg!(target_pointer_width = "64")
            && let Some(estimate) = self.estimate_centre(corners)
            && estimate.max_abs() < f64::from(exact::LIMIT)
        {
            // In 65,536ths of a step, raised by a half, with room for the error on either side.
            let fine = estimate.to_array().map(|steps| (steps * 65536.0) as i64 + 32768);
            let doubt = 1 << (self.shift % 16);
            if fine.iter().all(|fine| (fine - doubt) >> 16 == (fine + doubt) >> 16) {
                let centre = fine.map(|fine| (fine >> 16) as i32);
                debug_assert_eq!(centre, exact());
                return centre;
            }
        }
        exact()
    }

    /// The circumcentre in steps, to within 2^-18 of a unit, if floats can give that.
    #[inline(always)]
    fn estimate_centre(&self, corners: [u32; 4]) -> Option<Vec3<f64>> {
        let float = |[x, y, z]: Point| Vec3::new(f64::from(x), f64::from(y), f64::from(z));
        let (origin, [a, b, c]) = self.frame(corners);
        let (a, b, c) = (float(a), float(b), float(c));
        let (la, lb, lc, across) = (a.dot(a), b.dot(b), c.dot(c), b.cross(c));
        let (volume, size) = (a.dot(across), la + lb + lc);
        let offset = (across * la + a.cross(b * lc - c * lb)) * (0.5 / volume);
        // Those squares and that cross product are exact. With u = 2^-53, the volume is off by under
        // u size^1.5 and the numerator by under 4 u size^2, so the offset is by under
        // 8 u √(size + offset²) size^1.5 / volume.
        let is_sharp = (size + offset.dot(offset)) * (size * size * size)
            < (1u64 << 62) as f64 * volume * volume;
        is_sharp.then(|| (float(origin) + offset) * f64::from(1 << self.shift))
    }

    /// The circumcentre in steps, to within a few millionths of a unit if it is inside the ghosts.
    #[inline]
    pub(crate) fn float_centre(&self, corners: [u32; 4]) -> Vec3<f64> {
        self.estimate_centre(corners).unwrap_or_else(|| {
            let (numerators, denominator) = self.exact_centre(corners);
            Vec3::from(numerators.map(ratio::to_f64)) / ratio::to_f64(denominator)
        })
    }
}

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
    #[doc(hidden)]
    pub fn grid_sites(&self) -> &'a [[i32; 3]] {
        self.dual.points.get(..self.dual.stars.len()).unwrap_or_default()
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
