//! Random points inside a solid, however little of its box it fills.
//!
//! Points are thrown into a box while enough of them land inside. When too few do, the solid is
//! thin or scattered, so all of it is near its surface: points are then taken just under that.

use brisance_arena::Slots;
use brisance_math::{Aabb, Vec3};

use super::limit;
use super::random::{Random, Spread};
use super::space::{Space, Triangle};

/// The throws that a hit pays for, and the most that can be saved up.
const THROWS_PER_HIT: u32 = 64;
const MOST_THROWS: u32 = 1024;

/// The point of `bounds` that matches a point of the unit cube.
pub(super) fn within(bounds: &Aabb, share: Vec3) -> Vec3 {
    let size = bounds.size();
    bounds.min + Vec3::new(size.x * share.x, size.y * share.y, size.z * share.z)
}

/// Fills `sites` from the whole solid, and returns how many it could.
pub(super) fn uniform(space: &Space<'_>, random: &mut Random, sites: &mut [[f32; 3]]) -> usize {
    Sampler::new(space).fill(random, sites)
}

/// Draws from a region of the solid: all of it, unless its fields are changed.
pub(super) struct Sampler<'a> {
    pub space: &'a Space<'a>,
    /// A box around the region.
    pub bounds: Aabb,
    /// Maps the unit cube evenly onto something that covers the region, given that box.
    pub cover: &'a dyn Fn(&Aabb, Vec3) -> Vec3,
    /// Refuses a point, or moves it into the region.
    pub admit: &'a dyn Fn(Vec3) -> Option<Vec3>,
    /// Throws points that keep apart, in place of independent ones.
    pub spread: Option<Spread>,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(space: &'a Space<'a>) -> Self {
        Self { space, bounds: space.bounds, cover: &within, admit: &Some, spread: None }
    }

    /// Fills `sites` from the start, and returns how many it could.
    pub(super) fn fill(&mut self, random: &mut Random, sites: &mut [[f32; 3]]) -> usize {
        let (wanted, mut seen) = (sites.count(), 0u32);
        let mut chooser = Random::new(random.bits().into());
        // Reservoir sampling: when more come than fit, each has the same chance to stay.
        self.visit(random, wanted, &mut |point| {
            let slot = if seen < wanted { seen } else { chooser.below(seen.saturating_add(1)) };
            if let Some(site) = sites.get_mut(slot as usize) {
                *site = point.into();
            }
            seen = seen.saturating_add(1);
        });
        seen.min(wanted) as usize
    }

    /// Visits about `wanted` points of the region: more to finish a sweep of the surface, and fewer
    /// only if they are too hard to find.
    pub(super) fn visit(&mut self, random: &mut Random, wanted: u32, visit: &mut dyn FnMut(Vec3)) {
        let (mut missing, mut throws) = (wanted, MOST_THROWS / 4);
        while missing > 0 && throws > 0 {
            throws -= 1;
            let share = self.draw(random);
            if let Some(point) = self.accept((self.cover)(&self.bounds, share)) {
                visit(point);
                missing -= 1;
                throws = (throws + THROWS_PER_HIT).min(MOST_THROWS);
            }
        }
        if missing > 0 {
            self.visit_under_surface(random, missing, visit);
        }
    }

    /// A point of the unit cube.
    fn draw(&mut self, random: &mut Random) -> Vec3 {
        self.spread.as_mut().map_or_else(|| random.point(), Spread::point)
    }

    fn accept(&self, point: Vec3) -> Option<Vec3> {
        (self.admit)(point).filter(|&point| self.space.contains(point))
    }

    fn visit_under_surface(
        &mut self,
        random: &mut Random,
        wanted: u32,
        visit: &mut dyn FnMut(Vec3),
    ) {
        let (space, bounds) = (self.space, self.bounds);
        let is_near = |triangle: &Triangle| triangle.bounds().overlaps(&bounds);
        let (mut area, mut area_near) = (0.0, 0.0);
        for triangle in space.triangles() {
            let own = f64::from(triangle.area_vector().length());
            area += own;
            area_near += if is_near(&triangle) { own } else { 0.0 };
        }
        // Eight times a sheet's thickness, so that thicker parts get their larger share.
        let depth = limit(16.0 * space.volume() / area as f32, 0.0, bounds.size().max_abs());

        let mut missing = wanted;
        let mut allowed = wanted.saturating_mul(256).saturating_add(1 << 16);
        let mut tries_per_hit = 10u32;
        while missing > 0 && allowed > 0 && area_near > 0.0 {
            let tries = missing.max(8).saturating_mul(tries_per_hit).min(allowed);
            allowed -= tries;
            tries_per_hit = tries_per_hit.saturating_mul(2);
            // One try for each equal share of the area, so that one pass needs no table.
            let (density, mut owed) = (f64::from(tries) / area_near, f64::from(random.share()));
            for triangle in space.triangles().filter(is_near) {
                let outwards = triangle.area_vector();
                let own = outwards.length();
                owed += f64::from(own) * density;
                let due = (owed as u32).min(tries);
                owed -= f64::from(due);
                for _ in 0..due {
                    let Vec3 { x: u, y: v, z: deep } = self.draw(random);
                    let point = triangle.at(u, v) - outwards * (depth * deep / own);
                    if let Some(point) = self.accept(point) {
                        visit(point);
                        missing = missing.saturating_sub(1);
                    }
                }
            }
        }
    }
}
