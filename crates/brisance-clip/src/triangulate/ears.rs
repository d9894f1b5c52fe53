//! Cuts corners off a ring until nothing is left.
//!
//! It first takes only ears that are well clear of everything, then any true ear, and then, for a
//! ring that crosses itself, ears that are wrong by a slack that doubles until all will do.

use brisance_arena::{Arena, Full, Slots};

use super::index::{self, Bounds, Index, LEAF};
use super::{Flat, MARGIN, Node, Sink, area, length, turns_clearly_left};

/// A node's note: whether it is in the queue, and whether it is to go to the back once more.
const IDLE: u32 = 0;
const QUEUED: u32 = 1;
const DEFERRED: u32 = 2;

/// What rounding could take away, in steps.
const CLEARANCE: i64 = 2;

/// How fussy the ear test is, in steps.
#[derive(Clone, Copy)]
struct Standard {
    /// How high an ear must be, and how far its diagonal from other points.
    clearance: i64,
    /// How far an ear may be turned over, or an edge reach into it.
    slack: i64,
}

pub struct Clipper<'a, 'b> {
    nodes: &'a mut [Node],
    index: Index<'b>,
    /// A bit for each node of the ring that may spoil an ear: all but the clearly convex.
    spoilers: &'b mut [u32],
    spoiler_count: u32,
    queue: &'b mut [u32],
    head: u32,
    queued: u32,
}

impl<'a, 'b> Clipper<'a, 'b> {
    pub fn new(
        nodes: &'a mut [Node],
        index: Index<'b>,
        arena: &mut Arena<'b>,
    ) -> Result<Self, Full> {
        let (spoilers, queue) =
            (arena.filled(index.leaves() as usize, 0)?, arena.take(nodes.len())?);
        Ok(Self { nodes, index, spoilers, spoiler_count: 0, queue, head: 0, queued: 0 })
    }

    /// Triangulates the ring through `live`.
    pub fn clip_ring(&mut self, mut live: u32, sink: &mut impl Sink) -> Result<(), Full> {
        let mut standard = Standard { clearance: CLEARANCE, slack: 0 };
        loop {
            (self.head, self.queued) = (0, 0);
            let mut node = live;
            while self.queued == 0 || node != live {
                self.review(node);
                self.enqueue(node, QUEUED);
                node = self.nodes.at(node).after;
            }
            let mut remaining = self.queued;
            while remaining > 3
                && let Some(tip) = self.dequeue()
            {
                if self.is_ear(tip, standard) {
                    live = self.cut_off(tip, standard, sink)?;
                    remaining -= 1;
                }
            }
            if remaining <= 3 {
                let Node { before, after, vertex, .. } = self.nodes.at(live);
                [before, live, after].into_iter().for_each(|node| self.set_spoiler(node, false));
                return sink.triangle([
                    self.nodes.at(before).vertex,
                    vertex,
                    self.nodes.at(after).vertex,
                ]);
            }
            // Every corner passes once the slack exceeds the width of the grid.
            let slack = if standard.clearance > 0 { 0 } else { (2 * standard.slack).max(1) };
            standard = Standard { clearance: 0, slack };
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, node: u32, note: u32) {
        let (slot, size) = (self.head + self.queued, self.queue.count());
        self.queue.set(if slot >= size { slot - size } else { slot }, node);
        self.queued += 1;
        self.nodes.update(node, |node| node.note = note);
    }

    #[inline(always)]
    fn dequeue(&mut self) -> Option<u32> {
        loop {
            self.queued = self.queued.checked_sub(1)?;
            let node = self.queue.at(self.head);
            self.head = if self.head + 1 == self.queue.count() { 0 } else { self.head + 1 };
            if self.nodes.at(node).note != DEFERRED {
                self.nodes.update(node, |node| node.note = IDLE);
                return Some(node);
            }
            self.enqueue(node, QUEUED);
        }
    }

    #[inline(always)]
    fn is_spoiler(&self, node: u32) -> bool {
        self.spoilers.at(node / LEAF) >> (node % LEAF) & 1 != 0
    }

    #[inline(always)]
    fn set_spoiler(&mut self, node: u32, is_spoiler: bool) {
        let was = self.is_spoiler(node);
        self.spoilers
            .update(node / LEAF, |bits| *bits ^= u32::from(was != is_spoiler) << (node % LEAF));
        self.spoiler_count = self.spoiler_count + u32::from(is_spoiler) - u32::from(was);
    }

    fn review(&mut self, name: u32) {
        let node = self.nodes.at(name);
        let is_convex = turns_clearly_left(
            self.nodes.at(node.before).point,
            node.point,
            self.nodes.at(node.after).point,
        );
        self.set_spoiler(name, !is_convex);
    }

    /// Emits the ear at `tip`, and gives a node that is still in the ring.
    fn cut_off(&mut self, tip: u32, standard: Standard, sink: &mut impl Sink) -> Result<u32, Full> {
        let Node { before, after, vertex, .. } = self.nodes.at(tip);
        sink.triangle([self.nodes.at(before).vertex, vertex, self.nodes.at(after).vertex])?;
        self.nodes.update(before, |node| node.after = after);
        self.nodes.update(after, |node| node.before = before);
        self.set_spoiler(tip, false);
        let is_true_ear = standard.slack == 0
            && area(
                self.nodes.at(before).point,
                self.nodes.at(tip).point,
                self.nodes.at(after).point,
            ) > 0;
        for neighbour in [before, after] {
            // A true ear only makes its neighbours more convex.
            if !is_true_ear || self.is_spoiler(neighbour) {
                self.review(neighbour);
            }
            // Neighbours wait their turn, or the triangles would be one long fan.
            if self.nodes.at(neighbour).note == IDLE {
                self.enqueue(neighbour, QUEUED);
            } else {
                self.nodes.update(neighbour, |node| node.note = DEFERRED);
            }
        }
        Ok(after)
    }

    fn is_ear(&self, tip: u32, standard: Standard) -> bool {
        let Node { before, after, point: b, .. } = self.nodes.at(tip);
        let (a, c) = (self.nodes.at(before).point, self.nodes.at(after).point);
        let ear = Ear { corners: [a, b, c], lengths: [length(a, b), length(b, c), length(c, a)] };
        let (twice_area, [ab, bc, ca]) = (area(a, b, c), ear.lengths);
        let longest = ab.max(bc).max(ca);
        if twice_area <= standard.clearance.max(standard.slack) * longest {
            // Where loops touch, two corners stand in one place and the triangle covers nothing.
            return ab.min(bc).min(ca) == 0
                || standard.slack > 0 && -twice_area <= standard.slack * longest;
        }
        if self.spoiler_count == 0 {
            return true;
        }
        let bounds = index::with_margin(index::union(index::union([a; 2], [b; 2]), [c; 2]));
        let (mut search, mut is_touched) = (self.index.search(tip), false);
        while let Some(leaf) =
            search.next(|other| index::overlap(bounds, other) && ear.may_meet(other))
        {
            let mut bits = self.spoilers.at(leaf);
            while bits != 0 {
                let name = leaf * LEAF + bits.trailing_zeros();
                bits &= bits - 1;
                let node = self.nodes.at(name);
                if index::overlap(bounds, [node.point; 2])
                    & (name != before)
                    & (name != after)
                    & (name != tip)
                    && ear.is_near(node.point)
                {
                    if self.spoils(&node, &ear, standard) {
                        return false;
                    }
                    // The two ends of a bridge stand twice in the ring, and touch nothing.
                    is_touched |= [before, tip, after]
                        .iter()
                        .all(|&own| self.nodes.at(own).vertex != node.vertex);
                }
            }
        }
        // Where the inside has no width, an empty triangle between two edges can be outside.
        !is_touched || twice_area <= MARGIN * longest || self.winding(tip, ear.middle()) > 0
    }

    #[inline(never)]
    fn spoils(&self, node: &Node, ear: &Ear, standard: Standard) -> bool {
        let [a, _, c] = ear.corners;
        let is_on_diagonal = area(c, a, node.point).abs() <= standard.clearance * ear.lengths[2]
            && node.point != a
            && node.point != c;
        is_on_diagonal && standard.slack == 0
            || [node.before, node.after]
                .into_iter()
                .any(|end| ear.is_entered_by(node.point, self.nodes.at(end).point, standard.slack))
    }

    /// How often the ring through `first` winds round a point.
    #[cold]
    fn winding(&self, first: u32, point: Flat) -> i32 {
        let (mut from, mut winding) = (self.nodes.at(first), 0);
        loop {
            let to = self.nodes.at(from.after);
            let rise = i32::from(to.point[1] > point[1]) - i32::from(from.point[1] > point[1]);
            if area(from.point, to.point, point).signum() == rise.into() {
                winding += rise;
            }
            if from.after == first {
                return winding;
            }
            from = to;
        }
    }
}

/// An anticlockwise triangle. Its last side is the diagonal.
struct Ear {
    corners: [Flat; 3],
    lengths: [i64; 3],
}

impl Ear {
    /// How far a point is inside each side, times that side's length.
    #[inline(always)]
    fn depths(&self, point: Flat) -> [i64; 3] {
        let [a, b, c] = self.corners;
        [area(a, b, point), area(b, c, point), area(c, a, point)]
    }

    #[inline(always)]
    fn is_near(&self, point: Flat) -> bool {
        self.depths(point)
            .into_iter()
            .zip(self.lengths)
            .all(|(depth, length)| depth >= -MARGIN * length)
    }

    fn middle(&self) -> Flat {
        let [a, b, c] = self.corners;
        [(a[0] + b[0] + c[0]) / 3, (a[1] + b[1] + c[1]) / 3]
    }

    /// False if the box is clear outside one side.
    #[inline(always)]
    fn may_meet(&self, [low, high]: Bounds) -> bool {
        let [a, b, c] = self.corners;
        let reaches = |from: Flat, to: Flat, length: i64| {
            let deepest = [
                if to[1] < from[1] { high[0] } else { low[0] },
                if to[0] > from[0] { high[1] } else { low[1] },
            ];
            area(from, to, deepest) >= -MARGIN * length
        };
        reaches(c, a, self.lengths[2])
            && reaches(a, b, self.lengths[0])
            && reaches(b, c, self.lengths[1])
    }

    /// Whether an edge comes more than `slack` inside: neither a side's line nor its own parts them.
    fn is_entered_by(&self, from: Flat, to: Flat, slack: i64) -> bool {
        let sides = self.depths(from).into_iter().zip(self.depths(to)).zip(self.lengths);
        let ([a, b, c], reach) =
            (self.corners.map(|corner| area(from, to, corner)), slack * length(from, to));
        sides.into_iter().all(|((from, to), length)| from.max(to) > slack * length)
            && (from == to || a.max(b).max(c) > reach && a.min(b).min(c) < -reach)
    }
}
