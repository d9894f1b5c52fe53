//! Where two triangles of the grid meet, beyond the corners and the edge that they share.
//!
//! Each crosses the other's plane in a stretch of one line, and they meet where those overlap. As
//! in Guigue and Devillers, "Fast and Robust Triangle-Triangle Overlap Test Using Orientation
//! Predicates" (2003), their ends are put in order by the signs of tetrahedra, not computed.

use std::cmp::Ordering;

use super::exact::{Plane, flattened, sign};
use crate::model::{Point, main_axis};

pub enum Meeting {
    Apart,
    /// They lie in one plane, and overlap or touch.
    Flush,
    /// They meet between these two ends, which may be one point.
    Between([End; 2]),
}

/// Where an edge of one triangle reaches the plane of the other.
#[derive(Clone, Copy)]
pub struct End {
    /// The first is off the plane. The second is on it, or beyond it.
    pub edge: [u32; 2],
    pub is_at_vertex: bool,
    /// Whether the edge is the second triangle's.
    pub is_of_second: bool,
    starts_above: bool,
}

/// Vertices in one place must have one index, and neither triangle may lie on a line.
#[inline]
pub fn meet(points: &[Point], first: [u32; 3], second: [u32; 3]) -> Meeting {
    let at = |vertex: u32| points[vertex as usize];
    // The sides of the plane that the corners are on, unless that shows the two to be apart.
    let sides = |triangle: [u32; 3], other: [u32; 3]| {
        let plane = Plane::of([at(other[0]), at(other[1]), at(other[2])]);
        let (mut sides, mut seen) = ([Ordering::Equal; 3], [false; 3]);
        for (side, vertex) in sides.iter_mut().zip(triangle) {
            if (vertex != other[0]) & (vertex != other[1]) & (vertex != other[2]) {
                *side = plane.side(at(vertex));
                seen[(*side as i8 + 1) as usize] = true;
            }
        }
        let [below, on, above] = seen;
        (on || below == above).then_some(sides)
    };
    let Some(of_second) = sides(second, first) else { return Meeting::Apart };
    if of_second == [Ordering::Equal; 3] {
        return if touch_in_plane(points, first, second) { Meeting::Flush } else { Meeting::Apart };
    }
    let Some(of_first) = sides(first, second) else { return Meeting::Apart };

    // Along the vector product of the first normal and the second.
    let [low, high] = stretch(first, of_first, false);
    let [other_high, other_low] = stretch(second, of_second, true);
    let order = |mine: End, theirs: End| {
        if mine.edge[1] == theirs.edge[1] {
            return Ordering::Equal;
        }
        let plane = Plane::of([mine.edge[0], mine.edge[1], theirs.edge[0]].map(at));
        let side = plane.side(at(theirs.edge[1]));
        if mine.starts_above == theirs.starts_above { side.reverse() } else { side }
    };
    let pick = |mine: End, theirs: End, wanted: Ordering| match order(mine, theirs) {
        Ordering::Equal if mine.is_at_vertex => mine,
        found if found == wanted => mine,
        _ => theirs,
    };
    if order(low, other_high).is_gt() || order(high, other_low).is_lt() {
        return Meeting::Apart;
    }
    let ends = [pick(low, other_low, Ordering::Greater), pick(high, other_high, Ordering::Less)];
    let is_shared = |end: &End| {
        end.is_at_vertex && first.contains(&end.edge[1]) && second.contains(&end.edge[1])
    };
    if ends.iter().all(is_shared) { Meeting::Apart } else { Meeting::Between(ends) }
}

/// Where a triangle's border rises to a plane, and where it falls to it. Some corner must be off
/// the plane, and some other not on the same side.
fn stretch(triangle: [u32; 3], sides: [Ordering; 3], is_of_second: bool) -> [End; 2] {
    let starts_above = sides.contains(&Ordering::Greater);
    let side = if starts_above { Ordering::Greater } else { Ordering::Less };
    let [entry, exit] = [2, 1].map(|step| {
        let from = (0..3).find(|&k| sides[k] == side && sides[(k + step) % 3] != side).unwrap_or(0);
        let to = (from + step) % 3;
        let edge = [triangle[from], triangle[to]];
        End { edge, is_at_vertex: sides[to].is_eq(), is_of_second, starts_above }
    });
    if starts_above { [entry, exit] } else { [exit, entry] }
}

fn touch_in_plane(points: &[Point], first: [u32; 3], second: [u32; 3]) -> bool {
    let axis = main_axis(Plane::of(first.map(|vertex| points[vertex as usize])).normal);
    let flat = |vertex: u32| flattened(points[vertex as usize].to_array(), axis);
    // Exact, since no product is over 2^52.
    let turn = |[a, b, c]: [[f64; 2]; 3]| {
        sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]))
    };
    // Two triangles that share no more than corners or an edge have between them the line of an
    // edge, with all of the other's own corners beyond it, or else a line through two edges that
    // leave a shared corner in opposite directions.
    let is_parted = |triangle: [u32; 3], other: [u32; 3]| {
        let corners = triangle.map(flat);
        let inward = turn(corners);
        (0..3).any(|k| {
            let (from, to) = (corners[k], corners[(k + 1) % 3]);
            let is_clear = |&vertex: &u32| {
                let point = flat(vertex);
                match turn([from, to, point]) {
                    _ if vertex == triangle[k] || vertex == triangle[(k + 1) % 3] => true,
                    Ordering::Equal => {
                        [(k, from, to), ((k + 1) % 3, to, from)].iter().any(|&(end, p, q)| {
                            let ahead = (point[0] - p[0]) * (q[0] - p[0])
                                + (point[1] - p[1]) * (q[1] - p[1]);
                            other.contains(&triangle[end]) && ahead < 0.0
                        })
                    }
                    side => side != inward,
                }
            };
            other.iter().all(is_clear)
        })
    };
    !is_parted(first, second) && !is_parted(second, first)
}
