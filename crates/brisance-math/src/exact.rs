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
pub use crate::multiply::wide;
use crate::multiply::{mixed, product, words};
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
        return mixed(a[0], b[0]) + mixed(a[1], b[1]) + mixed(a[2], b[2]);
    }
    // Six products of 32 bits, where the plain way takes a 32-bit core twenty or more.
    let (x, y, z) = (words(a[0]), words(a[1]), words(a[2]));
    let low = dot([x.1, y.1, z.1], b);
    i128::from(dot([x.0, y.0, z.0], b) + (low >> 32)) << 32 | i128::from(low as u32)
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
    let estimate = match () {
        () if HAS_FPU => estimate_insphere(a, b, c, d),
        () if cfg!(short_multiply) => crate::coarse::insphere(&[a, b, c, d]),
        () => None,
    };
    estimate.unwrap_or_else(|| exact_insphere(&[a, b, c, d]))
}

/// Whether [`insphere`] is greater for these four of `points`, if a desktop's vector instructions
/// can tell at once. It is `None` for an index that is out of range, and always on a device.
#[inline(always)]
pub fn plainly_in_sphere(points: &[Point], corners: [u32; 4], point: Point) -> Option<bool> {
    #[cfg(not(small))]
    return crate::lanes::is_in_sphere(points, corners, point);
    #[cfg(small)]
    {
        let _ = (points, corners, point);
        None
    }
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
pub(crate) fn exact_insphere(&[a, b, c, d]: &[Point; 4]) -> Ordering {
    // The sum is a 5 × 5 determinant with columns 1, x, y, z and |p|² − 1.5 LIMIT². One with entries
    // in ±1 is at most 48, so this is at most 72 × 2^120 < 2^127, though its terms may wrap.
    half_insphere([a, b], [c, d]).wrapping_add(half_insphere([c, d], [a, b])).cmp(&0)
}

/// The terms that have the squared length of `a` or of `b`.
#[cfg_attr(not(small), inline(always))]
#[cfg_attr(small, inline(never))]
fn half_insphere([a, b]: [Point; 2], [c, d]: [Point; 2]) -> i128 {
    let across = cross(c, d);
    let term = |lifted: Point, other: Point| {
        // The triple product is under 2^78, and so is taken in two parts.
        let (volume, lift) = (triple(across, other), dot(lifted, lifted));
        let (high, low) = ((volume >> 62) as i32, volume as i64 & ((1 << 62) - 1));
        (mixed(lift, high) << 62).wrapping_add(wide(lift, low))
    };
    term(a, b).wrapping_sub(term(b, a))
}
