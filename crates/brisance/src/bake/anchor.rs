//! Decides which fragments are fixed to the world.

use brisance_arena::Slots;
use brisance_math::{Aabb, Vec3};

use super::Options;
use crate::Piece;

/// Whether a piece of an object with these `bounds` touches a place that `options` anchors.
#[inline(never)]
pub(super) fn holds(options: &Options<'_>, bounds: &Aabb, piece: &Piece<'_>) -> bool {
    piece.triangles().any(|(fragment, index)| {
        let corners = fragment.corners(fragment.triangles().at(index as u32));
        touches(options, bounds, corners.map(Vec3::from))
    })
}

fn touches(options: &Options<'_>, bounds: &Aabb, triangle: [Vec3; 3]) -> bool {
    // The cutter moves the surface inwards by a few steps of its grid.
    let farthest = Vec3::new(bounds.min.max_abs(), bounds.max.max_abs(), 0.0).max_abs();
    let slack = bounds.size().max_abs() * 4e-6 + farthest * 3e-7;
    let grown = |at: &Aabb| Aabb::new(at.min - [slack; 3].into(), at.max + [slack; 3].into());
    options.anchor_below.is_some_and(|y| triangle.iter().any(|corner| corner.y <= y + slack))
        || options.anchor_boxes.iter().any(|region| meets(&grown(region), triangle))
}

/// The separating-axis test of a box and a triangle.
fn meets(region: &Aabb, [a, b, c]: [Vec3; 3]) -> bool {
    let around = Aabb::new(a, a).including(b).including(c);
    if !region.overlaps(&around) {
        return false;
    }
    // Only this much of the box matters, and a huge one would swamp the triangle in rounding.
    let region = Aabb::new(region.min.max(around.min) - a, region.max.min(around.max) - a);
    let (b, c) = (b - a, c - a);
    let separates = |axis: Vec3| {
        let [x, y, z] = axis.to_array().map(f32::abs);
        let reach = region.size().dot(Vec3::new(x, y, z)) * 0.5;
        let reach = reach + (x + y + z) * around.size().max_abs() * 1e-6;
        let heights = [Vec3::ZERO, b, c].map(|corner| (corner - region.centre()).dot(axis));
        heights.iter().all(|&height| height > reach)
            || heights.iter().all(|&height| height < -reach)
    };
    let sides = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(Vec3::from);
    let crosses = |edge: Vec3| sides.iter().any(|&side| separates(edge.cross(side)));
    !(separates(b.cross(c)) || [b, c, c - b].into_iter().any(crosses))
}
