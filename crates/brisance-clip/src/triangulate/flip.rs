//! Flips edges until a triangulation is Delaunay, as Lawson did, and leaves its boundary alone.

use brisance_arena::{Arena, Full, NONE, Slots};
use brisance_math::exact::wide;

use super::{Flat, area};

/// Sides `3t` to `3t + 2` leave the corners of triangle `t`.
fn after(side: u32) -> u32 {
    if side % 3 == 2 { side - 2 } else { side + 1 }
}

/// A flip is made only if both new triangles face up. Each then lowers the volume under the
/// triangles lifted onto a paraboloid, or mends one that faced down, so it ends.
#[inline(never)]
pub fn to_delaunay(
    triangles: &mut [[u32; 3]],
    points: &[Flat],
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    if triangles.len() < 2 {
        return Ok(());
    }
    let corners = triangles.as_flattened_mut();
    let twins = arena.filled(corners.len(), NONE)?;
    let sides = arena.take::<u32>(corners.len())?;
    pair_sides(corners, twins, arena.filled(points.len(), NONE)?, sides);
    // `sides` is now a stack of the triangles to look at, and a flag for each that is on it.
    let count = corners.count() / 3;
    let (waiting, is_waiting) = sides.split_at_mut_checked(count as usize).ok_or(Full)?;
    waiting.iter_mut().zip(0..).for_each(|(slot, triangle)| *slot = triangle);
    is_waiting.fill(1);
    let mut height = count;
    while height > 0 {
        height -= 1;
        let triangle = waiting.at(height);
        is_waiting.set(triangle, 0);
        let mut sides = 3 * triangle..3 * triangle + 3;
        let Some(side) = sides.find(|&side| should_flip(side, corners, twins, points)) else {
            continue;
        };
        for changed in [triangle, twins.at(side) / 3] {
            if is_waiting.at(changed) == 0 {
                is_waiting.set(changed, 1);
                waiting.set(height, changed);
                height += 1;
            }
        }
        flip(side, corners, twins);
    }
    Ok(())
}

/// `latest` and `earlier` list the sides that leave each point and have no twin so far.
fn pair_sides(corners: &[u32], twins: &mut [u32], latest: &mut [u32], earlier: &mut [u32]) {
    for (&from, side) in corners.iter().zip(0..) {
        let to = corners.at(after(side));
        let (mut later, mut other) = (NONE, latest.at(to));
        while other != NONE && (corners.at(after(other)) != from || other / 3 == side / 3) {
            (later, other) = (other, earlier.at(other));
        }
        if other == NONE {
            earlier.set(side, latest.at(from));
            latest.set(from, side);
            continue;
        }
        twins.set(side, other);
        twins.set(other, side);
        match later {
            NONE => latest.set(to, earlier.at(other)),
            _ => earlier.set(later, earlier.at(other)),
        }
    }
}

fn should_flip(side: u32, corners: &[u32], twins: &[u32], points: &[Flat]) -> bool {
    let twin = twins.at(side);
    if twin == NONE {
        return false;
    }
    let sides = [side, after(side), after(after(side)), after(after(twin))];
    let [a, b, c, d] = sides.map(|side| points.at(corners.at(side)));
    let (left, right, other) = (area(d, b, c), area(a, d, c), area(b, a, d));
    if left <= 0 || right <= 0 {
        return false;
    }
    let lift = |[x, y]: Flat| i64::from(x - d[0]).pow(2) + i64::from(y - d[1]).pow(2);
    let is_in_circle = wide(lift(a), left) + wide(lift(b), right) > wide(lift(c), other);
    is_in_circle || other <= 0 || area(a, b, c) <= 0
}

/// Turns the edge of `side` to join the two corners that were opposite it.
fn flip(side: u32, corners: &mut [u32], twins: &mut [u32]) {
    let twin = twins.at(side);
    let (last, twins_last) = (after(after(side)), after(after(twin)));
    let (beyond, twins_beyond) = (twins.at(last), twins.at(twins_last));
    corners.set(side, corners.at(twins_last));
    corners.set(twin, corners.at(last));
    for (one, other) in [(side, twins_beyond), (twin, beyond), (last, twins_last)] {
        twins.set(one, other);
        if other != NONE {
            twins.set(other, one);
        }
    }
}
