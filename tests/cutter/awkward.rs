//! Ties, holes and islands whose fragments can be counted in advance.

use std::array::from_fn;

use brisance::Source;
use brisance::math::Vec3;
use brisance_host::cut::Cut;
use brisance_tests::{Dice, Shape};

use crate::{
    HALVES, assert_all_near, assert_near, bricks, cube, lattice, scattered, shape_of, strict,
    volume,
};

/// Checks the counts of fragments and of bonds, and the whole volume, then gives the cells.
#[track_caller]
fn expect(shape: &Shape, sites: &[[f32; 3]], counts: [usize; 2], whole: f64) -> Vec<u32> {
    let storage = &mut Vec::new();
    let cut = strict(shape, sites, storage);
    assert_eq!([cut.fragments().len(), cut.bonds().len()], counts);
    assert_near(volume(&cut), whole, 5e-4 * whole);
    cut.fragments().map(|fragment| fragment.cell()).collect()
}

fn flat_triangles(cut: &Cut<'_>) -> usize {
    let triangles = cut.fragments().flat_map(|fragment| {
        let corner = move |index: u32| Vec3::from(fragment.positions()[index as usize]);
        fragment.triangles().iter().map(move |triangle| triangle.map(corner).map(Vec3::cast::<f64>))
    });
    triangles.filter(|&[a, b, c]| (b - a).cross(c - a).length() == 0.0).count()
}

#[test]
fn sites_that_make_no_tetrahedron() {
    expect(&cube(1.0), &[[0.1, 0.2, 0.3]], [1, 0], 8.0);
    expect(&cube(1.0), &HALVES, [2, 1], 8.0);
    expect(&cube(1.0), &bricks([4, 1, 1]), [4, 3], 8.0);
    let pane = Shape::cuboid([-1.0, -1.0, -0.005], [1.0, 1.0, 0.005]);
    expect(&pane, &bricks([3, 3, 1]), [9, 12], 0.04);
}

#[test]
fn bricks_bond_only_across_faces_and_have_no_flat_triangle() {
    expect(&cube(1.0), &bricks([2; 3]), [8, 12], 8.0);
    expect(&cube(1.0), &bricks([4; 3]), [64, 144], 8.0);
    assert_eq!(flat_triangles(&strict(&cube(1.0), &bricks([4; 3]), &mut Vec::new())), 0);
}

#[test]
fn a_buried_cell_is_all_cut() {
    let mut sites = vec![[0.0; 3]];
    for (axis, reach) in (0..3).flat_map(|axis| [(axis, -0.75), (axis, 0.75)]) {
        sites.push(from_fn(|other| if other == axis { reach } else { 0.0 }));
    }
    expect(&cube(1.0), &sites, [7, 18], 8.0);
    let storage = &mut Vec::new();
    let cut = strict(&cube(1.0), &sites, storage);
    let middle = cut.fragments().next().unwrap();
    assert_near(middle.volume(), 0.421_875, 1e-6);
    let is_cut = |triangle| matches!(middle.source(triangle), Some(Source::Cut { .. }));
    assert!((0..middle.triangles().len()).all(is_cut));
}

#[test]
fn sites_that_own_nothing_keep_their_numbers() {
    assert_eq!(expect(&cube(1.0), &[HALVES[0], HALVES[0], HALVES[1]], [2, 1], 8.0), [0, 2]);
    let outside = [[0.0; 3], [1.5, 0.0, 0.0], [50.0, 50.0, 50.0]];
    assert_eq!(expect(&cube(1.0), &outside, [2, 1], 8.0), [0, 1]);
}

#[test]
fn a_bisector_in_a_face_cuts_nothing() {
    let (inside, outside) = ([0.5, 0.0, 0.0], [1.5, 0.0, 0.0]);
    assert_eq!(expect(&cube(1.0), &[inside, outside], [1, 0], 8.0), [0]);
    assert_eq!(expect(&cube(1.0), &[outside, inside], [1, 0], 8.0), [1]);
}

#[test]
fn a_cut_that_continues_a_face_leaves_no_flap() {
    let step = Shape::voxels([2, 2, 1], |[x, y, _]| x + y < 2);
    let (left, right) = ([0.5; 3], [1.5, 0.5, 0.5]);
    expect(&step, &[left, right], [2, 1], 3.0);
    expect(&step, &[right, left], [2, 1], 3.0);
}

#[test]
fn a_bisector_through_edges_leaves_no_flat_triangle() {
    for sites in [[[0.5, -0.5, 0.0], [-0.5, 0.5, 0.0]], [[0.5, 0.5, 0.0], [-0.5, -0.5, 0.0]]] {
        expect(&cube(1.0), &sites, [2, 1], 8.0);
        assert_eq!(flat_triangles(&strict(&cube(1.0), &sites, &mut Vec::new())), 0);
    }
}

#[test]
fn every_site_of_a_tight_cluster_gets_a_fragment() {
    let mut sites = Dice::new(1).points(100, [0.299; 3], [0.301; 3]);
    sites.extend(scattered(20));
    let storage = &mut Vec::new();
    let cut = strict(&cube(1.0), &sites, storage);
    assert!(cut.fragments().map(|fragment| fragment.cell()).eq(0..120));
    assert_near(volume(&cut), 8.0, 1e-4);
}

#[test]
fn cavities_prongs_and_rods() {
    expect(&cube(1.0).and(cube(0.8).turned()), &HALVES, [2, 1], 3.904);
    let bubble = Shape::cuboid([0.25; 3], [0.75; 3]).turned();
    expect(&cube(1.0).and(bubble), &HALVES, [2, 1], 7.875);

    let fork = Shape::voxels([3, 2, 1], |[x, y, _]| x != 1 || y == 0);
    assert_eq!(expect(&fork, &[[1.5, 1.0, 0.5], [1.5, 2.0, 0.5]], [3, 2], 5.0), [0, 1, 1]);

    let rod_in_tube = Shape::voxels([5, 5, 2], |[x, y, _]| (x - 2).abs().max((y - 2).abs()) != 1);
    expect(&rod_in_tube, &[[2.5, 2.5, 0.5], [2.5, 2.5, 1.5]], [4, 2], 34.0);
}

#[test]
fn scale_and_place_change_nothing() {
    let bonds = strict(&cube(1.0), &scattered(20), &mut Vec::new()).bonds().len();
    for (scale, offset) in [(1e-4, 0.0), (1e4, 0.0), (1.0, 1000.0)] {
        let place = |point: [f32; 3]| point.map(|value| value * scale + offset);
        let sites: Vec<_> = scattered(20).into_iter().map(place).collect();
        expect(&cube(1.0).moved(place), &sites, [20, bonds], 8.0 * f64::from(scale).powi(3));
    }
}

#[test]
fn shared_corners_and_winding_change_nothing() {
    let (split, mut shared) = (cube(1.0), cube(1.0));
    for vertex in shared.triangles.as_flattened_mut() {
        let position = split.positions[*vertex as usize];
        *vertex = split.positions.iter().position(|&other| other == position).unwrap() as u32;
    }
    expect(&shared, &bricks([2; 3]), [8, 12], 8.0);
    expect(&split.turned(), &HALVES, [2, 1], 8.0);
}

#[test]
fn a_staircase_falls_into_its_bricks_at_any_scale_and_place() {
    let is_solid = |[x, y, _]: [i32; 3]| x + y < 4;
    let placings = [(1.0, 0.0), (0.1, 0.0), (0.3, 0.7), (3.7, -33.3), (1.0, 1000.0), (0.7, 100.1)];
    for (seed, (scale, offset)) in (0..).zip(placings) {
        println!("scale {scale}, offset {offset}");
        let place = |point: [f32; 3]| point.map(|value| value * scale + offset);
        let mut voxels: Vec<_> = lattice([4, 4, 2]).collect();
        Dice::new(seed).shuffle(&mut voxels);
        let centre = |voxel: &[i32; 3]| place(voxel.map(|value| value as f32 + 0.5));
        let sites: Vec<_> = voxels.iter().map(centre).collect();
        let storage = &mut Vec::new();
        let cut = strict(&Shape::voxels([4, 4, 2], is_solid).moved(place), &sites, storage);
        assert_eq!(cut.fragments().len(), 20);
        for fragment in cut.fragments() {
            assert!(is_solid(voxels[fragment.cell() as usize]));
            assert_near(fragment.volume() / f64::from(scale).powi(3), 1.0, 1e-3);
        }
        // Where the sites round unevenly, bricks that meet at an edge share a hair of a face.
        let faces = cut.bonds().iter().filter(|bond| bond.area() > 1e-3 * scale * scale);
        assert_eq!(faces.count(), 34);
    }
}

#[test]
fn a_cap_with_four_hundred_holes() {
    let sieve = Shape::voxels([41, 41, 1], |[x, y, _]| x % 2 == 0 || y % 2 == 0);
    let storage = &mut Vec::new();
    let cut = strict(&sieve, &[[20.0, 20.0, 0.25], [20.0, 20.0, 0.75]], storage);
    assert_eq!((cut.fragments().len(), cut.bonds().len()), (2, 1));
    assert_near(cut.bonds()[0].area(), 1281.0, 0.1);
    cut.fragments().for_each(|half| assert_near(half.volume(), 640.5, 0.2));
}

#[test]
fn a_cell_with_a_hundred_faces() {
    let on_sphere = |point| (Vec3::from(point).normalized().unwrap() * 1.9_f32).to_array();
    let mut sites = vec![[0.0; 3]];
    sites.extend(scattered(100).into_iter().map(on_sphere));
    // The first holds the whole cell, and the second's surface crosses it.
    let storage = &mut Vec::new();
    let cut = strict(&cube(2.0), &sites, storage);
    assert_eq!(cut.bonds().iter().filter(|bond| bond.fragments()[0] == 0).count(), 100);
    assert_near(volume(&strict(&cube(0.9), &sites, storage)), 5.832, 1e-4);
}

#[test]
fn each_cavity_stays_in_the_island_around_it() {
    let boxed = |x: f32, reach: f32| cube(reach).moved(|[a, b, c]| [a + x, b, c]);
    let row = [0.0, 3.0, 6.0].map(|x| boxed(x, 1.0)).into_iter().fold(Shape::default(), Shape::and);
    let kernel = boxed(3.0, 0.5).and(boxed(3.0, 0.25).turned());
    let shape = row.and(boxed(3.0, 0.75).turned()).and(kernel);
    let storage = &mut Vec::new();
    let cut = strict(&shape, &[[5.5, 0.0, 0.0], [7.5, 0.0, 0.0]], storage);
    let mut volumes: Vec<_> = cut.fragments().map(|fragment| fragment.volume() as f32).collect();
    volumes.sort_by(f32::total_cmp);
    assert_all_near(volumes.try_into().unwrap(), [0.875, 2.0, 4.625, 6.0, 8.0]);
}

#[test]
fn a_bond_has_the_area_centre_and_normal_of_its_cut() {
    let storage = &mut Vec::new();
    let step = Shape::voxels([2, 2, 1], |[x, y, _]| x + y < 2);
    let bond = strict(&step, &[[0.0, 0.0, 0.5], [0.0; 3]], storage).bonds()[0];
    assert_eq!(bond.fragments(), [0, 1]);
    assert_near(bond.area(), 3.0, 1e-4);
    assert_all_near(bond.centroid(), [5.0 / 6.0, 5.0 / 6.0, 0.25]);
    assert_all_near(bond.normal(), [0.0, 0.0, -1.0]);

    // A cube's section square to its diagonal is a regular hexagon.
    let bond = strict(&cube(1.0), &[[-0.5; 3], [0.5; 3]], storage).bonds()[0];
    assert_near(bond.area(), 27_f64.sqrt(), 1e-4);
    assert_all_near(bond.centroid(), [0.0; 3]);
    assert_all_near(bond.normal(), [3_f32.sqrt().recip(); 3]);
}

#[test]
fn a_fragment_breaks_again() {
    let (first, second) = (&mut Vec::new(), &mut Vec::new());
    expect(
        &shape_of(&strict(&cube(1.0), &HALVES, first).fragments().next().unwrap()),
        &bricks([1, 2, 2]),
        [4, 4],
        4.0,
    );
    for fragment in strict(&Shape::torus(12, 6, |_, _| 1.0), &scattered(5), first).fragments() {
        let (shape, bounds) = (shape_of(&fragment), shape_of(&fragment).bounds());
        let sites = Dice::new(2).points(6, bounds.min.to_array(), bounds.max.to_array());
        assert_near(volume(&strict(&shape, &sites, second)), fragment.volume(), 1e-3);
    }
}
