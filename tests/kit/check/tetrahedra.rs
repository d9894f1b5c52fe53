//! The invariants of a Delaunay tetrahedralization.

use std::collections::{HashMap, HashSet};

use super::require;

/// Above this many pairs of a point and a tetrahedron, spheres are tried only across faces.
const MOST_PAIRS: usize = 1 << 20;

type Vector = [i128; 3];

fn determinant([a, b, c]: [Vector; 3]) -> i128 {
    a[0] * (b[1] * c[2] - b[2] * c[1])
        + a[1] * (b[2] * c[0] - b[0] * c[2])
        + a[2] * (b[0] * c[1] - b[1] * c[0])
}

/// Checks that `tetrahedra` have positive volume, fill the convex surface `hull` once, use the
/// first of each set of equal points, and have no point inside a circumsphere.
pub fn delaunay(
    points: &[[i32; 3]],
    tetrahedra: &[[u32; 4]],
    hull: &[[u32; 3]],
) -> Result<(), String> {
    let from = |origin: u32, point: u32| -> Vector {
        std::array::from_fn(|axis| {
            i128::from(points[point as usize][axis] - points[origin as usize][axis])
        })
    };
    let volume = |[a, b, c, d]: [u32; 4]| determinant([b, c, d].map(|point| from(a, point)));
    let holds = |[a, b, c, d]: [u32; 4], point: u32| {
        let term = |corner, replaced| {
            volume(replaced).wrapping_mul(from(point, corner).iter().map(|x| x * x).sum())
        };
        let terms = [
            term(a, [point, b, c, d]),
            term(b, [a, point, c, d]),
            term(c, [a, b, point, d]),
            term(d, [a, b, c, point]),
        ];
        terms.into_iter().fold(0, i128::wrapping_add) > 0
    };
    let turned = |[a, b, c]: [u32; 3]| {
        [[a, b, c], [b, c, a], [c, a, b]].into_iter().min().unwrap_or_default()
    };

    let mut apexes = HashMap::new();
    for &tetrahedron @ [a, b, c, d] in tetrahedra {
        require!(volume(tetrahedron) > 0, "{tetrahedron:?} is flat or inside out");
        for (face, apex) in [([b, c, d], a), ([a, d, c], b), ([a, b, d], c), ([a, c, b], d)] {
            require!(apexes.insert(turned(face), apex).is_none(), "face {face:?} is there twice");
        }
    }
    let hull: HashSet<_> = hull.iter().map(|&face| turned(face)).collect();
    require!(
        hull.iter().all(|face| apexes.contains_key(face)),
        "the hull has a face of no tetrahedron"
    );
    for (&face @ [a, b, c], &apex) in &apexes {
        let beyond = apexes.get(&turned([a, c, b]));
        require!(
            beyond.is_none() == hull.contains(&face),
            "face {face:?} is wrongly on or off the hull"
        );
        require!(
            beyond.is_none_or(|&point| !holds([apex, a, b, c], point)),
            "face {face:?} is not Delaunay"
        );
    }
    let all = || 0..points.len() as u32;
    if points.len() * tetrahedra.len() <= MOST_PAIRS {
        for &tetrahedron in tetrahedra {
            require!(
                !all().any(|point| holds(tetrahedron, point)),
                "the sphere of {tetrahedron:?} is not empty"
            );
        }
    }
    if points.len() * hull.len() <= 16 * MOST_PAIRS {
        for &face @ [a, b, c] in &hull {
            require!(
                all().all(|point| volume([a, b, c, point]) <= 0),
                "a point is beyond hull face {face:?}"
            );
        }
    }
    let used: HashSet<u32> = tetrahedra.iter().flatten().copied().collect();
    let mut seen = HashSet::new();
    for point in all().filter(|_| !tetrahedra.is_empty()) {
        require!(
            seen.insert(points[point as usize]) == used.contains(&point),
            "point {point} is wrongly in or out"
        );
    }
    Ok(())
}
