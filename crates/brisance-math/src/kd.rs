//! An order in which near items are near in space, and the tree that it implies.
//!
//! The tree needs no links. A node is a run of leaves whose nominal length is a power of two and
//! whose start is a multiple of that length; the last run of each length may be cut short.

use core::cell::Cell;

use brisance_arena::Slots;
use bytemuck::{Pod, Zeroable, cast};

use crate::random;

/// A point, and what it stands for.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Item {
    /// Where it is.
    pub point: [i32; 3],
    /// Its name, which no other item has.
    pub index: u32,
}

/// Orders the items as a k-d tree: each run longer than `leaf`, a power of two, is halved across
/// its longest side.
#[inline(never)]
pub fn sort(items: &mut [Item], leaf: usize) {
    let mut width = items.len().checked_next_power_of_two().unwrap_or(0);
    while width > leaf {
        for run in items.chunks_mut(width).filter(|run| run.len() > width / 2) {
            select(run, width / 2, longest_axis(run));
        }
        width /= 2;
    }
}

fn longest_axis(items: &[Item]) -> u32 {
    let (mut low, mut high) = ([i32::MAX; 3], [i32::MIN; 3]);
    for item in items {
        for ((low, high), value) in low.iter_mut().zip(&mut high).zip(item.point) {
            (*low, *high) = (value.min(*low), value.max(*high));
        }
    }
    let (x, y, z) = (high[0].abs_diff(low[0]), high[1].abs_diff(low[1]), high[2].abs_diff(low[2]));
    if x >= y.max(z) { 0 } else { 1 + u32::from(z > y) }
}

/// Moves the `count` lowest items along `axis` to the front, by quickselect.
fn select(mut items: &mut [Item], mut count: usize, axis: u32) {
    let key = |item: &Item| key(item.point.at(axis % 3), item.index);
    let mut seed = items.count();
    while 0 < count && count < items.len() {
        // A pivot by chance, since meshes and lattices come in orders that defeat a fixed one.
        let Some(pivot) = items.get(random::below(&mut seed, items.count()) as usize).map(key)
        else {
            return;
        };
        let lower = partition(items, axis, pivot);
        let Some((front, back)) = items.split_at_mut_checked(lower) else { return };
        (count, items) =
            if front.len() <= count { (count - front.len(), back) } else { (count, front) };
    }
}

/// A coordinate, and for ties the index, as one number.
#[inline(always)]
fn key(coordinate: i32, index: u32) -> i64 {
    i64::from(coordinate) << 32 | i64::from(index)
}

/// Moves the items under `pivot` to the front by Lomuto's swaps, and counts them.
#[inline(always)]
fn partition(items: &mut [Item], axis: u32, pivot: i64) -> usize {
    // As cells and as plain numbers, two swap in registers with no test of whether they are one.
    let words: &mut [[u32; 4]] = bytemuck::try_cast_slice_mut(items).unwrap_or_default();
    let (items, mut lower) = (Cell::from_mut(words).as_slice_of_cells(), 0);
    for item in items {
        let Some(other) = items.get(lower) else { break };
        let words = item.as_array_of_cells();
        let coordinate = words.get(axis as usize % 3).map_or(0, Cell::get);
        lower += usize::from(key(coordinate as i32, words[3].get()) < pivot);
        let ([a, b], [c, d]): ([u64; 2], [u64; 2]) = (cast(item.get()), cast(other.get()));
        item.set(cast([c, d]));
        other.set(cast([a, b]));
    }
    lower
}

/// A node of the tree over some number of leaves.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    start: u32,
    level: u32,
    leaves: u32,
}

impl Node {
    /// How many nodes a tree has.
    pub const fn count(leaves: usize) -> usize {
        (2 * leaves).saturating_sub(1)
    }

    /// The run at `start` of nominal length 2^`level`, or the child that has all of its leaves.
    #[inline]
    fn at(start: u32, level: u32, leaves: u32) -> Option<Self> {
        let last = leaves.checked_sub(start + 1)?;
        // The bits in `last` are the levels that so many leaves need.
        Some(Self { start, level: level.min(32 - last.leading_zeros()), leaves })
    }

    /// The node of all the leaves, if there are any.
    #[inline]
    pub fn root(leaves: u32) -> Option<Self> {
        Self::at(0, 31, leaves)
    }

    /// Calls `visit` with the slots of each inner node and of its two children, children first.
    pub fn bottom_up(leaves: u32, visit: &mut dyn FnMut(u32, u32, u32)) {
        for level in 1..Self::root(leaves).map_or(0, |root| root.level + 1) {
            let (mut start, half) = (0, 1 << (level - 1));
            while let Some(right) = Self::at(start + half, level - 1, leaves) {
                let node = Self { start, level, leaves };
                visit(node.slot(), Self { level: level - 1, ..node }.slot(), right.slot());
                start += 2 * half;
            }
        }
    }

    /// Its place in an array of all nodes. Leaf `k` has slot `2 * k`.
    #[inline]
    pub fn slot(self) -> u32 {
        2 * self.start + (1 << self.level) - 1
    }

    /// Its leaves.
    #[inline]
    pub fn leaves(self) -> core::ops::Range<u32> {
        self.start..self.leaves.min(self.start + (1 << self.level))
    }

    /// Its lower child, unless it is a leaf.
    #[inline]
    pub fn first_child(self) -> Option<Self> {
        Some(Self { level: self.level.checked_sub(1)?, ..self })
    }

    /// Its lower and its higher child, unless it is a leaf.
    #[inline]
    pub fn children(self) -> Option<[Self; 2]> {
        let lower = self.first_child()?;
        Some([lower, Self::at(self.start + (1 << lower.level), lower.level, self.leaves)?])
    }

    /// The largest node that begins where this one ends.
    #[cfg_attr(not(small), inline)]
    #[cfg_attr(small, inline(never))]
    pub fn next(self) -> Option<Self> {
        let start = self.start + (1 << self.level);
        Self::at(start, start.trailing_zeros(), self.leaves)
    }

    /// The level of its parent, for a node that [`Node::next`] gave. Leaves have level zero.
    #[inline]
    pub fn parent_level(self) -> u32 {
        self.start.trailing_zeros() + 1
    }

    /// Its level.
    #[inline]
    pub fn level(self) -> u32 {
        self.level
    }
}
