//! Builds a diagram a few sites at a time.

use brisance_arena::{Arena, Indices, Slots, Span, Stack, sort, view};
use brisance_delaunay::{self as delaunay, Tetrahedron};
use brisance_math::exact::{LIMIT, Point};
use brisance_math::{Aabb, Grid, Scalar};

use crate::dual::Dual;
use crate::sites::SiteGrid;
use crate::{Error, MAX_SITES};

/// Four times as far out as any site. No point within the sites' reach R is over 2√3 R from a site
/// or under 3√3 R from a ghost, so no ghost's cell touches the box.
const GHOSTS: [Point; 4] = [
    [LIMIT, LIMIT, LIMIT],
    [LIMIT, -LIMIT, -LIMIT],
    [-LIMIT, LIMIT, -LIMIT],
    [-LIMIT, -LIMIT, LIMIT],
];

/// A diagram between steps. The words that every call is given hold, in order: the rounded sites
/// and the ghosts, the order of insertion, and the tetrahedra. Once the last site is in, the lists
/// of a [`Dual`] take the place of those two.
#[derive(Clone, Copy, Debug)]
pub struct Builder {
    site_grid: SiteGrid,
    points: Span,
    stars: Span,
    /// Of the whole diagram: how many tetrahedra, and the words of its lists.
    tetrahedra: u32,
    lists: Span,
    kept: usize,
    inserted: usize,
    delaunay: delaunay::Builder,
    peak: usize,
}

impl Builder {
    /// Rounds and orders the sites. `bounds` must be within the reach of `grid`, or barely past it.
    pub fn new<T: Scalar>(
        sites: &[[T; 3]],
        bounds: &Aabb<T>,
        grid: Grid,
        words: &mut [u32],
    ) -> Result<Self, Error> {
        if !(1..=MAX_SITES).contains(&sites.len()) {
            return Err(Error::SiteCount);
        }
        let mut arena = Arena::new(words);
        let points = arena.filled::<Point>(sites.len() + GHOSTS.len(), [0; 3])?;
        let stars = Span::new::<u32>(arena.used(), sites.len());
        let mut order = Stack::new(arena.take::<u32>(stars.end() - arena.used())?);
        let site_grid = SiteGrid::new(sites, bounds, grid, &mut order)?;
        for &index in order.iter() {
            if let Some(&site) = sites.get(index as usize) {
                points.set(index, site_grid.round(site));
            }
        }
        let ghosts = [0, 1, 2, 3].map(|ghost| sites.len() as u32 + ghost);
        ghosts.into_iter().zip(GHOSTS).for_each(|(index, ghost)| points.set(index, ghost));
        delaunay::sort_for_insertion(&mut order, points, &mut arena)?;
        let peak = arena.peak();
        Ok(Self {
            site_grid,
            points: Span::new::<Point>(0, points.len()),
            stars,
            tetrahedra: 0,
            lists: Span::default(),
            kept: order.len(),
            inserted: 0,
            delaunay: delaunay::Builder::new(ghosts, points, arena.into_free())?,
            peak,
        })
    }

    /// Inserts at most `count` sites, and tells whether the diagram is now whole.
    /// It must not be called again after that, or after an error.
    pub fn advance(&mut self, count: usize, words: &mut [u32]) -> Result<bool, Error> {
        let too_small = Error::WorkspaceTooSmall;
        let (front, tetrahedra) = words.split_at_mut_checked(self.stars.end()).ok_or(too_small)?;
        let (points, stars) = front.split_at_mut_checked(self.points.end()).ok_or(too_small)?;
        for &site in stars.get(self.inserted..self.kept).unwrap_or_default().iter().take(count) {
            self.delaunay.insert(site, view(points), tetrahedra)?;
            self.inserted += 1;
        }
        if self.inserted < self.kept {
            return Ok(false);
        }
        self.list_stars(stars, tetrahedra);
        Ok(true)
    }

    /// Keeps the corners of the finite tetrahedra, and lists each site's where the links were.
    #[inline(never)]
    fn list_stars(&mut self, star_ends: &mut [u32], words: &mut [u32]) {
        star_ends.fill(0);
        let quads = words.as_chunks_mut::<4>().0;
        for index in 0..self.delaunay.len() as u32 {
            let corners = quads.at(2 * index);
            if (Tetrahedron { corners, beyond: [0; 4] }).infinite_corner().is_none() {
                quads.set(self.tetrahedra, corners);
                self.tetrahedra += 1;
                for site in corners {
                    star_ends.get_mut(site as usize).into_iter().for_each(|size| *size += 1);
                }
            }
        }
        let corner_count = 4 * self.tetrahedra as usize;
        let mut length = corner_count + sort::counts_to_starts(star_ends) as usize;
        let lists = words.get_mut(..length).unwrap_or_default();
        let (corners, stars) = lists.split_at_mut_checked(corner_count).unwrap_or_default();
        for (&site, corner) in corners.iter().zip(0..) {
            if let Some(end) = star_ends.get_mut(site as usize) {
                stars.set(*end, corner);
                *end += 1;
            }
        }
        if self.is_narrow() {
            Indices::narrow(lists);
            length = length.div_ceil(2);
        }
        self.lists = Span::new::<u32>(self.stars.end(), length);
    }

    /// Whether every site and every corner has a number of 16 bits.
    fn is_narrow(&self) -> bool {
        let points = self.stars.end() - self.stars.start() + GHOSTS.len();
        points.max(4 * self.tetrahedra as usize) <= 1 << 16
    }

    /// The words that the diagram keeps.
    pub fn kept_words(&self) -> usize {
        self.lists.end()
    }

    /// The most words that were ever in use.
    pub fn peak_words(&self) -> usize {
        self.peak.max(self.stars.end() + self.delaunay.peak_words())
    }

    /// How the sites were rounded.
    pub fn site_grid(&self) -> SiteGrid {
        self.site_grid
    }

    /// The whole diagram.
    pub fn dual<'a>(&self, words: &'a [u32]) -> Dual<'a> {
        Dual {
            shift: self.site_grid.shift,
            points: self.points.of(words),
            star_ends: self.stars.of(words),
            tetrahedra: self.tetrahedra,
            lists: Indices::new(self.lists.of(words), self.is_narrow()),
        }
    }
}
