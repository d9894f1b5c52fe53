//! Holds a live body to its geometry, in `f64`, with no code of the body's or the cutter's.

use std::collections::{BTreeMap, BTreeSet};

use brisance::body::{Bond, Fragment, View};
use brisance::math::{MassProperties, Vec3};

use crate::bodies::wide;

type Point = Vec3<f64>;

/// A fragment's triangles.
pub fn triangles(fragment: &Fragment<'_>) -> Vec<[Point; 3]> {
    let mesh = fragment.mesh();
    (0..).map_while(|index| mesh.corners(index)).map(|corners| corners.map(wide)).collect()
}

/// The area of a convex polygon.
pub fn area(polygon: &[Point]) -> f64 {
    let fan =
        polygon.windows(2).skip(1).map(|edge| (edge[0] - polygon[0]).cross(edge[1] - polygon[0]));
    fan.fold(Vec3::ZERO, |sum, part| sum + part).length() / 2.0
}

/// Checks that each fragment is closed, and has the mass and the hull of its mesh. Returns their
/// volume in all.
pub fn fragments(body: View<'_>) -> f64 {
    let tolerance = f64::from(body.asset().tolerance());
    let check = |fragment: Fragment<'_>| {
        let (triangles, index) = (triangles(&fragment), fragment.index());
        let mut edges = BTreeMap::<_, i32>::new();
        for [a, b, c] in
            triangles.iter().map(|at| at.map(|p| p.to_array().map(|x| (x + 0.0).to_bits())))
        {
            for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| from != to) {
                *edges.entry((from.min(to), from.max(to))).or_default() +=
                    if from < to { 1 } else { -1 };
            }
        }
        assert!(edges.values().all(|&sum| sum == 0), "fragment {index} is open");

        let true_mass =
            MassProperties::of_triangles(triangles.iter().map(|at| at.map(|p| p.cast().into())));
        let (mass, radius) = (fragment.mass(), f64::from(fragment.radius()));
        let skin = tolerance * triangles.iter().map(|at| area(at)).sum::<f64>();
        let volume = f64::from(mass.volume());
        assert!(
            volume > 0.0 && (volume - true_mass.volume()).abs() <= skin + 1e-6 * volume,
            "{index}"
        );
        if volume > 1000.0 * skin && volume > 1e-3 * radius.powi(3) {
            let off = (wide(mass.centroid()) - true_mass.centroid().into()).length();
            assert!(off < 2e-3 * radius, "the centre of fragment {index} is {off} off");
            let pairs =
                mass.inertia().into_iter().flatten().zip(true_mass.inertia().into_iter().flatten());
            for (found, expected) in pairs {
                let error = f64::from(found / body.asset().density()) - expected;
                assert!(
                    error.abs() < 2e-3 * volume * radius * radius,
                    "the inertia of fragment {index}"
                );
            }
        }
        let hull: Vec<_> = fragment.hull().vertices().map(wide).collect();
        assert!((4..=body.asset().hull_vertices() as usize).contains(&hull.len()), "{index}");
        for [a, b, c] in
            fragment.hull().triangles().map(|at| at.map(|vertex| hull[vertex as usize]))
        {
            let out = |&point: &Point| (point - a).dot((b - a).cross(c - a));
            assert!(
                hull.iter().all(|point| out(point) <= 2.0 * tolerance * radius * radius),
                "{index}"
            );
        }
        volume
    };
    body.fragments().map(check).sum()
}

/// The area over which two triangles lie against each other, to within `gap`.
fn against(own @ [a, b, c]: [Point; 3], other: [Point; 3], gap: f64) -> f64 {
    let facing = (other[1] - other[0]).cross(other[2] - other[0]);
    let Some(normal) = (b - a).cross(c - a).normalized() else { return 0.0 };
    if normal.dot(facing) > -0.99 * facing.length() {
        return 0.0;
    }
    let mut polygon = other.to_vec();
    for (from, to) in (0..3).map(|corner| (own[corner], own[(corner + 1) % 3])) {
        let out = |point: Point| (point - from).dot((to - from).cross(normal));
        let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        polygon = (edges.flat_map(|(&p, &q)| {
            let crossing =
                (out(p) * out(q) < 0.0).then(|| p + (q - p) * (out(p) / (out(p) - out(q))));
            (out(p) <= 0.0).then_some(p).into_iter().chain(crossing)
        }))
        .collect();
    }
    let is_level = polygon.iter().all(|&point| (point - a).dot(normal).abs() <= gap);
    if is_level { area(&polygon) } else { 0.0 }
}

/// The area of each of a fragment's triangles that another fragment lies against.
pub fn covered(own: &[[Point; 3]], other: &[[Point; 3]], gap: f64) -> Vec<f64> {
    own.iter().map(|&own| other.iter().map(|&other| against(own, other, gap)).sum()).collect()
}

/// The area that each pair of fragments shares, the lower first.
pub fn contacts(body: View<'_>) -> BTreeMap<[u32; 2], f64> {
    let gap = f64::from(body.asset().tolerance());
    let all: Vec<_> = body.fragments().map(|fragment| (fragment, triangles(&fragment))).collect();
    let mut contacts = BTreeMap::new();
    for (place, (first, own)) in all.iter().enumerate() {
        for (second, other) in &all[place + 1..] {
            let apart = wide(first.mass().centroid()) - wide(second.mass().centroid());
            if apart.length() <= f64::from(first.radius() + second.radius()) + gap {
                contacts
                    .insert([first.index(), second.index()], covered(own, other, gap).iter().sum());
            }
        }
    }
    contacts.retain(|_, area| *area > 0.0);
    contacts
}

/// The area of the whole bonds between each pair of fragments, or a fragment and the ground.
pub fn bonded(body: View<'_>) -> BTreeMap<[u32; 2], f64> {
    let mut areas = BTreeMap::new();
    for bond in body.bonds().filter(|bond| body.health(bond.index()) > Some(0.0)) {
        let [a, b] = bond.fragments();
        *areas.entry([a.min(b), a.max(b)]).or_default() += f64::from(bond.area());
    }
    areas
}

/// The sets that these pairs connect the body's fragments into.
pub fn components(body: View<'_>, pairs: impl Iterator<Item = [u32; 2]>) -> Vec<Vec<u32>> {
    let pairs = pairs.filter(|pair| pair[1] != Bond::GROUND);
    let edges: Vec<_> = pairs.flat_map(|[a, b]| [[a, b], [b, a]]).collect();
    let mut unseen: BTreeSet<_> = body.fragments().map(|fragment| fragment.index()).collect();
    std::iter::from_fn(|| {
        let (mut found, mut visited) = (vec![unseen.pop_first()?], 0);
        while let Some(&from) = found.get(visited) {
            found.extend(
                edges.iter().filter(|[a, b]| *a == from && unseen.remove(b)).map(|edge| edge[1]),
            );
            visited += 1;
        }
        found.sort();
        Some(found)
    })
    .collect()
}
