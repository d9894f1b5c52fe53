//! Which samples a triangle covers.

use std::ops::Range;

use brisance::math::Vec3;

/// Corners are rounded to this many parts of a sample, so that coverage is exact: no sample falls
/// between two triangles that share an edge.
const PARTS: i64 = 256;

/// Calls `cover` with the column, row and interpolated z of each sample in a triangle that faces
/// the viewer. Rows run downwards, and sample (0, 0) is at (0.5, 0.5).
#[inline]
pub(super) fn fill(
    corners: [Vec3; 3],
    width: usize,
    rows: &Range<usize>,
    mut cover: impl FnMut(usize, usize, f32),
) {
    let fixed = |value: f32| (value * PARTS as f32) as i64 - PARTS / 2;
    let (xs, ys) = (corners.map(|c| fixed(c.x)), corners.map(|c| fixed(c.y)));
    let span = |[a, b, c]: [i64; 3], within: Range<usize>| {
        let first = (a.min(b).min(c) + PARTS - 1).div_euclid(PARTS);
        let end = a.max(b).max(c).div_euclid(PARTS) + 1;
        first.max(within.start as i64)..end.min(within.end as i64)
    };
    // Twice the area between the edge opposite corner `k` and a point.
    let weight = |k: usize, x: i64, y: i64| {
        let (from, to) = ((k + 1) % 3, (k + 2) % 3);
        (ys[to] - ys[from]) * (x - xs[from]) - (xs[to] - xs[from]) * (y - ys[from])
    };
    let (area, columns) = (weight(0, xs[0], ys[0]), span(xs, 0..width));
    if area <= 0 || columns.is_empty() {
        return;
    }
    let steps = [0, 1, 2].map(|k| weight(k, PARTS, 0) - weight(k, 0, 0));
    let [za, zb, zc] = corners.map(|corner| corner.z / area as f32);
    for row in span(ys, rows.clone()) {
        let [mut a, mut b, mut c] =
            [0, 1, 2].map(|k| weight(k, columns.start * PARTS, row * PARTS));
        for column in columns.clone() {
            if a | b | c >= 0 {
                cover(column as usize, row as usize, a as f32 * za + b as f32 * zb + c as f32 * zc);
            }
            (a, b, c) = (a + steps[0], b + steps[1], c + steps[2]);
        }
    }
}
