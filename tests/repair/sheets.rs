//! Faces with nothing behind them, and walls of a given thickness.

use brisance_host::repair::{Error, Repair};
use brisance_tests::polygons::{
    Polygon, block, cloth, cube, lathe, reversed, surface, tumbled, without,
};

use crate::{Outcome, assert_near, repaired, volume};

#[test]
fn sheets_are_thickened_and_keep_their_holes() {
    let thickness = 0.01 * 2.0_f64.sqrt();
    let flat = repaired(&[&cloth(|_, _| 0.0, |_, _| true)]).has_volume(thickness).says("1 sheet");
    assert!(flat.holds([0.5, 0.5, -0.01]) && !flat.holds([0.5, 0.5, 0.001]));
    repaired(&[&cloth(|_, _| 0.0, |x, y| x % 3 != 2 || y % 3 != 2)])
        .has_volume(thickness * 60.0 / 64.0);
    let waving = repaired(&[&cloth(|x, _| 0.2 * (x * std::f32::consts::TAU).sin(), |_, _| true)]);
    assert!(volume(&waving.says("1 sheet").repaired.surface) < 1.6 * thickness);
}

#[test]
fn a_brim_that_a_cover_would_flatten_is_kept() {
    let brim = cloth(|_, _| 0.0, |x, y| !(2..6).contains(&x) || !(2..6).contains(&y));
    let hat = repaired(&[&brim, &without(block([0.25, 0.25, 0.0], [0.75, 0.75, 1.0]), &[4])]);
    assert!(hat.holds([0.1, 0.1, -0.005]) && hat.holds([0.5, 0.5, 0.5]));
}

#[test]
fn a_thickness_keeps_cups_and_pipes_hollow() {
    let wall = |thickness, polygons: Vec<Polygon>| {
        Outcome::of(Repair::new().thickness(thickness), surface(&[&polygons]))
    };
    wall(0.1, without(cube(0.0, 2.0), &[3])).has_volume(8.0 - 1.8 * 1.8 * 1.9).says("0.1 thick");
    wall(0.1, reversed(&without(cube(0.0, 2.0), &[2, 3]))).has_volume(8.0 - 1.8 * 1.8 * 2.0);
    wall(0.1, cube(0.0, 2.0)).has_volume(8.0 - 1.8 * 1.8 * 1.8);
    // A wall that is thicker than the model must not come out through its far side.
    wall(1.5, cube(0.0, 2.0)).has_volume(8.0);
    wall(0.5, block([0.0; 3], [2.0, 2.0, 0.2])).has_volume(0.8);
    for bad in [0.0, -1.0, 1e-9, 1e9, f64::NAN] {
        let result = Repair::new().thickness(bad).run(surface(&[&cube(0.0, 2.0)]));
        assert!(matches!(result, Err(Error::Thickness { .. })));
    }
}

#[test]
fn a_wall_stays_behind_open_rims() {
    let coin = without(block([0.0; 3], [2.0, 0.05, 2.0]), &[2]);
    let mut bowl = without(cube(-1.0, 1.0), &[3]);
    for [x, y, z] in bowl.iter_mut().flatten() {
        (*x, *z) = (*x * (2.0 + *y), *z * (2.0 + *y));
    }
    let wall = |polygons: &[Polygon], heights: std::ops::RangeInclusive<f32>| {
        let wall = Outcome::of(Repair::new().thickness(0.1), surface(&[polygons]));
        assert!(wall.repaired.surface.positions.iter().all(|[_, y, _]| heights.contains(y)));
        wall
    };
    wall(&coin, -1e-4..=0.0501).has_volume(0.2);
    // The sides lean by 45 degrees, so they are 0.141 wide along the rim.
    let bowl = wall(&bowl, -1.0001..=1.0001);
    assert!(bowl.holds([2.86, 0.99, 0.0]) && !bowl.holds([2.84, 0.99, 0.0]));
}

#[test]
fn a_brim_is_kept_at_any_angle() {
    let brim = cloth(|_, _| 0.0, |x, y| !(2..6).contains(&x) || !(2..6).contains(&y));
    let hat = [brim, without(block([0.25, 0.25, 0.0], [0.75, 0.75, 1.0]), &[4])].concat();
    for turn in [0.3, 1.1, 2.9] {
        let volume = repaired(&[&tumbled(&hat, [turn, 0.4, 1.0])]).says("1 solid").volume();
        // The crown, and a brim of 0.005 of a diagonal that is 1.7 to 2.7 at these angles.
        assert!((0.256..0.26).contains(&volume), "{volume}");
    }
}

#[test]
fn a_two_sided_flag_grows_to_both_sides() {
    let (fine, coarse) =
        (cloth(|_, _| 0.0, |_, _| true), block([0.0; 3], [1.0, 1.0, 0.0])[5..].to_vec());
    let apart = cloth(|_, _| -0.000_01, |_, _| true);
    for (front, back) in [(&fine, &fine), (&coarse, &coarse), (&fine, &coarse), (&coarse, &apart)] {
        let flag = repaired(&[front, &reversed(back)]).says("1 solid");
        assert_near(flag.volume(), 0.005 * 2.0_f64.sqrt(), 0.01);
        assert!(flag.holds([0.3, 0.6, 0.003]) && flag.holds([0.3, 0.6, -0.003]));
    }
}

#[test]
fn a_decal_holds_on_to_its_wall_and_stays_on_its_side() {
    let decal = |side: f32, gap: f32| {
        vec![vec![[0.0, 0.0, gap], [side, 0.0, gap], [side, side, gap], [0.0, side, gap]]]
    };
    let wall = block([-2.0, -1.5, -0.01], [2.0, 1.5, 0.0]);
    for (side, gap) in [(0.01, 0.02), (0.1, 0.001), (0.1, 0.04), (1.0, 0.002), (1.0, 0.1)] {
        let front = decal(side, gap);
        for decal in [front.clone(), reversed(&front), [reversed(&front), front].concat()] {
            let outcome = repaired(&[&wall, &decal]).says("1 solid");
            assert!(!outcome.holds([side / 2.0, side / 2.0, -0.011]), "{side}, {gap}");
        }
    }
    repaired(&[&wall, &decal(1.0, 0.5)]).says("2 solids");
}

#[test]
fn a_wall_stays_within_the_box_of_the_model() {
    let hat = lathe(&[[2.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]], 16);
    let wave = cloth(|x, y| 0.3 * (7.0 * x).sin() * y, |_, _| true);
    let spike = lathe(&[[0.0, 0.0], [1.0, 0.0], [0.0, 4.0]], 5);
    for shape in [&hat, &wave, &spike, &reversed(&hat), &tumbled(&hat, [0.4, 0.2, 0.9])] {
        let model = surface(&[shape]);
        let bounds = brisance::math::Aabb::<f32>::around(model.positions.iter().copied()).unwrap();
        let wall = Outcome::of(Repair::new().thickness(0.1), model).says("1 solid").repaired;
        let beyond = |&point: &[f32; 3]| (bounds.including(point).size() - bounds.size()).max_abs();
        assert!(wall.surface.positions.iter().map(beyond).all(|distance| distance < 1e-6));
        assert_eq!(wall.account.lost_share(), 0.0, "{}", wall.account);
    }
    let brimmed = Outcome::of(Repair::new().thickness(0.1), surface(&[&hat]));
    assert!(brimmed.holds([1.5, 0.05, 0.0]) && !brimmed.holds([0.0, 0.5, 0.0]));
    // A flat sheet has no room in its box.
    Outcome::of(Repair::new().thickness(0.1), surface(&[&cloth(|_, _| 0.0, |_, _| true)]))
        .has_volume(0.1);
}
