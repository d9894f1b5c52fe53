//! Sites of similar cells: each is drawn towards the middle of the solid that is nearest to it.
//!
//! This is Lloyd's relaxation taken one sample at a time, as k-means can be, which needs no sums.

use brisance_arena::Slots;
use brisance_math::Vec3;
use brisance_math::exact::HAS_FPU;

use super::budget::{Resumable, once};
use super::occupancy::{Boxes, Occupancy};
use super::random::Random;
use super::ruler::{Floats, Integers, Ruler};
use super::sample::{Filling, Sampler, Search, stretched};
use super::space::Space;
use super::spread::Spread;
use super::tree::Tree;
use super::{Filled, Pattern};

/// Samples for each site between one ordering of the tree and the next.
const SAMPLES_A_ROUND: u32 = 4;
const MOST_ROUNDS: u32 = 32;

/// The most of rounds times sites. With no round at all, the sites are still well spread.
const EFFORT: u32 = 800_000;

#[derive(Default)]
pub(super) struct Relaxation {
    spread: Option<Spread>,
    boxes: Boxes,
    filling: Option<Filling>,
    count: Option<usize>,
    rounds_done: u32,
    round: Option<(Tree, Search)>,
}

pub(super) fn fill(
    _: &Pattern,
    space: &Space<'_>,
    random: &mut Random,
    relaxation: &mut Relaxation,
    sites: &mut [[f32; 3]],
) -> Resumable<Filled> {
    let Relaxation { spread, boxes, filling, count, rounds_done, round } = relaxation;
    let spread = spread.get_or_insert_with(|| Spread::new(random));
    let occupancy = Occupancy::new(space, boxes);
    let size = space.bounds.size();
    let mut sampler = Sampler {
        cover: &|bounds, share| bounds.min + stretched(share, size),
        admit: &|_, point| occupancy.contains(point).then_some(point),
        source: Some(&mut || spread.point()),
        ..Sampler::new(space)
    };
    let count = once(count, || sampler.fill(random, filling, sites))?;
    if count < sites.len() {
        return Ok(count.into());
    }
    let rounds = EFFORT.checked_div(sites.count()).unwrap_or(0).min(MOST_ROUNDS);
    while *rounds_done < rounds {
        let samples = sites.count().saturating_mul(SAMPLES_A_ROUND);
        let (tree, search) = round.get_or_insert_with(|| (Tree::new(size), Search::new(samples)));
        tree.arrange(sites, &space.budget)?;
        // Long strides first, to cover ground, and short ones last, to settle.
        let stride = 0.03 + 0.25 * (rounds - 1 - *rounds_done) as f32 / rounds as f32;
        while let Some(sample) = sampler.next(random, search)? {
            space.budget.charge(8);
            let pull = Pull { occupancy: &occupancy, tree, sample, stride };
            if HAS_FPU || pull.apply::<Integers>(sites).is_none() {
                pull.apply::<Floats>(sites);
            }
        }
        *round = None;
        *rounds_done += 1;
    }
    Ok(count.into())
}

/// What one sample does to the site that is nearest to it.
struct Pull<'a> {
    occupancy: &'a Occupancy<'a>,
    tree: &'a Tree,
    sample: Vec3,
    stride: f32,
}

impl Pull<'_> {
    /// Changes nothing if the ruler cannot tell.
    fn apply<R: Ruler>(&self, sites: &mut [[f32; 3]]) -> Option<()> {
        let nearest = self.tree.nearest::<R>(sites, self.sample)?;
        let site = Vec3::from(sites.at(nearest.index));
        let moved = site + (self.sample - site) * self.stride;
        if self.occupancy.contains(moved) {
            sites.set(nearest.index, moved.into());
        } else if R::is_less(self.tree.nearest::<R>(sites, site)?.second, nearest.second)? {
            // In a curved wall the middle is outside: jump instead, if that gains room.
            sites.set(nearest.index, self.sample.into());
        }
        Some(())
    }
}
