//! The predicates against determinants in big integers, up to the limits of the grid.

use std::array::from_fn;

use brisance_math::exact::{LIMIT, Point, insphere, orientation};
use brisance_tests::Dice;
use num_bigint::BigInt;

fn determinant(rows: &[Vec<i64>]) -> BigInt {
    let term = |index: usize| {
        let others = rows[..index].iter().chain(&rows[index + 1..]);
        let minor: Vec<_> = others.map(|row| row[1..].to_vec()).collect();
        determinant(&minor) * rows[index][0] * [1_i64, -1][index % 2]
    };
    if rows.is_empty() { BigInt::from(1) } else { (0..rows.len()).map(term).sum() }
}

/// Each point relative to `origin`, and then its squared distance.
fn lifted(points: &[Point], origin: Point) -> Vec<Vec<i64>> {
    let lift = |point: &Point| {
        let [x, y, z] = from_fn(|axis| i64::from(point[axis] - origin[axis]));
        vec![x, y, z, x * x + y * y + z * z]
    };
    points.iter().map(lift).collect()
}

/// Scattered, or on one sphere or plane, or a step away from that.
fn points(dice: &mut Dice) -> [Point; 5] {
    let (kind, reach) = (dice.whole(0, 3), dice.pick(&[2, 1000, LIMIT, LIMIT]));
    let mut radius: Point = from_fn(|_| dice.whole(0, reach));
    let mut points: [Point; 5] = from_fn(|_| {
        let [x, y, z] = from_fn(|_| dice.whole(-reach, reach));
        dice.shuffle(&mut radius);
        match kind {
            0 => [x, y, z],
            1 => [x / 2, y / 2, x / 2 - y / 2],
            2 => radius.map(|value| value * dice.pick(&[-1, 1])),
            _ => from_fn(|_| dice.pick(&[-reach, reach])),
        }
    });
    let nudged = &mut points[dice.whole(0, 4) as usize][0];
    *nudged = (*nudged + dice.whole(-1, 1)).clamp(-LIMIT, LIMIT);
    points
}

#[test]
fn both_predicates_have_the_sign_of_their_determinant() {
    let (dice, mut seen) = (&mut Dice::new(1), [[0; 3]; 2]);
    for _ in 0..20_000 {
        let [corners @ .., point] = points(dice);
        let expected = [
            determinant(&lifted(&corners[1..], corners[0])).cmp(&BigInt::ZERO),
            determinant(&lifted(&corners, point)).cmp(&BigInt::ZERO).reverse(),
        ];
        let found = [orientation(corners), insphere(corners, point)];
        assert_eq!(found, expected, "{corners:?}, {point:?}");
        (0..2).for_each(|predicate| seen[predicate][(found[predicate] as i32 + 1) as usize] += 1);
    }
    assert!(seen.as_flattened().iter().all(|&count| count > 1000), "{seen:?}");
}
