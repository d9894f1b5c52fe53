//! Which sites matter, and where they stand on the grid.

use brisance_arena::{Full, Stack};
use brisance_math::exact::Point;
use brisance_math::{Aabb, Grid, Scalar, Vec3};

use crate::Error;

/// Sites stay within this many units of the origin, so that ghosts four times as far out are
/// within reach of the exact predicates.
const SITE_REACH: f64 = (1 << 22) as f64;
const MAX_SIZES_AWAY: f64 = 1000.0;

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
        let steps = |point: Vec3<T>| Vec3::from(grid.steps_to(point.to_array()));
        let (area, mut rival, mut shift) =
            (Aabb::new(steps(bounds.min), steps(bounds.max)), None, 1);
        if let Some(site) = sites.iter().position(|&site| !Vec3::from(site).is_finite()) {
            return Err(Error::SiteNotFinite { site: site as u32 });
        }
        for (&site, index) in sites.iter().zip(0..) {
            if !bounds.contains(site) {
                let place = steps(site.into());
                let rival = *rival.get_or_insert_with(|| {
                    nearest(sites.iter().map(|&site| steps(site.into())), area.centre())
                });
                if beats_everywhere(rival, place, &area) {
                    continue;
                }
                if (place - area.centre()).max_abs()
                    > (MAX_SIZES_AWAY + 0.5) * area.size().max_abs()
                {
                    return Err(Error::SiteTooFar { site: index });
                }
                while place.max_abs() > SITE_REACH * f64::from(1 << shift) {
                    shift += 1;
                }
            }
            kept.push(index).map_err(|Full| Error::WorkspaceTooSmall)?;
        }
        Ok(Self { grid, shift })
    }

    /// The length of a unit in steps.
    pub fn unit(&self) -> f64 {
        f64::from(1 << self.shift)
    }

    fn units_to<T: Scalar>(&self, site: [T; 3]) -> [f64; 3] {
        let per_step = f64::from_bits(u64::from(1023 - self.shift) << 52);
        self.grid.steps_to(site).map(|steps| libm::floor(steps * per_step + 0.5))
    }

    /// A kept site, in units.
    pub(crate) fn round<T: Scalar>(&self, site: [T; 3]) -> Point {
        self.units_to(site).map(|units| units as i32)
    }

    /// Where any site stands once rounded, in the caller's coordinates.
    pub fn rounded<T: Scalar>(&self, site: [T; 3]) -> [f64; 3] {
        self.grid.position_at(self.units_to(site).map(|units| units * self.unit()))
    }
}

fn nearest(mut places: impl Iterator<Item = Vec3<f64>>, centre: Vec3<f64>) -> Vec3<f64> {
    let gap = |place: Vec3<f64>| (place - centre).length_squared();
    let first = places.next().unwrap_or_default();
    places.fold(first, |best, place| if gap(place) < gap(best) { place } else { best })
}

/// Whether `rival` is nearer than `place` to all eight corners of `area`.
fn beats_everywhere(rival: Vec3<f64>, place: Vec3<f64>, area: &Aabb<f64>) -> bool {
    let away = place - rival;
    let reach = away.max(-away).dot(area.size());
    reach < away.dot(place + rival - area.centre() * 2.0)
}
