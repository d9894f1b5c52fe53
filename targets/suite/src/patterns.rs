//! Every pattern by name, and the cases that pin their sites.

use brisance::{Pattern, Solid};

use crate::cuts::prepare_box;
use crate::hash::Hash;
use crate::{Failure, Outcome, expect, take};

/// In the order of [`at`].
pub const NAMES: [&str; 7] = ["uniform", "even", "impact", "radial", "planar", "bricks", "masonry"];

/// The pattern at this place in [`NAMES`]. One that takes a point gets the middle of the solid's box.
pub fn at(place: usize, solid: &Solid<'_>) -> Option<Pattern> {
    about(solid.bounds().centre().into()).get(place).copied()
}

/// Tells one list of sites from another.
pub fn digest(sites: &[[f32; 3]]) -> u64 {
    let mut hash = Hash::new();
    hash.floats(sites.as_flattened());
    hash.0
}

const fn about(point: [f32; 3]) -> [Pattern; 7] {
    [
        Pattern::uniform(),
        Pattern::even(),
        Pattern::impact(point),
        Pattern::radial(point),
        Pattern::planar(),
        Pattern::bricks().jitter(0.3),
        Pattern::masonry(),
    ]
}

const PINNED: &[Pattern; 7] = &about([1.0, 1.2, 0.1]);

/// The patterns that give a site for each fragment.
pub(crate) fn single(memory: &mut [u8]) -> Result<Outcome, Failure> {
    in_a_slab(&PINNED[..6], memory)
}

pub(crate) fn masonry(memory: &mut [u8]) -> Result<Outcome, Failure> {
    in_a_slab(&PINNED[6..], memory)
}

fn in_a_slab(patterns: &[Pattern], mut memory: &mut [u8]) -> Result<Outcome, Failure> {
    let slab = prepare_box([0.0; 3], [3.0, 2.0, 0.25], &mut memory)?;
    let (room, mut hash) = (take(&mut memory, 20)?, Hash::new());
    for pattern in patterns {
        let sites = pattern.seed(0x1234_5678_9ABC).scatter(&slab, room)?;
        expect(sites.len() >= 10, "a pattern gives sites")?;
        expect(sites.iter().all(|&site| slab.contains(site)), "sites are inside")?;
        hash.floats(sites.as_flattened());
    }
    Ok(Outcome { digest: hash.0, bytes: brisance::estimate::workspace_bytes(&slab, 20) })
}
