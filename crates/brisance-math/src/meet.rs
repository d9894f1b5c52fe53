//! The grid point nearest to where three planes meet, from floats, at a fifth of the exact cost.
//!
//! Floats solve for a step from a grid point, where the planes' values are known exactly. Their
//! error is in proportion to that step, so a second one, from where the first ended, nearly always
//! leaves no doubt. This is iterative refinement, as in Wilkinson's "Rounding Errors in Algebraic
//! Processes" (1963).

use crate::Vec3;
use crate::exact::Point;
use crate::ratio::{Guess, guess_of, nearest};

/// How far the planes may meet from the origin.
const REACH: Guess = (1 << 28) as Guess;

/// A plane's normal, to within rounding.
#[derive(Clone, Copy, Debug)]
pub struct Direction(Vec3<Guess>);

/// The normal of a bisector.
#[inline(always)]
pub fn direction([x, y, z]: Point) -> Direction {
    Direction(Vec3::new(x as Guess, y as Guess, z as Guess))
}

/// The normal of a triangle. At most one of three planes may have one.
#[inline(always)]
pub fn long_direction([x, y, z]: [i64; 3]) -> Direction {
    Direction(Vec3::new(guess_of(x), guess_of(y), guess_of(z)))
}

/// The point where three planes meet, rounded, unless it is in doubt or over 2^28 from the origin.
/// `values` gives the planes' exact values at a point within 2^30, or `None` if they do not fit.
#[inline(always)]
pub fn rounded(
    [Direction(a), Direction(b), Direction(c)]: [Direction; 3],
    at_origin: [i64; 3],
    values: impl Fn(Point) -> Option<[i64; 3]>,
) -> Option<Point> {
    let (across_a, across_b, across_c) = (cross(b, c), cross(c, a), cross(a, b));
    let scale = -1.0 / (a.x * across_a.x + a.y * across_a.y + a.z * across_a.z);
    let (across_a, across_b, across_c) = (across_a * scale, across_b * scale, across_c * scale);
    // With u half of epsilon, and M the product of the normals' lengths, a step's numerators are
    // off by under 45 u M |step| and the determinant by under 21 u M. Where the bound comes to
    // under a half, 256 u covers those, the rest of the rounding, and the use of computed values.
    let doubt = 128.0 * Guess::EPSILON * (size(a) * size(b) * size(c) * scale).abs();
    let (mut point, mut known) = ([0; 3], at_origin);
    for _ in 0..3 {
        let step = across_a * guess_of(known[0])
            + across_b * guess_of(known[1])
            + across_c * guess_of(known[2]);
        let length = size(step);
        (length < REACH).then_some(())?;
        let whole = [nearest(step.x), nearest(step.y), nearest(step.z)];
        point = [point[0] + whole[0], point[1] + whole[1], point[2] + whole[2]];
        let (rest, sure) = (step - direction(whole).0, 0.5 - doubt * (length + 1.0));
        if rest.x.abs() < sure && rest.y.abs() < sure && rest.z.abs() < sure {
            return Some(point);
        }
        // From this near, another step would be the same.
        (length > 2.0).then_some(())?;
        known = values(point)?;
    }
    None
}

#[inline(always)]
fn cross(a: Vec3<Guess>, b: Vec3<Guess>) -> Vec3<Guess> {
    Vec3::new(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
}

/// At least the length.
#[inline(always)]
fn size(vector: Vec3<Guess>) -> Guess {
    vector.x.abs() + vector.y.abs() + vector.z.abs()
}
