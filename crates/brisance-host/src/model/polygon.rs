//! Cutting polygons into triangles.

use manifold_rust::linalg::Vec2;

use super::guard::guarded;
use super::{Point, perpendicular};

/// The normal of a ring of points, with the length of the area that it encloses.
pub(crate) fn area_vector(ring: &[Point]) -> Point {
    let Some(&apex) = ring.first() else { return Point::ZERO };
    ring.windows(2).fold(Point::ZERO, |sum, pair| sum + (pair[0] - apex).cross(pair[1] - apex))
        * 0.5
}

/// Appends triangles that cover a ring of three points or more, which may be concave or bent.
/// They use every edge of the ring once, so a closed mesh stays closed.
pub(crate) fn triangulate_ring(ring: &[Point], triangles: &mut Vec<[usize; 3]>) {
    let count = ring.len();
    let normal = area_vector(ring);
    let fan = |apex: usize| (1..count - 1).map(move |k| [0, k, k + 1].map(|c| (apex + c) % count));
    let covers = |apex: usize| {
        fan(apex).all(|[a, b, c]| (ring[b] - ring[a]).cross(ring[c] - ring[a]).dot(normal) > 0.0)
    };
    // A fan from the first corner comes first, since it is what other programs show.
    if let Some(apex) = (0..2).find(|&apex| count == 3 || covers(apex)) {
        triangles.extend(fan(apex));
    } else if let Some(cover) = triangulate_rings(&[ring], normal) {
        triangles.extend(cover);
    } else {
        triangles.extend(fan(0));
    }
}

/// Triangles that cover the rings as seen along `normal`: anticlockwise ones are outlines, and
/// clockwise ones are holes. Corners are numbered through all the rings in turn. `None` unless the
/// boundary of the result is exactly the rings.
pub(crate) fn triangulate_rings(rings: &[&[Point]], normal: Point) -> Option<Vec<[usize; 3]>> {
    let normal = normal.normalized()?;
    let across = perpendicular(normal);
    let (up, origin) = (normal.cross(across), *rings.first()?.first()?);
    let flatten =
        |&point: &Point| Vec2::new((point - origin).dot(across), (point - origin).dot(up));
    let flat: Vec<Vec<Vec2>> =
        rings.iter().map(|ring| ring.iter().map(flatten).collect()).collect();
    // A negative tolerance asks the library to choose one from the polygon's size.
    let found = guarded(|| manifold_rust::polygon::triangulate(&flat, -1.0, false))?;
    let triangles: Vec<_> = found.iter().map(|t| [t.x, t.y, t.z].map(|c| c as usize)).collect();

    let mut edges: Vec<_> =
        triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    let mut first = 0;
    for ring in rings {
        edges.extend((0..ring.len()).map(|k| (first + (k + 1) % ring.len(), first + k)));
        first += ring.len();
    }
    let mut opposites: Vec<_> = edges.iter().map(|&(a, b)| (b, a)).collect();
    edges.sort_unstable();
    opposites.sort_unstable();
    (edges == opposites && edges.iter().all(|&(a, _)| a < first)).then_some(triangles)
}
