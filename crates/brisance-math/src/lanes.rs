//! The in-sphere test with a corner in each of four lanes of a desktop's vector instructions.

use wide::{f32x4, i32x4};

use crate::exact::{Point, insphere};

/// The scalar estimate in [`crate::exact`] argues the bound, and has the same monomials.
#[inline(always)]
pub fn is_in_sphere(points: &[Point], corners: [u32; 4], point: Point) -> Option<bool> {
    let (words, from) =
        (points.as_flattened(), i32x4::from_array([point[0], point[1], point[2], 0]));
    // Each is read with the word after it, which is not used. So the last point is never read.
    let row = |corner: u32| {
        let words = words.get(3 * corner as usize..3 * corner as usize + 4)?;
        Some((i32x4::from_array(*words.first_chunk()?) - from).round_float())
    };
    let [a, b, c, d] = corners;
    let [x, y, z, _] = f32x4::transpose([row(a)?, row(b)?, row(c)?, row(d)?]);
    let lift = (x * x + y * y + z * z) * (1.0 / (1u128 << 64) as f32);
    // Laplace's expansion: each minor of x and y, times that of z and the lift at the other corners.
    let (z, lift) = (turned(z, 2), turned(lift, 2));
    let minors = |p: f32x4, q: f32x4, by| p * turned(q, by) - turned(p, by) * q;
    let terms = minors(x, y, 1) * minors(z, lift, 1)
        + minors(x, y, 2) * turned(minors(z, lift, 2), 1) * 0.5;
    // Both sums at once: the terms with alternate signs, and the lifts.
    let halves = terms.interleave_low(lift) + terms.interleave_high(lift);
    let [even, first_lifts, odd, other_lifts] = halves.to_array();
    let (determinant, size) = (odd - even, (first_lifts + other_lifts) * (1u64 << 34) as f32);
    let scale = 4.0 * f32::EPSILON * f32::EPSILON * (1 << 22) as f32;
    let error_squared = (size * size) * (size * size) * (size * scale) + 1e-36;
    (determinant * determinant > error_squared).then_some(())?;
    debug_assert_eq!(
        determinant > 0.0,
        insphere(corners.map(|it| points[it as usize]), point).is_gt()
    );
    Some(determinant > 0.0)
}

#[inline(always)]
fn turned(lanes: f32x4, by: usize) -> f32x4 {
    let lanes = lanes.to_array();
    f32x4::from_array([
        lanes[by % 4],
        lanes[(by + 1) % 4],
        lanes[(by + 2) % 4],
        lanes[(by + 3) % 4],
    ])
}
