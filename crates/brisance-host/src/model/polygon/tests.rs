use super::*;
use crate::model::triangle_vector;

/// A ring through these corners, with each side parted into `steps` edges.
fn ring(corners: &[[i32; 2]], steps: i32) -> Vec<Flat> {
    let along = |(a, b): (usize, usize)| {
        let at = move |step, k: usize| corners[a][k] * (steps - step) + corners[b][k] * step;
        (0..steps).map(move |step| [0, 1].map(|k| f64::from(at(step, k)) / f64::from(steps)))
    };
    edges(0..corners.len()).flat_map(along).collect()
}

fn circle(radius: f64, corners: i32) -> Vec<Flat> {
    let angles = (0..corners).map(|k| f64::from(k) * std::f64::consts::TAU / f64::from(corners));
    angles.map(|angle| [radius * angle.cos(), radius * angle.sin()]).collect()
}

fn square([x, y]: [i32; 2], side: i32, steps: i32) -> Vec<Flat> {
    ring(&[[x, y], [x + side, y], [x + side, y + side], [x, y + side]], steps)
}

fn hole(mut ring: Vec<Flat>) -> Vec<Flat> {
    ring.reverse();
    ring
}

#[track_caller]
fn assert_rim_is(rings: &[&[Point]], triangles: &[[usize; 3]]) {
    let mut all: Vec<_> = triangles.iter().flat_map(|t| edges(t.iter().copied())).collect();
    let mut first = 0;
    for ring in rings {
        all.extend(edges((first..first + ring.len()).rev()));
        first += ring.len();
    }
    let mut opposites: Vec<_> = all.iter().map(|&(a, b)| (b, a)).collect();
    all.sort_unstable();
    opposites.sort_unstable();
    assert!(all == opposites);
}

/// Covers the rings in an upright and in a slanted plane, with so many triangles of no area.
#[track_caller]
fn assert_covered(rings: &[Vec<Flat>], flat_triangles: usize) {
    for axes in [[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [[0.36, 0.48, 0.8], [0.8, -0.6, 0.0]]] {
        let [across, up] = axes.map(Point::from);
        let lift = |ring: &Vec<Flat>| ring.iter().map(|&[x, y]| across * x + up * y).collect();
        let rings: Vec<Vec<Point>> = rings.iter().map(lift).collect();
        let (points, normal) = (rings.concat(), across.cross(up));
        let rings: Vec<&[Point]> = rings.iter().map(Vec::as_slice).collect();
        let triangles = triangulate_rings(&rings, normal).unwrap();
        assert_rim_is(&rings, &triangles);
        let areas = triangles.iter().map(|t| triangle_vector(t.map(|k| points[k])).dot(normal));
        assert!(areas.clone().all(|area| area > -1e-12));
        assert_eq!(areas.filter(|&area| area < 1e-12).count(), flat_triangles);
    }
}

#[test]
fn collinear_corners_are_in_triangles_with_an_area() {
    assert_covered(&[square([0, 0], 8, 4)], 0);
    assert_covered(&[ring(&[[0, 0], [4, 0], [4, 2], [2, 2], [2, 4], [0, 4]], 2)], 0);
    assert_covered(&[square([0, 0], 8, 8), hole(square([2, 2], 2, 2))], 0);
}

#[test]
fn corners_may_be_repeated() {
    assert_covered(&[ring(&[[0, 0], [4, 0], [4, 0], [2, 1], [4, 4], [0, 4], [0, 0]], 1)], 2);
    let keyhole = [[0, 0], [6, 0], [6, 6], [0, 6], [0, 0], [2, 2], [2, 4], [4, 4], [4, 2], [2, 2]];
    assert_covered(&[ring(&keyhole, 1)], 0);
}

#[test]
fn a_hole_belongs_to_the_nearest_outline_around_it() {
    let nested = [0, 1, 2, 3].map(|depth| square([depth; 2], 10 - 2 * depth, 1));
    let [outer, moat, island, well] = nested;
    assert_covered(&[hole(well), outer, island, hole(moat), square([20, 0], 1, 1)], 0);
}

#[test]
fn large_rings_are_covered() {
    assert_covered(&[circle(100.0, 20_000)], 0);
    assert_covered(&[circle(100.0, 10_000), hole(circle(90.0, 10_000))], 0);
    assert_covered(&[ring(&[[0, 0], [5000, 0], [5000, 50], [0, 50]], 5000)], 0);
    let windows = (0..3600).map(|k| hole(square([1 + k % 60 * 2, 1 + k / 60 * 2], 1, 1)));
    assert_covered(&windows.chain([square([0, 0], 121, 121)]).collect::<Vec<_>>(), 0);
}

#[test]
fn a_tangled_ring_keeps_its_edges() {
    let mut state = 1u32;
    let mut next = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        f64::from(state >> 29)
    };
    for count in (3..30).cycle().take(5000) {
        let ring: Vec<_> = (0..count).map(|_| Point::from([next(), next(), 0.0])).collect();
        let mut triangles = Vec::new();
        triangulate_ring(&ring, &mut triangles);
        assert_eq!(triangles.len(), count - 2);
        assert_rim_is(&[&ring], &triangles);
    }
}
