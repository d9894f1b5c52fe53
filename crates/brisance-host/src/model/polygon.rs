//! Cutting polygons into triangles.
//!
//! The `earcut` crate clips ears, and then flips edges until the triangles are Delaunay. It leaves
//! out collinear and repeated corners, which would open cracks in a mesh, so between the two steps
//! they are put back in triangles of no area.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::origin::power_of_two_below;
use super::{Point, perpendicular};

type Flat = [f64; 2];

/// Whole coordinates up to this size have exact cross products in `f64`.
const GRID: f64 = (1 << 25) as f64;
/// The share of a polygon's area in which its edges may cross, as rounding can make them.
const AREA_TOLERANCE: f64 = 1e-6;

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
    let flatten = |&point: &Point| [across, up].map(|axis| (point - origin).dot(axis));
    let (mut unrounded, mut spans) = (Vec::new(), Vec::new());
    for ring in rings {
        spans.push(unrounded.len()..unrounded.len() + ring.len());
        unrounded.extend(ring.iter().map(flatten));
    }
    let points = snapped(&unrounded)?;
    let mut triangles = Vec::new();
    for polygon in polygons(&points, &spans)? {
        clip_ears(&points, &polygon, &mut triangles);
    }
    let whole: f64 = spans.iter().map(|span| area(&points, span.clone())).sum();
    for gap in gaps(&spans, &triangles)? {
        if area(&points, gap.iter().copied()).abs() > AREA_TOLERANCE * whole {
            return None;
        }
        bisect(&longest_edge_last(&points, gap), &mut triangles);
    }
    earcut::refine(triangles.as_flattened_mut(), &points);
    // Rounding bends straight edges, which leaves slivers along them. The library takes the winding
    // from the first triangle, so that one must be no sliver.
    let size = |&k: &usize| area(&points, triangles[k].into_iter()) as i64;
    let largest = (0..triangles.len()).max_by_key(size)?;
    triangles.swap(0, largest);
    earcut::refine(triangles.as_flattened_mut(), &unrounded);
    Some(triangles)
}

/// The points, scaled up and rounded. `None` if they are all zero, or one is not finite.
fn snapped(points: &[Flat]) -> Option<Vec<Flat>> {
    let farthest = points.as_flattened().iter().fold(0.0, |most, value| value.abs().max(most));
    // A power of two keeps round coordinates on their straight lines.
    let scale = GRID / 2.0 / power_of_two_below(farthest);
    let points: Vec<_> = points.iter().map(|at| at.map(|value| (value * scale).round())).collect();
    points.as_flattened().iter().all(|value| value.is_finite()).then_some(points)
}

/// The edges of a ring of corners.
fn edges(ring: impl Iterator<Item = usize> + Clone) -> impl Iterator<Item = (usize, usize)> {
    ring.clone().zip(ring.cycle().skip(1))
}

/// Positive for an anticlockwise ring.
fn area(points: &[Flat], ring: impl Iterator<Item = usize> + Clone) -> f64 {
    let trapezium = |[ax, ay]: Flat, [bx, by]: Flat| (ax - bx) * (ay + by) / 2.0;
    edges(ring).map(|(a, b)| trapezium(points[a], points[b])).sum()
}

/// Each outline, followed by the holes that it is the smallest to enclose.
fn polygons(points: &[Flat], rings: &[Range<usize>]) -> Option<Vec<Vec<Range<usize>>>> {
    let sized = rings.iter().map(|ring| (area(points, ring.clone()), ring.clone()));
    let (mut outlines, holes): (Vec<_>, Vec<_>) = sized.partition(|&(area, _)| area > 0.0);
    outlines.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut polygons: Vec<_> = outlines.into_iter().map(|(_, ring)| vec![ring]).collect();
    for (_, hole) in holes.into_iter().filter(|(_, hole)| hole.len() > 1) {
        // A corner may touch the outline, where the middle of an edge does not.
        let probe =
            [0, 1].map(|axis| points[hole.start][axis].midpoint(points[hole.start + 1][axis]));
        let owner = polygons.iter_mut().find(|polygon| encloses(points, &polygon[0], probe))?;
        owner.push(hole);
    }
    Some(polygons)
}

/// Whether a ray from the point towards +x crosses the ring an odd number of times.
fn encloses(points: &[Flat], ring: &Range<usize>, [x, y]: Flat) -> bool {
    let crosses = |[ax, ay]: Flat, [bx, by]: Flat| {
        (ay > y) != (by > y) && x < ax + (bx - ax) * (y - ay) / (by - ay)
    };
    edges(ring.clone()).filter(|&(a, b)| crosses(points[a], points[b])).count() % 2 == 1
}

fn clip_ears(points: &[Flat], polygon: &[Range<usize>], triangles: &mut Vec<[usize; 3]>) {
    let (mut corners, mut starts, mut found) = (Vec::new(), Vec::new(), Vec::new());
    for ring in polygon {
        starts.push(corners.len());
        corners.extend(ring.clone());
    }
    earcut::Earcut::new().earcut(corners.iter().map(|&k| points[k]), &starts[1..], &mut found);
    triangles.extend(found.as_chunks().0.iter().map(|triangle| triangle.map(|k| corners[k])));
}

/// The loops of edges that lie between the rings and the rim of the triangles. `None` if two
/// triangles lie on one side of an edge.
fn gaps(rings: &[Range<usize>], triangles: &[[usize; 3]]) -> Option<Vec<Vec<usize>>> {
    let mut open = BTreeSet::new();
    let rims = triangles.iter().flat_map(|&[a, b, c]| [(b, a), (c, b), (a, c)]);
    for (from, to) in rings.iter().cloned().flat_map(edges).chain(rims) {
        if from != to && !open.remove(&(to, from)) && !open.insert((from, to)) {
            return None;
        }
    }
    let mut loops = Vec::new();
    while let Some(&(start, _)) = open.first() {
        let (mut path, mut places) = (vec![start], HashMap::from([(start, 0)]));
        while let Some(&(from, to)) =
            path.last().and_then(|&at| open.range((at, 0)..(at + 1, 0)).next())
        {
            open.remove(&(from, to));
            let place = *places.entry(to).or_insert(path.len());
            if place < path.len() {
                loops.push(path.split_off(place));
                loops.last()?.iter().skip(1).for_each(|corner| _ = places.remove(corner));
            }
            path.push(to);
        }
    }
    Some(loops)
}

/// The same loop, turned so that the corners along a straight edge come in their order.
fn longest_edge_last(points: &[Flat], mut gap: Vec<usize>) -> Vec<usize> {
    let length = |[ax, ay]: Flat, [bx, by]: Flat| (ax - bx).abs() + (ay - by).abs();
    let lengths = edges(gap.iter().copied()).map(|(a, b)| length(points[a], points[b]));
    let longest = lengths.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(k, _)| k);
    gap.rotate_left(longest + 1);
    gap
}

/// Covers a loop by halving it, which leaves far fewer edges to flip than a fan does.
fn bisect(gap: &[usize], triangles: &mut Vec<[usize; 3]>) {
    if let [first, _, .., last] = *gap {
        let middle = gap.len() / 2;
        triangles.push([first, gap[middle], last]);
        bisect(&gap[..=middle], triangles);
        bisect(&gap[middle..], triangles);
    }
}

#[cfg(test)]
mod tests;
