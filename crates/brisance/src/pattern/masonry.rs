//! Bricks in running bond: a lattice of half bricks, which each course pairs off from the other end.

use brisance_arena::Slots;
use brisance_math::Vec3;

use super::bricks::{Wall, middle};
use super::frame::Frame;
use super::random::Random;
use super::space::Space;
use super::{Filled, Pattern, even};

pub(super) fn fill(
    pattern: &Pattern,
    space: &Space<'_>,
    random: &mut Random,
    sites: &mut [[f32; 3]],
) -> Filled {
    let frame = Frame::new(space, pattern.normal);
    let wall = Wall { space, frame, wanted: (sites.len() / 2) as u32, brick_at };
    let [length, height, depth] = pattern.proportions;
    let Some((counts, bricks)) = wall.fit(Vec3::new(length / 2.0, height, depth)) else {
        let substitutes = fill_with_doubles(space, random, sites);
        return Filled { sites: substitutes, substitutes };
    };
    // By hand, since `Peekable::next_if` has a path to a panic.
    let mut halves = wall.inside(counts);
    let mut coming = halves.next();
    for pair in sites.as_chunks_mut::<2>().0 {
        let Some(first) = coming else { break };
        coming = halves.next();
        let second = coming.filter(|&next| brick_at(next) == brick_at(first));
        if second.is_some() {
            coming = halves.next();
        }
        *pair =
            [first, second.unwrap_or(first)].map(|half| wall.point(counts, middle(half)).into());
    }
    (2 * bricks as usize).into()
}

/// Joints are staggered from course to course, and from leaf to leaf of a thick wall.
fn brick_at([across, up, through]: [u32; 3]) -> [u32; 3] {
    [(across + (up ^ through) % 2) / 2, up, through]
}

/// Even sites, each twice, so that merging pairs changes nothing.
fn fill_with_doubles(space: &Space<'_>, random: &mut Random, sites: &mut [[f32; 3]]) -> usize {
    let wanted = (sites.len() / 2).max(1);
    let singles = even::fill(space, random, sites.get_mut(..wanted).unwrap_or_default());
    let count = sites.len().min(2 * singles);
    for index in (0..count as u32).rev() {
        sites.set(index, sites.at(index / 2));
    }
    count
}
