//! The bounding volume hierarchy over a solid's triangles, in the layout of [`brisance_math::kd`].

use core::ops::Range;

use brisance_arena::Slots;
use brisance_arena::le::U32;
use brisance_math::exact::Point;
use brisance_math::kd::Node;

use super::format::{CoarseBox, FIRST_USE, Vertex};

/// Triangles in a leaf.
pub const LEAF: u32 = 4;

/// A box as its lowest and highest corner.
pub type Bounds = [Point; 2];

pub const EMPTY: Bounds = [[i32::MAX; 3], [i32::MIN; 3]];

#[cfg_attr(small, inline(never))]
pub fn include([low, high]: &mut Bounds, point: &Point) {
    *low = [low[0].min(point[0]), low[1].min(point[1]), low[2].min(point[2])];
    *high = [high[0].max(point[0]), high[1].max(point[1]), high[2].max(point[2])];
}

pub fn around(points: impl IntoIterator<Item = Point>) -> Bounds {
    let mut bounds = EMPTY;
    points.into_iter().for_each(|point| include(&mut bounds, &point));
    bounds
}

pub fn overlap([low, high]: Bounds, [other_low, other_high]: Bounds) -> bool {
    let ordered =
        |low: Point, high: Point| (low[0] <= high[0]) & (low[1] <= high[1]) & (low[2] <= high[2]);
    ordered(low, other_high) & ordered(other_low, high)
}

#[cfg_attr(small, inline(never))]
pub fn grown([low, high]: Bounds, by: i32) -> Bounds {
    [[low[0] - by, low[1] - by, low[2] - by], [high[0] + by, high[1] + by, high[2] + by]]
}

/// The box of a leaf's triangles.
pub fn leaf_box(corners: &[[U32; 3]], vertices: &[Vertex]) -> CoarseBox {
    let points =
        corners.as_flattened().iter().map(|corner| vertices.at(corner.get() & !FIRST_USE).point());
    CoarseBox::around(around(points))
}

/// The box of an inner node.
#[inline(never)]
pub fn parent_box(boxes: &[CoarseBox], children: [u32; 2]) -> CoarseBox {
    let mut bounds = EMPTY;
    for child in children.iter().filter_map(|&child| boxes.get(child as usize)) {
        child.get().iter().for_each(|corner| include(&mut bounds, corner));
    }
    CoarseBox::around(bounds)
}

/// What a search is looking for.
pub trait Cull {
    /// Which of `tests` a box leaves open, or `None` to pass the box by.
    fn cull(&self, bounds: &CoarseBox, tests: u32) -> Option<u32>;
}

impl<F: Fn(Bounds, u32) -> Option<u32>> Cull for F {
    fn cull(&self, bounds: &CoarseBox, tests: u32) -> Option<u32> {
        self(bounds.get(), tests)
    }
}

/// Looks for what may overlap a box, which it holds in the units of the tree's own.
pub struct Meeting(Bounds);

impl Meeting {
    pub fn new([low, high]: Bounds) -> Self {
        let up = |value: i32| (value + (1 << CoarseBox::SHIFT) - 1) >> CoarseBox::SHIFT;
        Self([low.map(up), high.map(|value| value >> CoarseBox::SHIFT)])
    }

    /// Whether `test` holds for any triangle of the leaves that meet the box. With no tests to
    /// carry, this is far cheaper than a [`Search`].
    #[cfg_attr(not(small), inline(always))]
    #[cfg_attr(small, inline(never))]
    pub fn any(
        &self,
        boxes: &[CoarseBox],
        triangles: u32,
        test: &mut dyn FnMut(u32) -> bool,
    ) -> bool {
        let mut next = Node::root(triangles.div_ceil(LEAF));
        while let Some(node) = next {
            if boxes.get(node.slot() as usize).is_some_and(|bounds| bounds.meets(&self.0)) {
                next = node.first_child();
                if next.is_some() {
                    continue;
                }
                let first = node.leaves().start * LEAF;
                if (first..triangles.min(first + LEAF)).any(&mut *test) {
                    return true;
                }
            }
            next = node.next();
        }
        false
    }
}

impl Cull for Meeting {
    #[inline(always)]
    fn cull(&self, bounds: &CoarseBox, tests: u32) -> Option<u32> {
        overlap(bounds.coarse(), self.0).then_some(tests)
    }
}

/// A search of the tree, which meets triangles in rising order.
///
/// It carries a set of tests, as bits, that a box has not yet settled for everything inside it.
pub struct Search<'a> {
    boxes: &'a [CoarseBox],
    triangles: u32,
    next: Option<Node>,
    /// The open tests of the last node entered at each level.
    open: [u32; 27],
}

impl<'a> Search<'a> {
    #[inline(always)]
    pub fn new(boxes: &'a [CoarseBox], triangles: u32, tests: u32) -> Self {
        Self { boxes, triangles, next: Node::root(triangles.div_ceil(LEAF)), open: [tests; 27] }
    }

    /// The next run of triangles, and the tests still open for them. A box with no open test is
    /// taken whole.
    #[cfg_attr(not(small), inline(always))]
    #[cfg_attr(small, inline(never))]
    pub fn next(&mut self, wanted: &dyn Cull) -> Option<(Range<u32>, u32)> {
        loop {
            let mut node = self.next?;
            let mut tests = self.open.at(node.parent_level().min(26));
            while let Some(open) = wanted.cull(self.boxes.get(node.slot() as usize)?, tests) {
                let Some(child) = node.first_child().filter(|_| open != 0) else {
                    self.next = node.next();
                    let leaves = node.leaves();
                    return Some((
                        leaves.start * LEAF..self.triangles.min(leaves.end * LEAF),
                        open,
                    ));
                };
                self.open.set(node.level(), open);
                (node, tests) = (child, open);
            }
            self.next = node.next();
        }
    }
}
