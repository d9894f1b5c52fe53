//! What counts as clean, what is said of the rest, and what is refused.

use brisance_host::job::{Job, Subject};
use brisance_host::model::{Model, Surface};
use brisance_host::repair::{Diagnosis, Error, Repair, Repaired, require_clean};
use brisance_tests::polygons::{Polygon, block, cube, lathe, reversed, surface, without};

use crate::{Outcome, assert_near, repaired};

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
fn parts_that_nearly_touch_are_bonded() {
    let parts = |gap: f32| [cube(0.0, 2.0), block([0.5, 2.0 + gap, 1.5], [1.5, 3.0, 2.5])];
    let bonds = |gap: f32| {
        let model = Model::new("parts", surface(&[&parts(gap).concat()]));
        let subject = Subject::new(model, Some(&Repair::new())).unwrap();
        Job::new().run(&subject, &[[1.0; 3]]).unwrap().bonds().to_vec()
    };
    let [bond] = bonds(0.001)[..] else { panic!("not one bond") };
    assert_eq!((bond.fragments(), bond.normal()[1].abs()), ([0, 1], 1.0));
    assert_near(bond.area().into(), 0.5, 1e-5);
    let centroid = bond.centroid().map(f64::from);
    centroid.into_iter().zip([1.0, 2.0005, 1.75]).for_each(|(a, b)| assert_near(a, b, 1e-6));
    assert!(bonds(0.005).is_empty());

    let model = surface(&[&parts(0.001).concat()]);
    let floating = Outcome::of(Repair::new(), model.clone()).says("bonded").repaired;
    assert!(floating.account.changed() && floating.surface == model);
}

#[test]
fn a_shell_that_crosses_itself_is_not_clean() {
    // The top of a drum is pushed out through its bottom, or stops short of it.
    let drum = |dent: f32| lathe(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0 - dent]], 12);
    assert_eq!(require_clean(&surface(&[&drum(0.99)])), Ok(()));
    for dent in [1.001, 1.5, 9.0] {
        let told = Diagnosis::of(&surface(&[&drum(dent)])).unwrap().to_string();
        assert!(told.contains("crosses itself"), "{dent}: {told}");
    }
    let spike = repaired(&[&drum(2.0)]);
    assert!(
        spike.holds([0.0, -0.5, 0.0])
            && spike.holds([0.9, 0.3, 0.0])
            && !spike.holds([0.0, 0.5, 0.0])
    );

    // A ring that goes on past its start wraps some space twice.
    let section = |step: u8| {
        let (angle, lift) = (f32::from(step) * 0.5, f32::from(step) * 0.01);
        [[2.0, 0.0], [3.0, 0.0], [3.0, 1.0], [2.0, 1.0]]
            .map(|[r, y]| [r * angle.cos(), y + lift, -r * angle.sin()])
    };
    let mut ring = vec![section(0).into_iter().rev().collect(), section(14).to_vec()];
    for (a, b) in (0..14).map(|step| (section(step), section(step + 1))) {
        ring.extend((0..4).map(|k| vec![a[k], a[(k + 1) % 4], b[(k + 1) % 4], b[k]]));
    }
    let (before, after) = (crate::volume(&surface(&[&ring])).abs(), repaired(&[&ring]).volume());
    assert!(after < 0.95 * before && after > 0.85 * before, "{before} became {after}");
}
