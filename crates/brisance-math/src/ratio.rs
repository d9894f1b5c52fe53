//! Rounds rational points to the grid without dividing wide integers, which costs a
//! microcontroller thousands of instructions.
//!
//! A float guesses each quotient and integers correct it, so the guess affects only the speed.

use crate::exact::{LIMIT, Point};

/// Beyond any difference of two points of a solid.
pub const BOUND: i32 = LIMIT + LIMIT / 16;

#[cfg(not(small))]
pub(crate) type Guess = f64;
#[cfg(small)]
pub(crate) type Guess = f32;

/// `value` to within two units in the last place, for magnitudes under 2^125.
#[inline(always)]
pub fn to_f64(value: i128) -> f64 {
    // Several times faster than the library's correctly rounded conversion.
    let (high, low) =
        ((value.unsigned_abs() >> 62) as i64, value.unsigned_abs() as i64 & ((1 << 62) - 1));
    let magnitude = high as f64 * (1u64 << 62) as f64 + low as f64;
    if value < 0 { -magnitude } else { magnitude }
}

/// `value`, which is under 2^57 in magnitude, to within a few units in the last place plus four.
/// The library's correctly rounded conversion takes a 32-bit core 40 instructions.
#[inline(always)]
pub fn to_f32(value: i64) -> f32 {
    (value >> 26) as i32 as f32 * (1 << 26) as f32 + (value as i32 & ((1 << 26) - 1)) as f32
}

#[cfg_attr(not(small), inline)]
#[cfg_attr(small, inline(never))]
fn guess(value: i128) -> Guess {
    if !cfg!(small) {
        return to_f64(value) as Guess;
    }
    let limb = |shift: u32| (value.unsigned_abs() >> shift) as u32 as Guess;
    let base = (1u64 << 32) as Guess;
    let magnitude = ((limb(96) * base + limb(64)) * base + limb(32)) * base + limb(0);
    if value < 0 { -magnitude } else { magnitude }
}

/// A product that the caller knows to fit.
#[cfg_attr(not(small), inline)]
#[cfg_attr(small, inline(never))]
pub fn times(value: i128, factor: i32) -> i128 {
    value * i128::from(factor)
}

/// The nearest integer to a guess, or one off.
#[inline(always)]
fn nearest(guess: Guess) -> i32 {
    (guess + Guess::copysign(0.5, guess)) as i32
}

/// As [`nearest`], for a guess under 2^31, which on a desktop needs no saturating conversion.
#[inline(always)]
fn nearest_small(guess: Guess) -> i32 {
    if cfg!(small) {
        return nearest(guess);
    }
    // Near 1.5 × 2^52 an `f64` counts in ones, so the sum's lowest bits are the rounded guess.
    (guess + (3u64 << 51) as Guess).to_bits() as i32
}

/// Each numerator over `denominator`, rounded half up and held within ±[`BOUND`].
/// The denominator must be in 1..2^100 and the numerators under 2^125 in magnitude.
pub fn round(numerators: [i128; 3], denominator: i128) -> Point {
    let reciprocal = 1.0 / guess(denominator);
    let mut point = [0; 3];
    for (coordinate, &numerator) in point.iter_mut().zip(&numerators) {
        let mut quotient = nearest(guess(numerator) * reciprocal).clamp(-BOUND, BOUND);
        // floor(n / d + 1/2) = floor((n + floor(d / 2)) / d).
        let mut rest = numerator + (denominator >> 1) - times(denominator, quotient);
        while rest < 0 && quotient > -BOUND {
            (quotient, rest) = (quotient - 1, rest + denominator);
        }
        while rest >= denominator && quotient < BOUND {
            (quotient, rest) = (quotient + 1, rest - denominator);
        }
        *coordinate = quotient;
    }
    point
}

/// The point `part / whole` of the way from `start` to `end`, rounded half up.
/// Needs 0 ≤ `part` ≤ `whole`, and `whole` in 1..2^56.
#[cfg_attr(not(small), inline(always))]
#[cfg_attr(small, inline(never))]
pub fn between(start: Point, end: Point, part: i64, whole: i64) -> Point {
    let guess = |value: i64| {
        if cfg!(small) { to_f32(value) as Guess } else { value as Guess }
    };
    let share = guess(part) / guess(whole);
    let mut point = start;
    for (coordinate, end) in point.iter_mut().zip(end) {
        let length = end - *coordinate;
        let mut quotient = nearest_small(length as Guess * share);
        // The products wrap, but the guess is within 16, so the true rest is under 2^61.
        let mut rest = (part.wrapping_mul(length.into()).wrapping_add(whole >> 1))
            .wrapping_sub(whole.wrapping_mul(quotient.into()));
        while rest < 0 {
            (quotient, rest) = (quotient - 1, rest + whole);
        }
        while rest >= whole {
            (quotient, rest) = (quotient + 1, rest - whole);
        }
        *coordinate += quotient;
    }
    point
}
