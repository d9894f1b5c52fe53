//! A region of negative winding number is refused, unless only rounding made it.

use std::array::from_fn;
use std::f32::consts::TAU;
use std::f64::consts::PI;

use brisance::Error;
use brisance::math::Vec3;
use brisance_host::cut::Cutter;
use brisance_tests::check::{self, Rigour};
use brisance_tests::tangles::{Blocks, crumpled};
use brisance_tests::{Dice, Shape};

use crate::{HALVES, cube, scattered, shape_of};

/// The grid's step for a mesh between two and four units long.
const STEP: f32 = 1.0 / (1 << 22) as f32;

/// The triangle that the refusal names, or `None` if the mesh prepares.
#[track_caller]
fn fault(shape: &Shape) -> Option<u32> {
    match shape.prepare(&mut Vec::new()) {
        Ok(_) => None,
        Err(Error::ShellInsideOut { triangle, .. }) => Some(triangle),
        Err(error) => panic!("{error}"),
    }
}

/// The shape as it is, wound the other way, and turned about in several ways.
fn poses(shape: &Shape) -> impl Iterator<Item = Shape> {
    let turned_about = (0..6).map(|seed| {
        let dice = &mut Dice::new(seed);
        (0..3).fold(shape.clone(), |shape, _| {
            let (sine, cosine) = dice.real(0.0, TAU).sin_cos();
            shape.moved(|[x, y, z]| [z, x * cosine - y * sine, x * sine + y * cosine])
        })
    });
    [shape.clone(), shape.clone().turned()].into_iter().chain(turned_about)
}

#[track_caller]
fn assert_refused(shape: &Shape) {
    for (pose, shape) in poses(shape).enumerate() {
        assert!(fault(&shape).is_some(), "pose {pose} prepares");
    }
}

#[track_caller]
fn assert_cut(shape: &Shape, sites: &[[f32; 3]]) {
    for shape in poses(shape) {
        shape.fracture(sites, Rigour::Tangled, &mut Vec::new()).unwrap();
    }
}

/// A bar with a section at each whole x. Its height there is given, and is inside out if negative.
fn bar(heights: &[f32]) -> Shape {
    Shape::voxels([heights.len() as i32 - 1, 1, 1], |_| true)
        .moved(|[x, y, z]| [x, y, (z - 0.5) * heights[x as usize]])
}

/// A plate of `side` by `side` squares from -1 to 1, whose top is at `top` and whose bottom at zero.
fn plate(side: i32, top: impl Fn(f32, f32) -> f32) -> Shape {
    Shape::voxels([side, side, 1], |_| true).moved(|[x, y, z]| {
        let [x, y] = [x, y].map(|value| 2.0 * value / side as f32 - 1.0);
        [x, y, z * top(x, y)]
    })
}

/// By solid angles, which share nothing with the product's rays.
fn winding(shape: &Shape, point: [f32; 3]) -> f64 {
    let solid_angle = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| {
            let corner = Vec3::from(shape.positions[vertex as usize]).cast::<f64>();
            (corner - Vec3::from(point).cast()).normalized().unwrap_or_default()
        });
        2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    shape.triangles.iter().map(solid_angle).sum::<f64>() / (4.0 * PI)
}

#[test]
fn a_bar_that_passes_through_itself() {
    assert_refused(&bar(&[1.0, 1.0, 1.0, -1.0, -1.0]));
    assert_refused(&bar(&[1.0, 1.0, 1.0, -0.001]));
    assert_refused(&bar(&[1.0, 1.0, -0.01, 1.0, 1.0]));
}

#[test]
fn lobes_whose_volumes_cancel() {
    assert_refused(&bar(&[1.0, -1.0]));
}

#[test]
fn a_crossing_along_edges_or_through_a_vertex() {
    assert_refused(&bar(&[1.0, 1.0, 0.0, -1.0]));
    let pinched = bar(&[1.0, 1.0, 0.0, -1.0]);
    assert_refused(&pinched.moved(|[x, y, z]| [x, if x == 2.0 { 0.5 } else { y }, z]));
    // The top meets the bottom all along a loop of edges, and goes on below it.
    assert_refused(&plate(8, |x, y| x.abs().max(y.abs()) - 0.5));
}

#[test]
fn a_lobe_behind_a_stretch_of_no_thickness() {
    assert_refused(&bar(&[1.0, 1.0, 0.0, 0.0, -0.1, 0.0, 0.0]));
    let dimple = |x: f32, y: f32| if [x, y] == [0.0; 2] { -0.001 } else { 0.0 };
    assert_refused(&plate(8, |x, y| if x == 1.0 { 1.0 } else { dimple(x, y) }));
}

#[test]
fn a_vertex_pushed_through_the_far_side() {
    for (side, depth) in [(2, 1.0), (2, 1e-4), (64, 1.0), (64, 1e-3)] {
        let pushed = |to: f32| plate(side, |x, y| if [x, y] == [0.0; 2] { to } else { 0.25 });
        assert_refused(&pushed(-depth));
        assert_eq!(fault(&pushed(0.0)), None);
    }
}

#[test]
fn a_shallow_lens_in_a_fine_mesh() {
    for depth in [1e-2, 1e-4, 1e-5] {
        assert_refused(&plate(64, |x, y| 10.0 * depth * (x * x + y * y) - depth));
    }
}

#[test]
fn a_turned_shell_that_sticks_out() {
    for beyond in [1.0, 1e-2, 1e-5] {
        let hollow = Shape::cuboid([-0.5; 3], [0.5, 0.5, 1.0 + beyond]).turned();
        assert_refused(&cube(1.0).and(hollow));
    }
}

#[test]
fn cavities_that_overlap() {
    let hollow = |low, high| Shape::cuboid(low, high).turned();
    assert_refused(&cube(1.0).and(hollow([-0.5; 3], [0.001; 3])).and(hollow([0.0; 3], [0.5; 3])));
    assert_refused(&cube(1.0).and(cube(0.5).turned()).and(cube(0.25).turned()));
    assert_refused(&cube(1.0).and(cube(0.5).turned()).and(cube(0.5).turned()));
    // Two flat ones that cross, with no vertex or edge of either in the other.
    let (along, across) = ([0.8, 0.01, 0.4], [0.01, 0.8, 0.3]);
    let [along, across] = [along, across].map(|high| hollow(high.map(|value: f32| -value), high));
    assert_refused(&cube(1.0).and(along).and(across));
}

#[test]
fn a_region_that_no_edge_reaches() {
    // Three long cavities in a doubled solid share only a small cube in their middles.
    let slab = |axis| {
        let high = from_fn(|other| if other == axis { 0.01 } else { 0.5 + 0.1 * axis as f32 });
        Shape::cuboid(high.map(|value| -value), high).turned()
    };
    let two = cube(1.0).and(cube(0.9)).and(slab(0)).and(slab(1));
    assert_eq!(fault(&two), None);
    assert_refused(&two.and(slab(2)));
}

#[test]
fn the_refusal_names_a_triangle_of_the_region() {
    let shape = bar(&[1.0, 1.0, 1.0, 1.0, -1.0, -1.0]);
    let triangle = shape.triangles[fault(&shape).unwrap() as usize];
    assert!(triangle.iter().any(|&vertex| shape.positions[vertex as usize][0] >= 4.0));
}

#[test]
fn overlaps_and_touches_are_cut() {
    let sites = &scattered(12);
    assert_cut(&cube(1.0).and(Shape::cuboid([0.0; 3], [1.5; 3])), sites);
    assert_cut(&cube(1.0).and(cube(1.0)), sites);
    assert_cut(&cube(1.0).and(Shape::cuboid([-0.5; 3], [0.5, 0.5, 1.0]).turned()), sites);
    assert_cut(&cube(2.0).and(bar(&[1.0, 1.0, -1.0]).moved(|[x, y, z]| [x - 1.0, y, z])), sites);
    assert_cut(&bar(&[1.0, 1.0, 0.0, 0.0]), sites);
}

#[test]
fn a_region_as_thin_as_rounding_is_not_refused() {
    let with_film = |thickness: f32, offset: f32| {
        let hollow = Shape::cuboid([-0.5; 3], [0.5, 0.5, 1.0 + thickness]).turned();
        cube(1.0).and(hollow).moved(|point| point.map(|value| value + offset))
    };
    assert_eq!(fault(&with_film(15.0 * STEP, 0.0)), None);
    assert!(poses(&with_film(13.0 * STEP, 0.0)).all(|shape| fault(&shape).is_none()));
    assert!(fault(&with_film(25.0 * STEP, 0.0)).is_some());
    assert!(fault(&with_film(128.0 * STEP, 0.0)).is_some());

    let float_gap = 1000f32.next_up() - 1000.0;
    assert_eq!(fault(&with_film(3.0 * float_gap, 1000.0)), None);
    assert!(fault(&with_film(5.0 * float_gap, 1000.0)).is_some());
}

#[test]
fn fragments_with_their_parents_rounding_prepare() {
    // The inset turns the fin inside out, by many steps of a small fragment's grid.
    let finned = plate(8, |x, _| if x < 0.0 { 0.25 } else { 0.0 });
    let sites = Dice::new(3).points(200, [-1.0, -1.0, 0.0], [1.0, 1.0, 0.25]);
    for shape in [finned.clone(), finned.moved(|[x, y, z]| [x, y, z + 0.3 * x])] {
        let storage = &mut Vec::new();
        let cut = shape.fracture(&sites, Rigour::Tangled, storage).unwrap();
        assert!(cut.fragments().len() > 50);
        for fragment in cut.fragments() {
            let error = shape_of(&fragment).prepare(&mut Vec::new()).err();
            assert!(!matches!(error, Some(Error::ShellInsideOut { .. })), "{}", fragment.cell());
        }
    }
}

#[test]
fn seeded_blocks_are_refused_exactly_when_a_voxel_is_inside_out() {
    let mut refused = 0;
    for seed in 0..600 {
        let dice = &mut Dice::new(seed);
        let blocks = Blocks::new(dice, 1 + seed as i32 % 3);
        let (shape, is_inside_out) = (blocks.shape(0.0), blocks.windings().any(|count| count < 0));
        assert!(poses(&shape).all(|shape| fault(&shape).is_some() == is_inside_out), "seed {seed}");
        refused += u32::from(is_inside_out);
        if !is_inside_out {
            let sites = dice.points(8, [0.0; 3], [Blocks::SIDE as f32; 3]);
            let fault = shape.fracture(&sites, Rigour::Tangled, &mut Vec::new()).err();
            assert_eq!(fault, None, "seed {seed}");
        }
    }
    assert!((100..500).contains(&refused), "{refused}");
}

#[test]
fn seeded_crumpled_shells_are_refused_or_cut_as_guaranteed() {
    let mut refused = 0;
    for seed in 0..400 {
        let dice = &mut Dice::new(seed);
        let shape = crumpled(dice);
        let storage = &mut Vec::new();
        let Ok(solid) = shape.prepare(storage) else {
            refused += 1;
            continue;
        };
        let bounds = shape.bounds();
        let points = dice.points(300, bounds.min.to_array(), bounds.max.to_array());
        // A mesh that is inside out as a whole is turned.
        let has = |sign: f64| points.iter().any(|&point| sign * winding(&shape, point) > 0.5);
        assert!(!(has(1.0) && has(-1.0)), "seed {seed}");
        let cut = Cutter::new().threads(1).cut(&solid, &points[..12]).unwrap();
        let verdict = check::fracture(&shape.positions, &shape.triangles, &cut, Rigour::Tangled);
        assert_eq!(verdict, Ok(()), "seed {seed}");
    }
    assert!((50..350).contains(&refused), "{refused}");
}

#[test]
fn the_buffer_suffices_with_the_fewest_vertices() {
    // A sheet on a slant, which its rounded centre misses, so that no quick proof holds.
    let mut shape = Shape::default();
    shape.add_face(&[[0.0; 3], [1.0, 0.1, 0.2], [0.3, 1.0, 0.7]]);
    for sheets in 1..70 {
        shape.triangles = [[0, 1, 2], [0, 2, 1]].repeat(sheets);
        assert_eq!(shape.prepare(&mut Vec::new()).err(), Some(Error::NoVolume), "{sheets}");
    }
}

#[test]
fn the_checker_holds_a_tangled_mesh_to_its_volume() {
    let storage = &mut Vec::new();
    let cut = cube(1.0).fracture(&HALVES, Rigour::Tangled, storage).unwrap();
    let with_lost_lobe = cube(1.0).and(Shape::cuboid([2.0; 3], [3.0; 3]).turned());
    let Shape { positions, triangles } = &with_lost_lobe;
    let verdict = check::fracture(positions, triangles, &cut, Rigour::Tangled);
    assert!(verdict.is_err_and(|fault| fault.starts_with("volume")));
}
