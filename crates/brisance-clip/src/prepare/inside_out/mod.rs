//! Finds space of negative winding number, which a fracture would lose, unless it is only rounding.
//!
//! Such a region lies in front of all the faces that bound it. Shrink it by a margin, and what is
//! left is bounded by those faces moved forward by that margin. Seen from any one direction, its
//! outline then runs along *creases*, where a moved face that looks towards the eye crosses one
//! that looks away. So it is enough to walk along those, and a smooth mesh has them only at the
//! hollow parts of its own outline.
//!
//! Floats only choose where to walk. A mesh is refused on the evidence of a ball that no triangle
//! touches, and whose winding number is exact. The mesh is judged before its inset, which turns a
//! double-sided sheet inside out.

mod crease;
pub mod flush;
mod opposed;
mod rounding;
pub mod simple;
pub mod star;
mod walker;

use core::cell::Cell;

use brisance_arena::{Arena, Slots};
use brisance_math::Vec3;
use brisance_math::exact::Point;

use super::Surface;
use crate::{Error, Solid};
use opposed::Opposed;
use walker::Walker;

/// How much further than the ball's radius faces move, since a walk's ends and middle are rounded.
const LEEWAY: i32 = 2;

/// How many more boxes and triangles a search may look at. Long triangles that crowd together by
/// the ten thousand have boxes that all overlap, and would take quadratic time.
struct Budget(Cell<u64>);

impl Budget {
    fn new(tests: u64) -> Self {
        Self(Cell::new(tests))
    }

    fn refill(&self, triangles: u32) {
        self.0.set((1 << 26) + 1024 * u64::from(triangles));
    }

    #[inline(always)]
    fn spend(&self, tests: u32) {
        self.0.set(self.0.get().saturating_sub(tests.into()));
    }

    fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}

/// Refuses a mesh that has an inside-out region, by a triangle on the region's boundary.
/// It takes about eight words a triangle, of the ten that the earlier stages have left.
#[inline(never)]
pub fn check(solid: &Solid<'_>, surface: &Surface<'_>, arena: &mut Arena<'_>) -> Result<(), Error> {
    if arena.scope(|arena| star::all_shells_are_stars(solid, surface, arena))? {
        return Ok(());
    }
    // It only saves time, which a device would pay for in flash.
    if !cfg!(small) && simple::is_simple(solid, surface, arena) {
        return Ok(());
    }
    let radius = rounding::radius(solid, surface);
    let (margin, budget) = (radius + LEEWAY, &Budget::new(0));
    let opposed = &mut Opposed::new(surface, solid.sections.opposites, margin, arena)?;
    let mut walker = Walker::new(solid, surface, radius, budget, arena)?;
    let mut try_pair = |one: u32, other: u32| {
        let crease = crease::between([surface.points(one), surface.points(other)], margin);
        if crease.is_some_and(|crease| walker.finds_ball_along(crease)) {
            let triangle = surface.origins.at(one).min(surface.origins.at(other));
            return Err(Error::ShellInsideOut { triangle });
        }
        Ok(())
    };
    // Neighbours are few and show nearly every fault, so they have a budget of their own.
    budget.refill(surface.corners.count());
    opposed.neighbours(budget, &mut try_pair)?;
    budget.refill(surface.corners.count());
    opposed.others(budget, &mut try_pair)
}

/// The sign of a vector's scalar product with (ε, ε², ε³), which settles ties.
fn first_sign([x, y, z]: [i64; 3]) -> i32 {
    (4 * x.signum() + 2 * y.signum() + z.signum()).signum() as i32
}

fn to_floats([x, y, z]: Point) -> Vec3<f64> {
    Vec3::new(x.into(), y.into(), z.into())
}

/// The nearest grid point, with halves away from zero.
fn to_grid(point: Vec3<f64>) -> Point {
    point.to_array().map(|value| (value + 0.5f64.copysign(value)) as i32)
}
