//! Whether a closed surface passes through itself.

use brisance::math::Vec3;

use super::budget::Budget;
use super::grid::Scale;
use super::rays::Target;
use super::soup::View;
use super::{arrangement, proximity};
use crate::model::Point;

/// How deep a crossing must be to count, in gaps between `f32`s. Rounding makes shallower ones.
const DEPTH: f64 = 3.0;

/// Whether some space is wrapped twice, or inside out. It is looked for beside the triangles that
/// meet others and the `suspects`. `side` is -1 if the surface is inside out as a whole, or else 1.
pub fn crosses_itself(
    view: View,
    side: i32,
    suspects: &[u32],
    scale: Scale,
    budget: &Budget,
) -> bool {
    let depth = DEPTH * scale.rounding;
    let target = Target { view, tree: &arrangement::pair_tree(view, budget) };
    let is_wrong = |point: Point| !(0..=1).contains(&(side * target.winding(point, |_| true)));
    let mut is_tried = vec![false; view.triangles.len()];
    let mut is_wrong_beside = |triangle: u32| {
        let (middle, normal) = (view.centroid(triangle), view.normal(triangle));
        !std::mem::replace(&mut is_tried[triangle as usize], true)
            && normal != Point::ZERO
            && [depth, -depth].into_iter().any(|depth| is_wrong(middle + normal * depth))
    };
    let is_wrong_between = |a: u32, b: u32| {
        let Some(middle) = proximity::crossing(view.corners(a), view.corners(b)) else {
            return false;
        };
        // Into each of the four wedges, as far as it takes to be that deep in it.
        let ways = [view.normal(a) + view.normal(b), view.normal(a) - view.normal(b)];
        let steps = ways.map(|way| way * (2.0 * depth / way.length_squared()));
        let mut points = steps.into_iter().flat_map(|step| [middle + step, middle - step]);
        points.any(|point| (point - middle).length() < scale.size && is_wrong(point))
    };
    if suspects.iter().any(|&triangle| is_wrong_beside(triangle)) {
        return true;
    }
    let normals: Vec<Vec3> = view.all().map(|triangle| view.normal(triangle).cast()).collect();
    // Most pairs are these, and a surface that crosses itself does so at others too.
    let are_smooth_neighbours = |a: u32, b: u32| {
        let (first, second) = (&view.triangles[a as usize], &view.triangles[b as usize]);
        normals[a as usize].dot(normals[b as usize]) > 0.7
            && first.iter().any(|corner| second.contains(corner))
    };
    target.tree.any_pair(view, 0.0, |a, b| {
        !are_smooth_neighbours(a, b)
            && arrangement::do_meet(view, a, b)
            && (is_wrong_between(a, b) || is_wrong_beside(a) || is_wrong_beside(b))
    })
}
