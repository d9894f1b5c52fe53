//! Sites on a lattice that divides the solid's box: the finest with no more inside than are wanted.

use brisance_arena::Slots;
use brisance_math::Vec3;
use libm::sqrtf;

use super::budget::Resumable;
use super::frame::{Frame, Framing};
use super::random::Random;
use super::sample::within;
use super::space::Space;
use super::{Filled, Pattern, even, limit};

/// Bricks across, up and through.
pub(super) type Counts = [u32; 3];

/// How far a wall has come.
#[derive(Default)]
pub(super) struct Building {
    pub framing: Framing,
    pub fitting: Fitting,
    pub laying: Laying,
    /// For when no lattice fits.
    pub relaxation: even::Relaxation,
}

pub(super) fn fill(
    pattern: &Pattern,
    space: &Space<'_>,
    random: &mut Random,
    building: &mut Building,
    sites: &mut [[f32; 3]],
) -> Resumable<Filled> {
    let frame = building.framing.frame(space, pattern.normal)?;
    let wall = Wall { space, frame, wanted: sites.len() as u32, brick_at: |place| place };
    let Some((counts, inside)) = wall.fit(pattern.proportions.into(), &mut building.fitting)?
    else {
        let substitutes =
            even::fill(pattern, space, random, &mut building.relaxation, sites)?.sites;
        return Ok(Filled { sites: substitutes, substitutes });
    };
    let jitter = pattern.jitter.unwrap_or(0.0);
    while let Some((place, _)) = wall.next_inside(counts, &mut building.laying)? {
        let place = middle(place);
        let stray = Vec3::new(random.centred(), random.centred(), random.centred()) * jitter;
        let strayed = space.inside(wall.point(counts, place + stray));
        let site = strayed.unwrap_or_else(|| wall.point(counts, place));
        sites.set(building.laying.bricks - 1, site.into());
    }
    Ok((inside as usize).into())
}

/// A lattice, and how many of its bricks are inside.
type Fit = (Counts, u32);

/// The search for a lattice.
#[derive(Default)]
pub(super) struct Fitting {
    bisection: Option<Bisection>,
    /// The lattices near the finest that have been tried, and the best of all so far.
    nearby: Walk,
    best: Option<Fit>,
    counting: Laying,
}

struct Bisection {
    turns: u32,
    low: f32,
    high: f32,
    best: Fit,
    refused: Counts,
}

/// A walk over the bricks that are inside.
#[derive(Default)]
pub(super) struct Laying {
    walk: Walk,
    last: Option<[u32; 3]>,
    /// How many it has met.
    pub bricks: u32,
}

pub(super) struct Wall<'a> {
    pub space: &'a Space<'a>,
    pub frame: Frame,
    /// The most bricks.
    pub wanted: u32,
    /// Which brick a place of the lattice is part of. Those of one brick follow each other in a row.
    pub brick_at: fn([u32; 3]) -> [u32; 3],
}

impl Wall<'_> {
    /// A lattice whose places have about these proportions, and its bricks. `None` if they are too few.
    pub fn fit(&self, proportions: Vec3, fitting: &mut Fitting) -> Resumable<Option<Fit>> {
        let finest = self.finest(proportions, fitting)?;
        Ok(Some(self.adjusted(finest, fitting)?).filter(|&(_, inside)| inside > self.wanted / 4))
    }

    /// Bisects on the size of a brick of these proportions.
    fn finest(&self, proportions: Vec3, fitting: &mut Fitting) -> Resumable<Fit> {
        let brick = (proportions / proportions.max_abs()).max(Vec3::new(1e-6, 1e-6, 1e-6));
        let size = self.frame.bounds.size();
        let lengths = Vec3::new(size.x / brick.x, size.y / brick.y, size.z / brick.z);
        let lengths = lengths / lengths.max_abs();
        let Fitting { bisection, counting, .. } = fitting;
        let Bisection { turns, low, high, best, refused } = match bisection {
            Some(begun) => begun,
            None => {
                let best = ([1; 3], self.count([1; 3], counting)?.unwrap_or(0));
                let high = 2.0 * self.most_places();
                bisection.insert(Bisection { turns: 0, low: 1.0, high, best, refused: [0; 3] })
            }
        };
        while *turns < 32 {
            self.space.budget.charge(2);
            let middle = sqrtf(*low * *high);
            let counts = (lengths * middle).to_array().map(|n| limit(n + 0.5, 1.0, 4e9) as u32);
            let inside = match counts {
                _ if counts == best.0 => Some(best.1),
                _ if counts == *refused => None,
                _ => self.count(counts, counting)?,
            };
            match inside {
                Some(inside) if inside >= best.1 => (*low, *best) = (middle, (counts, inside)),
                Some(_) => *low = middle,
                None => (*high, *refused) = (middle, counts),
            }
            *turns += 1;
        }
        Ok(*best)
    }

    /// Tries a row or two more or fewer each way, which often gives just the number wanted.
    fn adjusted(&self, (start, inside): Fit, fitting: &mut Fitting) -> Resumable<Fit> {
        let share_inside = inside as f32 / places(start);
        // A brick half as large again one way costs as much as a twentieth of the bricks missing.
        let score = |counts: Counts, inside: f32| {
            let change = |(a, b): (u32, u32)| a.max(b) as f32 / a.min(b) as f32 - 1.0;
            inside / self.wanted as f32
                - 0.1 * counts.into_iter().zip(start).map(change).sum::<f32>()
        };
        let best = fitting.best.get_or_insert((start, inside));
        let fewest = start.map(|count| count.saturating_sub(2).max(1));
        let choices = [0, 1, 2].map(|axis| start.at(axis).saturating_add(3) - fewest.at(axis));
        while let Some(more) = fitting.nearby.place(choices) {
            self.space.budget.charge(2);
            let counts = [0, 1, 2].map(|axis| fewest.at(axis) + more.at(axis));
            let expected = share_inside * places(counts);
            let best_score = score(best.0, best.1 as f32);
            let is_hopeless =
                expected > self.wanted as f32 || score(counts, expected) < best_score + 0.01;
            if !is_hopeless
                && let Some(inside) = self.count(counts, &mut fitting.counting)?
                && score(counts, inside as f32) > best_score
            {
                *best = (counts, inside);
            }
            fitting.nearby.advance(choices);
        }
        Ok(*best)
    }

    /// Bounds the work on a solid that fills little of its box.
    fn most_places(&self) -> f32 {
        let wanted = self.wanted as f32;
        limit(64.0 * wanted, 0.0, 1e5 + 8.0 * wanted)
    }

    /// How many bricks have their middles inside, unless that is too many. It then leaves
    /// `counting` at its start.
    fn count(&self, counts: Counts, counting: &mut Laying) -> Resumable<Option<u32>> {
        if places(counts) > self.most_places() {
            return Ok(None);
        }
        while counting.bricks <= self.wanted && self.next_inside(counts, counting)?.is_some() {}
        Ok(Some(core::mem::take(counting).bricks).filter(|&bricks| bricks <= self.wanted))
    }

    /// The next place that has its middle inside, and whether it is the first of its brick.
    pub fn next_inside(
        &self,
        counts: Counts,
        laying: &mut Laying,
    ) -> Resumable<Option<([u32; 3], bool)>> {
        while let Some(place) = laying.walk.place(counts) {
            self.space.budget.ask(2)?;
            laying.walk.advance(counts);
            if self.space.contains(self.point(counts, middle(place))) {
                let brick = Some((self.brick_at)(place));
                let is_first = core::mem::replace(&mut laying.last, brick) != brick;
                laying.bricks = laying.bricks.saturating_add(is_first.into());
                return Ok(Some((place, is_first)));
            }
        }
        Ok(None)
    }

    /// The point that is so many bricks from the box's corner.
    pub fn point(&self, counts: Counts, place: Vec3) -> Vec3 {
        let [x, y, z] = counts.map(|count| count as f32);
        let share = Vec3::new(place.x / x, place.y / y, place.z / z);
        self.frame.point(within(&self.frame.bounds, share))
    }
}

pub(super) fn middle(place: [u32; 3]) -> Vec3 {
    place.map(|index| index as f32 + 0.5).into()
}

fn places(counts: Counts) -> f32 {
    counts.into_iter().map(|count| count as f32).product()
}

/// Goes over the places of a lattice row by row, from the bottom.
#[derive(Default)]
struct Walk([u32; 3]);

impl Walk {
    fn place(&self, counts: Counts) -> Option<[u32; 3]> {
        (self.0[1] < counts[1]).then_some(self.0)
    }

    fn advance(&mut self, [across, _, through]: Counts) {
        self.0 = match self.0 {
            [x, y, z] if x + 1 < across => [x + 1, y, z],
            [_, y, z] if z + 1 < through => [0, y, z + 1],
            [_, y, _] => [0, y + 1, 0],
        };
    }
}
