//! Ten shots at a wall that is baked in one piece.

use core::hint::black_box;

use brisance::body::{self, Body};
use brisance::shot::{self, Report, Shot};

/// The wall's size.
pub const WALL: [f32; 3] = [5.0, 3.0, 0.2];
/// The pool that holds them all, with their debris.
pub const POOL_BYTES: usize = 64 << 10;

/// Each has a radius of 0.25, and is on the wall's front.
pub fn shots() -> impl Iterator<Item = Shot> {
    let places = &[
        [-0.6, 1.5],
        [1.7, 2.3],
        [-1.6, 0.7],
        [0.5, 0.6],
        [-1.7, 2.4],
        [1.6, 1.4],
        [-0.5, 2.4],
        [0.6, 1.6],
        [-1.7, 1.5],
        [1.6, 0.6],
    ];
    places.iter().map(|&[x, y]| Shot::sphere([x, y, 0.1], 0.25))
}

/// All that a game does for one shot: the cut, the changes, the split, and each new group's mass.
/// Also returns the number of loose groups.
pub fn fire(
    body: &mut Body<'_>,
    shot: &Shot,
    workspace: &mut [u8],
) -> Result<(Report, u32), body::Error> {
    let report = shot::fire(body, shot, workspace)?;
    body.changes().for_each(|change| _ = black_box(change));
    let mut loose = 0;
    while let Some(group) = body.split() {
        black_box(group.mass());
        loose += u32::from(!group.is_anchored());
    }
    Ok((report, loose))
}
