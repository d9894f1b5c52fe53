//! Inside or outside, by a ray along the x axis.

use brisance_math::exact::{self, Point};

use super::{Solid, tree};

/// What a triangle adds to the winding number at `point`: 1 if the ray from there towards +x
/// leaves through it, −1 if it enters, else 0. For ties the point moves by (ε, ε², ε³).
pub fn crossing(triangle: [Point; 3], point: Point) -> i32 {
    let [a, b, c] = triangle.map(|corner| exact::difference(corner, point));
    let passes_left = |from: Point, to: Point| {
        (exact::cross(from, to)[0], from[2] - to[2], to[1] - from[1]).cmp(&(0, 0, 0))
    };
    let facing = passes_left(a, b);
    if facing != passes_left(b, c) || facing != passes_left(c, a) {
        return 0;
    }
    let ahead = exact::triple(exact::normal(triangle), a).cmp(&0);
    if ahead == facing { facing as i32 } else { 0 }
}

impl Solid<'_> {
    /// The winding number at `point` of the triangles that `counts` accepts.
    pub(crate) fn winding(&self, point: Point, counts: impl Fn(u32) -> bool) -> i32 {
        let ray = [point, [i32::MAX, point[1], point[2]]];
        let (mut search, mut winding) = (self.search(1), 0);
        while let Some((run, _)) =
            search.next(|bounds, open| tree::overlap(bounds, ray).then_some(open))
        {
            for triangle in run.filter(|&triangle| counts(triangle)) {
                winding += crossing(self.points(triangle), point);
            }
        }
        winding
    }
}
