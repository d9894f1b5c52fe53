//! How many cells each part gets.

use std::collections::BTreeMap;

use super::{Cracks, Part, Subject};
use crate::makeup::Kind;
use crate::model::widen;

/// For what has no kind, if no number is given.
pub(super) const USUAL_CELLS: u32 = 24;
/// A part that would hold fewer bricks than this is taken for a brick itself.
const LEAST_WALL: u32 = 4;
/// A part has half its share at this share of the subject's diagonal from the impact.
const REACH: f64 = 0.25;

pub(super) fn of(subject: &Subject, cracks: &Cracks) -> Vec<u32> {
    let mut cells = vec![1; subject.parts.len()];
    if cracks.cells.is_none() && subject.makeup.parts && cracks.grain.is_none() {
        return cells;
    }
    // A given number is for all the kinds together.
    let mut pools = BTreeMap::<Option<Kind>, Vec<&Part>>::new();
    for part in subject.parts().filter(|part| part.kind != Some(Kind::Unbreakable)) {
        pools.entry(part.kind.filter(|_| cracks.cells.is_none())).or_default().push(part);
    }
    let reach = REACH * subject.model().surface.bounds().size().length();
    for (kind, parts) in pools {
        let [usual, each] = kind.map_or([USUAL_CELLS, 1], |kind| kind.traits().cells);
        let total = cracks.cells.unwrap_or(usual.max(each.saturating_mul(parts.len() as u32)));
        let weights: Vec<f64> =
            parts.iter().map(|part| weight(subject, part, cracks, reach)).collect();
        for (part, share) in parts.iter().zip(share_out(total, &weights)) {
            let is_brick = kind == Some(Kind::Brick) && share < LEAST_WALL;
            cells[part.index] = if is_brick { 1 } else { share };
        }
    }
    cells
}

fn weight(subject: &Subject, part: &Part, cracks: &Cracks, reach: f64) -> f64 {
    let area: f64 = part.triangles.clone().map(|at| subject.model().surface.area_of(at)).sum();
    let Some(point) = cracks.impact.map(widen) else { return area };
    let bounds = part.solid().bounds();
    let distance = (point - point.max(bounds.min.cast()).min(bounds.max.cast())).length() / reach;
    area / (1.0 + distance * distance)
}

/// One for each, and the rest of `total` in proportion, by the largest remainders.
fn share_out(total: u32, weights: &[f64]) -> Vec<u32> {
    let rest = total.saturating_sub(weights.len() as u32);
    let sum: f64 = weights.iter().sum();
    let exact: Vec<f64> = weights.iter().map(|weight| f64::from(rest) * (weight / sum)).collect();
    let mut shares: Vec<u32> = exact.iter().map(|&share| share as u32).collect();
    let mut order: Vec<usize> = (0..weights.len()).collect();
    order.sort_by(|&a, &b| exact[b].fract().total_cmp(&exact[a].fract()));
    let left = rest.saturating_sub(shares.iter().sum());
    order.into_iter().take(left as usize).for_each(|index| shares[index] += 1);
    shares.into_iter().map(|share| share + 1).collect()
}

#[test]
fn shares_add_up_and_leave_no_part_out() {
    assert_eq!(share_out(10, &[6.0, 1.0, 1e-9]), [7, 2, 1]);
    assert_eq!(share_out(4, &[1.0; 3]), [2, 1, 1]);
    assert_eq!(share_out(1, &[1.0, 5.0]), [1, 1]);
}
