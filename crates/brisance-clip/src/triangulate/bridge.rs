//! Joins each hole to the loop around it, or to another hole in that loop.
//!
//! A bridge runs from the hole's last point, in the order of x and then y, to the nearest visible
//! point after it. Two such bridges never cross, as swapping their far ends would shorten one. So
//! each is found without regard to the others, and they lead from every hole to its outer loop.

use brisance_arena::{Arena, Full, NONE, Slots, Stack, sets};
use brisance_math::exact::wide;

use super::index::{self, Bounds, Index, LEAF};
use super::{Flat, Loop, MARGIN, Node, area, length};

/// An edge that hides what is behind it from the hole, which is on its left.
type Wall = [Flat; 2];

/// The nearest vertex is seldom behind more than one wall.
const MOST_WALLS: usize = 8;

/// Splices the bridges in, and unites the loops that they join in `rings`.
/// On entry each node's note is its loop.
pub fn join_holes(
    nodes: &mut Stack<'_, Node>,
    loops: &[Loop],
    rings: &mut [u32],
    index: &mut Index<'_>,
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    index.rebuild(nodes);
    let finder = Finder { nodes, index };
    let bridges = arena.collect(|bridges| {
        let mut start = 0;
        for (each, name) in loops.iter().zip(0..) {
            if each.may_be_hole != 0
                && let Some([from, to]) = finder.bridge(start..each.end, rings)
                && sets::join(rings, name, finder.nodes.at(to).note)
            {
                bridges.push([from, to])?;
            }
            start = each.end;
        }
        Ok::<(), Full>(())
    })?;
    // From here on a note leads to the node's next copy.
    nodes.iter_mut().for_each(|node| node.note = NONE);
    bridges.iter().try_for_each(|&[from, to]| splice(nodes, from, to))
}

/// Whether `target` lies in the angle that is inside at a node.
fn faces(nodes: &[Node], node: Node, target: Flat) -> bool {
    let (before, after) = (nodes.at(node.before).point, nodes.at(node.after).point);
    let (left_of_last, left_of_next) =
        (area(before, node.point, target) >= 0, area(node.point, after, target) >= 0);
    if area(before, node.point, after) > 0 {
        left_of_last && left_of_next
    } else {
        left_of_last || left_of_next
    }
}

fn splice(nodes: &mut Stack<'_, Node>, from: u32, to: u32) -> Result<(), Full> {
    // Earlier bridges have split the angle at either end among copies.
    let facing = |first: u32, target: u32| {
        let mut copies = core::iter::successors(Some(first), |&copy| {
            Some(nodes.at(copy).note).filter(|&next| next != NONE)
        });
        copies.find(|&copy| faces(nodes, nodes.at(copy), nodes.at(target).point)).unwrap_or(first)
    };
    let (from, to) = (facing(from, to), facing(to, from));
    let (hole, outer, copies) = (nodes.at(from), nodes.at(to), nodes.count());
    nodes.push(Node { after: copies + 1, ..hole })?;
    nodes.push(Node { before: copies, ..outer })?;
    nodes.update(hole.before, |node| node.after = copies);
    nodes.update(outer.after, |node| node.before = copies + 1);
    nodes.update(from, |node| (node.before, node.note) = (to, copies));
    nodes.update(to, |node| (node.after, node.note) = (from, copies + 1));
    Ok(())
}

fn distance_squared(a: Flat, b: Flat) -> i64 {
    let (x, y) = (i64::from(a[0] - b[0]), i64::from(a[1] - b[1]));
    x * x + y * y
}

struct Finder<'a> {
    nodes: &'a [Node],
    index: &'a Index<'a>,
}

impl Finder<'_> {
    fn leaf(&self, leaf: u32) -> impl Iterator<Item = (&Node, u32)> {
        let nodes = self.nodes.get((leaf * LEAF) as usize..).unwrap_or_default();
        nodes.iter().take(LEAF as usize).zip(leaf * LEAF..)
    }

    /// Calls `visit` with each edge whose box meets `bounds`, as its first node and its end.
    fn edges_in(&self, near: u32, bounds: Bounds, mut visit: impl FnMut(u32, &Node, Flat)) {
        let mut search = self.index.search(near);
        while let Some(leaf) = search.next(|other| index::overlap(bounds, other)) {
            for (node, name) in self.leaf(leaf) {
                let end = self.nodes.at(node.after).point;
                if index::overlap(bounds, index::union([node.point; 2], [end; 2])) {
                    visit(name, node, end);
                }
            }
        }
    }

    /// The two ends of a loop's bridge, if it is a hole in something.
    fn bridge(&self, own: core::ops::Range<u32>, rings: &mut [u32]) -> Option<[u32; 2]> {
        let from = own.clone().max_by_key(|&node| self.nodes.at(node).point)?;
        let (point, mut twice_area, mut perimeter) = (self.nodes.at(from).point, 0i64, 0);
        for node in own.map(|node| self.nodes.at(node)) {
            let end = self.nodes.at(node.after).point;
            twice_area = twice_area.wrapping_add(area(point, node.point, end));
            perimeter += length(node.point, end);
        }
        if twice_area > 0 {
            return None;
        }
        if let Some(to) = self.touched(from, rings) {
            return Some([from, to]);
        }
        let to = self.nearest_visible(from)?;
        // A sliver may be an island that rounding has turned over.
        let is_sliver = twice_area >= -MARGIN * perimeter;
        (!is_sliver || faces(self.nodes, self.nodes.at(to), point)).then_some([from, to])
    }

    /// The nearer end of another ring's edge that `from` touches. Rounding may have pushed the
    /// point through that edge, from where it would see the wrong side of everything.
    fn touched(&self, from: u32, rings: &mut [u32]) -> Option<u32> {
        let (Node { point, note, .. }, mut best) = (self.nodes.at(from), None);
        self.edges_in(from, index::with_margin([point; 2]), |name, node, end| {
            if area(node.point, end, point).abs() <= MARGIN * length(node.point, end)
                && sets::root(rings, node.note) != sets::root(rings, note)
            {
                let nearer =
                    (length(node.point, point), name).min((length(end, point), node.after));
                best = Some(best.map_or(nearer, |best| nearer.min(best)));
            }
        });
        best.map(|(_, node)| node)
    }

    fn nearest_visible(&self, from: u32) -> Option<u32> {
        let mut walls = heapless::Vec::<Wall, MOST_WALLS>::new();
        let mut to = self.nearest(from, &walls)?;
        while let Some((wall, end)) = self.first_wall(from, to) {
            // What a wall's line hides but the wall does not is further away than the wall's end.
            match walls.push(wall).ok().and_then(|()| self.nearest(from, &walls)) {
                Some(next) => to = next,
                None => return Some(end),
            }
        }
        Some(to)
    }

    /// The nearest node after `from` that is behind no wall's line.
    fn nearest(&self, from: u32, walls: &[Wall]) -> Option<u32> {
        let (point, mut best) = (self.nodes.at(from).point, (i64::MAX, true, NONE));
        let mut search = self.index.search(from);
        while let Some(leaf) = search.next(|[low, high]| {
            let closest = [point[0].max(low[0]).min(high[0]), point[1].max(low[1]).min(high[1])];
            high[0] >= point[0] && distance_squared(point, closest) <= best.0
        }) {
            for (node, name) in self.leaf(leaf).filter(|(node, _)| node.point > point) {
                let distance = distance_squared(point, node.point);
                if distance <= best.0 && walls.iter().all(|&[a, b]| area(a, b, node.point) >= 0) {
                    best = best.min((distance, !faces(self.nodes, *node, point), name));
                }
            }
        }
        Some(best.2).filter(|&node| node != NONE)
    }

    /// The first edge that the way from one node to another crosses, and that edge's later end.
    fn first_wall(&self, from: u32, to: u32) -> Option<(Wall, u32)> {
        let (start, goal) = (self.nodes.at(from).point, self.nodes.at(to).point);
        let (mut first, mut share) = (None, (1, 0));
        self.edges_in(from, index::union([start; 2], [goal; 2]), |name, node, end| {
            let (before, after) = (area(node.point, end, start), area(node.point, end, goal));
            let crosses = before.signum() * after.signum() < 0
                && area(start, goal, node.point).signum() * area(start, goal, end).signum() < 0;
            if crosses && wide(before.abs(), share.1) < wide(share.0, after.abs()) {
                let wall = if before > 0 { [node.point, end] } else { [end, node.point] };
                (first, share) = (
                    Some((wall, if node.point > end { name } else { node.after })),
                    (before.abs(), after.abs()),
                );
            }
        });
        first
    }
}
