//! Rounded quotients against big integers, up to the limits of their contracts.

use std::array::from_fn;

use brisance_math::exact::{self, LIMIT};
use brisance_math::meet;
use brisance_math::ratio::{self, BOUND};
use brisance_tests::Dice;
use num_bigint::BigInt;

/// Under 2^`bits`, and often at an end of that range.
fn wide(dice: &mut Dice, bits: i32) -> i128 {
    let random = (0..8).fold(0, |sum, _| sum << 16 | dice.whole(0, 0xFFFF) as u128);
    let shift = if dice.one_in(2) { 128 - bits } else { 128 - dice.whole(1, bits) };
    (dice.pick(&[random, random, random, u128::MAX, 1 << 127, 0]) >> shift) as i128
}

fn coordinate(dice: &mut Dice, most: i32) -> i32 {
    let (any, small) = (dice.whole(-most, most), dice.whole(-2, 2));
    dice.pick(&[any, any, small, most, -most])
}

fn half_up(numerator: BigInt, denominator: i128) -> i32 {
    // Held in range and lifted above zero, where division rounds down.
    let bound = BigInt::from(denominator) * BOUND;
    let lifted = numerator.clamp(-&bound, bound.clone()) + bound;
    i32::try_from((lifted * 2_i32 + denominator) / (2 * denominator)).unwrap() - BOUND
}

#[test]
fn quotients_round_half_up() {
    let dice = &mut Dice::new(1);
    for _ in 0..30_000 {
        let denominator = wide(dice, 100).max(1);
        let whole = i128::from(coordinate(dice, BOUND + 1)) * denominator;
        let nudge = i128::from(dice.whole(-1, 1));
        let any = wide(dice, 125) * dice.pick(&[-1, 1]);
        let numerators = [whole + nudge, whole + denominator / 2 + nudge, any];
        let expected = numerators.map(|numerator| half_up(numerator.into(), denominator));
        assert_eq!(ratio::round(numerators, denominator), expected, "{numerators:?}/{denominator}");
    }
}

#[test]
fn points_between_round_half_up_from_either_end() {
    let dice = &mut Dice::new(2);
    for _ in 0..30_000 {
        let [start, end]: [[i32; 3]; 2] = from_fn(|_| from_fn(|_| coordinate(dice, LIMIT)));
        let whole = wide(dice, 56).max(1) as i64;
        let any = wide(dice, 56) as i64 % whole;
        let part = dice.pick(&[any, any, 0, whole, whole / 2, (whole - 1) / 2, whole / 4]);
        let expected: [i32; 3] = from_fn(|axis| {
            let sum = BigInt::from(start[axis]) * (whole - part) + BigInt::from(end[axis]) * part;
            half_up(sum, whole.into())
        });
        assert_eq!(ratio::between(start, end, part, whole), expected, "{part}/{whole}");
        assert_eq!(ratio::between(end, start, whole - part, whole), expected, "{part}/{whole}");
    }
}

#[test]
fn where_planes_meet_is_found_mostly_and_never_wrongly() {
    let (dice, mut found) = (&mut Dice::new(3), 0);
    for case in 0..30_000 {
        // Small normals make exact halves, and a third near the sum of two leaves the planes nearly parallel.
        let most = dice.pick(&[2, 1000, LIMIT / 2]);
        let [a, b, mut c]: [[i32; 3]; 3] = from_fn(|_| from_fn(|_| dice.whole(-most, most)));
        if case % 2 == 1 {
            let part = 1 << dice.whole(0, 24);
            c = from_fn(|axis| a[axis] + b[axis] + c[axis] / part);
        }
        let near: [i32; 3] = from_fn(|_| coordinate(dice, LIMIT / 2));
        let levels =
            [a, b, c].map(|normal| i64::from(dice.whole(-most, most)) - exact::dot(normal, near));
        let values =
            |point| Some(from_fn(|plane| exact::dot([a, b, c][plane], point) + levels[plane]));
        let Some(point) = meet::rounded([a, b, c].map(meet::direction), levels, values) else {
            continue;
        };

        let across = [exact::cross(b, c), exact::cross(c, a), exact::cross(a, b)];
        let volume = exact::triple(across[0], a);
        let expected = from_fn(|axis| {
            let terms = (0..3).map(|plane| BigInt::from(across[plane][axis]) * levels[plane]);
            half_up(terms.sum::<BigInt>() * -volume.signum(), volume.abs())
        });
        assert_eq!(
            point.map(|value| value.clamp(-BOUND, BOUND)),
            expected,
            "{a:?} {b:?} {c:?} {levels:?}"
        );
        found += 1;
    }
    assert!(found > 12_000, "{found}");
}
