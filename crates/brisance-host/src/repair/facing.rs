//! Whether a whole model is inside out.

use super::budget::Budget;
use super::holes::{Openings, Piece};
use super::rays::{FAR, Target, by_area, with_target};
use super::soup::{Front, Soup, View};

const LOOKS: usize = 1024;
/// The share of looks that must meet the back of a face.
const BACKS: f64 = 0.9;
/// How much a look from below counts, since props are left open there.
const FROM_BELOW: f64 = 0.25;

/// Whether nearly all looks from outside meet backs, and turning it would plug no way through it,
/// as it would a tunnel. `view` has the soup's one-sided triangles.
pub(super) fn is_inside_out(soup: &Soup, view: View, openings: &Openings, budget: &Budget) -> bool {
    let bodies = || openings.pieces.iter().filter(|piece| !piece.is_sheet);
    let inward = || bodies().filter(|piece| piece.faces_in);
    if 2.0 * inward().map(|piece| piece.area).sum::<f64>() <= bodies().map(|piece| piece.area).sum()
    {
        return false;
    }
    with_target(view, budget, |target| {
        let front = |triangle: u32| soup.origins[triangle as usize].front;
        let voters =
            view.all().filter(|&t| front(t) != Front::Unknown && !openings.piece_of(t).is_sheet);
        let (mut backs, mut all) = (0.0, 0.0);
        for (triangle, sample) in by_area(voters, |t| view.vector(t).length(), LOOKS) {
            let (point, out) = (
                sample.point_on(view.corners(triangle)),
                sample.direction_about(view.normal(triangle)),
            );
            for (way, side) in [(out, Front::Ahead), (-out, Front::Behind)] {
                if target.nearest(point, way, FAR, |hit| hit.triangle != triangle).is_none() {
                    let weight = if way.y < 0.0 { FROM_BELOW } else { 1.0 };
                    all += weight;
                    backs += if front(triangle) == side { 0.0 } else { weight };
                }
            }
        }
        let largest = inward().max_by(|a, b| a.area.total_cmp(&b.area));
        backs > BACKS * all && !largest.is_some_and(|piece| is_tunnel(piece, openings, target))
    })
}

/// Whether its two largest holes face apart, and nothing lies between them.
fn is_tunnel(piece: &Piece, openings: &Openings, target: Target) -> bool {
    let mut holes: Vec<_> = piece.holes.iter().map(|&hole| &openings.holes[hole]).collect();
    holes.sort_by(|a, b| b.area().total_cmp(&a.area()));
    let [first, second, ..] = holes[..] else { return false };
    let (from, to) = (first.bounds.centre(), second.bounds.centre());
    first.facing().dot(second.facing()) < -0.5
        && second.area() > 0.25 * first.area()
        && target.nearest(from, to - from, 1.0, |_| true).is_none()
}
