//! How near points and triangles come to each other.

use brisance::math::distance::{Linear, closest};

use crate::model::{Point, triangle_vector};

/// The weights of the corners at the point of a triangle that is nearest to `point`.
pub fn nearest_weights(triangle: [Point; 3], point: Point) -> [f64; 3] {
    if let Some(weights) = weights_within(triangle, point) {
        return weights;
    }
    let on_edges = (0..3).filter_map(|from| {
        let to = (from + 1) % 3;
        let approach =
            closest(&Linear::segment(triangle[from], triangle[to]), &Linear::point(point))?;
        let (along, mut weights) = (approach.parameters()[0], [0.0; 3]);
        (weights[from], weights[to]) = (1.0 - along, along);
        Some((approach.distance(), weights))
    });
    on_edges.min_by(|a, b| a.0.total_cmp(&b.0)).map_or([1.0, 0.0, 0.0], |(_, weights)| weights)
}

/// The weights of the point's foot on the triangle's plane, if that is inside the triangle.
fn weights_within(triangle: [Point; 3], point: Point) -> Option<[f64; 3]> {
    let normal = triangle_vector(triangle);
    let [a, b, c] = triangle.map(|corner| corner - point);
    let areas = [b.cross(c), c.cross(a), a.cross(b)].map(|part| part.dot(normal));
    let total: f64 = areas.iter().sum();
    (total > 0.0 && areas.iter().all(|&area| area >= 0.0)).then(|| areas.map(|area| area / total))
}

/// The points where the edges of `other` pass through `face`.
fn piercings(face: [Point; 3], other: [Point; 3]) -> impl Iterator<Item = Point> {
    let normal = triangle_vector(face);
    let heights = other.map(|corner| (corner - face[0]).dot(normal));
    (0..3).filter_map(move |from| {
        let (to, height) = ((from + 1) % 3, heights[from]);
        ((height < 0.0) != (heights[to] < 0.0)).then_some(())?;
        let point = other[from] + (other[to] - other[from]) * (height / (height - heights[to]));
        weights_within(face, point).map(|_| point)
    })
}

/// The middle of the line in which one triangle passes through the other, if it does.
pub fn crossing(first: [Point; 3], second: [Point; 3]) -> Option<Point> {
    let ends = piercings(first, second).chain(piercings(second, first));
    let (sum, count) = ends.fold((Point::ZERO, 0.0), |(sum, count), end| (sum + end, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The nearest points of two triangles, if they are within `reach` of each other.
pub fn within(first: [Point; 3], second: [Point; 3], reach: f64) -> Option<[Point; 2]> {
    let mut best: (f64, Option<[Point; 2]>) = (reach, None);
    let mut offer = |points: [Point; 2]| {
        let distance = (points[1] - points[0]).length();
        if distance <= best.0 {
            best = (distance, Some(points));
        }
    };
    for (face, other, swapped) in [(first, second, false), (second, first, true)] {
        let Some(normal) = triangle_vector(face).normalized() else { continue };
        let heights = other.map(|corner| (corner - face[0]).dot(normal));
        if heights.iter().all(|&h| h > reach) || heights.iter().all(|&h| h < -reach) {
            return None;
        }
        if let Some(point) = piercings(face, other).next() {
            return Some([point; 2]);
        }
        for (corner, height) in other.into_iter().zip(heights) {
            if weights_within(face, corner).is_some() {
                let foot = corner - normal * height;
                offer(if swapped { [corner, foot] } else { [foot, corner] });
            }
        }
    }
    let edges =
        |[a, b, c]: [Point; 3]| [(a, b), (b, c), (c, a)].map(|(p, q)| Linear::segment(p, q));
    for one in edges(first) {
        let approaches = edges(second).into_iter().filter_map(|other| closest(&one, &other));
        approaches.for_each(|approach| offer(approach.points()));
    }
    best.1
}
