//! Random hits, against searches and sums that share no code with the body.

use std::collections::BTreeMap;

use brisance::bake::Options;
use brisance::body::{Asset, Body, Bond, Hit, Mass, Scope};
use brisance::math::distance::{Linear, closest};
use brisance::math::{MassProperties, Vec3};
use brisance_tests::bodies::{Point, body, wide};
use brisance_tests::check::body as check;
use brisance_tests::{Dice, Shape};

type Triangle = [Vec3<f64>; 3];

fn random_hit(random: &mut Dice, fragments: u32) -> Hit {
    let [a, b, c, d] = [(); 4].map(|()| random.point(-0.5, 3.5));
    let (radius, towards) = (random.real(0.0, 0.8), random.point(-1.0, 1.0));
    let hit = match random.below(6) {
        0 => Hit::sphere(a, radius).falloff(0.3 * radius),
        1 => Hit::capsule(a, b, radius),
        2 => Hit::blade([a, b], [c, d], 0.1 * radius),
        3 => Hit::plane(a, towards),
        4 => Hit::ray(a, towards),
        _ => Hit::fragment(random.below(fragments)),
    };
    let scopes = [Scope::All, Scope::All, Scope::Anchored, Scope::Group(random.below(fragments))];
    hit.damage(random.real(0.0, 4.0)).scope(scopes[random.below(4) as usize])
}

fn components(body: &Body<'_>) -> Vec<Vec<u32>> {
    check::components(body.view(), check::bonded(body.view()).into_keys())
}

/// The mass, then the first and the second moments about the origin.
fn moments(mass: f64, centre: [f64; 3], inertia: [[f64; 3]; 3]) -> Vec<f64> {
    let squared = Vec3::from(centre).length_squared();
    let second = (0..9).map(|at| (at / 3, at % 3)).map(|(i, j)| {
        inertia[i][j] + mass * (if i == j { squared } else { 0.0 } - centre[i] * centre[j])
    });
    [mass].into_iter().chain(centre.map(|at| mass * at)).chain(second).collect()
}

fn moments_of(mass: Mass) -> Vec<f64> {
    moments(
        mass.mass().into(),
        wide(mass.centroid()).into(),
        mass.inertia().map(|row| wide(row).into()),
    )
}

#[test]
fn groups_are_the_connected_components_and_conserve_mass_and_inertia() {
    const DENSITY: f64 = 7.5;
    for seed in 0..30 {
        let shape = [Shape::block([3.0; 3]), Shape::ring(), Shape::comb()]
            .into_iter()
            .nth(seed % 3)
            .unwrap();
        let corners =
            shape.triangles.iter().map(|at| at.map(|vertex| shape.positions[vertex as usize]));
        let whole = MassProperties::of_triangles(corners);
        let expected = moments(whole.volume(), whole.centroid(), whole.inertia());
        let options =
            Options::new().density(DENSITY as f32).anchor_below(0.0).compact(seed % 2 == 0);
        let asset = shape.baked(2 + 3 * seed, seed as u64, options);
        let (mut body, mut random) = (body(asset), Dice::new(seed as u64));
        // What a game knows, from the reports alone.
        let mut known: BTreeMap<u32, Vec<u32>> = BTreeMap::from([(0, components(&body).remove(0))]);

        for _ in 0..25 {
            for _ in 0..=random.below(2) {
                body.hit(&random_hit(&mut random, asset.fragment_count())).unwrap();
            }
            while let Some(group) = body.split() {
                let (id, parent) = (group.id(), group.parent());
                assert!(group.fragments().all(|fragment| known[&parent].contains(&fragment)));
                assert_eq!(known.insert(id, group.fragments().collect()).is_some(), id == parent);
                // Neither a hit nor a save between two reports loses one.
                if random.below(8) == 0 {
                    body.hit(&random_hit(&mut random, asset.fragment_count())).unwrap();
                }
                if random.below(4) == 0 {
                    let saved =
                        body.save(&mut vec![0; Body::saved_bytes(&asset)]).unwrap().to_vec();
                    body.reset();
                    body.restore(&saved).unwrap();
                }
            }
            let groups: Vec<Vec<_>> =
                body.groups().map(|group| group.fragments().collect()).collect();
            assert_eq!(groups, components(&body), "seed {seed}");
            assert!(known.values().eq(&groups), "seed {seed}");

            let mut sums = vec![0.0; expected.len()];
            for group in body.groups() {
                let holds = |anchor: &Bond<'_>| body.health(anchor.index()) > Some(0.0);
                let held: Vec<_> =
                    asset.anchors().filter(holds).map(|at| at.fragments()[0]).collect();
                assert_eq!(
                    group.is_anchored(),
                    group.fragments().any(|index| held.contains(&index))
                );
                sums.iter_mut().zip(moments_of(group.mass())).for_each(|(sum, part)| *sum += part);
            }
            for (sum, expected) in sums.iter().zip(&expected) {
                assert!((sum / (DENSITY * expected) - 1.0).abs() < 2e-5, "seed {seed}: {sums:?}");
            }
        }
        assert!(body.groups().count() > 1, "seed {seed} broke nothing");
    }
}

#[test]
fn the_state_does_not_depend_on_when_it_is_split() {
    let (asset, mut random) = (Shape::ring().baked(50, 1, Options::new()), Dice::new(5));
    assert_eq!(
        Body::state_bytes(&asset) as u32,
        16 + 8 * asset.fragment_count() + 4 * asset.bond_count()
    );
    let (mut eager, mut lazy) = (body(asset), body(asset));
    for _ in 0..20 {
        let hit = random_hit(&mut random, 50).scope(random.pick(&[Scope::All, Scope::Anchored]));
        assert_eq!(eager.hit(&hit), lazy.hit(&hit));
        while eager.split().is_some() {}
    }
    assert_ne!(eager.checksum(), lazy.checksum());
    while lazy.split().is_some() {}
    assert_eq!(eager.checksum(), lazy.checksum());
}

fn point_to_triangle(point: Vec3<f64>, [a, b, c]: Triangle) -> f64 {
    let (edges, normal) = ([(a, b), (b, c), (c, a)], (b - a).cross(c - a));
    if edges.iter().all(|&(p, q)| (q - p).cross(point - p).dot(normal) > 1e-18) {
        return (point - a).dot(normal).abs() / normal.length();
    }
    let to_edge =
        |(p, q)| closest(&Linear::point(point), &Linear::segment(p, q)).unwrap().distance();
    edges.map(to_edge).into_iter().fold(f64::MAX, f64::min)
}

/// The least value of a convex function along a segment, by golden sections.
fn least_along(from: Vec3<f64>, to: Vec3<f64>, value: &dyn Fn(Vec3<f64>) -> f64) -> f64 {
    let (mut near, mut far) = (from, to);
    let mut best = near + (far - near) * 0.381_966;
    let mut least = value(best);
    while (far - near).length() > 2e-4 {
        let next = best + (far - best) * 0.381_966;
        match value(next) {
            lower if lower < least => (near, best, least) = (best, next, lower),
            _ => (near, far) = (next, near),
        }
    }
    least
}

/// The distance between two triangles, either of which may be a segment or a point.
fn between([a, b, c]: Triangle, other: Triangle) -> f64 {
    let across = |start| least_along(start, c, &|point| point_to_triangle(point, other));
    if b == c {
        least_along(a, b, &|point| point_to_triangle(point, other))
    } else {
        least_along(a, b, &across)
    }
}

/// All that a hit can reach a bond by, as triangles. A blade can reach only the last two.
fn reach(asset: &Asset<'_>, bond: u32) -> Vec<Triangle> {
    let bond = asset.bond(bond).unwrap();
    let fragments = bond.fragments().map(|index| asset.fragment(index).unwrap());
    let [own, other] = fragments.map(|at| -> Vec<[Point; 3]> {
        (0..).map_while(|index| at.mesh().corners(index)).collect()
    });
    let is_shared =
        |face: &&[Point; 3]| other.iter().any(|twin| face.iter().all(|at| twin.contains(at)));
    let [from, to] = fragments.map(|fragment| fragment.mass().centroid());
    let shapes =
        own.iter().filter(is_shared).copied().chain([[from, to, to], [bond.centroid(); 3]]);
    shapes.map(|shape| shape.map(wide)).collect()
}

#[test]
fn damage_falls_off_with_the_true_distance_to_each_bond() {
    let asset = Shape::block([2.0; 3]).baked(14, 3, Options::new());
    let reaches: Vec<_> = (0..asset.bond_count()).map(|bond| reach(&asset, bond)).collect();
    let (mut random, mut body, mut partly) = (Dice::new(9), body(asset), 0);
    for round in 0..45 {
        let a = random.point(0.0, 2.0);
        let [b, c, d] = [(); 3].map(|()| random.point(-1.0, 3.0));
        let (radius, damage) = (random.real(0.4, 0.9), random.real(0.1, 2.0));
        let (hit, core) = match round % 9 {
            0 => (Hit::blade([a, b], [d, c], radius), vec![[a, b, c], [a, c, d]]),
            1..5 => (Hit::capsule(a, b, radius), vec![[a, b, b]]),
            _ => (Hit::sphere(a, radius), vec![[a; 3]]),
        };
        body.reset();
        let landing = body.hit(&hit.damage(damage).falloff(0.1)).unwrap().landing().unwrap();
        for (bond, reach) in asset.bonds().zip(&reaches) {
            let reach = if core.len() == 2 { &reach[reach.len() - 2..] } else { reach };
            let pairs = core
                .iter()
                .flat_map(|core| reach.iter().map(|&shape| between(core.map(wide), shape)));
            // Each hit starts within the block.
            let is_landed_on = bond.fragments().contains(&landing.fragment());
            let distance = if is_landed_on { 0.0 } else { pairs.fold(f64::MAX, f64::min) as f32 };
            let share = ((radius - distance) / (radius - 0.1)).clamp(0.0, 1.0);
            let (expected, found) =
                ((bond.strength() - damage * share).max(0.0), body.health(bond.index()).unwrap());
            assert!(
                (found - expected).abs() < 3e-3,
                "{hit:?} left {bond:?} {found}, not {expected}"
            );
            partly += u32::from(found > 0.0 && found < bond.strength());
        }
    }
    assert!(partly > 100);
}

#[test]
fn a_sphere_or_capsule_breaks_just_the_bonds_within_its_radius_and_where_it_lands() {
    let (mut random, mut by_face_alone) = (Dice::new(4), 0);
    for (shape, compact) in
        [(Shape::block([3.0; 3]), false), (Shape::ring(), true), (Shape::comb(), false)]
    {
        let asset = shape.baked(12, 5, Options::new().compact(compact));
        let reaches: Vec<_> = (0..asset.bond_count()).map(|bond| reach(&asset, bond)).collect();
        let mut body = body(asset);
        for round in 0..120 {
            // It starts near enough to a face to reach it, so that it is neither a miss nor too small.
            let radius = random.real(0.02, 0.6);
            let corner = reaches[random.below(asset.bond_count()) as usize][0][0];
            let a: Point = (corner.cast() + Vec3::from(random.point(-0.5, 0.5)) * radius).into();
            let b = if round % 3 == 0 { a } else { random.point(-1.0, 4.0) };
            let hit = Hit::capsule(a, b, radius);
            body.reset();
            let mut told = Vec::new();
            let outcome = body.hit_with(&hit, |bond| told.push(bond.index())).unwrap();
            for (reach, bond) in reaches.iter().zip(0..) {
                let gap = |shapes: &[Triangle]| {
                    let distances = shapes.iter().map(|&shape| between([a, b, b].map(wide), shape));
                    distances.fold(f64::MAX, f64::min) - f64::from(radius)
                };
                let (face, rest) = reach.split_at(reach.len() - 2);
                let (face, rest, is_broken) =
                    (gap(face), gap(rest), body.health(bond) == Some(0.0));
                let ends = asset.bond(bond).unwrap().fragments();
                let is_landed_on = ends.contains(&outcome.landed_on().unwrap());
                let least = if is_landed_on { -1.0 } else { face.min(rest) };
                assert!(least.abs() < 1e-3 || is_broken == (least < 0.0), "{hit:?} {bond} {least}");
                assert_eq!(told.contains(&bond), is_broken);
                by_face_alone += u32::from(is_broken && rest > 0.0 && !is_landed_on);
            }
        }
    }
    assert!(by_face_alone > 100, "{by_face_alone}");
}
