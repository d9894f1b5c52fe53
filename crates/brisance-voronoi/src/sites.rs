//! Which sites matter, and where they stand on the grid.

use brisance_arena::Stack;
use brisance_math::exact::Point;
use brisance_math::{Aabb, Grid, Scalar, Vec3};

use crate::Error;

/// Sites stay within this many units of the origin, so that ghosts four times as far out are
/// within reach of the exact predicates.
const SITE_REACH: f32 = (1 << 22) as f32;
/// A thousand sizes from the box's face.
const MAX_SIZES_AWAY: f32 = 1000.5;

/// The grid of sites. Its unit is 2^`shift` steps of a [`Grid`] and at least two, so that a
/// bisector has an integer equation.
#[derive(Clone, Copy, Debug)]
pub struct SiteGrid {
    /// The finer grid of the mesh and of Voronoi vertices.
    pub grid: Grid,
    /// From 1 to 13.
    pub shift: u32,
}

impl SiteGrid {
    /// Picks the finest unit that holds the sites which may own part of `bounds`, a box within the
    /// reach of `grid`, and lists those sites in `kept`.
    pub(crate) fn new<T: Scalar>(
        sites: &[[T; 3]],
        bounds: &Aabb<T>,
        grid: Grid,
        kept: &mut Stack<'_, u32>,
    ) -> Result<Self, Error> {
        if let Some(site) = sites.iter().position(|&site| !Vec3::from(site).is_finite()) {
            return Err(Error::SiteNotFinite { site: site as u32 });
        }
        let (centre, size, mut shift) = (bounds.centre(), bounds.size(), 1);
        let (mut rival, mut least) = (centre, None);
        for site in sites.iter().copied().map(Vec3::from) {
            let gap = Some(gap(site, centre));
            if least.is_none() || gap < least {
                (rival, least) = (site, gap);
            }
        }
        for (&site, index) in sites.iter().zip(0..) {
            if !bounds.contains(site) {
                // It is dropped if the rival is nearer to all eight corners of the box.
                let (place, away) = (Vec3::from(site), Vec3::from(site) - rival);
                let away = away / gap(place, rival);
                if away.max(-away).dot(size) < away.dot((place - centre) + (rival - centre)) {
                    continue;
                }
                if gap(place, centre) > gap(size, Vec3::ZERO) * MAX_SIZES_AWAY.into() {
                    return Err(Error::SiteTooFar { site: index });
                }
                while gap(grid.units_to(place, shift), Vec3::ZERO) > SITE_REACH.into() {
                    shift += 1;
                }
            }
            kept.push(index)?;
        }
        Ok(Self { grid, shift })
    }

    /// A site in units and a half, so that rounding down gives the nearest.
    fn raised<T: Scalar>(&self, site: [T; 3]) -> [T; 3] {
        let half = T::from(0.5);
        (self.grid.units_to(site.into(), self.shift) + Vec3::new(half, half, half)).into()
    }

    /// A kept site, in units.
    pub(crate) fn round<T: Scalar>(&self, site: [T; 3]) -> Point {
        self.raised(site).map(T::floor_to_i32)
    }

    /// Where any site stands once rounded, in the caller's coordinates.
    pub fn rounded<T: Scalar>(&self, site: [T; 3]) -> [f64; 3] {
        let steps =
            self.raised(site).map(|units| libm::floor(units.into()) * f64::from(1 << self.shift));
        // Only a dropped site can be so far out that its units overflow.
        if Vec3::from(steps).is_finite() { self.grid.position_at(steps) } else { site.map(T::into) }
    }
}

/// The distance along the axis where it is greatest, which cannot overflow as a square could.
#[inline(never)]
fn gap<T: Scalar>(a: Vec3<T>, b: Vec3<T>) -> T {
    (a - b).max_abs()
}
