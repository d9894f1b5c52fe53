//! Finds the nodes near a place. Neighbours in a loop are near each other, and loops come in the
//! solid's spatial order, so a tree of boxes over runs of nodes needs no sorting.

use brisance_arena::spatial::Node as Branch;
use brisance_arena::{Arena, Full, Slots};

use super::{Flat, Node};

/// Nodes in a leaf: one for each bit of a word.
pub const LEAF: u32 = 32;

/// A box as its lowest and highest corner.
pub type Bounds = [Flat; 2];

#[inline(always)]
pub fn union([low, high]: Bounds, [other_low, other_high]: Bounds) -> Bounds {
    [
        [low[0].min(other_low[0]), low[1].min(other_low[1])],
        [high[0].max(other_high[0]), high[1].max(other_high[1])],
    ]
}

#[inline(always)]
pub fn overlap([low, high]: Bounds, [other_low, other_high]: Bounds) -> bool {
    (low[0] <= other_high[0])
        & (low[1] <= other_high[1])
        & (other_low[0] <= high[0])
        & (other_low[1] <= high[1])
}

#[inline(always)]
pub fn with_margin([low, high]: Bounds) -> Bounds {
    let by = super::MARGIN as i32;
    [[low[0] - by, low[1] - by], [high[0] + by, high[1] + by]]
}

pub struct Index<'a> {
    boxes: &'a mut [Bounds],
    leaves: u32,
}

impl<'a> Index<'a> {
    pub fn new(most_nodes: usize, arena: &mut Arena<'a>) -> Result<Self, Full> {
        Ok(Self {
            boxes: arena.take(Branch::count(most_nodes.div_ceil(LEAF as usize)))?,
            leaves: 0,
        })
    }

    pub fn leaves(&self) -> u32 {
        self.leaves
    }

    /// Boxes each node together with the edge that leaves it.
    pub fn rebuild(&mut self, nodes: &[Node]) {
        self.leaves = nodes.count().div_ceil(LEAF);
        if self.leaves == 1 {
            return;
        }
        for (run, leaf) in nodes.chunks(LEAF as usize).zip(0..) {
            let edges =
                run.iter().map(|node| union([node.point; 2], [nodes.at(node.after).point; 2]));
            self.boxes.set(2 * leaf, edges.fold([[i32::MAX; 2], [i32::MIN; 2]], union));
        }
        Branch::bottom_up(self.leaves, |parent, left, right| {
            self.boxes.set(parent, union(self.boxes.at(left), self.boxes.at(right)));
        });
    }

    /// A search that starts at the leaf of `node`, which it always gives, and works outwards.
    #[inline(always)]
    pub fn search(&self, node: u32) -> Search<'_, impl Iterator<Item = Branch> + use<>> {
        Search {
            boxes: self.boxes,
            home: node / LEAF,
            tops: Branch::around(node / LEAF, self.leaves),
            next: None,
            end: 0,
        }
    }
}

pub struct Search<'a, Tops> {
    boxes: &'a [Bounds],
    home: u32,
    tops: Tops,
    next: Option<Branch>,
    /// The leaf at which the current top ends.
    end: u32,
}

impl<Tops: Iterator<Item = Branch>> Search<'_, Tops> {
    /// The next leaf whose box, and whose ancestors' boxes, `wanted` accepts.
    #[inline(always)]
    pub fn next(&mut self, wanted: impl Fn(Bounds) -> bool) -> Option<u32> {
        loop {
            let branch = match self.next.filter(|next| next.leaves().start < self.end) {
                Some(branch) => branch,
                None => self.tops.next().inspect(|top| self.end = top.leaves().end)?,
            };
            let is_wanted = branch.slot() == 2 * self.home || wanted(self.boxes.at(branch.slot()));
            let child = branch.first_child().filter(|_| is_wanted);
            self.next = child.or_else(|| branch.next());
            if is_wanted && child.is_none() {
                return Some(branch.leaves().start);
            }
        }
    }
}
