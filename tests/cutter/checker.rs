//! A share of the soak, and proof that its judge can say no.

use brisance_delaunay::Delaunay;
use brisance_tests::check::{self, Rigour};
use brisance_tests::{Shape, soak};

use crate::{cube, scattered, strict};

fn soak(seeds: impl IntoIterator<Item = u64>) {
    assert!(seeds.into_iter().map(|seed| soak::run(seed).unwrap().fragments).sum::<usize>() > 0);
}

#[test]
fn the_first_thousand_seeds() {
    soak(0..1000);
}

#[test]
fn the_second_thousand_seeds() {
    soak(1000..2000);
}

#[test]
fn seeds_that_have_found_faults() {
    soak([509, 561, 775, 4707, 11916, 15483, 17407, 21587, 25143, 33884, 98648]);
}

#[test]
fn a_cavity_flush_with_its_wall_keeps_its_volume_and_its_cuts() {
    for seed in (0..200).chain([69173, 101193, 141392]) {
        soak::run_with_wall(seed, 0.0).unwrap();
    }
}

#[test]
fn a_tiny_lump_that_hangs_on_a_flush_wall_is_kept() {
    let hollow = Shape::block([4.0; 3]).and(Shape::block([3.0; 3]).turned());
    for (lump, turn) in [0.01, 0.03].into_iter().flat_map(|lump| [(lump, 0.0_f32), (lump, 0.3)]) {
        // The first cell is x + y + z < 3 + lump: three walls, and a lump at the end of each axis.
        let sites = [0.0, 2.0 + lump * 2.0 / 3.0].map(|along| [along; 3]);
        let (sine, cosine) = turn.sin_cos();
        let place = |[x, y, z]: [f32; 3]| [x * cosine - z * sine, y, x * sine + z * cosine];
        let storage = &mut Vec::new();
        let cut = hollow
            .clone()
            .moved(place)
            .fracture(&sites.map(place), Rigour::Tangled, storage)
            .unwrap();
        assert!(cut.fragments().any(|fragment| fragment.cell() == 0), "{lump}, {turn}");
        assert_eq!(cut.bonds().len(), 1, "{lump}, {turn}");
    }
}

#[test]
fn a_cavity_larger_than_each_shell_that_it_spans_unites_them() {
    let shape = Shape::cuboid([0.0; 3], [3.0, 2.0, 2.0])
        .and(Shape::cuboid([2.0, 0.0, 0.0], [5.0, 2.0, 2.0]))
        .and(Shape::cuboid([0.125; 3], [4.875, 1.875, 1.875]).turned());
    let storage = &mut Vec::new();
    let cut = shape.fracture(&[[1.0; 3]], Rigour::Tangled, storage).unwrap();
    assert_eq!(cut.fragments().len(), 1);
}

#[test]
fn a_cut_of_another_mesh_is_rejected() {
    let storage = &mut Vec::new();
    let cut = strict(&cube(1.0), &scattered(8), storage);
    let others: [(&str, Shape); 3] = [
        ("larger", cube(1.001)),
        ("hollow", cube(1.0).and(cube(0.2).turned())),
        ("of equal volume", cube(1.0).moved(|[x, y, z]| [x * 1.25, y * 0.8, z])),
    ];
    for (name, other) in others {
        let verdict = check::fracture(&other.positions, &other.triangles, &cut, Rigour::Strict);
        assert!(verdict.is_err(), "{name}");
    }
}

#[test]
fn wrong_tetrahedra_are_rejected() {
    // Two pyramids on one triangle. Tall, they are the answer; squat, three round the axis are.
    let points = |height| [[10, 0, 0], [-5, 9, 0], [-5, -9, 0], [0, 0, height], [0, 0, -height]];
    let mut workspace = [0; 4096];
    let tall = Delaunay::new(&points(50), &mut workspace).unwrap();
    let (tetrahedra, hull): (Vec<_>, Vec<_>) = (tall.tetrahedra().collect(), tall.hull().collect());
    let [one, [a, b, c, d]] = tetrahedra[..] else { panic!("{tetrahedra:?}") };
    assert_eq!(check::delaunay(&points(50), &tetrahedra, &hull), Ok(()));
    assert!(check::delaunay(&points(2), &tetrahedra, &hull).is_err());
    for wrong in [&[][..], &[one], &[one, [b, a, c, d]], &[one, one, [a, b, c, d]]] {
        assert!(check::delaunay(&points(50), wrong, &hull).is_err(), "{wrong:?}");
    }
    assert!(check::delaunay(&points(50), &tetrahedra, &hull[1..]).is_err());
}
