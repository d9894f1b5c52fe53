//! What stands at the default strength, what falls, and how.

use brisance::body::load::Force;
use brisance::body::{Hit, Scope};
use brisance::math::Vec3;

use super::*;

/// Breaks the anchors and the bonds along the foot of a wall, from its left end up to `x`.
fn undercut(body: &mut Body<'_>, x: f32) {
    let blade = |z: f32| [[-1.0, 0.3, z], [x, 0.3, z]];
    body.hit(&Hit::blade(blade(-1.0), blade(1.0), 0.0)).unwrap();
    let is_under = |at: [f32; 3]| at[0] < x && at[1] < 0.3;
    let bonds = body.view().bonds().filter(|bond| is_under(bond.centroid()));
    for bond in bonds.map(|bond| bond.index()).collect::<Vec<_>>() {
        body.hit(&Hit::bond(bond).scope(Scope::All)).unwrap();
    }
}

#[test]
fn an_intact_asset_is_three_times_as_strong_as_it_needs_to_be() {
    let mut body = voronoi(&Shape::block([8.0, 1.0, 1.0]), 100, 0, clamped_at(&[0.0]));
    // In metres, in centimetres, with Z up, and on the Moon.
    for gravity in [[0.0, -9.81, 0.0], [0.0, -981.0, 0.0], [0.0, 0.0, -9.81], [0.0, -1.6, 0.0]] {
        let mut solver = solver(&body, &Load::new().gravity(gravity));
        let settled = solver.settle(&mut body).unwrap();
        assert_eq!(settled.broken(), 0);
        assert_eq!(solver.strength(), Some(3.0 * settled.peak_stress()));
        assert_within(settled.peak_ratio(), [0.3, 0.3334], gravity);
    }
}

#[test]
fn no_intact_shape_breaks_however_it_rests() {
    let cube = || Shape::cuboid([-0.5; 3], [0.5; 3]);
    let tipped = |shape: Shape, [a, b]: [f32; 2]| {
        let turn =
            |x: f32, y: f32, by: f32| (x * by.cos() - y * by.sin(), x * by.sin() + y * by.cos());
        shape.transformed(|point| {
            let (x, y) = turn(point.x, point.y, a);
            let (y, z) = turn(y, point.z, b);
            Vec3::new(x, y, z)
        })
    };
    let shapes = [
        ("on an edge", tipped(cube(), [0.5, 0.0])),
        ("on a corner", tipped(cube(), [0.5, 0.7])),
        ("leaning", tipped(Shape::block([0.1, 6.0, 0.1]), [0.9, 0.3])),
        ("wheel", Shape::torus(24, 8, |_, _| 0.3)),
        ("comb", Shape::comb()),
        ("sheet", Shape::block([5.0, 0.002, 5.0])),
        ("two parts", cube().and(Shape::cuboid([0.0, 2.0, 0.0], [3.0; 3]))),
    ];
    for (name, shape) in shapes {
        let anchored = stone().anchor_below(shape.bounds().min.y);
        for (options, cells) in [(anchored, 1), (anchored, 7), (anchored, 150), (stone(), 40)] {
            let settled = settle(&mut voronoi(&shape, cells, 3, options), &Load::new());
            assert!(settled.broken() == 0 && settled.peak_ratio() < 0.34, "{name}: {settled:?}");
        }
    }
}

#[test]
fn a_wall_with_a_small_hole_stands() {
    for seed in 0..8 {
        let mut body = wall(seed);
        body.hit(&Hit::sphere([1.0 + 0.3 * seed as f32, 1.2, 0.25], 0.2)).unwrap();
        let before = standing_share(&mut body);
        assert!(before < 1.0);
        settle(&mut body, &Load::new());
        assert_within(standing_share(&mut body), [before - 0.02, before], seed);
    }
}

#[test]
fn a_wall_that_is_undercut_along_most_of_its_width_falls() {
    for seed in 0..8 {
        let mut body = wall(seed);
        undercut(&mut body, 0.8 * 4.0);
        assert!(standing_share(&mut body) > 0.7, "only the load is to bring it down");
        let settled = settle(&mut body, &Load::new());
        assert!(settled.broken() > 0 && settled.solves() <= 20, "{settled:?}");
        assert_within(standing_share(&mut body), [0.0, 0.3], seed);
        // What is left stands.
        assert_eq!(settle(&mut body, &Load::new()).broken(), 0);
    }
}

#[test]
fn a_lower_break_share_crumbles_more() {
    let pieces = |share: f32| {
        let mut body = voronoi(&Shape::block([8.0, 1.0, 1.0]), 100, 0, clamped_at(&[0.0]));
        settle(&mut body, &Load::new().strength(1e6).break_share(share));
        standing_share(&mut body);
        body.groups().count()
    };
    assert!(pieces(0.0) > pieces(1.0) + 5, "{} and {}", pieces(0.0), pieces(1.0));
}

#[test]
fn a_cantilever_breaks_back_to_the_length_that_its_strength_bears() {
    let root_stress = 3.0 * WEIGHT * 64.0;
    let cantilever = || bricks([8.0, 1.0, 1.0], [8, 1, 1], clamped_at(&[0.0]));
    assert_eq!(settle(&mut cantilever(), &Load::new().strength(1.02 * root_stress)).broken(), 0);

    let mut body = cantilever();
    let settled = settle(&mut body, &Load::new().strength(0.98 * root_stress));
    assert_eq!((settled.broken(), standing_share(&mut body)), (1, 0.0));

    // The joint at x = 4 bears a quarter of the root's stress.
    let joint = body.view().bonds().find(|bond| (bond.centroid()[0] - 4.0).abs() < 0.01).unwrap();
    let (joint, strength) = (joint.index(), joint.strength());
    for (damage, left) in [(0.85, 1.0), (0.9, 0.5)] {
        body.reset();
        body.hit(&Hit::bond(joint).damage(damage * strength)).unwrap();
        let settled = settle(&mut body, &Load::new().strength(2.0 * root_stress));
        assert_within(standing_share(&mut body), [left - 0.01, left + 0.01], damage);
        assert_within(settled.peak_stress() / root_stress / left / left, [0.99, 1.01], damage);
    }
}

#[test]
fn a_strength_that_is_baked_in_is_used_unless_the_load_has_one() {
    let options = clamped_at(&[0.0]).strength(1e6);
    let mut body = bricks([8.0, 1.0, 1.0], [8, 1, 1], options);
    assert_eq!(body.asset().strength(), Some(1e6));
    assert_eq!(settle(&mut body, &Load::new().strength(1e7)).broken(), 0);
    assert!(settle(&mut body, &Load::new()).broken() > 0);
}

#[test]
fn compression_takes_ten_times_the_strength_and_shear_one_and_a_half() {
    let breaks = |force: [f32; 3]| {
        // So flat a joint is not bent.
        let mut body = bricks([1.0, 0.002, 1.0], [1, 2, 1], standing());
        let top = body.asset().fragments().find(|it| it.mass().centroid()[1] > 0.001).unwrap();
        let forces = [Force::at(top.index(), [0.5, 0.002, 0.5], force)];
        let load = Load::new().gravity([0.0; 3]).strength(1000.0).forces(&forces);
        settle(&mut body, &load).broken() > 0
    };
    let limits = [[0.0, 1e3, 0.0], [0.0, -1e4, 0.0], [1.5e3, 0.0, 0.0], [2.1e3, -1e3, 0.0]];
    for limit in limits {
        let broke = [0.98, 1.02].map(|share| breaks(limit.map(|part| part * share)));
        assert_eq!(broke, [false, true], "{limit:?}");
    }
}

#[test]
fn a_solve_that_does_not_converge_breaks_nothing_and_says_so() {
    let mut body = wall(0);
    undercut(&mut body, 3.2);
    let before = body.checksum();
    let huge = [Force::at(
        body.pick([2.0, 2.0, 1.0], [0.0, 0.0, -1.0], Scope::All).unwrap().unwrap().fragment(),
        [1e9; 3],
        [f32::MAX; 3],
    )];
    let few = Load::new().max_iterations(3);
    for load in [few, few.strength(1.0), Load::new().forces(&huge)] {
        let mut solver = solver(&body, &load);
        let settled = solver.settle(&mut body).unwrap();
        assert!(!settled.has_converged() && settled.broken() == 0, "{settled:?}");
        assert_eq!(body.checksum(), before);
        assert!(solver.stresses(&body).all(|(_, stress)| stress.normal().is_finite()));
    }
}

#[test]
fn the_pinned_fragments_of_a_version_1_asset_hold() {
    let bytes = include_bytes!("../../../crates/brisance-body/tests/samples/column.brisance");
    let mut body = body(Asset::open(bytes).unwrap());
    let weight = 9.81 * body.asset().density();
    let settled = settle(&mut body, &Load::new());
    assert_within(settled.peak_stress() / (3.0 * weight), [0.999, 1.001], "three cubes");
    assert_eq!(settle(&mut body, &Load::new().strength(1e-30).break_share(0.0)).broken(), 3);
    assert_eq!(standing_share(&mut body), 0.25);
}
