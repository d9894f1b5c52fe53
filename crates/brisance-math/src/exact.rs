//! Predicates on integer points, which never err.
//!
//! Every coordinate must lie within ±[`LIMIT`]. Past that the answers mean nothing.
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

/// A point of the grid.
pub type Point = [i32; 3];

/// The largest magnitude of a coordinate.
pub const LIMIT: i32 = 1 << 24;

/// `a - b`: at most 2^25 in each component.
#[doc(hidden)]
#[inline(always)]
pub fn difference(a: Point, b: Point) -> Point {
    [a[0].wrapping_sub(b[0]), a[1].wrapping_sub(b[1]), a[2].wrapping_sub(b[2])]
}

#[inline(always)]
fn product(a: i32, b: i32) -> i64 {
    i64::from(a) * i64::from(b)
}

/// The full product.
#[doc(hidden)]
#[inline(always)]
pub fn wide(a: i64, b: i64) -> i128 {
    i128::from(a) * i128::from(b)
}

/// The scalar product: under 2^52 for differences.
#[doc(hidden)]
#[inline(always)]
pub fn dot(a: Point, b: Point) -> i64 {
    product(a[0], b[0]).wrapping_add(product(a[1], b[1])).wrapping_add(product(a[2], b[2]))
}

/// The vector product: at most 2^51 in each component for differences.
#[doc(hidden)]
#[inline(always)]
pub fn cross(a: Point, b: Point) -> [i64; 3] {
    [
        product(a[1], b[2]) - product(a[2], b[1]),
        product(a[2], b[0]) - product(a[0], b[2]),
        product(a[0], b[1]) - product(a[1], b[0]),
    ]
}

/// The triangle's normal, twice its area long.
#[doc(hidden)]
#[inline(always)]
pub fn normal([a, b, c]: [Point; 3]) -> [i64; 3] {
    cross(difference(b, a), difference(c, a))
}

/// The scalar product of a vector product and a difference: under 2^78.
#[doc(hidden)]
#[inline(always)]
pub fn triple(a: [i64; 3], b: Point) -> i128 {
    wide(a[0], b[0].into()) + wide(a[1], b[1].into()) + wide(a[2], b[2].into())
}

/// The sign of the tetrahedron's volume: greater if the first three corners run anticlockwise seen
/// from the fourth, equal if all four lie in a plane.
#[inline]
pub fn orientation([a, b, c, d]: [Point; 4]) -> Ordering {
    triple(normal([a, b, c]), difference(d, a)).cmp(&0)
}

/// Greater if `point` is inside the sphere through four corners of positive [`orientation`], equal
/// if on it, less if outside. A negative orientation turns the answer round.
#[inline]
pub fn insphere([a, b, c, d]: [Point; 4], point: Point) -> Ordering {
    let (a, b) = (difference(a, point), difference(b, point));
    let (c, d) = (difference(c, point), difference(d, point));
    let minor = |p: Point, q: Point| product(p[0], q[1]) - product(p[1], q[0]);
    let (ab, ac, ad) = (minor(a, b), minor(a, c), minor(a, d));
    let (bc, bd, cd) = (minor(b, c), minor(b, d), minor(c, d));
    let term = |p: Point, minors, heights| triple(minors, heights).wrapping_mul(dot(p, p).into());
    // The sum is a 5 × 5 determinant with columns 1, x, y, z and |p|² − 1.5 LIMIT². One with entries
    // in ±1 is at most 48, so this is at most 72 × 2^120 < 2^127, though its terms may wrap.
    term(a, [cd, -bd, bc], [b[2], c[2], d[2]])
        .wrapping_sub(term(b, [cd, -ad, ac], [a[2], c[2], d[2]]))
        .wrapping_add(term(c, [bd, -ad, ab], [a[2], b[2], d[2]]))
        .wrapping_sub(term(d, [bc, -ac, ab], [a[2], b[2], c[2]]))
        .cmp(&0)
}
