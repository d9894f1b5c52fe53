//! The in-sphere test on the leading bits of its corners, for a core with neither floats nor a long
//! multiply. It takes a sixth of the exact test's instructions there.

use core::cmp::Ordering;

use crate::exact::Point;
use crate::multiply::product;

/// The sign of the determinant, if coordinates of 14 bits leave no doubt of it. The corners are
/// relative to the point.
#[inline(never)]
pub fn insphere(corners: &[Point; 4]) -> Option<Ordering> {
    let magnitudes = corners.as_flattened().iter().fold(0, |all, value| all | value.unsigned_abs());
    let shift = 18u32.saturating_sub(magnitudes.leading_zeros());
    let (mut rows, mut sizes) = (*corners, [0; 4]);
    for (row, size) in rows.iter_mut().zip(&mut sizes) {
        *row = [row[0] >> shift, row[1] >> shift, row[2] >> shift];
        // In 256ths, and above the length of both the corner and its leading bits.
        *size = ((row[0].abs() + row[1].abs() + row[2].abs() + 3) >> 8) + 1;
    }
    // Each coordinate is off by under one. That moves a squared length by under twice the length,
    // and a triple product by under the sum of the products of two lengths. Both sums are over 2^15.
    let all_sizes = sizes[0] + sizes[1] + sizes[2] + sizes[3];
    let (mut sum, mut doubt) = (0, i64::from(sizes[0] * sizes[1] * sizes[2] * sizes[3]) << 20);
    let [a, b, c, d] = &rows;
    let (first, second) = (cross(c, d), cross(a, b));
    let volumes = [triple(&first, b), -triple(&first, a), triple(&second, d), -triple(&second, c)];
    for ((row, size), volume) in rows.iter().zip(sizes).zip(volumes) {
        let (lift, others) =
            (row[0] * row[0] + row[1] * row[1] + row[2] * row[2], all_sizes - size);
        sum += product(lift, volume);
        doubt += product(lift, others * others + 1);
    }
    (sum.abs() > doubt).then(|| sum.cmp(&0))
}

#[inline(always)]
fn cross(a: &Point, b: &Point) -> Point {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// The scalar product of 29 bits and 14, over 2^15 and rounded down.
#[inline(never)]
fn triple(across: &Point, along: &Point) -> i32 {
    let (mut high, mut low) = (0, 0);
    for (across, along) in across.iter().zip(along) {
        (high, low) = (high + (across >> 15) * along, low + (across & 0x7FFF) * along);
    }
    high + (low >> 15)
}

#[test]
fn it_answers_mostly_and_never_wrongly() {
    let (mut seed, mut answered) = (1, 0);
    for case in 0..200_000u32 {
        let mut within =
            |reach: u32| crate::random::below(&mut seed, 2 * reach + 1) as i32 - reach as i32;
        // Corners of any sizes. In every other case they are near a plane with the point, or at a limit.
        let mut corners = [0; 4].map(|_| {
            let reach = 1 << (24 - case % 17 - within(2).unsigned_abs());
            [within(reach), within(reach), within(reach)]
        });
        for corner in &mut corners {
            match case % 4 {
                1 => corner[2] = (corner[0] - corner[1]) / 2 + within(1 << (case % 13)) / 8,
                3 => *corner = corner.map(|value| i32::from(value > 0) << 25),
                _ => {}
            }
        }
        if let Some(side) = insphere(&corners) {
            assert_eq!(side, crate::exact::exact_insphere(&corners), "{corners:?}");
            answered += u32::from(case % 2 == 0);
        }
    }
    assert!(answered > 80_000, "{answered}");
}
