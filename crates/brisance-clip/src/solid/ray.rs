//! Inside or outside, by a ray along the x axis.

use brisance_arena::Slots;
use brisance_math::exact::{self, Point};

use super::Solid;
use super::tree::{self, Bounds, Meeting};

/// What a triangle adds to the winding number at `point`: 1 if the ray from there towards +x
/// leaves through it, −1 if it enters, else 0. For ties the point moves by (ε, ε², ε³).
pub fn crossing(triangle: [Point; 3], point: Point) -> i32 {
    crossing_towards(triangle, point, true)
}

/// The same for a ray towards +x or −x. Over a closed surface both have one sum.
#[cfg_attr(not(small), inline(always))]
#[cfg_attr(small, inline(never))]
fn crossing_towards(triangle: [Point; 3], point: Point, is_forwards: bool) -> i32 {
    let [a, b, c] = &triangle;
    let is_beside = |a: i32, b: i32, c: i32, at: i32| (a > at) == (b > at) && (a > at) == (c > at);
    if is_beside(a[1], b[1], c[1], point[1]) || is_beside(a[2], b[2], c[2], point[2]) {
        return 0;
    }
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
    let is_ahead = exact::triple(exact::normal(triangle), from).signum() as i32 == facing;
    match (is_forwards, is_ahead) {
        (true, true) => facing,
        (false, false) => -facing,
        _ => 0,
    }
}

/// Whether a triangle's own box and its plane both meet `bounds`.
fn may_meet(triangle: [Point; 3], bounds: Bounds) -> bool {
    if !tree::overlap(tree::around(triangle), bounds) {
        return false;
    }
    let normal = exact::normal(triangle);
    let height = |is_highest: bool| {
        let end = |axis| bounds.at(((normal.at(axis) > 0) == is_highest).into()).at(axis);
        exact::triple(normal, exact::difference([end(0), end(1), end(2)], triangle[0]))
    };
    height(false) <= 0 && height(true) >= 0
}

impl Solid<'_> {
    /// The winding number at `point`.
    pub(crate) fn winding(&self, point: Point) -> i32 {
        // The grid's origin is the solid's middle, so this is the shorter way out.
        let is_forwards = point[0] >= 0;
        let end = |x| [x, point[1], point[2]];
        let ray = if is_forwards { [point, end(i32::MAX)] } else { [end(i32::MIN), point] };
        let mut winding = 0;
        self.any_near(ray, &mut |triangle| {
            winding += crossing_towards(self.points(triangle), point, is_forwards);
            false
        });
        winding
    }

    /// `false` only if no triangle touches the box, which then has one winding number.
    pub(super) fn may_meet(&self, bounds: Bounds) -> bool {
        self.any_near(bounds, &mut |triangle| may_meet(self.points(triangle), bounds))
    }

    #[inline(always)]
    fn any_near(&self, bounds: Bounds, test: &mut dyn FnMut(u32) -> bool) -> bool {
        Meeting::new(bounds).any(self.sections.boxes, self.sections.corners.count(), test)
    }
}
