//! Large models are united, and those beyond the limits are refused.

use brisance_host::repair::{Error, Repair, require_clean};
use brisance_tests::polygons::{Polygon, block, lathe, surface, tumbled};

use crate::repaired;

#[test]
fn a_wall_of_bricks_is_one_solid() {
    let brick = |k: u16| {
        let (x, y) =
            (0.2 * f32::from(k % 40) + 0.1 * f32::from(k / 40 % 2), 0.1 * f32::from(k / 40));
        block([x, y, 0.0], [x + 0.2, y + 0.1, 0.1])
    };
    let wall: Vec<Polygon> = (0..1600).flat_map(brick).collect();
    repaired(&[&wall]).has_volume(3.2).says("1 solid");
    repaired(&[&tumbled(&wall, [0.3, 0.5, 0.7])]).has_volume(3.2).says("1 solid");
}

#[test]
fn a_grille_of_long_bars_is_one_solid() {
    repaired(&[&bars(40)]).has_volume(2.0 * 40.0 * 21.0 - 1600.0 * 0.175).says("1 solid");
}

#[test]
fn a_cylinder_of_many_sides_is_examined_and_repaired() {
    let mut drum = lathe(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]], 30_000);
    assert_eq!(require_clean(&surface(&[&drum])), Ok(()));
    drum.truncate(drum.len() - 1);
    repaired(&[&drum]).has_volume(std::f64::consts::PI);
}

/// Two layers of bars that cross and overlap.
fn bars(count: u16) -> Vec<Polygon> {
    let end = f32::from(count) + 1.0;
    let pair = |at: f32| {
        [block([-1.0, at, 0.0], [end, at + 0.5, 1.0]), block([at, -1.0, 0.3], [at + 0.5, end, 1.3])]
            .concat()
    };
    (0..count).map(f32::from).flat_map(pair).collect()
}

#[test]
fn a_tangle_is_refused_with_its_cause_and_cure() {
    let error = Repair::new().run(surface(&[&bars(1000)])).unwrap_err();
    assert!(matches!(error, Error::TooTangled { .. }), "{error}");
    assert!(error.to_string().contains("too tangled") && error.to_string().contains("simplify"));
}
