//! Makes one vertex of each fan of faces, and moves it a few steps into the solid.
//!
//! A face that lay exactly in a bisector would go to whichever side wins the tie, and on the
//! empty side it would leave a flap of no thickness. Inset, it is always on its own side.

use brisance_arena::le::U32;
use brisance_arena::{Arena, NONE, Slots};
use brisance_math::Vec3;
use brisance_math::exact::{self, Point};

use super::inside_out::flush::{self, FLUSH};
use super::{Surface, next};
use crate::Error;
use crate::solid::format::{FIRST_USE, MAX_INSET, SectionsMut, Vertex};

/// A guess that lies this many steps behind every face is taken without a search.
const AMPLE: f32 = 3.5;
/// The lowest score that is worth a shift.
const FLOOR: f32 = 1.0 / 64.0;
/// More than rounding can add to a margin.
const ROUNDING: f32 = 1e-4;

/// Writes the corners and the vertices, and counts the vertices.
pub fn place_vertices(
    surface: &Surface<'_>,
    is_moved: bool,
    sections: &mut SectionsMut<'_>,
    arena: &mut Arena<'_>,
) -> Result<usize, Error> {
    arena.scope(|arena| {
        let marks = if is_moved { flush::find(surface, sections.opposites, arena)? } else { &[] };
        let inwards = arena.take::<[f32; 3]>(if is_moved { surface.corners.len() } else { 0 })?;
        for (inward, triangle) in inwards.iter_mut().zip(0..) {
            let normal =
                Vec3::from(exact::normal(surface.points(triangle)).map(|value| value as f32));
            let length = normal.length();
            *inward = if length > 0.0 { (normal * (-1.0 / length)).into() } else { [0.0; 3] };
        }
        let mut fan = arena.stack::<[f32; 3]>(surface.corners.len())?;
        let mut flush_fan = arena.stack::<[f32; 3]>(surface.corners.len())?;
        let (corners, opposites) =
            (sections.corners.as_flattened_mut(), sections.opposites.as_flattened());
        corners.fill(U32::new(NONE));
        let mut count = 0;
        for first in (0..4 * surface.corners.count()).filter(|edge| edge % 4 < 3) {
            if corners.at(first - first / 4).get() != NONE {
                continue;
            }
            fan.truncate(0);
            flush_fan.truncate(0);
            let (mut edge, mut name) = (first, count | FIRST_USE);
            while corners.at(edge - edge / 4).get() == NONE {
                corners.set(edge - edge / 4, U32::new(name));
                let inward = inwards.get(edge as usize / 4).copied().unwrap_or_default();
                if inward != [0.0; 3] {
                    fan.push(inward)?;
                }
                if is_moved && marks.at(edge / 4) & FLUSH != 0 {
                    flush_fan.push(inward)?;
                }
                (edge, name) = (next(opposites.at(edge - edge / 4).get()), count);
            }
            let mut shift = inset(&fan);
            for (steps, inwards) in shift.iter_mut().zip(inset(&flush_fan)) {
                *steps = if inwards == 0 { *steps } else { -inwards };
            }
            sections
                .vertices
                .set(count, Vertex::new(surface.points.at(surface.start(first)), shift));
            count += 1;
        }
        Ok(count as usize)
    })
}

fn margins(inwards: &[[f32; 3]], shift: Point) -> impl Iterator<Item = f32> {
    let shift = Vec3::from(shift.map(|steps| steps as f32));
    inwards.iter().map(move |&inward| shift.dot(inward.into()))
}

/// The shift that lies furthest behind all the faces, given their inward unit normals.
fn inset(inwards: &[[f32; 3]]) -> Point {
    if inwards.is_empty() {
        return [0; 3];
    }
    let sum = inwards.iter().fold(Vec3::ZERO, |sum, &inward| sum + inward.into());
    let mut guess = [0; 3];
    if sum.max_abs() > 0.5 {
        let scaled = (sum * (MAX_INSET as f32 / sum.max_abs())).to_array();
        guess = scaled.map(|steps| (steps + 0.5f32.copysign(steps)) as i32);
        if margins(inwards, guess).all(|margin| margin >= AMPLE) {
            return guess;
        }
    }
    search(inwards, guess)
}

#[inline(never)]
fn search(inwards: &[[f32; 3]], guess: Point) -> Point {
    let least = |shift, floor: f32| {
        margins(inwards, shift).try_fold(f32::MAX, |least, margin| {
            (margin >= floor).then_some(if margin < least { margin } else { least })
        })
    };
    // The best does no worse than the guess, or than the corner that suits a box.
    let corner = guess.map(|steps| steps.signum() * MAX_INSET);
    let floor =
        [guess, corner].into_iter().fold(FLOOR, |floor, it| least(it, floor).unwrap_or(floor));
    // Each face by itself would have the axes that are still free at their limits.
    let may_reach = |shift: Point, fixed: usize, floor: f32| {
        margins(inwards, shift).zip(inwards).all(|(margin, inward)| {
            let free = inward.iter().skip(fixed).fold(0.0, |sum, part| sum + part.abs());
            margin + free * MAX_INSET as f32 >= floor - ROUNDING
        })
    };
    // At a saddle no shift is behind every face.
    let capped_sum = |shift, _| {
        let cap = MAX_INSET as f32;
        Some(
            margins(inwards, shift)
                .fold(0.0, |sum, margin| sum + if margin < cap { margin } else { cap }),
        )
    };
    best(guess, floor, least, may_reach)
        .or_else(|| best(guess, FLOOR, capped_sum, |_, _, _| true))
        .unwrap_or_default()
}

/// Of the shifts with the highest score, if that reaches `floor`, the shortest and then the lowest.
/// `score` is also given the best so far, and may give up below it. `may_reach` is asked whether any
/// shift that agrees with one in its first so many axes could score that.
fn best(
    guess: Point,
    floor: f32,
    score: impl Fn(Point, f32) -> Option<f32>,
    may_reach: impl Fn(Point, usize, f32) -> bool,
) -> Option<Point> {
    let (mut best, mut highest) = (None, floor);
    let rank = |shift: Point| (exact::dot(shift, shift), shift[0], shift[1], shift[2]);
    scan(guess[0], |x| {
        may_reach([x, 0, 0], 1, highest).then(|| {
            scan(guess[1], |y| {
                may_reach([x, y, 0], 2, highest).then(|| {
                    scan(guess[2], |z| {
                        let shift = [x, y, z];
                        let score = score(shift, highest)?;
                        let wins_tie = || best.is_none_or(|best| rank(shift) < rank(best));
                        if score > highest || score == highest && wins_tie() {
                            (best, highest) = (Some(shift), score);
                        }
                        Some(())
                    });
                })
            });
        })
    });
    best
}

/// Visits the steps along an axis, from the end on the side of `guess`. Those that are far enough
/// behind every face are in one run, so it stops where `visit` shows that run to have ended.
#[inline(always)]
fn scan(guess: i32, mut visit: impl FnMut(i32) -> Option<()>) {
    let mut has_begun = false;
    for steps in -MAX_INSET..MAX_INSET + 1 {
        let is_in_run = visit(if guess > 0 { -steps } else { steps }).is_some();
        if has_begun && !is_in_run {
            return;
        }
        has_begun = is_in_run;
    }
}
