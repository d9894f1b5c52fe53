//! What `Solid::prepare_simple` proves, against repair's diagnosis, which tries every pair.

use std::f32::consts::{PI, TAU};

use brisance::math::Vec3;
use brisance::{Error, Solid};
use brisance_host::job::Subject;
use brisance_host::model::{Model, Surface};
use brisance_host::repair::Diagnosis;
use brisance_tests::tangles::crumpled;
use brisance_tests::{Dice, Shape};

use crate::cube;

fn is_proved(shape: &Shape) -> bool {
    let mut buffer = vec![0; shape.mesh().prepare_bytes()];
    let Some(solid) = Solid::prepare_simple(&shape.mesh(), &mut buffer) else { return false };
    assert!(solid.as_bytes() == shape.prepare(&mut Vec::new()).unwrap().as_bytes());
    true
}

fn surface(shape: &Shape) -> Surface {
    Surface::new(shape.positions.clone(), shape.triangles.clone())
}

fn is_clean(shape: &Shape) -> bool {
    Diagnosis::of(&surface(shape)).is_ok_and(|found| found.is_clean())
}

/// The surface of revolution of `profile`, a radius and a height for each ring and turn, about the
/// way to the proof's eye. It goes round `laps` times.
fn turned_on_lathe(rings: u32, laps: u32, profile: impl Fn(u32, f32) -> [f32; 2]) -> Shape {
    let axis = Vec3::new(947.0, 587.0, 331.0).normalized().unwrap();
    let first = axis.cross(Vec3::new(0.0, 0.0, 1.0)).normalized().unwrap();
    let steps = 23 * laps + 1;
    let corner = |ring: u32, step: u32| {
        let share = (step % steps) as f32 / steps as f32;
        let [radius, height] = profile(ring, share * TAU);
        let (sine, cosine) = (share * TAU * laps as f32).sin_cos();
        ((first * cosine + axis.cross(first) * sine) * radius + axis * height).to_array()
    };
    let mut shape = Shape::default();
    for (ring, step) in (0..rings).flat_map(|ring| (0..steps).map(move |step| (ring, step))) {
        let quad = [(0, 0), (1, 0), (1, 1), (0, 1)];
        shape.add_face(&quad.map(|(down, on)| corner(ring + down, step + on)));
    }
    shape
}

#[test]
fn plain_shapes_are_proved_either_way_out() {
    let torus = Shape::torus(40, 12, |around, across| 0.3 + 0.02 * ((around * across) % 5) as f32);
    for shape in [cube(1.0), Shape::ring(), Shape::comb(), Shape::voxels([5; 3], |_| true), torus] {
        assert!(is_proved(&shape) && is_proved(&shape.turned()));
    }
}

#[test]
fn shells_that_are_two_or_touch_or_are_open_are_not() {
    let mut open = cube(1.0);
    open.triangles.pop();
    let hinged = Shape::voxels([2, 2, 2], |[x, y, z]| z == 0 || x == y);
    for shape in [cube(1.0).and(cube(0.5).turned()), open, hinged] {
        assert!(!is_proved(&shape));
    }
}

#[test]
fn sheets_that_cross_only_others_of_their_facing_are_not() {
    let ball = |laps| {
        turned_on_lathe(12, laps, |ring, turn| {
            let (sine, cosine) = (ring as f32 * PI / 12.0).sin_cos();
            let sine = if ring == 12 { 0.0 } else { sine };
            [sine * (1.0 + 0.2 * sine * turn.cos()), cosine]
        })
    };
    assert!(is_proved(&ball(1)) && !is_proved(&ball(2)));
    // A ring whose section has a loop inside it, which wraps that space twice.
    let ring = |inner: f32| {
        turned_on_lathe(31, 1, |ring, _| {
            let (sine, cosine) = ((ring % 31) as f32 * TAU / 31.0).sin_cos();
            [5.0 + (1.0 + inner * cosine) * sine, (1.0 + inner * cosine) * cosine]
        })
    };
    assert!(is_proved(&ring(0.5)) && !is_proved(&ring(1.6)));
}

#[test]
fn no_crumpled_shape_is_proved_unless_it_is_clean() {
    let (mut proved, mut clean) = (0, 0);
    for seed in 0..4000 {
        let shape = crumpled(&mut Dice::new(seed));
        let (is_proved, is_clean) = (is_proved(&shape), is_clean(&shape));
        assert!(is_clean || !is_proved, "seed {seed}");
        proved += u32::from(is_proved);
        clean += u32::from(is_clean);
    }
    // Some that are clean touch themselves, or have triangles of no area.
    assert!((500..3500).contains(&clean) && 3 * proved > 2 * clean, "{proved} of {clean}");
}

#[test]
fn a_simple_shell_of_no_thickness_is_still_not_clean() {
    let foil = Shape::cuboid([0.0; 3], [1.0, 1.0, 1.3e-6]);
    assert!(is_proved(&foil) && !is_clean(&foil));
    assert!(Subject::new(Model::new("foil", surface(&foil)), None).is_err());
}

#[test]
fn a_copy_is_the_same_solid() {
    let shape = Shape::ring();
    let uvs = vec![[0.5; 2]; shape.positions.len()];
    let mesh = shape.mesh().uvs(&uvs);
    let mut buffer = vec![0; mesh.prepare_bytes()];
    let solid = Solid::prepare(&mesh, &mut buffer).unwrap();
    let mut room = vec![0; solid.as_bytes().len() + 5];
    let copy = solid.copy_to(&mut room[1..]).unwrap();
    assert!(copy.as_bytes() == solid.as_bytes() && copy.volume() == solid.volume());
    assert!((0..solid.triangle_count()).all(|index| copy.triangle(index) == solid.triangle(index)));
    assert!(matches!(solid.copy_to(&mut room[6..]), Err(Error::BufferTooSmall { .. })));
}
