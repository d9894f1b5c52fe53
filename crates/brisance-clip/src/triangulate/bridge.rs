//! Joins each hole to the loop around it, or to another hole in that loop.
//!
//! A bridge runs from the hole's last point, in the order of x and then y, to the nearest visible
//! point after it. Two such bridges never cross, as swapping their far ends would shorten one. So
//! each is found without regard to the others, and they lead from every hole to its outer loop.

use brisance_arena::{Arena, Full, NONE, Slots, Stack, sets};
use brisance_math::exact::wide;

use super::index::{self, Bounds, Index, LEAF};
use super::{Flat, Loop, MARGIN, Node, area, length, strip};

/// An edge that hides what is behind it from the hole, which is on its left.
type Wall = [Flat; 2];

/// The nearest vertex is seldom behind more than one wall.
const MOST_WALLS: usize = 8;

/// Splices the bridges in, and unites the loops that they join in `rings`.
#[inline(never)]
pub fn join_holes(
    nodes: &mut Stack<'_, Node>,
    loops: &[Loop],
    rings: &mut [u32],
    index: &mut Index<'_>,
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    // For now each node's note is its loop.
    for (each, name) in loops.iter().zip(0..) {
        let own = each.start as usize..nodes.at(each.start).before as usize + 1;
        nodes.get_mut(own).unwrap_or_default().iter_mut().for_each(|node| node.note = name);
    }
    index.rebuild(nodes);
    let finder = Finder { nodes, index };
    let bridges = arena.collect(|bridges| {
        for (each, name) in loops.iter().zip(0..) {
            if each.may_be_hole != 0
                && let Some([from, to]) = finder.bridge(each.start, rings)
                && sets::join(rings, name, finder.nodes.at(to).note)
            {
                bridges.push([from, to])?;
            }
        }
        Ok::<(), Full>(())
    })?;
    // From here on a note leads to the node's next copy.
    nodes.iter_mut().for_each(|node| node.note = NONE);
    bridges.iter().try_for_each(|&[from, to]| splice(nodes, from, to))
}

/// Whether `target` lies in the angle that is inside at a node.
#[inline(never)]
fn faces(nodes: &[Node], name: u32, target: Flat) -> bool {
    let Some(node) = nodes.get(name as usize) else { return false };
    let (before, after) = (nodes.at(node.before).point, nodes.at(node.after).point);
    let (left_of_last, left_of_next) =
        (area(before, node.point, target) >= 0, area(node.point, after, target) >= 0);
    if area(before, node.point, after) > 0 {
        left_of_last && left_of_next
    } else {
        left_of_last || left_of_next
    }
}

/// Of a node and its copies, among which earlier bridges have split its angle, one that faces `target`.
#[inline(never)]
fn facing(nodes: &[Node], first: u32, target: u32) -> u32 {
    let mut copy = first;
    while copy != NONE && !faces(nodes, copy, nodes.at(target).point) {
        copy = nodes.at(copy).note;
    }
    if copy == NONE { first } else { copy }
}

fn splice(nodes: &mut Stack<'_, Node>, from: u32, to: u32) -> Result<(), Full> {
    let ends = [facing(nodes, from, to), facing(nodes, to, from)];
    let copies = nodes.count();
    // Each end keeps the edge that leaves it, and its copy takes the edge that arrives.
    for ((end, other), (copy, other_copy)) in
        ends.into_iter().zip([ends[1], ends[0]]).zip([(copies, copies + 1), (copies + 1, copies)])
    {
        let node = nodes.at(end);
        nodes.push(Node { after: other, ..node })?;
        nodes.update(node.before, |node| node.after = copy);
        nodes.update(end, |node| (node.before, node.note) = (other_copy, copy));
    }
    Ok(())
}

struct Finder<'a> {
    nodes: &'a [Node],
    index: &'a Index<'a>,
}

impl Finder<'_> {
    /// Calls `visit` with each node whose edge's box meets the bounds, and with that edge's end.
    /// `visit` may shrink the bounds.
    #[inline(never)]
    fn edges_in(&self, mut bounds: Bounds, visit: &mut dyn FnMut(u32, &Node, Flat, &mut Bounds)) {
        let mut cursor = self.index.search();
        while let Some(leaf) = self.index.next(&mut cursor, &bounds, &|_| true) {
            let nodes = self.nodes.get((leaf * LEAF) as usize..).unwrap_or_default();
            for (node, name) in nodes.iter().zip(leaf * LEAF..(leaf + 1) * LEAF) {
                let end = self.nodes.at(node.after).point;
                if index::overlap(&bounds, &index::including([node.point; 2], end)) {
                    visit(name, node, end, &mut bounds);
                }
            }
        }
    }

    /// The two ends of a loop's bridge, if it is a hole in something.
    #[inline(never)]
    fn bridge(&self, start: u32, rings: &mut [u32]) -> Option<[u32; 2]> {
        let (origin, last) = (self.nodes.at(start).point, self.nodes.at(start).before);
        let (mut from, mut point, mut twice_area, mut margin, mut size) =
            (start, origin, 0i64, 0, 1);
        for (node, name) in self.nodes.get(start as usize..last as usize + 1)?.iter().zip(start..) {
            let end = self.nodes.at(node.after).point;
            twice_area = twice_area.wrapping_add(area(origin, node.point, end));
            margin += strip(MARGIN, length(node.point, end));
            size = size.max(length(origin, end));
            if is_after(node.point, point) {
                (from, point) = (name, node.point);
            }
        }
        if twice_area > 0 {
            return None;
        }
        if let Some(to) = self.touched(from, rings) {
            return Some([from, to]);
        }
        let to = self.nearest_visible(point, size)?;
        // A sliver may be an island that rounding has turned over.
        (twice_area < -margin || faces(self.nodes, to, point)).then_some([from, to])
    }

    /// The nearer end of another ring's edge that `from` touches. Rounding may have pushed the
    /// point through that edge, from where it would see the wrong side of everything.
    fn touched(&self, from: u32, rings: &mut [u32]) -> Option<u32> {
        let (Node { point, note, .. }, mut best, mut least) = (self.nodes.at(from), None, i32::MAX);
        self.edges_in(index::grown([point; 2], MARGIN), &mut |name, node, end, _| {
            if area(node.point, end, point).abs() <= strip(MARGIN, length(node.point, end))
                && sets::root(rings, node.note) != sets::root(rings, note)
            {
                for (name, gap) in
                    [(name, length(node.point, point)), (node.after, length(end, point))]
                {
                    if gap < least {
                        (best, least) = (Some(name), gap);
                    }
                }
            }
        });
        best
    }

    fn nearest_visible(&self, point: Flat, size: i32) -> Option<u32> {
        let (mut walls, mut last_resort) = (heapless::Vec::<Wall, MOST_WALLS>::new(), None);
        while let Some(to) = self.nearest(point, size, &walls) {
            let Some((wall, end)) = self.first_wall(point, self.nodes.at(to).point) else {
                return Some(to);
            };
            // What a wall's line hides but the wall does not is further away than the wall's end.
            last_resort = Some(end);
            if walls.push(wall).is_err() {
                break;
            }
        }
        last_resort
    }

    /// The nearest node after `point` that is behind no wall's line. It looks within `reach` first.
    fn nearest(&self, point: Flat, mut reach: i32, walls: &[Wall]) -> Option<u32> {
        let within =
            |reach: i32| [[point[0], point[1] - reach], [point[0] + reach, point[1] + reach]];
        let mut best = None;
        while best.is_none() && reach < 1 << 28 {
            // Twice the squared distance, and one more if the node faces away.
            let mut least = 2 * strip(reach, reach);
            self.edges_in(within(reach), &mut |name, node, _, bounds| {
                let (x, y) = (node.point[0] - point[0], node.point[1] - point[1]);
                let rank = 2 * (strip(x, x) + strip(y, y));
                if rank < least
                    && is_after(node.point, point)
                    && walls.iter().all(|&[a, b]| area(a, b, node.point) >= 0)
                {
                    (best, least) = (Some(name), rank + i64::from(!faces(self.nodes, name, point)));
                    *bounds = within(reach.min(x + y.abs()));
                }
            });
            reach *= 4;
        }
        best
    }

    /// The first edge that the way from `start` to `goal` crosses, and that edge's later end.
    fn first_wall(&self, start: Flat, goal: Flat) -> Option<(Wall, u32)> {
        let (mut first, mut share) = (None, (1, 0));
        self.edges_in(index::including([start; 2], goal), &mut |name, node, end, _| {
            let (wall, later) =
                ([node.point, end], if is_after(node.point, end) { name } else { node.after });
            let [a, b] = if area(node.point, end, start) > 0 { wall } else { [end, node.point] };
            let (before, after) = (area(a, b, start), -area(a, b, goal));
            let crosses =
                before > 0 && after > 0 && area(start, goal, a) < 0 && area(start, goal, b) > 0;
            if crosses && wide(before, share.1) < wide(share.0, after) {
                (first, share) = (Some(([a, b], later)), (before, after));
            }
        });
        first
    }
}

/// The order of x, and then of y.
fn is_after(a: Flat, b: Flat) -> bool {
    if a[0] != b[0] { a[0] > b[0] } else { a[1] > b[1] }
}
