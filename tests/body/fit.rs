//! How well the hulls of concave pieces follow them. Cover is measured along rays.

use brisance::bake::{self, Options};
use brisance::body::Asset;
use brisance::math::{Aabb, Vec3};
use brisance::{Error, Fracture, Graph, Rough};
use brisance_host::job::{Job, Subject};
use brisance_host::model::{Model, Surface};
use brisance_host::read::Reader;
use brisance_host::repair::Repair;
use brisance_tests::bodies::{bake_within, sites, wide};
use brisance_tests::{Dice, Shape};

use crate::hulls::{Hull, check, checked_in};

type Triangle = [Vec3<f64>; 3];

fn read(path: &str) -> Subject {
    let model = Reader::new().read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    Subject::new(model, Some(&Repair::new())).unwrap()
}

fn subject(shape: Shape) -> Subject {
    Subject::new(Model::new("shape", Surface::new(shape.positions, shape.triangles)), None).unwrap()
}

/// As the command bakes it.
fn baked(subject: &Subject, cells: usize, seed: u64) -> Asset<'static> {
    let solid = subject.solid();
    let pieces = Job::new().min_size(0.02).run(subject, &sites(&solid, cells, seed)).unwrap();
    Asset::open(brisance_host::bake::asset(&solid, &pieces, &Options::new()).unwrap().leak())
        .unwrap()
}

/// The stretches of the line along z through `at` that are inside a closed surface.
fn stretches(triangles: &[Triangle], at: Vec3<f64>) -> Vec<[f64; 2]> {
    let crossing = |triangle: &Triangle| {
        let [a, b, c] = triangle.map(|corner| corner - Vec3::new(at.x, at.y, 0.0));
        let [u, v, w] = [b.cross(c).z, c.cross(a).z, a.cross(b).z];
        (u * v > 0.0 && v * w > 0.0).then(|| (u * a.z + v * b.z + w * c.z) / (u + v + w))
    };
    let mut heights: Vec<_> = triangles.iter().filter_map(crossing).collect();
    heights.sort_by(f64::total_cmp);
    heights.as_chunks().0.to_vec()
}

/// The share of the solid that lies in a hull, and the hulls' volume over the solid's.
pub fn cover_and_volume(subject: &Subject, hulls: &[Vec<Hull>]) -> (f64, f64) {
    // Askew, so that no ray runs along a face.
    let skew = |at: Vec3<f64>| Vec3::new(at.x + 0.31 * at.z, at.y + 0.43 * at.z, at.z);
    let surface: Vec<_> =
        subject.model().surface.corners().map(|it| it.map(wide).map(skew)).collect();
    let skewed = |hull: &Hull| hull.faces.iter().map(|face| face.map(skew)).collect::<Vec<_>>();
    let skewed: Vec<_> = hulls.iter().flatten().map(skewed).collect();
    let bounds = Aabb::<f64>::around(surface.iter().flatten().copied()).unwrap();
    let (mut dice, mut solid, mut covered) = (Dice::new(1), 0.0, 0.0);
    for _ in 0..1500 {
        let (share, size) = (wide(dice.point(0.0, 1.0)), bounds.size());
        let at = bounds.min + Vec3::new(share.x * size.x, share.y * size.y, 0.0);
        let mut in_hulls: Vec<_> = skewed.iter().flat_map(|hull| stretches(hull, at)).collect();
        in_hulls.sort_by(|a, b| a[0].total_cmp(&b[0]));
        for [mut from, to] in stretches(&surface, at) {
            solid += to - from;
            for &[low, high] in &in_hulls {
                covered += (high.min(to) - low.max(from)).max(0.0);
                from = from.max(high);
            }
        }
    }
    let volume: f64 = hulls.iter().flatten().map(Hull::volume).sum();
    (covered / solid, volume / subject.solid().volume())
}

#[test]
fn hulls_cover_hollow_and_spindly_models_and_little_else() {
    let examples = ["parts/table", "parts/crate", "vase"];
    let examples = examples.map(|name| format!("../examples/models/{name}.obj"));
    for path in examples.iter().map(String::as_str).chain(["body/samples/pipe.obj"]) {
        let subject = read(path);
        for cells in [5, 20] {
            let hulls = checked_in(baked(&subject, cells, 0), 32);
            let (cover, volume) = cover_and_volume(&subject, &hulls);
            assert!(cover > 0.97 && volume < 1.4, "{path} × {cells}: {cover} in {volume}");
            assert!(hulls.iter().all(|own| (1..=32).contains(&own.len())));
        }
    }
}

#[test]
fn no_hull_comes_near_the_axis_of_a_pipe() {
    let pipe = read("body/samples/pipe.obj");
    for (cells, seed) in [5, 20].into_iter().flat_map(|cells| (0..6).map(move |seed| (cells, seed)))
    {
        for hull in baked(&pipe, cells, seed).fragments().flat_map(|fragment| fragment.hulls()) {
            let corners: Vec<_> = hull.vertices().map(wide).collect();
            let faces: Vec<_> =
                hull.triangles().map(|it| it.map(|at| corners[at as usize])).collect();
            assert!(stretches(&faces, Vec3::ZERO).is_empty(), "{cells} cells, seed {seed}");
            for [from, to] in faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
                let [from, to] = [from, to].map(|at| Vec3::new(at.x, at.y, 0.0));
                let share = -from.dot(to - from) / (to - from).length_squared().max(1e-30);
                let nearest = (from + (to - from) * share.clamp(0.0, 1.0)).length();
                assert!(nearest > 0.25, "{nearest} with {cells} cells, seed {seed}");
            }
        }
    }
}

#[test]
fn a_piece_gets_the_hulls_that_it_needs_within_its_budget() {
    let counts = |shape: &Shape, cells, options| -> Vec<_> {
        checked_in(shape.baked(cells, 1, options), 32).iter().map(Vec::len).collect()
    };
    let corner = Shape::cells([[0; 3], [1, 0, 0], [0, 1, 0]], [1.0; 3]);
    assert_eq!(counts(&Shape::block([1.0; 3]), 20, Options::new()), [1; 20]);
    assert_eq!(counts(&corner, 1, Options::new()), [2]);
    assert_eq!(counts(&Shape::ring(), 1, Options::new()), [4]);
    for budget in [1, 3, 5] {
        assert_eq!(counts(&Shape::comb(), 1, Options::new().max_hulls(budget)), [budget as usize]);
    }
}

#[test]
fn the_one_hull_of_a_concave_piece_is_round_all_of_it() {
    let fragment = Shape::comb().baked(1, 1, Options::new()).fragment(0).unwrap();
    let around = Aabb::around(fragment.hull().vertices()).unwrap();
    assert!(fragment.hulls().count() >= 6);
    assert!((around.size() - Shape::comb().bounds().size()).max_abs() < 0.01);
}

#[test]
fn the_fit_holds_at_any_place_scale_and_thickness() {
    let tilt = |at: Vec3| Vec3::new(0.8 * at.x - 0.6 * at.z, at.y, 0.6 * at.x + 0.8 * at.z);
    let places: [&dyn Fn(Vec3) -> Vec3; 5] = [
        &|at| at * 1e-6,
        &|at| at * 1e6,
        &|at| at + Vec3::new(3000.0, -3000.0, 0.0),
        &|at| tilt(Vec3::new(at.x, at.y, at.z * 1e-3)),
        &|at| tilt(Vec3::new(at.x * 50.0, at.y, at.z)),
    ];
    for (index, place) in places.into_iter().enumerate() {
        let comb = subject(Shape::comb().transformed(place));
        let (cover, volume) = cover_and_volume(&comb, &checked_in(baked(&comb, 3, 1), 32));
        assert!(cover > 0.95 && volume < 1.3, "{index}: {cover} in {volume}");
    }
}

#[test]
fn rough_pieces_fill_their_flat_cells_and_spend_no_hulls_on_bumps() {
    let rough = |subject: &Subject, cells, min_size| {
        let (solid, [mut workspace, mut output, mut kept]) =
            (subject.solid(), [(); 3].map(|()| vec![0; 1 << 22]));
        let (sites, mut free, mut fragments) = (sites(&solid, cells, 2), &mut kept[..], Vec::new());
        let mut fracture =
            Fracture::rough(&solid, &sites, &Rough::new(1.0), &mut workspace).unwrap();
        while let Some(fragment) = fracture.next_fragment().unwrap() {
            fragments.push(fragment.keep(&solid, &mut free).unwrap());
        }
        let mut graph = Graph::new(&fragments, &[], free).unwrap();
        graph.merge_specks(min_size, &mut workspace).unwrap();
        let baked = bake::graph(&graph, &Options::new(), &mut output, &mut workspace).unwrap();
        checked_in(baked.asset(), 32)
    };
    let block = subject(Shape::block([1.0; 3]));
    for (min_size, most_hulls) in [(0.0, 1), (0.02, 2), (0.7, 32)] {
        let hulls = rough(&block, 24, min_size);
        let (cover, volume) = cover_and_volume(&block, &hulls);
        assert!(cover > 0.87 && volume < 1.0, "{min_size}: {cover} in {volume}");
        assert!(hulls.iter().all(|own| own.len() <= most_hulls), "{min_size}");
    }
    let pipe = read("body/samples/pipe.obj");
    let (cover, volume) = cover_and_volume(&pipe, &rough(&pipe, 8, 0.0));
    assert!(cover > 0.85 && volume < 1.5, "{cover} in {volume}");
}

#[test]
fn the_parts_of_levels_are_fitted_too() {
    let comb = subject(Shape::comb());
    let pieces = Job::new().run(&comb, &[[0.0; 3]]).unwrap();
    let bytes = brisance_host::bake::levels(&comb.solid(), &pieces, &Options::new(), &[2], 0);
    assert!((0.98..1.25).contains(&check(Asset::open(&bytes.unwrap()).unwrap(), 32)));
}

#[test]
fn a_concave_bake_needs_just_the_workspace_that_it_reports() {
    let (solid, options) = (Shape::comb().solid(), Options::new().whole_mesh(false));
    let within = |sizes| bake_within(&solid, &sites(&solid, 2, 1), options, sizes);
    let (bytes, workspace) = within([1 << 18; 2]).unwrap();
    assert_eq!(within([bytes.len(), workspace]), Ok((bytes.clone(), workspace)));
    for size in (0..workspace).rev().step_by(397) {
        assert!(matches!(within([bytes.len(), size]), Err(Error::BakerWorkspaceTooSmall { .. })));
    }
}

#[test]
fn a_bare_mesh_is_fitted_in_the_bytes_that_are_promised() {
    let (ring, options) = (Shape::ring(), Options::new());
    let count = |shape| {
        let mut buffer = vec![0xa5; bake::hulls_bytes(&[shape], &options)];
        bake::hulls(&[shape], &options, &mut buffer).map(Iterator::count)
    };
    assert_eq!(count(bake::Shape::new(&ring.positions, &ring.triangles)), Ok(4));
    assert_eq!(count(bake::Shape::new(&ring.positions, &[])), Ok(1));
    assert!(count(bake::Shape::new(&ring.positions[..9], &ring.triangles)).is_err());
}
