//! Large models are united, and those beyond the limits are refused.

use brisance_host::repair::{Error, Repair};

use super::repaired;
use crate::shapes::{Polygon, block, surface, tumbled};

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
fn a_tangle_is_refused_with_its_cause_and_cure() {
    let bars = (0..1000_u16).map(f32::from).flat_map(|at| {
        [
            block([-1.0, at, 0.0], [1001.0, at + 0.5, 1.0]),
            block([at, -1.0, 0.3], [at + 0.5, 1001.0, 1.3]),
        ]
        .concat()
    });
    let error = Repair::new().run(surface(&[&bars.collect::<Vec<_>>()])).unwrap_err();
    assert!(matches!(error, Error::TooTangled { .. }), "{error}");
    assert!(error.to_string().contains("too tangled") && error.to_string().contains("simplify"));
}
