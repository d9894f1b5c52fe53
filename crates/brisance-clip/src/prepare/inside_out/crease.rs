//! Where two triangles cross once each has moved forward by a margin.

use brisance_math::exact::{self, Point};
use brisance_math::{Vec3, ratio};

use super::{to_floats, to_grid};

type Triangle = [Point; 3];
type Segment = [Vec3<f64>; 2];

/// The ends of the crease of two triangles that have area, if there is one worth a walk.
pub fn between([one, other]: [Triangle; 2], margin: i32) -> Option<[Point; 2]> {
    let (normal, other_heights) = heights_over(&one, &other)?;
    let (other_normal, heights) = heights_over(&other, &one)?;
    let pair = [(&one, normal, heights), (&other, other_normal, other_heights)];
    let ends @ [start, end] = crossing(pair, margin.into())?;
    // A short crease at a shared corner only links the longer ones that meet there.
    let way = exact::difference(end, start);
    let is_link = exact::dot(way, way) < i64::from(margin).pow(2)
        && one.iter().filter(|corner| other.contains(corner)).count() == 1;
    (!is_link).then_some(ends)
}

/// The normal of `base`, and how far each corner is in front of it, times that normal's length.
/// `None` if no corner is in front, for moving both triangles cannot bring it there.
fn heights_over(base: &Triangle, corners: &Triangle) -> Option<([i64; 3], [i128; 3])> {
    let normal = exact::normal(*base);
    let height = |corner| exact::triple(normal, exact::difference(corner, base[0]));
    let heights = [height(corners[0]), height(corners[1]), height(corners[2])];
    heights.iter().any(|&height| height > 0).then_some((normal, heights))
}

/// Takes each triangle with its normal, and its heights over the other.
#[inline(never)]
fn crossing(pair: [(&Triangle, [i64; 3], [i128; 3]); 2], margin: f64) -> Option<[Point; 2]> {
    let [(one, normal, heights), (other, other_normal, other_heights)] = pair;
    let (unit, length) = unit_and_length(normal);
    let (other_unit, other_length) = unit_and_length(other_normal);
    // A point meets the other's moved plane if it starts margin × (1 − cosine) above the unmoved one.
    // Written so, it keeps its digits between faces that are nearly flat.
    let level = 0.5 * margin * (unit - other_unit).length_squared();
    let first = slice(one, heights, level * other_length)?.map(|end| end + unit * margin);
    let second = slice(other, other_heights, level * length)?.map(|end| end + other_unit * margin);

    // Both lie on one line, and the crease is what they share of it.
    let direction = unit.cross(other_unit);
    let ordered = |[a, b]: Segment| {
        let (a, b) = ((a.dot(direction), a), (b.dot(direction), b));
        if a.0 <= b.0 { [a, b] } else { [b, a] }
    };
    let (first, second) = (ordered(first), ordered(second));
    let start = if first[0].0 < second[0].0 { second[0] } else { first[0] };
    let end = if first[1].0 < second[1].0 { first[1] } else { second[1] };
    (start.0 <= end.0).then(|| [to_grid(start.1), to_grid(end.1)])
}

#[inline(never)]
fn unit_and_length(normal: [i64; 3]) -> (Vec3<f64>, f64) {
    let normal = Vec3::from(normal.map(|value| value as f64));
    let length = normal.length();
    (normal * (1.0 / length), length)
}

/// The part of a triangle at `level`, given the heights of its corners.
#[inline(never)]
fn slice(triangle: &Triangle, heights: [i128; 3], level: f64) -> Option<Segment> {
    let [a, b, c] = *triangle;
    let [above_a, above_b, above_c] = heights.map(|height| ratio::to_f64(height) - level);
    let (a, b, c) = ((a, above_a), (b, above_b), (c, above_c));
    let (lone, others) = match (above_a > 0.0, above_b > 0.0, above_c > 0.0) {
        (true, true, true) | (false, false, false) => return None,
        (true, false, false) | (false, true, true) => (a, [b, c]),
        (false, true, false) | (true, false, true) => (b, [c, a]),
        (false, false, true) | (true, true, false) => (c, [a, b]),
    };
    let (start, above) = (to_floats(lone.0), lone.1);
    Some(others.map(|(end, height)| start + (to_floats(end) - start) * (above / (above - height))))
}
