//! Whether a whole model is inside out.

use super::budget::Budget;
use super::bvh::Bvh;
use super::holes::{Component, Openings};
use super::rays::{FAR, Target, by_area};
use super::soup::{Front, Soup, View};

const LOOKS: usize = 1024;
/// The share of looks that must meet the back of a face.
const BACKS: f64 = 0.9;
/// How much a look from below counts, since props are left open there.
const FROM_BELOW: f64 = 0.25;

/// Whether nearly all looks from outside meet backs, and turning it would plug no way through it,
/// as it would a tunnel. `view` has the soup's one-sided triangles.
pub fn is_inside_out(soup: &Soup, view: View, openings: &Openings, budget: &Budget) -> bool {
    let bodies = || openings.components.iter().filter(|component| !component.is_sheet);
    let inward = || bodies().filter(|component| component.faces_in);
    if 2.0 * inward().map(|component| component.area).sum::<f64>()
        <= bodies().map(|component| component.area).sum()
    {
        return false;
    }
    let target = Target { view, tree: &Bvh::of_triangles(view, budget) };
    let front = |triangle: u32| soup.looks[triangle as usize].front;
    let voters =
        view.all().filter(|&t| front(t) != Front::Unknown && !openings.component_of(t).is_sheet);
    let (mut backs, mut all) = (0.0, 0.0);
    for (triangle, sample) in by_area(voters, |t| view.area(t), LOOKS) {
        let point = sample.point_on(view.corners(triangle));
        let out = sample.direction_about(view.normal(triangle));
        for (way, side) in [(out, Front::Ahead), (-out, Front::Behind)] {
            if target.nearest(point, way, FAR, |hit| hit.triangle != triangle).is_none() {
                let weight = if way.y < 0.0 { FROM_BELOW } else { 1.0 };
                all += weight;
                backs += if front(triangle) == side { 0.0 } else { weight };
            }
        }
    }
    let largest = inward().max_by(|a, b| a.area.total_cmp(&b.area));
    backs > BACKS * all && !largest.is_some_and(|component| is_tunnel(component, openings, target))
}

/// Whether its two largest holes face apart, and nothing lies between them.
fn is_tunnel(component: &Component, openings: &Openings, target: Target) -> bool {
    let mut holes: Vec<_> = component.holes.iter().map(|&hole| &openings.holes[hole]).collect();
    holes.sort_by(|a, b| b.area().total_cmp(&a.area()));
    let [first, second, ..] = holes[..] else { return false };
    let (from, to) = (first.bounds.centre(), second.bounds.centre());
    first.facing().dot(second.facing()) < -0.5
        && second.area() > 0.25 * first.area()
        && target.nearest(from, to - from, 1.0, |_| true).is_none()
}
