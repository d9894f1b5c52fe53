//! Inside or outside, by a ray along the x axis.

use brisance_math::exact::{self, Point};

use super::{Solid, tree};

/// What a triangle adds to the winding number at `point`: 1 if the ray from there towards +x
/// leaves through it, −1 if it enters, else 0. For ties the point moves by (ε, ε², ε³).
#[cfg_attr(small, inline(never))]
pub fn crossing(triangle: [Point; 3], point: Point) -> i32 {
    let (mut from, mut facing) = (exact::difference(triangle[2], point), 0);
    for corner in triangle {
        let to = exact::difference(corner, point);
        let area = i64::from(from[1]) * i64::from(to[2]) - i64::from(from[2]) * i64::from(to[1]);
        let tie = if from[2] != to[2] { from[2] - to[2] } else { to[1] - from[1] };
        facing += if area != 0 { area.signum() as i32 } else { tie.signum() };
        from = to;
    }
    // It is met if all three edges pass on the same side.
    let facing = facing / 3;
    if facing == 0 {
        return 0;
    }
    let ahead = exact::triple(exact::normal(triangle), from).signum() as i32;
    if ahead == facing { facing } else { 0 }
}

impl Solid<'_> {
    /// The winding number at `point`.
    pub(crate) fn winding(&self, point: Point) -> i32 {
        let ray = [point, [i32::MAX, point[1], point[2]]];
        let (mut search, mut winding) = (self.search(1), 0);
        while let Some((run, _)) =
            search.next(&|bounds, open| tree::overlap(bounds, ray).then_some(open))
        {
            for triangle in run {
                winding += crossing(self.points(triangle), point);
            }
        }
        winding
    }
}
