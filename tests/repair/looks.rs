//! What a player saw before, they see after.

use brisance::math::Vec3;
use brisance_host::repair::Repair;
use brisance_tests::polygons::{block, cloth, cube, lathe, moved, reversed, surface, without};

use crate::{Outcome, repaired};

#[test]
fn a_window_stays_open() {
    let (outside, bore) = (
        without(cube(0.0, 3.0), &[4, 5]),
        without(block([1.0, 1.0, 0.0], [2.0, 2.0, 3.0]), &[4, 5]),
    );
    assert!(!repaired(&[&outside, &reversed(&bore)]).has_volume(24.0).holds([1.5, 1.5, 0.0001]));

    let front = cloth(|_, _| 1.0, |x, y| !(2..6).contains(&x) || !(2..6).contains(&y));
    let reveal = reversed(&without(block([0.25, 0.25, 0.0], [0.75, 0.75, 1.0]), &[4, 5]));
    repaired(&[&front, &without(cube(0.0, 1.0), &[4, 5]), &reveal]).has_volume(0.75);
}

#[test]
fn a_liner_is_thickened_and_not_filled() {
    let pit = reversed(&without(block([0.0, -2.0, 0.0], [2.0, 0.0, 2.0]), &[3]));
    let bars = [0.2, 0.9, 1.6].map(|x| block([x, -0.2, -0.1], [x + 0.2, 0.0, 2.1])).concat();
    let grate = repaired(&[&pit, &bars]).says("1 solid").says("1 sheet");
    assert!(
        !grate.holds([1.0, -1.0, 1.0])
            && !grate.holds([0.6, -0.1, 1.0])
            && grate.holds([1.0, -2.005, 1.0])
    );
}

#[test]
fn attributes_come_through_the_union() {
    let mut model = surface(&[&without(cube(0.0, 2.0), &[2]), &reversed(&cube(1.0, 3.0))]);
    let uv = |[x, y, z]: [f32; 3]| [x + 2.0 * z, y - z];
    model.uvs = vec![model.positions.iter().copied().map(uv).collect(); 2];
    model.colours = model.positions.iter().map(|&[x, ..]| [x / 3.0, 0.0, 0.0, 1.0]).collect();
    model.normals = model
        .positions
        .chunks(4)
        .flat_map(|quad| [facing([quad[0], quad[1], quad[2]]); 4])
        .collect();
    model.material_ids = [vec![3; 10], vec![7; 12]].concat();

    let after = Outcome::of(Repair::new(), model).has_volume(15.0).repaired.surface;
    for ((triangle, corners), &material) in
        after.triangles.iter().zip(after.corners()).zip(&after.material_ids)
    {
        assert_eq!(material, if corners.iter().flatten().any(|&x| x > 2.5) { 7 } else { 3 });
        let is_cover = corners.iter().all(|corner| corner[1] < 0.01);
        for (vertex, corner) in triangle.map(|vertex| vertex as usize).into_iter().zip(corners) {
            let near = |found: &[f32], expected: &[f32]| {
                found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3)
            };
            assert!(near(&after.normals[vertex], &facing(corners)));
            assert!(is_cover || near(&after.uvs[1][vertex], &uv(corner)));
            assert!(is_cover || near(&after.colours[vertex], &[corner[0] / 3.0]));
        }
    }
}

fn facing(corners: [[f32; 3]; 3]) -> [f32; 3] {
    let [a, b, c] = corners.map(Vec3::from);
    (b - a).cross(c - a).normalized().unwrap().into()
}

#[test]
fn cups_and_vases_with_one_skin_stay_hollow() {
    let cup = [[0.0, 0.0], [0.8, 0.0], [1.0, 2.0]];
    let vase = [[0.0, 0.0], [0.6, 0.0], [1.5, 1.0], [0.3, 2.5], [0.4, 3.0]];
    for profile in [&cup[..], &vase] {
        let vessel = repaired(&[&lathe(profile, 24)]).says("1 vessel");
        assert!(!vessel.holds([0.0, 1.0, 0.0]) && vessel.holds([0.0, 0.01, 0.0]));
        let top = profile[profile.len() - 1][1];
        assert!(
            vessel.repaired.surface.positions.iter().all(|&[_, y, _]| (0.0..=top).contains(&y))
        );
    }
    assert!(!repaired(&[&without(cube(0.0, 2.0), &[3])]).holds([1.0; 3]));
}

#[test]
fn a_doubt_is_told_of_tubes_and_of_cups_that_are_not_upright() {
    let cases: [(&[usize], bool); 7] = [
        (&[5], true),
        (&[0, 1], true),
        (&[2, 3], true),
        (&[3], false),
        (&[2], false),
        (&[4], false),
        (&[0, 1, 2], false),
    ];
    for (missing, is_told) in cases {
        let account = repaired(&[&without(cube(0.0, 2.0), missing)]).repaired.account;
        assert_eq!(account.is_in_doubt(), is_told, "{missing:?}: {account}");
    }
}

#[test]
fn a_decal_in_the_plane_of_its_wall_shows() {
    let wall = block([-1.0, -1.0, -1.0], [2.0, 2.0, 0.0]);
    let decal = cloth(|_, _| 0.0, |_, _| true);
    for (parts, ids) in
        [([&wall[..], &decal], [(0, 12), (1, 128)]), ([&decal, &wall], [(1, 128), (0, 12)])]
    {
        let mut model = surface(&parts);
        model.material_ids = ids.into_iter().flat_map(|(id, count)| vec![id; count]).collect();
        let after = Outcome::of(Repair::new(), model).has_volume(9.0).repaired.surface;
        let shown = after.corners().zip(&after.material_ids).filter(|&(_, &id)| id == 1);
        let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).z / 2.0;
        assert_eq!(shown.map(|(corners, _)| area(corners.map(Vec3::from))).sum::<f32>(), 1.0);
    }
}

#[test]
fn a_loss_is_told_and_drawn_in_red() {
    let is_red = |colour: &&[f32; 4]| colour[0] > 0.5 && colour[1] < 0.1;
    let is_blue = |colour: &&[f32; 4]| colour[2] > 0.5;
    let open = without(cube(0.0, 10.0), &[2]);
    let sound = repaired(&[&open]).repaired;
    let colours = sound.account.coloured(&sound.surface).colours;
    assert_eq!(
        [colours.iter().filter(is_red).count(), colours.iter().filter(is_blue).count()],
        [0, 6]
    );

    // A model so long that a cloud of grains at one end is dropped as specks.
    let grain = |k: u16| {
        let low = [k % 10, k / 10 % 10, k / 100].map(|step| f32::from(step) * 0.5);
        block(low, low.map(|x| x + 0.008))
    };
    let grains: Vec<_> = (0..1000).flat_map(grain).collect();
    let far = without(block([-1000.0, 0.0, 0.0], [-999.0, 1.0, 1.0]), &[0]);
    let lossy = Outcome::of(Repair::new(), surface(&[&far, &grains]))
        .says("7% of the surface that could be seen is lost")
        .repaired;
    assert!((0.06..0.08).contains(&lossy.account.lost_share()), "{}", lossy.account);
    assert!(lossy.account.coloured(&lossy.surface).colours.iter().any(|colour| is_red(&colour)));
}

#[test]
fn a_window_that_is_set_back_in_a_wall_is_not_paved_over() {
    let front = cloth(|_, _| 1.0, |x, y| !(3..5).contains(&x) || !(3..5).contains(&y));
    let house = [without(cube(0.0, 1.0), &[2, 5]), front].concat();
    let recess = without(block([0.375, 0.375, 0.9], [0.625, 0.625, 1.0]), &[5]);
    // Compression shifts the two sides of a face, so that either may be the nearer.
    let shifted = [reversed(&recess), moved(&recess, [2e-4, -2e-4, 2e-4])].concat();
    let two_sided = [reversed(&recess), recess].concat();
    // A pane and four bars of a frame, each closed, which reach behind the wall's edges.
    let boxes = [
        block([0.3, 0.3, 0.85], [0.7, 0.7, 0.9]),
        block([0.3, 0.3, 0.88], [0.38, 0.7, 1.02]),
        block([0.62, 0.3, 0.88], [0.7, 0.7, 1.02]),
        block([0.3, 0.3, 0.88], [0.7, 0.38, 1.02]),
        block([0.3, 0.62, 0.88], [0.7, 0.7, 1.02]),
    ];
    for window in [two_sided, shifted, boxes.concat()] {
        let outcome = repaired(&[&house, &window]).says("1 solid");
        assert!(!outcome.holds([0.5, 0.5, 0.95]) && outcome.holds([0.5, 0.5, 0.5]));
    }
}
