use brisance_math::{Aabb, MassProperties, Plane, Vec3};
use brisance_tests::Shape;

#[test]
fn vectors_have_their_known_products() {
    let (a, b) = (Vec3::new(1.0, 2.0, 3.0), Vec3::new(4.0, -5.0, 6.0));
    assert_eq!(a.dot(b), 12.0);
    assert_eq!(a.cross(b), Vec3::new(27.0, 6.0, -13.0));
    assert_eq!(-(a + b * 2.0 - a / 0.5), Vec3::new(-7.0, 12.0, -9.0));
    assert_eq!((a.min(b), a.max(b)), (Vec3::new(1.0, -5.0, 3.0), Vec3::new(4.0, 2.0, 6.0)));
    assert_eq!((Vec3::new(2.0, -6.0, 3.0).length(), (-b).max_abs()), (7.0, 6.0));
}

#[test]
fn a_direction_is_normalized_at_any_scale() {
    for scale in [1e-40f32, 1e-20, 1.0, 1e37] {
        let unit = (Vec3::new(0.0, -3.0, 4.0) * scale).normalized().unwrap();
        assert!((unit - Vec3::new(0.0, -0.6, 0.8)).length() < 1e-7);
    }
    assert_eq!(Vec3::<f32>::ZERO.normalized(), None);
    assert_eq!(Vec3::new(1.0, f32::NAN, 0.0).normalized(), None);
}

#[test]
fn a_plane_measures_along_its_unit_normal() {
    let plane = Plane::new([7.0, 2.0, 1.0], [0.0, -5.0, 0.0]).unwrap();
    assert_eq!((plane.normal(), plane.offset()), (Vec3::new(0.0, -1.0, 0.0), -2.0));
    assert_eq!(plane.signed_distance([9.0, 5.0, 9.0]), -3.0);
    assert_eq!(Plane::new([0.0; 3], [0.0; 3]), None);
    assert_eq!(Plane::new([f64::NAN, 0.0, 0.0], [0.0, 1.0, 0.0]), None);
}

#[test]
fn a_box_holds_its_faces() {
    let bounds = Aabb::around([[1.0, 5.0, -2.0], [3.0, 1.0, 0.0], [2.0, 2.0, 4.0]]).unwrap();
    assert_eq!(bounds, Aabb::new([1.0, 1.0, -2.0], [3.0, 5.0, 4.0]));
    assert_eq!((bounds.centre().into(), bounds.size().into()), ([2.0, 3.0, 1.0], [2.0, 4.0, 6.0]));
    assert!(bounds.contains([3.0, 1.0, 0.0]) && !bounds.contains([3.0, 1.0, 4.5]));
    assert!(bounds.overlaps(&Aabb::new([3.0, 5.0, 4.0], [9.0; 3])));
    assert!(!bounds.overlaps(&Aabb::new([3.5, 0.0, 0.0], [9.0; 3])));
    assert_eq!(Aabb::<f32>::around([[0.0; 3]; 0]), None);
}

fn brick(low: [f32; 3], size: [f32; 3]) -> impl Iterator<Item = [[f32; 3]; 3]> {
    let Shape { positions, triangles } = Shape::cuboid(low, (Vec3::from(low) + size.into()).into());
    triangles.into_iter().map(move |triangle| triangle.map(|vertex| positions[vertex as usize]))
}

fn assert_mass(mass: MassProperties, volume: f64, centroid: [f64; 3], inertia: [[f64; 3]; 3]) {
    let close = |a: &[f64], b: &[f64]| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-9);
    assert!(close(&[mass.volume()], &[volume]), "{mass:?}");
    assert!(close(&mass.centroid(), &centroid), "{mass:?}");
    assert!(close(mass.inertia().as_flattened(), inertia.as_flattened()), "{mass:?}");
}

#[test]
fn a_brick_weighs_the_same_far_from_the_origin() {
    for low in [0.0, 1e6] {
        let mass = MassProperties::of_triangles(brick([low; 3], [1.0, 2.0, 3.0]));
        let centroid = [0.5, 1.0, 1.5].map(|half| f64::from(low) + half);
        assert_mass(mass, 6.0, centroid, [[6.5, 0.0, 0.0], [0.0, 5.0, 0.0], [0.0, 0.0, 2.5]]);
    }
}

#[test]
fn two_cubes_weigh_the_same_together_and_combined() {
    let cubes = || [[0.0; 3], [2.0, 4.0, 0.0]].map(|low| brick(low, [1.0; 3]));
    let own = 1.0 / 3.0;
    let inertia = [[8.0 + own, -4.0, 0.0], [-4.0, 2.0 + own, 0.0], [0.0, 0.0, 10.0 + own]];
    let [a, b] = cubes().map(MassProperties::of_triangles);
    for mass in [a.combined(&b), MassProperties::of_triangles(cubes().into_iter().flatten())] {
        assert_mass(mass, 2.0, [1.5, 2.5, 0.5], inertia);
    }
}

#[test]
fn a_cavity_weighs_less_than_nothing() {
    let cavity = brick([1.0; 3], [1.0; 3]).map(|[a, b, c]| [a, c, b]);
    let mass = MassProperties::of_triangles(brick([0.0; 3], [3.0; 3]).chain(cavity));
    let own = (243.0 - 1.0) / 6.0;
    assert_mass(mass, 26.0, [1.5; 3], [[own, 0.0, 0.0], [0.0, own, 0.0], [0.0, 0.0, own]]);
}
