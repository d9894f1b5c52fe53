//! Sites of similar cells: each is drawn towards the middle of the solid that is nearest to it.
//!
//! This is Lloyd's relaxation taken one sample at a time, as k-means can be, which needs no sums.

use brisance_arena::Slots;
use brisance_math::Vec3;

use super::random::{Random, Spread};
use super::sample::Sampler;
use super::space::Space;
use super::tree::Tree;

/// Samples for each site between one ordering of the tree and the next.
const SAMPLES_A_ROUND: u32 = 4;
const MOST_ROUNDS: u32 = 32;

/// The most of rounds times sites. With no round at all, the sites are still well spread.
const EFFORT: u32 = 800_000;

pub(super) fn fill(space: &Space<'_>, random: &mut Random, sites: &mut [[f32; 3]]) -> usize {
    let mut sampler = Sampler { spread: Some(Spread::new(random)), ..Sampler::new(space) };
    let count = sampler.fill(random, sites);
    if count < sites.len() {
        return count;
    }
    let rounds = EFFORT.checked_div(sites.count()).unwrap_or(0).min(MOST_ROUNDS);
    for round in (0..rounds).rev() {
        let tree = Tree::arrange(space.bounds.size(), sites);
        // Long strides first, to cover ground, and short ones last, to settle.
        let stride = 0.03 + 0.25 * round as f32 / rounds as f32;
        let samples = sites.count().saturating_mul(SAMPLES_A_ROUND);
        sampler.visit(random, samples, &mut |sample| {
            let nearest = tree.nearest(sites, sample);
            let site = Vec3::from(sites.at(nearest.index));
            let moved = site + (sample - site) * stride;
            if space.contains(moved) {
                sites.set(nearest.index, moved.into());
            } else if nearest.second_squared > tree.nearest(sites, site).second_squared {
                // In a curved wall the middle is outside: jump instead, if that gains room.
                sites.set(nearest.index, sample.into());
            }
        });
    }
    count
}
