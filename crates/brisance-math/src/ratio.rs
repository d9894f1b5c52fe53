//! Rounds rational points to the grid without dividing wide integers, which costs a
//! microcontroller thousands of instructions.
//!
//! A float guesses each quotient and integers correct it, so the guess affects only the speed.

use crate::exact::{LIMIT, Point};
pub use crate::multiply::times;
use crate::multiply::{words, wrapping};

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

/// `value`, which is under 2^62 in magnitude, to within two units in the last place.
/// The library's correctly rounded conversion takes a 32-bit core 40 instructions.
#[inline(always)]
pub fn to_f32(value: i64) -> f32 {
    let (high, low) = words(value);
    high as f32 * (1u64 << 32) as f32 + low as f32
}

#[inline(always)]
pub(crate) fn guess_of(value: i64) -> Guess {
    if cfg!(small) { to_f32(value) as Guess } else { value as Guess }
}

/// `value` to within a few units in the last place.
#[cfg_attr(not(small), inline)]
#[cfg_attr(small, inline(never))]
fn guess(value: i128) -> Guess {
    if !cfg!(small) {
        return to_f64(value) as Guess;
    }
    // One conversion of the leading bits, whose exponent is then raised by the bits left out.
    let (mut leading, mut left_out) = (value, 0);
    while leading != i128::from(leading as i64) {
        (leading, left_out) = (leading >> 32, left_out + 32);
    }
    let mut leading = leading as i64;
    while leading != i64::from(leading as i32) {
        (leading, left_out) = (leading >> 6, left_out + 6);
    }
    f32::from_bits((leading as i32 as f32).to_bits() + (left_out << 23)) as Guess
}

/// The nearest integer to a guess under 2^31, or one off.
#[inline(always)]
pub(crate) fn nearest(guess: Guess) -> i32 {
    if cfg!(small) {
        return (guess + Guess::copysign(0.5, guess)) as i32;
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
        let mut quotient = ((guess(numerator) * reciprocal) as i32).clamp(-BOUND, BOUND);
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
    let share = guess_of(part) / guess_of(whole);
    let mut point = start;
    for (coordinate, end) in point.iter_mut().zip(end) {
        let length = end - *coordinate;
        let mut quotient = nearest(length as Guess * share);
        // The products wrap, but the guess is within 16, so the true rest is under 2^61.
        let mut rest =
            wrapping(part, length).wrapping_add(whole >> 1).wrapping_sub(wrapping(whole, quotient));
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
