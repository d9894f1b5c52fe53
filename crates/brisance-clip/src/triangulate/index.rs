//! Finds the nodes near a place. Neighbours in a loop are near each other, and loops come in the
//! solid's spatial order, so a tree of boxes over runs of nodes needs no sorting.

use brisance_arena::{Arena, Full, Slots};
use brisance_math::kd::Node as Branch;

use super::{Flat, Node};

/// Nodes in a leaf: one for each bit of a word.
pub const LEAF: u32 = 32;

/// A box as its lowest and highest corner.
pub type Bounds = [Flat; 2];

#[cfg_attr(small, inline(never))]
pub fn including([low, high]: Bounds, point: Flat) -> Bounds {
    [[low[0].min(point[0]), low[1].min(point[1])], [high[0].max(point[0]), high[1].max(point[1])]]
}

pub fn overlap([low, high]: &Bounds, [other_low, other_high]: &Bounds) -> bool {
    // The OR is negative if any of the four is.
    (other_high[0] - low[0])
        | (other_high[1] - low[1])
        | (high[0] - other_low[0])
        | (high[1] - other_low[1])
        >= 0
}

pub fn grown([low, high]: Bounds, by: i32) -> Bounds {
    [[low[0] - by, low[1] - by], [high[0] + by, high[1] + by]]
}

pub struct Index<'a> {
    boxes: &'a mut [Bounds],
    leaves: u32,
}

/// How far a search has come.
pub struct Cursor(Option<Branch>);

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

    /// Boxes each node together with the edge that leaves it. A lone leaf needs no box.
    pub fn rebuild(&mut self, nodes: &[Node]) {
        self.leaves = nodes.count().div_ceil(LEAF);
        if self.leaves == 1 {
            return;
        }
        for (node, name) in nodes.iter().zip(0u32..) {
            self.boxes.update(name / LEAF * 2, |bounds| {
                let so_far =
                    if name % LEAF == 0 { [node.point; 2] } else { including(*bounds, node.point) };
                *bounds = including(so_far, nodes.at(node.after).point);
            });
        }
        Branch::bottom_up(self.leaves, &mut |parent, left, right| {
            let [low, high] = self.boxes.at(right);
            self.boxes.set(parent, including(including(self.boxes.at(left), low), high));
        });
    }

    #[inline(always)]
    pub fn search(&self) -> Cursor {
        Cursor(Branch::root(self.leaves))
    }

    /// The next leaf whose box meets `bounds`, which may shrink between calls. `may_meet` is a finer
    /// test, which is tried only on large branches.
    pub fn next(
        &self,
        cursor: &mut Cursor,
        bounds: &Bounds,
        may_meet: &dyn Fn(&Bounds) -> bool,
    ) -> Option<u32> {
        if self.leaves == 1 {
            return cursor.0.take().map(|_| 0);
        }
        loop {
            let branch = cursor.0?;
            let own = self.boxes.get(branch.slot() as usize)?;
            let is_wanted = overlap(own, bounds) && (self.leaves < 16 || may_meet(own));
            let child = branch.first_child().filter(|_| is_wanted);
            cursor.0 = child.or_else(|| branch.next());
            if is_wanted && child.is_none() {
                return Some(branch.leaves().start);
            }
        }
    }
}
