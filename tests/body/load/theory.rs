//! Stresses under gravity, against beam theory and the float64 solve.

use brisance::bake::Options;
use brisance::body::load::Settled;
use brisance::body::{Body, Bond, Hit, Scope};
use brisance_tests::{Dice, Shape};

use super::*;

const BEAM: [f32; 3] = [8.0, 1.0, 1.0];

/// Holds every stress to the float64 solve's, within 3% of the peak.
#[track_caller]
pub fn agrees_with_float64(body: &mut Body<'_>, what: impl std::fmt::Debug) -> Settled {
    while body.split().is_some() {}
    let (settled, found) = stresses(body, &UNBREAKABLE);
    let exact = reference::solve(body);
    let peak = exact.iter().map(|it| it.tension.max(it.compression)).fold(0.0, f64::max);
    let greatest = found.iter().flatten().map(Stress::normal).fold(0.0, f32::max);
    assert_eq!(settled.peak_stress(), greatest);
    let mut worst = 0f64;
    for exact in &exact {
        let found = found[exact.bond as usize].unwrap();
        // An anchor is evened out with its neighbours, which the tests against theory hold.
        let is_anchor = body.view().bond(exact.bond).unwrap().fragments()[1] == Bond::GROUND;
        let evened = f64::from(found.normal()) / exact.tension.max(exact.compression);
        let share = if is_anchor && evened < 1.0 { evened.max(2.0 / 3.0) } else { 1.0 };
        for (found, exact) in [
            (found.tension(), exact.tension),
            (found.compression(), exact.compression),
            (found.shear(), exact.shear),
        ] {
            assert!(exact.is_finite());
            worst = worst.max((f64::from(found) - share * exact.max(0.0)).abs());
        }
    }
    assert_within(
        (worst / peak.max(f64::MIN_POSITIVE)) as f32,
        [0.0, 0.03],
        (what, settled.iterations()),
    );
    settled
}

/// A cantilever, a tower, a column, a wall, an arch, and a table on two legs.
fn structures() -> [(&'static str, Shape, Options<'static>); 6] {
    let arch = Shape::voxels([8, 6, 1], |[x, y, _]| x == 0 || x == 7 || y == 5);
    let table = Shape::voxels([12, 7, 8], |[x, y, z]| y == 6 || (z == 0 && (x == 0 || x == 11)));
    [
        ("cantilever", Shape::block(BEAM), clamped_at(&[0.0])),
        ("tower", Shape::block([1.0, 20.0, 1.0]), standing()),
        ("column", Shape::block([1.0, 5.0, 1.0]), standing()),
        ("wall", Shape::block([4.0, 3.0, 0.25]), standing()),
        ("arch", arch, standing()),
        ("table", table.transformed(|point| point * 0.125), standing()),
    ]
}

#[test]
fn standard_structures_agree_with_float64_in_few_iterations() {
    for (name, shape, options) in structures() {
        for cells in [100, 1000] {
            let settled =
                agrees_with_float64(&mut voronoi(&shape, cells, 0, options), (name, cells));
            assert!(settled.iterations() <= 120, "{name} in {cells}: {settled:?}");
        }
    }
}

#[test]
fn structures_that_have_lost_bonds_at_random_agree_with_float64() {
    let mut dice = Dice::new(1);
    for (name, shape, options) in structures() {
        let mut body = voronoi(&shape, 100, 1, options);
        for percent in [30, 40, 50, 60] {
            body.reset();
            for bond in (0..body.view().bond_count()).filter(|_| dice.below(100) < percent) {
                body.hit(&Hit::bond(bond).scope(Scope::All)).unwrap();
            }
            agrees_with_float64(&mut body, (name, percent));
        }
    }
}

#[test]
fn bricks_give_the_stresses_of_beam_theory() {
    let column = settle(&mut bricks([1.0, 10.0, 1.0], [1, 10, 1], standing()), &UNBREAKABLE);
    assert_within(column.peak_stress() / (WEIGHT * 10.0), [0.97, 1.03], "column");

    let wall = settle(&mut bricks([4.0, 3.0, 0.2], [8, 4, 1], standing()), &UNBREAKABLE);
    assert_within(wall.peak_stress() / (WEIGHT * 3.0), [0.97, 1.03], "wall");
    let clamped = settle(&mut bricks(BEAM, [16, 1, 1], clamped_at(&[0.0, 8.0])), &UNBREAKABLE);
    assert_within(clamped.peak_stress() / (WEIGHT * 32.0), [0.97, 1.03], "clamped");
    let bundle = settle(&mut bricks(BEAM, [8, 3, 2], clamped_at(&[0.0])), &UNBREAKABLE);
    assert_within(bundle.peak_stress() / (WEIGHT * 192.0), [0.97, 1.03], "bundle");

    let mut cantilever = bricks(BEAM, [16, 1, 1], clamped_at(&[0.0]));
    let (_, found) = stresses(&mut cantilever, &UNBREAKABLE);
    for (bond, stress) in cantilever.view().bonds().zip(found) {
        let (overhang, stress) = (8.0 - bond.centroid()[0], stress.unwrap());
        let bending = 3.0 * WEIGHT * overhang * overhang;
        // Within 1% of the root's moment, and 3% of its force.
        let off = |found: f32| (found - bending) / (3.0 * WEIGHT * 64.0);
        assert_within(off(stress.tension()), [-0.01, 0.01], ("tension", overhang));
        assert_within(off(stress.compression()), [-0.01, 0.01], ("compression", overhang));
        assert_within(
            (stress.shear() / WEIGHT - overhang) / 8.0,
            [-0.03, 0.03],
            ("shear", overhang),
        );
    }
}

#[test]
fn voronoi_fragments_come_near_beam_theory() {
    let (column, tower) = ([1.0, 5.0, 1.0], [1.0, 20.0, 1.0]);
    let cases = [
        ("column", column, standing(), 5.0, [[0.75, 1.35], [0.75, 1.35]]),
        ("tower", tower, standing(), 20.0, [[0.75, 1.35], [0.75, 1.35]]),
        ("cantilever", BEAM, clamped_at(&[0.0]), 3.0 * 64.0, [[0.6, 1.1], [0.9, 1.2]]),
        ("clamped", BEAM, clamped_at(&[0.0, 8.0]), 0.5 * 64.0, [[0.5, 1.0], [0.85, 1.2]]),
    ];
    for (name, size, options, head, [coarse, fine]) in cases {
        for (cells, seeds, range) in [(100, 10, coarse), (1000, 2, fine)] {
            for seed in 0..seeds {
                let mut body = voronoi(&Shape::block(size), cells, seed, options);
                let peak = settle(&mut body, &UNBREAKABLE).peak_stress();
                assert_within(peak / (WEIGHT * head), range, (name, cells, seed));
            }
        }
    }
}

#[test]
fn stress_follows_size_at_any_scale_and_place() {
    let peak = |scale: f32, offset: f32| {
        let place = |point: [f32; 3]| point.map(|value| value * scale + offset);
        let sites: Vec<_> = (0..8).map(|brick| place([0.5, brick as f32 + 0.5, 0.5])).collect();
        let shape = Shape::block([1.0, 8.0, 1.0]).moved(place);
        let mut body = body(cut_at(&shape, &sites, stone().anchor_below(offset)));
        settle(&mut body, &Load::new()).peak_stress() / (8.0 * scale * WEIGHT)
    };
    for (scale, offset) in [(1e-6, 0.0), (1e-3, 0.0), (1e3, 0.0), (1e6, 0.0), (1.0, 1e4)] {
        assert_within(peak(scale, offset), [0.97, 1.03], (scale, offset));
    }
}
