//! Repair: each kind of fault, with the solid that should come of it.

use brisance::Solid;
use brisance_host::model::Surface;
use brisance_host::repair::{Diagnosis, Error, Repair, Repaired, near_bonds, require_clean};

use crate::shapes::{Polygon, block, cloth, cube, numbers, reversed, surface, without};
use crate::{assert_near, volume};

/// A repaired surface, and the solid that it was prepared into.
struct Outcome {
    repaired: Repaired,
    solid: Vec<u8>,
}

impl Outcome {
    #[track_caller]
    fn of(repair: Repair, surface: Surface) -> Self {
        let repaired = repair.run(surface).unwrap();
        assert!(repaired.account.is_united() && repaired.account.to_string().lines().count() <= 2);
        let mesh = repaired.surface.mesh();
        let solid =
            Solid::prepare(&mesh, &mut vec![0; mesh.prepare_bytes()]).unwrap().as_bytes().to_vec();
        Self { repaired, solid }
    }

    fn holds(&self, point: [f32; 3]) -> bool {
        Solid::open(&self.solid).unwrap().contains(point)
    }

    #[track_caller]
    fn has_volume(self, expected: f64) -> Self {
        assert_near(volume(&self.repaired.surface), expected, 1e-3);
        self
    }

    #[track_caller]
    fn says(self, words: &str) -> Self {
        assert!(self.repaired.account.to_string().contains(words), "{}", self.repaired.account);
        self
    }
}

#[track_caller]
fn repaired(parts: &[&[Polygon]]) -> Outcome {
    assert!(matches!(require_clean(&surface(parts)), Err(Error::NotClean(_))));
    Outcome::of(Repair::new(), surface(parts))
}

#[test]
fn a_clean_solid_is_left_as_it_is() {
    let (outer, cavity) = (cube(0.0, 4.0), reversed(&cube(1.0, 3.0)));
    let solids: [&[&[Polygon]]; 7] = [
        &[&outer],
        &[&reversed(&outer)],
        &[&outer, &cavity, &cube(1.5, 2.5)],
        &[&reversed(&outer), &reversed(&cavity)],
        &[&outer, &cube(5.0, 6.0)],
        &[&outer, &reversed(&cube(0.001, 3.999))],
        &[&block([0.0; 3], [1000.0, 1000.0, 0.01])],
    ];
    for parts in solids {
        assert_eq!(require_clean(&surface(parts)), Ok(()));
        let Repaired { surface: after, account, .. } =
            Outcome::of(Repair::new(), surface(parts)).repaired;
        assert!(after == surface(parts) && !account.changed(), "{account}");
    }
}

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
fn a_thickness_is_suggested_for_cups_and_pipes_only() {
    let cases: [(&[usize], bool); 6] = [
        (&[3], true),
        (&[5], true),
        (&[0, 1], true),
        (&[2], false),
        (&[4], false),
        (&[0, 1, 2], false),
    ];
    for (missing, is_suggested) in cases {
        let account = repaired(&[&without(cube(0.0, 2.0), missing)]).repaired.account;
        assert_eq!(account.to_string().contains("--thickness"), is_suggested, "{missing:?}");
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
fn nesting_tells_the_cavities_of_a_double_sided_model() {
    let double = |polygons: Vec<Polygon>| [reversed(&polygons), polygons].concat();
    let (outer, inner) = (double(cube(0.0, 4.0)), double(cube(1.0, 3.0)));
    repaired(&[&outer, &inner]).has_volume(56.0);
    repaired(&[&reversed(&inner), &outer]).has_volume(56.0);
    repaired(&[&outer, &inner, &double(cube(1.5, 2.5))]).has_volume(57.0);
    repaired(&[&outer, &double(cube(3.0, 5.0))]).has_volume(71.0);
}

#[test]
fn a_far_scrap_is_dropped_and_a_far_part_is_named() {
    let triangle = |x: f32, side: f32| [vec![[x, 0.0, 0.0], [x + side, 0.0, 0.0], [x, side, 0.0]]];
    for x in [100.0, 9000.0] {
        repaired(&[&cube(0.0, 1.0), &triangle(x, 0.01)]).has_volume(1.0).says("1 far stray part");
    }
    assert!(repaired(&[&cube(0.0, 1.0), &triangle(3.0, 0.05)]).holds([3.01, 0.01, -0.001]));
    let error = Repair::new().run(surface(&[&cube(0.0, 1.0), &triangle(1e5, 1.0)])).unwrap_err();
    assert!(
        error.to_string().contains("too far apart") && error.to_string().contains("100000"),
        "{error}"
    );
}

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
fn a_double_sided_flag_grows_to_both_sides() {
    let (fine, coarse) =
        (cloth(|_, _| 0.0, |_, _| true), block([0.0; 3], [1.0, 1.0, 0.0])[5..].to_vec());
    for front in [fine, coarse] {
        let flag = repaired(&[&front, &reversed(&front)]).has_volume(0.01 * 2.0_f64.sqrt());
        assert!(flag.holds([0.3, 0.6, 0.005]) && flag.holds([0.3, 0.6, -0.005]));
    }
}

#[test]
fn a_prop_is_the_same_inside_out_or_with_every_face_double_sided() {
    let prop =
        [without(cube(0.0, 2.0), &[2]), without(block([0.5, 1.5, 0.5], [1.5, 3.0, 1.5]), &[2])]
            .concat();
    let mut same_diagonals = reversed(&prop);
    same_diagonals.iter_mut().for_each(|polygon| polygon.rotate_right(1));
    let back = reversed(&prop);
    for parts in
        [&[&prop[..]][..], &[&back], &[&prop, &back], &[&back, &prop], &[&prop, &same_diagonals]]
    {
        repaired(parts).has_volume(9.0).says("1 solid");
    }
    repaired(&[&cube(0.0, 2.0), &reversed(&cube(0.0, 2.0))]).has_volume(8.0);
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
fn a_pit_with_a_rim_adds_little_to_the_outline() {
    let rim = cloth(|_, _| 0.0, |x, y| !(1..7).contains(&x) || !(1..7).contains(&y));
    let pit = reversed(&without(block([0.125, 0.125, -0.5], [0.875, 0.875, 0.0]), &[5]));
    let bar = block([0.05, 0.45, -0.05], [0.95, 0.55, 0.0]);
    let bars = [bar, block([0.45, 0.05, -0.05], [0.55, 0.95, 0.0])].concat();
    let grate = repaired(&[&rim, &pit, &bars]);
    assert!(
        grate.holds([0.3, 0.3, -0.503])
            && !grate.holds([0.3, 0.3, -0.505])
            && !grate.holds([0.3, 0.3, -0.2])
    );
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
fn shells_too_tangled_to_unite_are_still_closed() {
    let bars = (0..130_u8).map(f32::from).flat_map(|at| {
        let along_x = block([-1.0, at, 0.0], [131.0, at + 0.5, 1.0]);
        [without(along_x, &[0]), block([at, -1.0, 0.3], [at + 0.5, 131.0, 1.3])].concat()
    });
    let repaired = Repair::new().run(surface(&[&bars.collect::<Vec<_>>()])).unwrap();
    assert!(!repaired.account.is_united() && repaired.account.to_string().contains("may overlap"));
    let mesh = repaired.surface.mesh();
    let volume = Solid::prepare(&mesh, &mut vec![0; mesh.prepare_bytes()]).unwrap().volume();
    assert_near(volume, 260.0 * 66.0, 0.02);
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
    let [a, b, c] = corners.map(brisance::math::Vec3::from);
    (b - a).cross(c - a).normalized().unwrap().into()
}

#[test]
fn parts_that_nearly_touch_are_bonded() {
    let parts = |gap: f32| [cube(0.0, 2.0), block([0.5, 2.0 + gap, 1.5], [1.5, 3.0, 2.5])];
    let bonds = |gap: f32, bonded: &[[u32; 2]]| {
        let [low, high] = parts(gap).map(|part| surface(&[&part]));
        let fragments = [&low, &high].map(|part| (&part.positions[..], &part.triangles[..]));
        near_bonds(&fragments, bonded.iter().copied(), 4.0)
    };
    let [bond] = bonds(0.001, &[])[..] else { panic!("not one bond") };
    assert_eq!((bond.fragments, bond.normal), ([0, 1], [0.0, 1.0, 0.0]));
    assert_near(bond.area, 0.5, 1e-6);
    bond.centroid.into_iter().zip([1.0, 2.0005, 1.75]).for_each(|(a, b)| assert_near(a, b, 1e-6));
    assert!(bonds(0.005, &[]).is_empty() && bonds(0.001, &[[1, 0]]).is_empty());

    let model = surface(&[&parts(0.001).concat()]);
    let floating = Outcome::of(Repair::new(), model.clone()).says("bonded").repaired;
    assert!(floating.account.changed() && floating.surface == model);
}

#[test]
fn what_is_wrong_is_told() {
    let told = |parts: &[&[Polygon]]| Diagnosis::of(&surface(parts)).unwrap().to_string();
    assert!(
        told(&[&without(cube(0.0, 1.0), &[0])])
            .starts_with("not closed: 1 shell with 4 open edges")
    );
    assert!(told(&[&cube(0.0, 2.0), &cube(1.0, 3.0)]).contains("touch or overlap"));
    assert!(told(&[&cube(0.0, 2.0), &reversed(&cube(3.0, 4.0))]).contains("1 shell inside out"));
    assert_eq!(told(&[&cube(0.0, 2.0)]), "a clean solid of 1 shell, with a volume of 8");
    assert!(told(&[&reversed(&cube(0.0, 2.0))]).contains("inside out"));
    let mostly = told(&[&reversed(&cube(0.0, 2.0)), &reversed(&cube(3.0, 4.0)), &cube(5.0, 6.0)]);
    assert!(mostly.contains("2 shells inside out"), "{mostly}");
}

#[test]
fn a_surface_that_breaks_the_rules_is_an_error() {
    let run = |change: fn(&mut Surface)| {
        let mut model = surface(&[&cube(0.0, 1.0)]);
        change(&mut model);
        Repair::new().run(model).unwrap_err()
    };
    assert!(matches!(
        run(|model| model.triangles[5][1] = 99),
        Error::BadTriangle { triangle: 5, .. }
    ));
    assert!(matches!(
        run(|model| model.positions[0][0] = f32::NAN),
        Error::BadTriangle { triangle: 0, .. }
    ));
    assert!(matches!(run(|model| model.normals = vec![[0.0; 3]]), Error::BadAttribute { .. }));
    assert_eq!(run(|model| model.triangles.clear()), Error::NoVolume);
    assert_eq!(
        run(|model| model
            .positions
            .iter_mut()
            .for_each(|p| *p = [p[0] + 2.0 * p[1] + 4.0 * p[2], 0.0, 0.0])),
        Error::NoVolume
    );
}

#[test]
fn piles_of_boxes_on_a_lattice_have_the_volume_of_their_cells() {
    for seed in 0..40 {
        let mut next = numbers(seed);
        let (mut polygons, mut cells) = (Vec::new(), std::collections::HashSet::new());
        for _ in 0..2 + seed % 4 {
            let low = [(); 3].map(|()| next(3));
            let high = low.map(|start| start + 1 + next(2));
            polygons.extend(block(low.map(|x| x as f32), high.map(|x| x as f32)));
            let inside = |cell: &[u32; 3]| (0..3).all(|k| (low[k]..high[k]).contains(&cell[k]));
            cells.extend((0..64).map(|k| [k % 4, k / 4 % 4, k / 16]).filter(inside));
        }
        let found = volume(&Outcome::of(Repair::new(), surface(&[&polygons])).repaired.surface);
        assert!(
            (found - cells.len() as f64).abs() < 0.01,
            "seed {seed}: {found}, not {}",
            cells.len()
        );
    }
}

#[test]
fn any_heap_of_triangles_becomes_a_solid() {
    for seed in 0..40 {
        let mut next = numbers(seed);
        let mut polygons = cloth(|_, _| 0.0, |x, y| x + y == 0);
        polygons.extend(
            (0..1 + seed % 8).map(|_| [(); 3].map(|()| [(); 3].map(|()| next(3) as f32)).to_vec()),
        );
        Outcome::of(Repair::new(), surface(&[&polygons]));
    }
}
