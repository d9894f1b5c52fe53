//! What is plainly inside is solid.

use brisance_host::repair::Repair;
use brisance_tests::polygons::{
    Polygon, block, cloth, cube, lathe, moved, reversed, surface, tumbled, without,
};

use crate::{Outcome, assert_near, repaired};

#[test]
fn holes_are_filled() {
    repaired(&[&without(cube(0.0, 2.0), &[2])]).has_volume(8.0).says("filled 1 hole");
    repaired(&[&without(cube(0.0, 2.0), &[2, 3])]).has_volume(8.0).says("2 holes");
    repaired(&[&without(block([0.0; 3], [1.0, 1.0, 9.0]), &[2, 4, 5])]).has_volume(9.0);
    for (low, side) in [(0.0, 2e-4), (0.0, 2e4), (1000.0, 2.0)] {
        repaired(&[&without(cube(low, low + side), &[2])]).has_volume(f64::from(side).powi(3));
    }
}

#[test]
fn faces_that_are_turned_or_repeated_are_put_right() {
    let mut turned = cube(0.0, 2.0);
    turned[3].reverse();
    repaired(&[&turned]).has_volume(8.0).says("turned 2 triangles");
    repaired(&[&cube(0.0, 2.0), &cube(0.0, 2.0)]).has_volume(8.0).says("dropped 12");
    repaired(&[&cube(0.0, 2.0), &reversed(&cube(3.0, 4.0))]).has_volume(9.0);

    let [o, x, y, z] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]];
    repaired(&[&[vec![o, y, x], vec![o, x, z], vec![o, y, z], vec![x, z, y]]]).has_volume(1.0);
}

#[test]
fn cracks_and_junctions_are_closed() {
    let mut cracked = cube(0.0, 2.0);
    cracked[5].iter_mut().for_each(|corner| corner[2] += 1e-5);
    repaired(&[&cracked]).has_volume(8.0).says("closed 4 cracks");
    // Eight by eight quads meet the four whole edges of the box.
    repaired(&[&without(cube(0.0, 1.0), &[5]), &cloth(|_, _| 1.0, |_, _| true)]).has_volume(1.0);
}

#[test]
fn shells_that_meet_become_one() {
    let base = cube(0.0, 2.0);
    repaired(&[&base, &cube(1.0, 3.0)]).has_volume(15.0).says("1 solid");
    repaired(&[&base, &block([0.5, 2.0, 0.5], [1.5, 3.0, 1.5])]).has_volume(9.0).says("1 solid");
    repaired(&[&base, &block([0.0, 2.0, 0.0], [2.0, 3.0, 2.0])]).has_volume(12.0).says("1 solid");
    repaired(&[&base, &without(block([0.0, 2.0, 0.0], [2.0, 3.0, 2.0]), &[2])])
        .has_volume(12.0)
        .says("1 solid");
    repaired(&[&base, &block([2.0, 2.0, 0.0], [3.0, 3.0, 2.0])]).has_volume(10.0).says("1 solid");
    repaired(&[&base, &cube(0.5, 1.5)]).has_volume(8.0).says("1 solid");
}

#[test]
fn a_cavity_stays_a_cavity() {
    repaired(&[&without(cube(0.0, 4.0), &[2]), &reversed(&cube(1.0, 3.0))]).has_volume(56.0);
}

#[test]
fn a_thin_tile_with_no_bottom_is_solid() {
    repaired(&[&without(block([0.0; 3], [100.0, 0.1, 100.0]), &[2])]).has_volume(1000.0);
}

#[test]
fn parts_that_touch_and_have_no_bottoms_are_solid() {
    let tile = |k: u8| {
        let (x, z) = (f32::from(k % 4) + 0.3 * f32::from(k / 4), f32::from(k / 4));
        without(block([x, 0.0, z], [x + 1.0, 0.5, z + 1.0]), &[2])
    };
    let floor: Vec<Polygon> = (0..16).flat_map(tile).collect();
    repaired(&[&floor]).has_volume(8.0).says("1 solid");
    repaired(&[&tumbled(&floor, [0.2, 0.7, 0.1])]).has_volume(8.0).says("1 solid");
}

#[test]
fn a_post_is_solid_though_beams_show_inside_it() {
    let post = without(block([-1.0, 0.0, -1.0], [1.0, 4.0, 1.0]), &[2]);
    let beams =
        [block([-3.0, 0.2, -0.6], [3.0, 1.2, 0.6]), block([-0.6, 0.3, -3.0], [0.6, 1.3, 3.0])];
    repaired(&[&post, &beams.concat()]).has_volume(16.0 + 2.0 * 4.8);
}

#[test]
fn a_wall_with_no_top_is_solid() {
    repaired(&[&without(block([0.0; 3], [5.0, 3.0, 1.0]), &[3])]).has_volume(15.0);
    // With no floor either, it is no cup however wide it is.
    repaired(&[&without(cube(0.0, 2.0), &[2, 3])]).has_volume(8.0);
    // Nor is a leg whose top is under the table.
    let leg = without(block([1.0, 0.0, 1.0], [2.0, 3.0, 2.0]), &[3]);
    repaired(&[&leg, &block([0.0, 3.0, 0.0], [3.0, 4.0, 3.0])]).has_volume(12.0);
}

#[test]
fn a_hole_in_a_flat_or_domed_top_is_filled() {
    let mut chipped = cube(0.0, 2.0);
    chipped[3].pop();
    repaired(&[&chipped]).has_volume(8.0);
    let dome = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.8], [0.3, 2.0]];
    assert!(repaired(&[&lathe(&dome, 16)]).holds([0.0, 1.0, 0.0]));
}

#[test]
fn a_bowl_is_solid_between_its_skins_however_their_rims_miss() {
    let outside = lathe(&[[0.0, 0.0], [0.7, 0.0], [1.0, 1.0]], 48);
    for (radius, height, sides) in
        [(0.999, 1.0, 48), (0.99, 0.99, 48), (0.99, 1.01, 48), (1.005, 1.0, 20)]
    {
        let bowl =
            repaired(&[&outside, &lathe(&[[radius, height], [0.4, 0.3], [0.0, 0.3]], sides)]);
        assert!(bowl.holds([0.0, 0.15, 0.0]) && bowl.holds([0.65, 0.3, 0.0]), "{radius}, {height}");
        assert!(
            (4..12).all(|y| !bowl.holds([0.1, y as f32 / 10.0 - 0.005, 0.0])),
            "{radius}, {height}"
        );
    }
}

#[test]
fn a_model_that_is_inside_out_is_turned_unless_it_is_a_tunnel() {
    let prop =
        [without(cube(0.0, 2.0), &[2]), without(block([0.5, 1.5, 0.5], [1.5, 3.0, 1.5]), &[2])]
            .concat();
    repaired(&[&prop]).has_volume(9.0).says("1 solid");
    repaired(&[&reversed(&prop)]).has_volume(9.0).says("turned 20 triangles");
    let tunnel = repaired(&[&reversed(&without(block([0.0; 3], [1.0, 1.0, 20.0]), &[4, 5]))]);
    assert!(!tunnel.holds([0.5, 0.5, 10.0]) && tunnel.holds([0.5, 1.1, 10.0]));
}

#[test]
fn closed_shells_with_two_sides_are_solid() {
    let double = |polygons: Vec<Polygon>| [reversed(&polygons), polygons].concat();
    repaired(&[&double(cube(0.0, 2.0))]).has_volume(8.0);
    repaired(&[&double(cube(0.0, 4.0)), &double(cube(3.0, 5.0))]).has_volume(71.0);
}

#[test]
fn a_prop_is_repaired_alike_wherever_it_stands() {
    let board = |k: u8| {
        block([f32::from(k) / 4.0, 0.0, 0.0], [f32::from(k) / 4.0 + 0.125, 1.0, 1.0 / 64.0])
    };
    let mut fence: Vec<Polygon> = (0..8).flat_map(board).collect();
    fence.extend(block([0.0, 0.5, 1.0 / 64.0], [2.0, 0.625, 1.0 / 32.0]));
    for place in [[0.0; 3], [8000.0, 0.0, -8000.0]] {
        let outcome = Outcome::of(Repair::new(), surface(&[&moved(&fence, place)])).says("1 solid");
        assert_near(outcome.volume(), 1.25 / 64.0, 1e-9);
    }
}
