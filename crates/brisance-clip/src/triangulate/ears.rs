//! Cuts corners off a ring until nothing is left.
//!
//! It first takes only ears that are well clear of everything, then any true ear, and then, for a
//! ring that crosses itself, ears that are wrong by a slack that doubles until all will do.

use brisance_arena::sets::members;
use brisance_arena::{Arena, Full, NONE, Slots};
use bytemuck::{Pod, Zeroable};

use super::buckets::Buckets;
use super::index::{self, Bounds, Index, LEAF};
use super::{Flat, MARGIN, Node, Sink, area, length, strip};

/// What rounding could take away, in steps.
const CLEARANCE: i32 = 2;

/// A bit for each node of a leaf.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Leaf {
    /// Those of the ring that may spoil an ear: all but the clearly convex.
    spoilers: u32,
    /// Those that may have become ears since they were last tried.
    untried: u32,
    /// The next leaf in the queue of those with untried nodes; [`NONE`] if it is not queued.
    next: u32,
}

pub struct Clipper<'a, 'b> {
    nodes: &'a mut [Node],
    index: Index<'b>,
    buckets: Option<Buckets<'b>>,
    leaves: &'b mut [Leaf],
    /// The first and last leaf of the queue. The last one's `next` is itself.
    queue: Option<(u32, u32)>,
    /// How high an ear must be, and how far its diagonal from other points.
    clearance: i32,
    /// How far an ear may be turned over, or an edge reach into it.
    slack: i32,
}

impl<'a, 'b> Clipper<'a, 'b> {
    pub fn new(
        nodes: &'a mut [Node],
        index: Index<'b>,
        arena: &mut Arena<'b>,
    ) -> Result<Self, Full> {
        let leaves =
            arena.filled(index.leaves() as usize, Leaf { spoilers: 0, untried: 0, next: NONE })?;
        let buckets = Buckets::new(nodes, arena);
        Ok(Self { nodes, index, buckets, leaves, queue: None, clearance: 0, slack: 0 })
    }

    /// Triangulates the ring through `live`.
    #[inline(never)]
    pub fn clip_ring(&mut self, mut live: u32, sink: &mut impl Sink) -> Result<(), Full> {
        (self.clearance, self.slack) = (CLEARANCE, 0);
        loop {
            let (mut node, mut remaining) = (live, 0);
            while remaining == 0 || node != live {
                (node, remaining) = (self.review(node), remaining + 1);
            }
            while let Some((leaf, mut turn)) = self.dequeue() {
                while turn != 0 && remaining > 2 {
                    // Takes the lowest bit out of the set.
                    let tip = leaf * LEAF + turn.trailing_zeros();
                    turn &= turn - 1;
                    let Node { before, after, vertex, .. } = self.nodes.at(tip);
                    if remaining > 3 && !self.is_ear(tip) {
                        continue;
                    }
                    sink.triangle(
                        self.nodes.at(before).vertex,
                        vertex,
                        self.nodes.at(after).vertex,
                    )?;
                    self.nodes.update(before, |node| node.after = after);
                    self.nodes.update(after, |node| node.before = before);
                    self.forget(tip);
                    (live, remaining) = (after, remaining - 1);
                    for neighbour in [before, after] {
                        // Neighbours wait for the next turn, or the triangles would be one long fan.
                        turn &= !(u32::from(neighbour / LEAF == leaf) << (neighbour % LEAF));
                        if remaining > 2 {
                            self.review(neighbour);
                        } else {
                            self.forget(neighbour);
                        }
                    }
                }
            }
            if remaining <= 2 {
                return Ok(());
            }
            // Every corner passes once the slack exceeds the width of the grid.
            self.slack = if self.clearance > 0 { 0 } else { (2 * self.slack).max(1) };
            self.clearance = 0;
        }
    }

    /// The next leaf with untried nodes, and those nodes.
    fn dequeue(&mut self) -> Option<(u32, u32)> {
        let (first, last) = self.queue?;
        let leaf = self.leaves.get_mut(first as usize)?;
        self.queue = (first != last).then_some((leaf.next, last));
        leaf.next = NONE;
        Some((first, core::mem::take(&mut leaf.untried)))
    }

    fn forget(&mut self, node: u32) {
        self.leaves.update(node / LEAF, |leaf| {
            leaf.spoilers &= !(1 << (node % LEAF));
            leaf.untried &= !(1 << (node % LEAF));
        });
    }

    /// Notes whether a node can be an ear or spoil one, and gives the node after it.
    fn review(&mut self, name: u32) -> u32 {
        let Node { before, after, point, .. } = self.nodes.at(name);
        let (a, c) = (self.nodes.at(before).point, self.nodes.at(after).point);
        let (twice_area, span) = (area(a, point, c), length(a, c) + MARGIN);
        let (home, bit) = (name / LEAF, name % LEAF);
        let Some(leaf) = self.leaves.get_mut(home as usize) else { return after };
        leaf.spoilers =
            leaf.spoilers & !(1 << bit) | u32::from(twice_area <= strip(MARGIN, span)) << bit;
        leaf.untried |= u32::from(twice_area >= 0 || self.slack > 0) << bit;
        if leaf.next == NONE {
            leaf.next = home;
            let (first, last) = self.queue.unwrap_or((home, home));
            self.leaves.update(last, |last| last.next = home);
            self.queue = Some((first, home));
        }
        after
    }

    fn is_ear(&self, tip: u32) -> bool {
        let Node { before, after, point: b, .. } = self.nodes.at(tip);
        let (a, c) = (self.nodes.at(before).point, self.nodes.at(after).point);
        let (ear, [low, high]) = (Ear([a, b, c]), index::including(index::including([a; 2], b), c));
        let (twice_area, longest) = (area(a, b, c), (high[0] - low[0]).max(high[1] - low[1]));
        if twice_area <= strip(self.clearance.max(self.slack), longest) {
            // Where loops touch, two corners stand in one place and the triangle covers nothing.
            return a == b
                || b == c
                || c == a
                || self.slack > 0 && -twice_area <= strip(self.slack, longest);
        }
        let (bounds, mut is_touched) = (index::grown([low, high], MARGIN), false);
        let is_spoilt = self.any_spoiler(&ear, &bounds, &mut |name, node| {
            if name == before || name == tip || name == after || !ear.may_meet(&[node.point; 2]) {
                return false;
            }
            // The two ends of a bridge stand twice in the ring, and touch nothing.
            is_touched |=
                [before, tip, after].iter().all(|&own| self.nodes.at(own).vertex != node.vertex);
            self.spoils(node, &ear)
        });
        if is_spoilt {
            return false;
        }
        // Where the inside has no width, an empty triangle between two edges can be outside.
        !is_touched || twice_area <= strip(MARGIN, longest) || self.winding(tip, ear.middle()) > 0
    }

    /// Whether `holds` for any node in `bounds` that may spoil the ear.
    #[inline(always)]
    fn any_spoiler(
        &self,
        ear: &Ear,
        bounds: &Bounds,
        holds: &mut impl FnMut(u32, &Node) -> bool,
    ) -> bool {
        let mut holds = |name: u32| {
            let node = self.nodes.get(name as usize);
            node.is_some_and(|node| index::overlap(bounds, &[node.point; 2]) && holds(name, node))
        };
        // A device has none, and this keeps their code out of its flash.
        let buckets = self.buckets.as_ref().filter(|_| !cfg!(small));
        if let Some(runs) = buckets.and_then(|buckets| buckets.near(*bounds)) {
            let is_spoiler =
                |name: &u32| self.leaves.at(name / LEAF).spoilers >> (name % LEAF) & 1 != 0;
            return runs.flatten().copied().filter(is_spoiler).any(holds);
        }
        let mut cursor = self.index.search();
        while let Some(leaf) = self.index.next(&mut cursor, bounds, &|other| ear.may_meet(other)) {
            if members(self.leaves.at(leaf).spoilers).any(|bit| holds(leaf * LEAF + bit)) {
                return true;
            }
        }
        false
    }

    #[inline(never)]
    fn spoils(&self, node: &Node, ear: &Ear) -> bool {
        let Ear([a, _, c]) = *ear;
        let is_on_diagonal = area(c, a, node.point).abs() <= strip(self.clearance, length(c, a))
            && node.point != a
            && node.point != c;
        let enters = |end| ear.is_entered_by(node.point, self.nodes.at(end).point, self.slack);
        is_on_diagonal && self.slack == 0 || enters(node.before) || enters(node.after)
    }

    /// How often the ring through `first` winds round a point.
    #[cold]
    fn winding(&self, first: u32, point: Flat) -> i32 {
        let (mut name, mut winding) = (first, 0);
        loop {
            let Node { point: from, after, .. } = self.nodes.at(name);
            let to = self.nodes.at(after).point;
            let rise = i32::from(to[1] > point[1]) - i32::from(from[1] > point[1]);
            if area(from, to, point).signum() == rise.into() {
                winding += rise;
            }
            name = after;
            if name == first {
                return winding;
            }
        }
    }
}

/// An anticlockwise triangle. Its diagonal runs from the last corner to the first.
struct Ear([Flat; 3]);

impl Ear {
    /// Whether `holds` for each side, the diagonal first.
    #[inline(always)]
    fn all_sides(&self, mut holds: impl FnMut(Flat, Flat) -> bool) -> bool {
        let mut from = self.0[2];
        self.0.iter().all(|&to| holds(core::mem::replace(&mut from, to), to))
    }

    fn middle(&self) -> Flat {
        let Self([a, b, c]) = *self;
        [(a[0] + b[0] + c[0]) / 3, (a[1] + b[1] + c[1]) / 3]
    }

    /// False if the box is clear outside one side.
    #[inline(never)]
    fn may_meet(&self, [low, high]: &Bounds) -> bool {
        self.all_sides(|from, to| {
            let deepest = [
                if to[1] < from[1] { high[0] } else { low[0] },
                if to[0] > from[0] { high[1] } else { low[1] },
            ];
            area(from, to, deepest) >= -strip(MARGIN, length(from, to))
        })
    }

    /// Whether an edge comes more than `slack` inside: neither a side's line nor its own parts them.
    #[inline(never)]
    fn is_entered_by(&self, start: Flat, end: Flat, slack: i32) -> bool {
        let (reach, mut has_left, mut has_right) = (strip(slack, length(start, end)), false, false);
        self.all_sides(|from, to| {
            has_left |= area(start, end, to) > reach;
            has_right |= area(start, end, to) < -reach;
            area(from, to, start).max(area(from, to, end)) > strip(slack, length(from, to))
        }) && (start == end || has_left && has_right)
    }
}
