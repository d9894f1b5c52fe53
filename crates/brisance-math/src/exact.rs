//! Predicates on integer points, which never err.
//!
//! Every coordinate must lie within ±[`LIMIT`]. Past that the answers mean nothing.
//!
//! The determinants, and trying floats first under an error bound, are as in Shewchuk, "Adaptive
//! Precision Floating-Point Arithmetic and Fast Robust Geometric Predicates" (1997). Here the exact
//! stage is 128-bit integers.
//!
//! ```
//! use brisance_math::exact::{insphere, orientation};
//!
//! let corners = [[0, 0, 0], [2, 0, 0], [0, 2, 0], [0, 0, 2]];
//! assert!(orientation(corners).is_gt());
//! assert!(insphere(corners, [1, 1, 1]).is_gt());
//! assert!(insphere(corners, [2, 2, 2]).is_eq());
//! ```

use core::cmp::Ordering;

use crate::Vec3;
use crate::ratio::Guess;

/// Whether the target has floats in hardware.
/// Floats in software are slower than the integers that they would spare.
pub const HAS_FPU: bool = !cfg!(small)
    || cfg!(target_abi = "eabihf")
    || cfg!(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64"));

/// A point of the grid.
pub type Point = [i32; 3];

/// The largest magnitude of a coordinate.
pub const LIMIT: i32 = 1 << 24;

/// `a - b`: at most 2^25 in each component.
#[inline(always)]
pub fn difference(a: Point, b: Point) -> Point {
    [a[0].wrapping_sub(b[0]), a[1].wrapping_sub(b[1]), a[2].wrapping_sub(b[2])]
}

#[inline(always)]
fn product(a: i32, b: i32) -> i64 {
    i64::from(a) * i64::from(b)
}

/// The full product.
#[cfg_attr(not(small), inline)]
#[cfg_attr(small, inline(never))]
pub fn wide(a: i64, b: i64) -> i128 {
    i128::from(a) * i128::from(b)
}

/// The scalar product: under 2^52 for differences.
#[inline(always)]
pub fn dot(a: Point, b: Point) -> i64 {
    product(a[0], b[0]).wrapping_add(product(a[1], b[1])).wrapping_add(product(a[2], b[2]))
}

/// The vector product: at most 2^51 in each component for differences.
#[inline(always)]
pub fn cross(a: Point, b: Point) -> [i64; 3] {
    [
        product(a[1], b[2]) - product(a[2], b[1]),
        product(a[2], b[0]) - product(a[0], b[2]),
        product(a[0], b[1]) - product(a[1], b[0]),
    ]
}

/// The triangle's normal, twice its area long.
#[cfg_attr(not(small), inline)]
#[cfg_attr(small, inline(never))]
pub fn normal([a, b, c]: [Point; 3]) -> [i64; 3] {
    cross(difference(b, a), difference(c, a))
}

/// The scalar product of a vector product and a difference: under 2^78.
#[cfg_attr(not(small), inline)]
#[cfg_attr(small, inline(never))]
pub fn triple(a: [i64; 3], b: Point) -> i128 {
    if !cfg!(small) {
        return wide(a[0], b[0].into()) + wide(a[1], b[1].into()) + wide(a[2], b[2].into());
    }
    // Six products of 32 bits, where the plain way takes a 32-bit core twenty or more.
    let (high, low) =
        (a.map(|value| (value >> 26) as i32), a.map(|value| value as i32 & ((1 << 26) - 1)));
    (i128::from(dot(high, b)) << 26) + i128::from(dot(low, b))
}

/// The sign of the tetrahedron's volume: greater if the first three corners run anticlockwise seen
/// from the fourth, equal if all four lie in a plane.
#[inline]
pub fn orientation([a, b, c, d]: [Point; 4]) -> Ordering {
    triple(normal([a, b, c]), difference(d, a)).cmp(&0)
}

/// Greater if `point` is inside the sphere through four corners of positive [`orientation`], equal
/// if on it, less if outside. A negative orientation turns the answer round.
#[inline(always)]
pub fn insphere([a, b, c, d]: [Point; 4], point: Point) -> Ordering {
    let (a, b) = (difference(a, point), difference(b, point));
    let (c, d) = (difference(c, point), difference(d, point));
    let estimate = if HAS_FPU { estimate_insphere(a, b, c, d) } else { None };
    estimate.unwrap_or_else(|| exact_insphere(&[a, b, c, d]))
}

/// The sign of [`exact_insphere`] if floats leave no doubt of it.
#[inline(always)]
fn estimate_insphere(a: Point, b: Point, c: Point, d: Point) -> Option<Ordering> {
    let float = |[x, y, z]: Point| Vec3::new(x as Guess, y as Guess, z as Guess);
    let (a, b, c, d) = (float(a), float(b), float(c), float(d));
    // The powers of two keep every value within the range of `f32`.
    let lift = |p: Vec3<Guess>| p.dot(p) * (1.0 / (1u128 << 64) as Guess);
    let (la, lb, lc, ld) = (lift(a), lift(b), lift(c), lift(d));
    let determinant = c.cross(d).dot(b * la - a * lb) + a.cross(b).dot(d * lc - c * ld);
    // Each monomial is rounded at most 18 times. By Hadamard's inequality their magnitudes sum to
    // under 0.15 L^2.5, where L is the sum of the squared lengths, so the error is under 2 ε L^2.5.
    let size = (la + lb + lc + ld) * (1u64 << 34) as Guess;
    let scale = 4.0 * Guess::EPSILON * Guess::EPSILON * (1 << 22) as Guess;
    let error_squared = (size * size) * (size * size) * (size * scale) + 1e-36;
    (determinant * determinant > error_squared).then_some(if determinant > 0.0 {
        Ordering::Greater
    } else {
        Ordering::Less
    })
}

/// The corners are relative to the point.
#[inline(never)]
fn exact_insphere(corners: &[Point; 4]) -> Ordering {
    // The sum is a 5 × 5 determinant with columns 1, x, y, z and |p|² − 1.5 LIMIT². One with entries
    // in ±1 is at most 48, so this is at most 72 × 2^120 < 2^127, though its terms may wrap.
    let (mut sum, [mut a, mut b, mut c, mut d]) = (0i128, *corners);
    for _ in corners {
        sum = triple(cross(b, c), d).wrapping_mul(dot(a, a).into()).wrapping_sub(sum);
        (a, b, c, d) = (b, c, d, a);
    }
    // Subtracting the sum each time alternates the signs, and leaves the whole negated.
    0.cmp(&sum)
}
