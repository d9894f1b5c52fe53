//! Bricks in running bond: a lattice of half bricks, which each course pairs off from the other end.

use brisance_arena::Slots;
use brisance_math::Vec3;

use super::bricks::{Building, Wall, middle};
use super::budget::Resumable;
use super::random::Random;
use super::space::Space;
use super::{Filled, Pattern, even};

pub(super) fn fill(
    pattern: &Pattern,
    space: &Space<'_>,
    random: &mut Random,
    building: &mut Building,
    sites: &mut [[f32; 3]],
) -> Resumable<Filled> {
    let frame = building.framing.frame(space, pattern.normal)?;
    let wall = Wall { space, frame, wanted: (sites.len() / 2) as u32, brick_at };
    let [length, height, depth] = pattern.proportions;
    let half = Vec3::new(length / 2.0, height, depth);
    let Some((counts, bricks)) = wall.fit(half, &mut building.fitting)? else {
        let substitutes = fill_with_doubles(pattern, space, random, building, sites)?;
        return Ok(Filled { sites: substitutes, substitutes });
    };
    while let Some((half, is_first)) = wall.next_inside(counts, &mut building.laying)? {
        let site = wall.point(counts, middle(half)).into();
        let second = 2 * building.laying.bricks - 1;
        // The first half stands for both, until the other comes.
        sites.set(second, site);
        if is_first {
            sites.set(second - 1, site);
        }
    }
    Ok((2 * bricks as usize).into())
}

/// Joints are staggered from course to course, and from leaf to leaf of a thick wall.
fn brick_at([across, up, through]: [u32; 3]) -> [u32; 3] {
    [(across + (up ^ through) % 2) / 2, up, through]
}

/// Even sites, each twice, so that merging pairs changes nothing.
fn fill_with_doubles(
    pattern: &Pattern,
    space: &Space<'_>,
    random: &mut Random,
    building: &mut Building,
    sites: &mut [[f32; 3]],
) -> Resumable<usize> {
    let wanted = (sites.len() / 2).max(1);
    let half = sites.get_mut(..wanted).unwrap_or_default();
    let singles = even::fill(pattern, space, random, &mut building.relaxation, half)?.sites;
    let count = sites.len().min(2 * singles);
    for index in (0..count as u32).rev() {
        sites.set(index, sites.at(index / 2));
    }
    Ok(count)
}
