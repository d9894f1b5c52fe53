//! Rough and stretched cuts.

use brisance::math::{Aabb, Vec3};
use brisance::{Digest, Error, Fracture, Fragment, Interior, Pattern, Rough, Source, Step};
use brisance_host::cut::{Cut, Cutter};
use brisance_tests::check::Rigour;
use brisance_tests::{Dice, Shape, soak};

use crate::{HALVES, assert_near, cube, scattered, strict, volume};

const NATURAL: Rough = Rough::new(1.0);

#[track_caller]
fn cut<'a>(shape: &Shape, sites: &[[f32; 3]], rough: Rough, storage: &'a mut Vec<u8>) -> Cut<'a> {
    shape.fracture_rough(sites, rough, Rigour::Clean, storage).unwrap()
}

fn cut_triangles<'a>(fragment: &'a Fragment<'a>) -> impl Iterator<Item = usize> + Clone {
    let all = 0..fragment.triangles().len();
    all.filter(|&triangle| matches!(fragment.source(triangle), Some(Source::Cut { .. })))
}

fn corners(fragment: &Fragment<'_>, triangle: usize) -> [Vec3; 3] {
    fragment.triangles()[triangle].map(|vertex| fragment.positions()[vertex as usize].into())
}

/// The root mean square of x over the cut between [`HALVES`], and over its crack on the surface.
fn bumps(rough: Rough) -> [f32; 2] {
    let storage = &mut Vec::new();
    let cut = cut(&cube(1.0), &HALVES, rough, storage);
    let half = cut.fragments().max_by(|a, b| a.volume().total_cmp(&b.volume())).unwrap();
    let points: Vec<_> = cut_triangles(&half).flat_map(|at| corners(&half, at)).collect();
    [0.0, 0.999].map(|least| {
        let own: Vec<_> = points.iter().filter(|point| point.max_abs() >= least).collect();
        (own.iter().map(|point| point.x * point.x).sum::<f32>() / own.len() as f32).sqrt()
    })
}

#[test]
fn faces_and_cracks_get_rougher_with_the_amount_and_finer_with_the_detail() {
    let [slight, natural, most] = [0.25, 1.0, 2.0].map(|it| bumps(Rough::new(it).detail(20.0)));
    let coarse = bumps(NATURAL);
    for part in 0..2 {
        assert!((0.03..0.1).contains(&natural[part]), "{natural:?}");
        assert!(slight[part] < 0.5 * natural[part] && most[part] > 1.5 * natural[part]);
        assert!(coarse[part] > 1.5 * natural[part]);
    }
}

#[test]
fn no_roughness_is_the_flat_cut_and_the_seed_picks_the_bumps() {
    let (shape, sites) = (cube(1.0), scattered(9));
    let digest = |rough| cut(&shape, &sites, rough, &mut Vec::new()).digest();
    assert_eq!(digest(Rough::new(0.0).seed(4)), strict(&shape, &sites, &mut Vec::new()).digest());
    assert_eq!(digest(NATURAL), digest(NATURAL.seed(0)));
    assert!([1, 1 << 32].iter().all(|&seed| digest(NATURAL.seed(seed)) != digest(NATURAL)));
}

#[test]
fn degenerate_cases_keep_the_invariants() {
    (0..150).for_each(|seed| _ = soak::run_rough(seed).unwrap());
}

#[test]
fn one_cell_leaves_the_solid_as_it_is() {
    let storage = &mut Vec::new();
    let cut = cut(&Shape::ring(), &[[0.5; 3]], NATURAL, storage);
    let counts: Vec<_> = cut.fragments().map(|fragment| fragment.triangles().len()).collect();
    assert_eq!(counts, [Shape::ring().triangles.len()]);
}

#[test]
fn overlapping_shells_keep_the_volume_of_both() {
    let (storage, shape) = (&mut Vec::new(), cube(1.0).and(Shape::cuboid([0.0; 3], [1.5; 3])));
    let cut = shape.fracture_rough(&scattered(8), NATURAL, Rigour::Tangled, storage).unwrap();
    assert_near(volume(&cut), 8.0 + 3.375, 1e-4);
}

#[test]
fn steps_in_just_enough_memory_give_what_threads_do() {
    let torus = Shape::torus(24, 10, |u, v| 0.8 + 0.1 * ((u * v) % 4) as f32);
    let (solid, sites) = (torus.solid(), Dice::new(3).points(20, [-3.0; 3], [3.0; 3]));
    for rough in [NATURAL, NATURAL.grain([1.0, 2.0, 0.0])] {
        let threaded = Cutter::new().rough(rough).cut(&solid, &sites).unwrap();
        let stepped = |bytes: usize| {
            let (mut workspace, mut digest) = (vec![0xA5; bytes + 1], Digest::new());
            let mut fracture = Fracture::rough(&solid, &sites, &rough, &mut workspace[1..])?;
            loop {
                match fracture.step()? {
                    Step::Working => {}
                    Step::Fragment(fragment) => digest.add(&fragment),
                    Step::Done => return Ok((digest, fracture.workspace_bytes())),
                }
            }
        };
        let need = threaded.workspace_bytes();
        assert_eq!(stepped(need), Ok((threaded.digest(), need)));
        for bytes in (0..need).step_by(need / 40).chain([need - 1]) {
            assert_eq!(stepped(bytes), Err(Error::WorkspaceTooSmall));
        }
    }
}

#[test]
fn grain_stretches_the_cells_along_it() {
    let (shape, sites) = (cube(1.0), scattered(150));
    for axis in 0..3 {
        let (mut grain, storage) = ([0.0; 3], &mut Vec::new());
        grain[axis] = -3.0;
        let mut size = Vec3::ZERO;
        for fragment in cut(&shape, &sites, Rough::new(0.0).grain(grain), storage).fragments() {
            let bounds: Aabb = Aabb::around(fragment.positions().iter().copied()).unwrap();
            size += bounds.size() * fragment.volume() as f32;
        }
        let size = size.to_array();
        assert!((1..3).all(|step| size[axis] > 3.0 * size[(axis + step) % 3]), "{size:?}");
    }
}

#[test]
fn a_long_rod_askew_needs_little_memory() {
    let turn = |[x, y, z]: [f32; 3]| [z, 0.8 * x - 0.6 * y, 0.6 * x + 0.8 * y];
    let rod = Shape::block([1e4, 1.0, 1.0]).moved(|point| turn(turn(point)));
    let sites = [1e3, 6e3].map(|x| turn(turn([x, 0.5, 0.5])));
    let storage = &mut Vec::new();
    let cut = cut(&rod, &sites, NATURAL, storage);
    assert!(cut.fragments().len() >= 2 && cut.workspace_bytes() < 1 << 18);
}

#[test]
fn cells_that_are_lost_are_counted() {
    let (solid, mut sites) = (cube(1.0).solid(), [[0.0; 3]; 120]);
    let sites = Pattern::impact([0.0, 0.0, 1.0]).radius(0.05).scatter(&solid, &mut sites).unwrap();
    let [coarse, fine] = [2.0, 8.0].map(|detail| {
        let rough = NATURAL.detail(detail);
        let cut = Cutter::new().rough(rough).cut(&solid, sites).unwrap();
        let has_none = |&cell: &u32| cut.fragments().all(|fragment| fragment.cell() != cell);
        assert_eq!(cut.lost_cells(), (0..120).filter(has_none).count());
        assert_near(volume(&cut), 8.0, 1e-4);

        let workspace = &mut vec![0; cut.workspace_bytes()];
        let mut fracture = Fracture::rough(&solid, sites, &rough, workspace).unwrap();
        while fracture.next_fragment().unwrap().is_some() {}
        assert_eq!(fracture.lost_cells(), cut.lost_cells());
        cut.lost_cells()
    });
    assert!(coarse > fine, "{coarse} and {fine}");
}

#[test]
fn a_facet_has_its_own_normal_and_the_uvs_of_the_flat_cut() {
    let storage = &mut Vec::new();
    let cut = cut(&cube(1.0), &HALVES, NATURAL, storage);
    let half = cut.fragments().next().unwrap();
    assert!(half.is_rough() && cut_triangles(&half).count() > 30);
    for triangle in cut_triangles(&half) {
        let [a, b, c] = corners(&half, triangle);
        for vertex in half.triangle_vertices(triangle, &Interior::planar(1.0)).unwrap() {
            let ([x, y, z, _], normal) = (vertex.tangent(), Vec3::from(vertex.normal()));
            assert_near(normal.dot((b - a).cross(c - a).normalized().unwrap()), 1.0, 1e-3);
            assert_near(normal.dot(Vec3::new(x, y, z)), 0.0, 1e-4);
            assert_near(vertex.uv(0)[1], (-vertex.position()[1]).into(), 1e-3);
        }
    }
}

#[test]
fn the_planes_of_its_contacts_hold_a_fragment_to_its_flat_cell() {
    let (storage, sites) = (&mut Vec::new(), scattered(30));
    let distance = |cell: usize, point: Vec3| (Vec3::from(sites[cell]) - point).length();
    for fragment in cut(&cube(1.0), &sites, Rough::new(2.0), storage).fragments() {
        let behind = fragment.positions().iter().map(|&point| Vec3::from(point)).filter(|&point| {
            let mut contacts = fragment.contacts().iter();
            contacts.all(|it| (point - it.centroid().into()).dot(it.normal().into()) <= 0.0)
        });
        for point in behind {
            let own = distance(fragment.cell() as usize, point);
            assert!((0..sites.len()).all(|other| own <= distance(other, point) + 2e-3));
        }
    }
}

#[test]
fn bad_numbers_are_named() {
    let solid = cube(1.0).solid();
    for (rough, name) in [
        (Rough::new(-0.1), "roughness"),
        (Rough::new(2.1), "roughness"),
        (Rough::new(f32::NAN), "roughness"),
        (NATURAL.detail(1.0), "detail"),
        (NATURAL.detail(f32::INFINITY), "detail"),
        (NATURAL.grain([0.0; 3]), "grain"),
        (NATURAL.grain([1.0, f32::NAN, 0.0]), "grain"),
    ] {
        let error = Fracture::rough(&solid, &HALVES, &rough, &mut [0; 4096]).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
    let cut =
        |site| Cutter::new().rough(NATURAL).cut(&solid, &[[0.0; 3], site]).map(|it| volume(&it));
    assert!(matches!(cut([f32::INFINITY, 0.0, 0.0]), Err(Error::SiteNotFinite { site: 1, .. })));
    assert_near(cut([f32::MAX, 0.0, -f32::MAX]).unwrap(), 8.0, 1e-4);
}
