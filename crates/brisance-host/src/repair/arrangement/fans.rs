//! Large fans, as at the ends of a cylinder. The boxes of their triangles all overlap, so a search
//! for pairs would take quadratic time unless it knew that they do not meet.

use super::exact::{by_angle, flattened, whole};
use crate::model::{Point, main_axis};
use crate::repair::soup::View;
use crate::repair::topology::Groups;

const LARGE: usize = 32;

/// A group for each triangle, such that no two in one group meet beyond what they share.
pub fn groups(view: View) -> Vec<u32> {
    let mut groups: Vec<u32> = view.all().collect();
    let corners = Groups::numbered(view.triangles.as_flattened().to_vec(), view.points.len());
    let turn = |p: &[i128; 2], q: &[i128; 2]| p[0] * q[1] - p[1] * q[0];
    for round in corners.iter().filter(|round| round.len() > LARGE) {
        let up = round.iter().fold(Point::ZERO, |sum, corner| sum + view.vector(corner / 3));
        let axis = main_axis(up);
        let rise = up.to_array()[axis];
        // Each triangle's two arms from the middle, anticlockwise seen down the axis.
        let sector = |&corner: &u32| {
            let vertices = view.triangles[corner as usize / 3];
            let [middle, a, b] = [0, 1, 2].map(|step| vertices[(corner as usize + step) % 3]);
            let at = |vertex: u32| view.points[vertex as usize];
            let arm = |end: u32| (flattened(whole(at(end) - at(middle)), axis), end);
            let arms = if rise > 0.0 { [arm(a), arm(b)] } else { [arm(b), arm(a)] };
            (turn(&arm(a).0, &arm(b).0).signum() == rise.signum() as i128)
                .then_some((arms, corner / 3))
        };
        let mut sectors: Vec<_> = round.iter().filter_map(sector).collect();
        sectors.sort_by(|(a, _), (b, _)| by_angle(a[0].0, b[0].0));
        let mut pairs = sectors.iter().zip(sectors.iter().cycle().skip(1));
        let are_apart = pairs.all(|(([(start, _), (end, vertex)], _), ([(next, other), _], _))| {
            vertex == other || turn(start, next) < 0 || turn(end, next) > 0
        });
        for &(_, triangle) in sectors.iter().filter(|_| are_apart) {
            groups[triangle as usize] = view.all().end + round[0];
        }
    }
    groups
}
