use brisance::bake::Options;
use brisance::body::Asset;
use brisance::math::{Aabb, MassProperties, Vec3};
use brisance_host::bake::hulls;
use brisance_tests::bodies::{Point, bake, wide};
use brisance_tests::{Dice, Shape};

pub struct Hull {
    pub vertices: Vec<Vec3<f64>>,
    pub faces: Vec<[Vec3<f64>; 3]>,
}

impl Hull {
    /// Checks that it is closed and convex, and has volume.
    fn new(vertices: &[Point], triangles: &[[u32; 3]], limit: u32) -> Self {
        assert!((4..=limit as usize).contains(&vertices.len()), "{} vertices", vertices.len());
        let edges: Vec<_> =
            triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        assert!(
            edges.iter().all(|&[a, b]| edges.iter().filter(|&&edge| edge == [b, a]).count() == 1)
        );
        let vertices: Vec<_> = vertices.iter().copied().map(wide).collect();
        let faces: Vec<_> =
            triangles.iter().map(|at| at.map(|index| vertices[index as usize])).collect();
        let size = Aabb::around(vertices.iter().copied()).unwrap().size().max_abs();
        for &[a, b, c] in &faces {
            let normal = (b - a).cross(c - a).normalized().unwrap();
            assert!(vertices.iter().all(|&vertex| (vertex - a).dot(normal) <= 1e-14 * size));
        }
        let hull = Self { vertices, faces };
        assert!(hull.volume() > 0.0);
        hull
    }

    pub fn volume(&self) -> f64 {
        MassProperties::of_triangles(self.faces.iter().map(|face| face.map(|at| at.cast().into())))
            .volume()
    }

    /// Tries every axis that can part two convex shapes.
    fn is_clear_of(&self, other: &Self) -> bool {
        let parts = |axis: Vec3<f64>| {
            let [(low, high), (other_low, other_high)] = [self, other].map(|hull| {
                let heights = hull.vertices.iter().map(|&at| (at - self.vertices[0]).dot(axis));
                heights.fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)))
            });
            high < other_low || other_high < low
        };
        let edges = |hull: &Self| -> Vec<_> {
            hull.faces.iter().flat_map(|&[a, b, c]| [b - a, c - b, a - c]).collect()
        };
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
            .into_iter()
            .any(|axis| parts(axis.into()))
            || parts(other.vertices[0] - self.vertices[0])
            || self.faces.iter().chain(&other.faces).any(|&[a, b, c]| parts((b - a).cross(c - a)))
            || edges(self)
                .iter()
                .any(|edge| edges(other).iter().any(|&across| parts(edge.cross(across))))
    }
}

/// Each piece may have several.
fn assert_apart(pieces: &[impl AsRef<[Hull]>]) {
    for (index, own) in pieces.iter().enumerate() {
        let meets = |other: &Hull| own.as_ref().iter().any(|hull| !hull.is_clear_of(other));
        let other = pieces[..index].iter().position(|other| other.as_ref().iter().any(meets));
        assert_eq!(other, None, "overlaps piece {index}");
    }
}

/// Checks all of an asset's hulls, of both kinds, and returns those that each fragment collides with.
pub fn checked_in(asset: Asset<'_>, limit: u32) -> Vec<Vec<Hull>> {
    let read = |hull: brisance::body::Hull<'_>| {
        assert!(!hull.may_overlap());
        Hull::new(
            &hull.vertices().collect::<Vec<_>>(),
            &hull.triangles().collect::<Vec<_>>(),
            limit,
        )
    };
    assert_apart(&asset.fragments().map(|fragment| [read(fragment.hull())]).collect::<Vec<_>>());
    let hulls: Vec<Vec<_>> = asset.fragments().map(|it| it.hulls().map(read).collect()).collect();
    assert_apart(&hulls);
    hulls
}

/// Checks them, and returns their volume over that of the fragments.
pub fn check(asset: Asset<'_>, limit: u32) -> f64 {
    let volume: f64 = asset.fragments().map(|fragment| f64::from(fragment.mass().volume())).sum();
    checked_in(asset, limit).iter().flatten().map(Hull::volume).sum::<f64>() / volume
}

fn checked(pieces: &[Vec<Point>], limit: u32) -> Vec<Hull> {
    let made = hulls(&pieces.iter().map(Vec::as_slice).collect::<Vec<_>>(), limit).unwrap();
    assert!(made.iter().all(|hull| !hull.may_overlap()), "{pieces:?}");
    let made: Vec<_> =
        made.iter().map(|hull| Hull::new(hull.vertices(), hull.triangles(), limit)).collect();
    assert_apart(&made.chunks(1).collect::<Vec<_>>());
    made
}

#[test]
fn hulls_of_convex_fragments_fill_what_their_limit_allows() {
    for (limit, least) in [(4, 0.2), (8, 0.6), (16, 0.9), (32, 0.998), (255, 0.999)] {
        let filled =
            check(Shape::block([1.0; 3]).baked(60, 1, Options::new().hull_vertices(limit)), limit);
        assert!((least..1.0).contains(&filled), "{filled} with {limit} vertices");
    }
}

#[test]
fn a_mesh_that_is_convex_at_every_edge_but_goes_round_twice_gets_a_convex_hull() {
    let star = (0..5).map(|corner| (0.3 + corner as f32 * 0.8 * std::f32::consts::PI).sin_cos());
    let points: Vec<_> =
        star.map(|(y, x)| [x, y, 0.0]).chain([[0.1, 0.0, 1.0], [0.0, 0.1, -1.0]]).collect();
    let triangles: Vec<_> =
        (0..5).flat_map(|at| [[at, (at + 1) % 5, 5], [(at + 1) % 5, at, 6]]).collect();
    let (shapes, options) =
        ([brisance::bake::Shape::new(&points, &triangles)], Options::new().max_hulls(1));
    let mut buffer = vec![0; brisance::bake::hulls_bytes(&shapes, &options)];
    let hull = brisance::bake::hulls(&shapes, &options, &mut buffer).unwrap().next().unwrap();
    let triangles: Vec<_> = hull.triangles().map(|at| at.map(u32::from)).collect();
    assert_eq!(Hull::new(hull.vertices(), &triangles, 32).vertices.len(), 7);
}

#[test]
fn lumps_of_one_cell_do_not_overlap() {
    for cells in 1..12 {
        assert!(check(Shape::comb().baked(cells, cells as u64, Options::new()), 32) > 0.9);
    }
    // One lump lies wholly in the hollow of another.
    let walls = (0..125)
        .map(|at| [at % 5, at / 5 % 5, at / 25])
        .filter(|at| at.iter().any(|at| at % 4 == 0));
    let nested = Shape::cells(walls.chain([[2; 3]]), [1.0; 3]).baked(1, 0, Options::new());
    assert_eq!(nested.fragment_count(), 2);
    assert!((0.99..1.25).contains(&check(nested, 32)));
}

#[test]
fn hulls_survive_thin_panes_and_any_place_or_scale() {
    let tilt = |at: Vec3| Vec3::new(0.8 * at.x - 0.6 * at.z, at.y, 0.6 * at.x + 0.8 * at.z);
    for shape in [
        Shape::block([1.0, 1.0, 1e-5]),
        Shape::block([1.0, 1.0, 1e-4]).transformed(tilt),
        Shape::block([1.0, 1e-3, 1e-3]).transformed(tilt),
        Shape::ring().transformed(|at| at + Vec3::new(3000.0, -3000.0, 0.0)),
        Shape::ring().transformed(|at| at * 1e-6),
        Shape::ring().transformed(|at| at * 1e6),
    ] {
        assert!(check(shape.baked(25, 1, Options::new()), 32) > 0.6);
    }
}

#[test]
fn a_sliver_between_two_close_cuts_has_a_hull_and_a_mass() {
    for gap in [1e-3, 1e-5, 2e-6, 5e-7] {
        let sites = [-gap, 0.0, gap].map(|shift| [0.5 + shift, 0.5 + shift, 0.5]);
        let asset = bake(&Shape::block([1.0; 3]).solid(), &sites, Options::new());
        assert!(asset.fragments().all(|fragment| fragment.mass().mass() > 0.0));
        assert!(check(asset, 32) > 0.99);
    }
}

#[test]
fn flat_points_get_volume_and_their_neighbours_give_way() {
    let square = |z| vec![[0.0, 0.0, z], [1.0, 0.0, z], [0.0, 1.0, z], [1.0, 1.0, z]];
    let slab = |low, high| [square(low), square(high)].concat();
    for flat in [square(1.0), vec![[0.1, 0.2, 1.0], [0.9, 0.7, 1.0]], vec![[0.5, 0.5, 1.0]; 3]] {
        let made = checked(&[slab(0.0, 1.0), flat, slab(1.0, 2.0)], 8);
        assert!(made[0].volume() > 0.99 && made[2].volume() > 0.99);
    }
    checked(&[vec![[0.0; 3]]], 4);
    assert!(checked(&[slab(0.0, 1.0), slab(0.0, 1.0)], 8).iter().all(|half| half.volume() > 0.49));
}

#[test]
fn a_finely_divided_box_keeps_its_eight_corners() {
    let lattice =
        (0..1000).map(|at| [at % 10, at / 10 % 10, at / 100].map(|at| at as f32)).rev().collect();
    let [hull] = &checked(&[lattice], 32)[..] else { panic!() };
    assert!(hull.vertices.len() == 8 && hull.volume() > 728.0);
}

#[test]
fn clouds_of_points_that_run_through_each_other_are_parted() {
    let mut random = Dice::new(3);
    for round in 0..150 {
        let cloud = |_| {
            let (centre, count) = (Vec3::from(random.point(0.0, 1.0)), 4 + random.below(40));
            let mut point = || match round % 2 {
                0 => (centre + random.point(-0.5, 0.5).into()).into(),
                _ => [(); 3].map(|()| random.below(4) as f32),
            };
            (0..count).map(|_| point()).collect()
        };
        checked(&(0..4).map(cloud).collect::<Vec<_>>(), 4 + round % 20);
    }
}

#[test]
fn hulls_that_cannot_be_parted_say_so() {
    let speck: &[Point] = &[[1e6; 3]];
    assert!(hulls(&[speck; 3], 8).unwrap().iter().any(|hull| hull.may_overlap()));
    assert!(
        hulls(&[speck], 3).is_err()
            && hulls(&[&[]], 8).is_err()
            && hulls(&[&[[f32::NAN; 3]]], 8).is_err()
    );
}
