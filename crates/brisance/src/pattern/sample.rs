//! Random points inside a solid, however little of its box it fills.
//!
//! Points are thrown into a box while enough of them land inside. When too few do, the solid is
//! thin or scattered, so all of it is near its surface: points are then taken just under that.

use brisance_arena::Slots;
use brisance_math::{Aabb, Vec3};

use super::budget::Resumable;
use super::random::Random;
use super::space::{Space, Triangle};
use super::{Filled, Pattern, limit};

/// The throws that a hit pays for, and the most that can be saved up.
const THROWS_PER_HIT: u32 = 64;
const MOST_THROWS: u32 = 1024;

/// The point of `bounds` that matches a point of the unit cube.
pub(super) fn within(bounds: &Aabb, share: Vec3) -> Vec3 {
    bounds.min + stretched(share, bounds.size())
}

/// A point of the unit cube, with that stretched to `size`.
pub(super) fn stretched(share: Vec3, size: Vec3) -> Vec3 {
    Vec3::new(size.x * share.x, size.y * share.y, size.z * share.z)
}

/// Fills `sites` from the whole solid.
pub(super) fn uniform(
    _: &Pattern,
    space: &Space<'_>,
    random: &mut Random,
    filling: &mut Option<Filling>,
    sites: &mut [[f32; 3]],
) -> Resumable<Filled> {
    Sampler::new(space).fill(random, filling, sites).map(Filled::from)
}

/// Draws from a region of the solid: all of it, unless its fields are changed.
pub(super) struct Sampler<'a> {
    pub space: &'a Space<'a>,
    /// A box around the region.
    pub bounds: Aabb,
    /// Maps the unit cube evenly onto something that covers the region, given that box.
    pub cover: &'a dyn Fn(&Aabb, Vec3) -> Vec3,
    /// Refuses a point, or gives it or another that is in the region and in the solid.
    pub admit: &'a dyn Fn(&Space<'_>, Vec3) -> Option<Vec3>,
    /// Gives points of the unit cube, in place of independent ones.
    pub source: Option<&'a mut dyn FnMut() -> Vec3>,
}

/// How far [`Sampler::fill`] has come.
pub(super) struct Filling {
    search: Search,
    chooser: Random,
    seen: u32,
}

/// A search for about so many points: more to finish a sweep of the surface, and fewer only if
/// they are too hard to find.
pub(super) struct Search {
    missing: u32,
    throws: u32,
    sweep: Sweep,
}

impl Search {
    pub(super) fn new(wanted: u32) -> Self {
        Self { missing: wanted, throws: MOST_THROWS / 4, sweep: Sweep::default() }
    }
}

/// The search under the surface: one pass that measures it, and then sweeps that try points.
#[derive(Default)]
struct Sweep {
    measured: usize,
    area: f64,
    area_near: f64,
    /// The rest is set when the surface is measured.
    has_begun: bool,
    depth: f32,
    missing: u32,
    allowed: u32,
    tries_per_hit: u32,
    /// Of this sweep: its tries, those for each unit of area, and the part of one carried over.
    tries: u32,
    density: f64,
    owed: f64,
    swept: usize,
    /// The last triangle swept, and the tries that it still gets.
    triangle: Triangle,
    outwards: Vec3,
    own_area: f32,
    due: u32,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(space: &'a Space<'a>) -> Self {
        let admit = &|space: &Space<'_>, point| space.inside(point);
        Self { space, bounds: space.bounds, cover: &within, admit, source: None }
    }

    /// Fills `sites` from the start, and returns how many it could. It then leaves `filling` empty.
    pub(super) fn fill(
        &mut self,
        random: &mut Random,
        filling: &mut Option<Filling>,
        sites: &mut [[f32; 3]],
    ) -> Resumable<usize> {
        let wanted = sites.count();
        let Filling { search, chooser, seen } = filling.get_or_insert_with(|| Filling {
            search: Search::new(wanted),
            chooser: Random::new(random.bits().into()),
            seen: 0,
        });
        // Reservoir sampling: when more come than fit, each has the same chance to stay.
        while let Some(point) = self.next(random, search)? {
            let slot = if *seen < wanted { *seen } else { chooser.below(seen.saturating_add(1)) };
            if let Some(site) = sites.get_mut(slot as usize) {
                *site = point.into();
            }
            *seen = seen.saturating_add(1);
        }
        let filled = wanted.min(*seen);
        *filling = None;
        Ok(filled as usize)
    }

    /// The next point of the region, until the search is over.
    pub(super) fn next(
        &mut self,
        random: &mut Random,
        search: &mut Search,
    ) -> Resumable<Option<Vec3>> {
        if search.missing == 0 {
            return Ok(None);
        }
        while search.throws > 0 {
            let share = self.draw(random)?;
            search.throws -= 1;
            if let Some(point) = (self.admit)(self.space, (self.cover)(&self.bounds, share)) {
                search.missing -= 1;
                search.throws = (search.throws + THROWS_PER_HIT).min(MOST_THROWS);
                return Ok(Some(point));
            }
        }
        if !search.sweep.has_begun {
            self.measure(search.missing, &mut search.sweep)?;
        }
        self.next_under_surface(random, &mut search.sweep)
    }

    /// A point of the unit cube.
    fn draw(&mut self, random: &mut Random) -> Resumable<Vec3> {
        self.space.budget.ask(2)?;
        Ok(self.source.as_mut().map_or_else(|| random.point(), |source| source()))
    }

    fn is_near(&self, triangle: &Triangle) -> bool {
        triangle.bounds().overlaps(&self.bounds)
    }

    fn measure(&self, wanted: u32, sweep: &mut Sweep) -> Resumable<()> {
        while let Some(triangle) = self.space.next_triangle(&mut sweep.measured)? {
            let own = f64::from(triangle.area_vector().length());
            sweep.area += own;
            sweep.area_near += if self.is_near(&triangle) { own } else { 0.0 };
        }
        // Eight times a sheet's thickness, so that thicker parts get their larger share.
        let depth = 16.0 * self.space.volume() / sweep.area as f32;
        sweep.depth = limit(depth, 0.0, self.bounds.size().max_abs());
        sweep.missing = wanted;
        sweep.allowed = wanted.saturating_mul(256).saturating_add(1 << 16);
        sweep.tries_per_hit = 10;
        // As if a sweep had just ended.
        sweep.swept = sweep.measured;
        sweep.has_begun = true;
        Ok(())
    }

    fn next_under_surface(
        &mut self,
        random: &mut Random,
        sweep: &mut Sweep,
    ) -> Resumable<Option<Vec3>> {
        loop {
            while sweep.due > 0 {
                let Vec3 { x: u, y: v, z: deep } = self.draw(random)?;
                sweep.due -= 1;
                let above = sweep.outwards * (sweep.depth * deep / sweep.own_area);
                if let Some(point) = (self.admit)(self.space, sweep.triangle.at(u, v) - above) {
                    sweep.missing = sweep.missing.saturating_sub(1);
                    return Ok(Some(point));
                }
            }
            match self.space.next_triangle(&mut sweep.swept)? {
                Some(triangle) if self.is_near(&triangle) => sweep.enter(triangle),
                Some(_) => {}
                None if sweep.missing > 0 && sweep.allowed > 0 && sweep.area_near > 0.0 => {
                    sweep.start_over(random);
                }
                None => return Ok(None),
            }
        }
    }
}

impl Sweep {
    fn start_over(&mut self, random: &mut Random) {
        self.tries = self.missing.max(8).saturating_mul(self.tries_per_hit).min(self.allowed);
        self.allowed -= self.tries;
        self.tries_per_hit = self.tries_per_hit.saturating_mul(2);
        // One try for each equal share of the area, so that one pass needs no table.
        self.density = f64::from(self.tries) / self.area_near;
        self.owed = f64::from(random.share());
        self.swept = 0;
    }

    fn enter(&mut self, triangle: Triangle) {
        self.triangle = triangle;
        self.outwards = triangle.area_vector();
        self.own_area = self.outwards.length();
        self.owed += f64::from(self.own_area) * self.density;
        self.due = (self.owed as u32).min(self.tries);
        self.owed -= f64::from(self.due);
    }
}
