//! Bodies that have been shot.

use brisance::body::load::Force;
use brisance::shot::Shot;
use brisance_tests::Dice;
use brisance_tests::bodies::{pooled, shoot};

use super::theory::agrees_with_float64;
use super::*;

fn shootable(shape: &Shape, cells: usize) -> Body<'static> {
    let options = Options::new().density(DENSITY).anchor_below(0.0);
    pooled(shape.baked(cells, 1, options), 1 << 19)
}

fn plain_wall(cells: usize) -> Body<'static> {
    shootable(&Shape::block([5.0, 3.0, 0.2]), cells)
}

#[test]
fn a_wall_stands_with_a_dozen_small_holes() {
    for (seed, cells) in (0..12).zip([1, 1, 1, 4, 30, 100].into_iter().cycle()) {
        let (mut body, mut dice) = (plain_wall(cells), Dice::new(seed));
        let radius = [0.25, 0.1, 0.02, 0.25][seed as usize % 4];
        for hole in 0..12 {
            let x = 0.85 + 1.1 * (hole % 4) as f32 + dice.real(-0.1, 0.1);
            let y = 0.6 + 0.9 * (hole / 4) as f32 + dice.real(-0.1, 0.1);
            shoot(&mut body, Shot::sphere([x, y, 0.2], radius));
            let before = standing_share(&mut body);
            settle(&mut body, &Load::new());
            assert_within(standing_share(&mut body), [before - 0.005, before], (seed, hole));
        }
        agrees_with_float64(&mut body, seed);
    }
}

#[test]
fn a_wall_of_one_fragment_falls_when_most_of_its_base_is_shot_away() {
    let mut body = plain_wall(1);
    let mut shot_to = 0.0;
    while standing_share(&mut body) > 0.5 {
        shoot(&mut body, Shot::sphere([shot_to + 0.15, 0.15, 0.1], 0.3));
        shot_to += 0.3;
        settle(&mut body, &Load::new());
    }
    assert_within(shot_to / 5.0, [0.35, 0.8], "the share of the base");
}

#[test]
fn furniture_of_one_fragment_stands_when_it_is_chipped() {
    let legs = |x: i32, z: i32| (x == 0 || x == 23) && (z == 0 || z == 11);
    let table = Shape::voxels([24, 12, 12], |[x, y, z]| y == 11 || legs(x, z));
    let mut body = shootable(&table.transformed(|point| point / 16.0), 1);
    for place in [[0.75, 0.75, 0.4], [0.3, 0.75, 0.1], [1.2, 0.75, 0.6]] {
        shoot(&mut body, Shot::sphere(place, 0.05));
        settle(&mut body, &Load::new());
        assert_within(standing_share(&mut body), [0.95, 1.0], place);
    }
}

#[test]
fn shots_and_splits_may_come_between_steps() {
    let shots = [0.3, 0.9, 1.5, 2.1, 2.7, 3.3, 3.9].map(|x| Shot::sphere([x, 0.2, 0.1], 0.4));
    let settled_after = |steps: u32| {
        let mut body = plain_wall(6);
        let struck = body.pick([0.3, 0.2, 1.0], [0.0, 0.0, -1.0], Default::default());
        // It goes with its fragment, and must not fall on the one that takes the index.
        let force =
            [Force::at(struck.unwrap().unwrap().fragment(), [0.3, 0.2, 0.2], [0.0, 0.0, 1e9])];
        let load = Load::new().forces(if steps > 0 { &force } else { &[] });
        let mut workspace = vec![0xff; Solver::workspace_bytes_for(400, 1200)];
        let mut solver = Solver::new(&body, &load, &mut workspace).unwrap();
        for shot in shots {
            (0..steps).for_each(|_| assert_eq!(solver.step(&mut body, 500), Ok(None)));
            shoot(&mut body, shot);
        }
        while solver.step(&mut body, if steps > 0 { 500 } else { u32::MAX }).unwrap().is_none() {
            let _ = body.split();
        }
        assert!(standing_share(&mut body) < 0.6);
        (solver.settle(&mut body).unwrap().peak_stress(), body.checksum())
    };
    assert_eq!(settled_after(3), settled_after(0));
}

#[test]
fn a_body_that_outgrows_the_workspace_is_an_error() {
    let mut body = plain_wall(1);
    let mut solver = solver(&body, &Load::new());
    shoot(&mut body, Shot::sphere([2.0, 2.0, 0.1], 0.3));
    assert!(matches!(solver.settle(&mut body), Err(brisance::body::Error::BufferTooSmall { .. })));
}
