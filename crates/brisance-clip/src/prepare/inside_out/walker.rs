//! Carries the winding number along straight paths, and looks for room where it is negative.
//!
//! Each walk starts where the last ended, which is seldom far off. For ties the whole path moves by
//! (ε, ε², ε³).

use brisance_arena::{Arena, Full, Slots, sort};
use brisance_math::exact::{self, Point};
use brisance_math::{Grid, Vec3, ratio};

use super::{Budget, Surface, first_sign, to_floats, to_grid};
use crate::Solid;
use crate::solid::format::MAX_INSET;
use crate::solid::tree::{self, Bounds};

/// The end of a path, in the units that place a crossing on it.
const WHOLE: u32 = 1 << 30;

pub struct Walker<'a> {
    solid: &'a Solid<'a>,
    surface: &'a Surface<'a>,
    budget: &'a Budget,
    /// Of the ball that it looks for.
    radius: i32,
    place: Point,
    winding: i32,
    /// For each triangle on the last path: twice how far along it is, and one more if the path enters.
    crossings: &'a mut [u32],
}

impl<'a> Walker<'a> {
    pub fn new<'b: 'a>(
        solid: &'a Solid<'a>,
        surface: &'a Surface<'a>,
        radius: i32,
        budget: &'a Budget,
        arena: &mut Arena<'b>,
    ) -> Result<Self, Full> {
        let crossings = arena.take(surface.corners.len())?;
        let outside = [Grid::REACH + 1; 3];
        Ok(Self { solid, surface, budget, radius, place: outside, winding: 0, crossings })
    }

    /// Whether the middle of any stretch of negative winding number is clear of all triangles.
    #[inline(never)]
    pub fn finds_ball_along(&mut self, [one, other]: [Point; 2]) -> bool {
        let distance = |end| {
            let way = exact::difference(end, self.place);
            exact::dot(way, way)
        };
        let (start, end) =
            if distance(one) <= distance(other) { (one, other) } else { (other, one) };
        self.walk_to(start);
        let mut winding = self.winding;
        let count = self.walk_to(end);
        sort::words(self.crossings.get_mut(..count).unwrap_or_default());

        let (origin, way) = (to_floats(start), to_floats(exact::difference(end, start)));
        let mut from = 0;
        for &crossing in self.crossings.iter().take(count).chain(&[2 * WHOLE]) {
            let to = crossing / 2;
            if winding < 0 && from < to && !self.budget.is_spent() {
                let middle = origin + way * (f64::from(from + to) / f64::from(2 * WHOLE));
                if self.is_clear(to_grid(middle)) {
                    return true;
                }
            }
            winding += if crossing % 2 == 1 { 1 } else { -1 };
            from = to;
        }
        false
    }

    pub fn winding_at(&mut self, point: Point) -> i32 {
        self.walk_to(point);
        self.winding
    }

    /// Notes the triangles on the way, and counts them.
    #[inline(never)]
    fn walk_to(&mut self, end: Point) -> usize {
        let start = core::mem::replace(&mut self.place, end);
        if start == end {
            return 0;
        }
        let (surface, mut count) = (self.surface, 0);
        let (span, way) = (tree::around([start, end]), exact::difference(end, start));
        let is_near = |bounds| tree::overlap(bounds, span) && line_meets(bounds, start, way);
        let (crossings, winding) = (&mut *self.crossings, &mut self.winding);
        any_near(self.solid, self.budget, is_near, |triangle| {
            if let Some((enters, share)) = crossing(&surface.points(triangle), start, end) {
                crossings.set(count, 2 * (share * f64::from(WHOLE)) as u32 + u32::from(enters));
                count += 1;
                *winding += if enters { 1 } else { -1 };
            }
            false
        });
        count as usize
    }

    #[inline(never)]
    fn is_clear(&self, centre: Point) -> bool {
        let cube = tree::grown([centre; 2], self.radius);
        let is_near = |bounds| tree::overlap(bounds, cube);
        !any_near(self.solid, self.budget, is_near, |triangle| {
            let points = self.surface.points(triangle);
            is_near(tree::around(points)) && touches_ball(&points, centre, self.radius.into())
        })
    }
}

/// Whether `test` holds for any triangle in the boxes that `is_near` accepts.
#[inline(always)]
fn any_near(
    solid: &Solid<'_>,
    budget: &Budget,
    is_near: impl Fn(Bounds) -> bool,
    mut test: impl FnMut(u32) -> bool,
) -> bool {
    // The solid's boxes hold its triangles after the inset.
    let cull = |bounds, open| is_near(tree::grown(bounds, MAX_INSET)).then_some(open);
    let mut search = solid.search(1);
    while let Some((mut run, _)) = search.next(&cull) {
        budget.spend(tree::LEAF);
        if run.any(&mut test) {
            return true;
        }
    }
    false
}

/// Whether the line meets the box as seen along each axis.
#[inline(always)]
fn line_meets([low, high]: Bounds, start: Point, way: Point) -> bool {
    // Twice the way to the box's centre, against twice its half size.
    let (below, above) = (exact::difference(low, start), exact::difference(high, start));
    let offset = exact::cross(way, [below[0] + above[0], below[1] + above[1], below[2] + above[2]]);
    let [x, y, z] = exact::difference(high, low).map(i64::from);
    let [u, v, w] = way.map(|value| i64::from(value.abs()));
    (offset[0].abs() <= v * z + w * y)
        & (offset[1].abs() <= w * x + u * z)
        & (offset[2].abs() <= u * y + v * x)
}

/// Whether the path enters the solid through the triangle or leaves it, and at what share of its length.
fn crossing(triangle @ &[a, b, c]: &[Point; 3], start: Point, end: Point) -> Option<(bool, f64)> {
    let normal = exact::normal(*triangle);
    let height = |point| exact::triple(normal, exact::difference(point, a));
    let side = |height: i128| if height != 0 { height > 0 } else { first_sign(normal) > 0 };
    let (before, after) = (height(start), height(end));
    let enters = side(before);
    if enters == side(after) {
        return None;
    }
    let way = exact::difference(end, start);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let across = exact::cross(way, exact::difference(to, from));
        let turn = exact::triple(across, exact::difference(start, from));
        let turn = if turn != 0 { turn.signum() as i32 } else { first_sign(across) };
        if (turn < 0) != enters {
            return None;
        }
    }
    Some((enters, ratio::to_f64(before) / ratio::to_f64(before - after)))
}

#[inline(never)]
fn touches_ball(triangle: &[Point; 3], centre: Point, radius: f64) -> bool {
    let normal = Vec3::from(exact::normal(*triangle).map(|value| value as f64));
    let [a, b, c] = triangle.map(|corner| to_floats(exact::difference(corner, centre)));
    let mut is_over = true;
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let edge = to - from;
        let (along, whole) = (-from.dot(edge), edge.length_squared());
        // The edge's end is the next one's start.
        let nearest =
            if 0.0 < along && along < whole { from + edge * (along / whole) } else { from };
        if nearest.length_squared() < radius * radius {
            return true;
        }
        is_over &= from.cross(to).dot(normal) > 0.0;
    }
    is_over && normal.dot(a).abs() < radius * normal.length()
}
