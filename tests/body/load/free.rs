//! Forces, impulses and spin, on groups that nothing anchors.

use brisance::body::Scope;
use brisance::body::load::Force;

use super::*;

const BAR: [f32; 3] = [10.0, 0.5, 0.5];

/// The fragment that a ray straight up through the bar meets at `x`, and the point.
fn underside(body: &Body<'_>, x: f32) -> (u32, [f32; 3]) {
    let pick = body.pick([x, -1.0, 0.25], [0.0, 1.0, 0.0], Scope::All).unwrap().unwrap();
    (pick.fragment(), pick.point())
}

#[test]
fn what_falls_bears_nothing() {
    let mut body = voronoi(&Shape::block(BAR), 100, 0, stone());
    let (settled, found) = stresses(&mut body, &Load::new().strength(1e-20));
    assert_eq!((settled.solves(), settled.broken(), settled.peak_stress()), (0, 0, 0.0));
    assert!(found.iter().all(|&stress| stress == Some(Stress::default())));
}

#[test]
fn a_bar_that_is_pulled_by_one_end_is_stretched_by_the_mass_behind() {
    let mut body = bricks(BAR, [10, 1, 1], stone());
    let pull = [Force::at(underside(&body, 9.9).0, [10.0, 0.25, 0.25], [1000.0, 0.0, 0.0])];
    let (_, found) = stresses(&mut body, &UNBREAKABLE.forces(&pull));
    for (bond, stress) in body.asset().bonds().zip(found) {
        let expected = 1000.0 * (bond.centroid()[0] / 10.0) / 0.25;
        assert_within(stress.unwrap().tension() / expected, [0.99, 1.01], bond);
    }
}

#[test]
fn a_bar_that_is_struck_in_the_middle_snaps_there_if_it_is_struck_hard_enough() {
    const STRENGTH: f32 = 3e6;
    // The bar's inertia loads it evenly, so the moment is F L / 8.
    let limit = STRENGTH * (0.5 * 0.5 * 0.5 / 6.0) * 8.0 / 10.0;
    for seed in 0..4 {
        for (share, snaps) in [(0.5, false), (1.5, true)] {
            let mut body = voronoi(&Shape::block(BAR), 100, seed, stone());
            let (fragment, point) = underside(&body, 5.0);
            let blow = [Force::impulse(fragment, point, [0.0, share * limit * 0.005, 0.0])];
            let load = Load::new().strength(STRENGTH).contact_time(0.005).forces(&blow);
            assert_eq!(settle(&mut body, &load).broken() > 0, snaps);
            while body.split().is_some() {}
            let whole = BAR.iter().product::<f32>();
            let largest = body.groups().map(|it| it.mass().volume() / whole).fold(0.0, f32::max);
            assert_within(largest, if snaps { [0.3, 0.6] } else { [0.99, 1.01] }, (seed, share));
        }
    }
}

#[test]
fn a_spinning_bar_is_stretched_most_in_the_middle() {
    let expected = DENSITY * 3.0 * 3.0 * 10.0 * 10.0 / 8.0;
    let spin = [Force::spin(0, [0.0, 3.0, 0.0])];
    for (cells, seed) in [(100, 0), (100, 1), (100, 2), (100, 3), (1000, 0)] {
        let mut body = voronoi(&Shape::block(BAR), cells, seed, stone());
        let peak = settle(&mut body, &UNBREAKABLE.forces(&spin)).peak_stress();
        assert_within(peak / expected, [0.9, 1.35], (cells, seed));
    }
}

#[test]
fn at_the_default_strength_a_loose_column_can_lie_on_its_ends_and_snaps_when_it_is_dropped() {
    for seed in 0..4 {
        let mut body = voronoi(&Shape::block(BAR), 60, seed, stone());
        let half = 0.5 * body.group(0).unwrap().mass().mass();
        let ends = [0.2, 9.8].map(|x| underside(&body, x));
        let resting = ends.map(|(end, point)| Force::at(end, point, [0.0, half * 9.81, 0.0]));
        assert_eq!(settle(&mut body, &Load::new().forces(&resting)).broken(), 0);
        // From two metres.
        let landing = ends.map(|(end, point)| Force::impulse(end, point, [0.0, half * 6.3, 0.0]));
        settle(&mut body, &Load::new().forces(&landing));
        assert!(body.split().is_some());
    }
}
