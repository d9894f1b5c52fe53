//! Delaunay tetrahedra and Voronoi cells.

use std::collections::BTreeSet;

use brisance::math::exact::LIMIT;
use brisance::math::{Aabb, Vec3};
use brisance_delaunay::{Delaunay, Error};
use brisance_host::diagram::Diagram;
use brisance_tests::Dice;
use brisance_tests::check;

use crate::{assert_near, bricks, lattice, scattered};

/// Tetrahedra that have met every invariant, and the number of triangles in their hull.
#[track_caller]
fn tetrahedralize(points: &[[i32; 3]]) -> (Vec<[u32; 4]>, usize) {
    let mut workspace = vec![0xA5; 1 << 17];
    let delaunay = Delaunay::new(points, &mut workspace).unwrap();
    let (tetrahedra, hull): (Vec<_>, Vec<_>) =
        (delaunay.tetrahedra().collect(), delaunay.hull().collect());
    check::delaunay(points, &tetrahedra, &hull).unwrap();
    let need = delaunay.workspace_bytes();
    let again = Delaunay::new(points, &mut workspace[1..=need]).unwrap();
    assert!(again.tetrahedra().eq(tetrahedra.iter().copied()));
    if !tetrahedra.is_empty() {
        let error = Delaunay::new(points, &mut workspace[..need - 1]).err();
        assert_eq!(error, Some(Error::WorkspaceTooSmall));
    }
    (tetrahedra, hull.len())
}

/// The cells within ±1, once they are seen to fill it and to agree on their neighbours.
#[track_caller]
fn tiling(sites: &[[f32; 3]]) -> Diagram {
    let sites: Vec<_> = sites.iter().map(|site| site.map(f64::from)).collect();
    let diagram = Diagram::new(&sites, &Aabb::new([-1.0; 3], [1.0; 3])).unwrap();
    assert_near(diagram.cells().iter().map(|cell| cell.volume()).sum::<f64>(), 8.0, 1e-9);
    for (site, cell) in (0..).zip(diagram.cells()) {
        for &other in cell.neighbours() {
            assert!(diagram.cells()[other as usize].neighbours().contains(&site), "{site} {other}");
        }
    }
    diagram
}

/// As [`tiling`], and each cell's faces close around its volume.
#[track_caller]
fn cells(sites: &[[f32; 3]]) -> Diagram {
    let diagram = tiling(sites);
    for (site, cell) in diagram.cells().iter().enumerate() {
        let (mut edges, mut volume) = (BTreeSet::new(), 0.0);
        for face in cell.faces() {
            for (index, &from) in face.iter().enumerate() {
                let to = face[(index + 1) % face.len()];
                assert!(from != to && edges.insert((from, to)), "cell {site}");
                let [a, b, c] =
                    [face[0], from, to].map(|k| Vec3::from(cell.vertices()[k as usize]));
                volume += a.dot(b.cross(c)) / 6.0;
            }
        }
        assert!(edges.iter().all(|&(from, to)| edges.contains(&(to, from))), "cell {site} is open");
        assert_near(volume, cell.volume(), 1e-9);
    }
    diagram
}

#[test]
fn flat_or_few_points_have_no_tetrahedra() {
    let plane: Vec<_> = lattice([5, 5, 1]).map(|[x, y, _]| [x, y, 2 * x - y]).collect();
    let line: Vec<_> = (0..9).map(|step| [step, 2 * step, -step]).collect();
    for points in [&[][..], &plane[..1], &plane[3..6], &plane, &line, &[[7; 3]; 6]] {
        assert_eq!(tetrahedralize(points), (vec![], 0));
    }
    assert_eq!(tetrahedralize(&[&plane[..], &[[0, 0, 1]]].concat()).0.len(), 32);
    assert_eq!(tetrahedralize(&[&line[..], &[[0, 0, 1], [1, 0, 0]]].concat()).0.len(), 8);
}

#[test]
fn a_repeated_point_is_used_by_its_first_index() {
    let points: Vec<_> = lattice([3; 3]).chain(lattice([3; 3])).collect();
    let (tetrahedra, hull) = tetrahedralize(&points);
    assert!(tetrahedra.into_iter().flatten().collect::<BTreeSet<_>>().into_iter().eq(0..27));
    assert_eq!(hull, 48);
}

#[test]
fn points_on_one_sphere_are_all_on_the_hull() {
    let centred = lattice([19; 3]).map(|point| point.map(|value| value - 9));
    let sphere: Vec<_> = centred.filter(|[x, y, z]| x * x + y * y + z * z == 81).collect();
    for scale in [1, LIMIT / 9] {
        let mut points: Vec<_> = sphere.iter().map(|point| point.map(|k| k * scale)).collect();
        Dice::new(4).shuffle(&mut points);
        assert_eq!(tetrahedralize(&points).1, 2 * points.len() - 4);
    }
}

#[test]
fn points_may_reach_the_limit_and_no_further() {
    let mut points: Vec<_> = lattice([3; 3]).map(|point| point.map(|k| (k - 1) * LIMIT)).collect();
    assert_eq!(tetrahedralize(&points).1, 48);
    for beyond in [LIMIT + 1, i32::MIN] {
        points[5][1] = beyond;
        let error = Delaunay::new(&points, &mut [0; 1 << 14]).err();
        assert!(matches!(error, Some(Error::OutOfRange { point: 5, .. })));
    }
}

#[test]
fn no_corner_of_a_cell_is_nearer_to_another_site() {
    let diagram = cells(&scattered(200));
    for (&site, cell) in diagram.sites().iter().zip(diagram.cells()) {
        assert!(cell.vertices().len() >= 4);
        for &corner in cell.vertices() {
            let distance = |&site: &[f64; 3]| (Vec3::from(site) - Vec3::from(corner)).length();
            let least = diagram.sites().iter().map(distance).fold(f64::MAX, f64::min);
            assert_near(distance(&site), least, 1e-9);
        }
    }
}

#[test]
fn the_scratch_for_a_cell_does_not_grow_with_the_diagram() {
    let bounds = Aabb::new([-1.0; 3], [1.0; 3]);
    for count in [2040, 6000] {
        let (workspace, scratch) = (&mut vec![0; 240 * count + 4096], &mut [0; 16 << 10]);
        let diagram =
            brisance_voronoi::Diagram::new(&scattered(count), &bounds, workspace).unwrap();
        let volumes =
            (0..count as u32).map(|site| diagram.cell(site, &bounds, scratch).unwrap().volume());
        assert_near(volumes.sum::<f64>(), 8.0, 1e-9);
    }
}

#[test]
fn the_cells_of_a_lattice_are_cubes() {
    for (brick, cell) in lattice([4; 3]).zip(cells(&bricks([4; 3])).cells()) {
        let walls = brick.iter().filter(|&&place| place % 3 == 0).count();
        let found = (cell.neighbours().len(), cell.vertices().len(), cell.faces().count());
        assert_eq!(found, (6 - walls, 8, 6));
        assert_near(cell.volume(), 0.125, 1e-12);
    }
}

#[test]
fn sites_outside_own_what_is_nearest_to_them() {
    let diagram = cells(&[[0.0; 3], [1.5, 0.0, 0.0], [9.0; 3], [0.0; 3]]);
    for (cell, volume) in diagram.cells().iter().zip([7.0, 1.0, 0.0, 0.0]) {
        assert_near(cell.volume(), volume, 1e-12);
    }
}

#[test]
fn a_bisector_in_a_wall_or_through_its_edge_makes_no_neighbour() {
    for outside in [[2.0, 0.0, 0.0], [2.0, 2.0, 0.0], [-2.0; 3]] {
        for (sites, owner) in [([[0.0; 3], outside], 0), ([outside, [0.0; 3]], 1)] {
            let diagram = cells(&sites);
            assert!(diagram.cells().iter().all(|cell| cell.neighbours().is_empty()));
            assert_eq!(diagram.cells()[owner].vertices().len(), 8);
            assert_eq!(diagram.cells()[1 - owner].volume(), 0.0);
        }
    }
}

/// Sites of a coarse lattice, some outside the box, whose ties rounding may keep or break.
fn tied_sites(seed: u64) -> Vec<[f32; 3]> {
    println!("seed {seed}");
    let dice = &mut Dice::new(seed);
    let (pitch, count) = (dice.pick(&[0.25, 0.5, 0.3, 1.0]), dice.whole(1, 24));
    (0..count).map(|_| std::array::from_fn(|_| pitch * dice.whole(-3, 3) as f32)).collect()
}

#[test]
fn cells_fill_the_box_and_stay_closed_among_ties() {
    (0..1000).for_each(|seed| drop(cells(&tied_sites(seed))));
}
