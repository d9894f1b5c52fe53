//! Nearest sites, with no memory: the sites themselves are put in the order of a k-d tree.
//!
//! The middle site of a range splits it, along an axis that its depth decides.

use brisance_arena::Slots;
use brisance_math::Vec3;
use heapless::Vec;

/// More than the depth of a balanced tree of 2^32 sites.
const DEPTH: usize = 34;
/// A range this short is searched whole.
const LEAF: u32 = 8;

#[derive(Clone, Copy)]
struct Range {
    start: u32,
    end: u32,
    depth: u32,
}

impl Range {
    fn middle(self) -> u32 {
        self.start + (self.end - self.start) / 2
    }

    fn halves(self) -> (Self, Self) {
        let deeper = Self { depth: self.depth + 1, ..self };
        (Self { end: self.middle(), ..deeper }, Self { start: self.middle() + 1, ..deeper })
    }

    fn is_leaf(self) -> bool {
        self.end - self.start <= LEAF
    }
}

/// The two sites nearest to a point.
pub(super) struct Nearest {
    pub index: u32,
    squared: f32,
    pub second_squared: f32,
}

pub(super) struct Tree {
    axes: [u8; DEPTH],
}

impl Tree {
    /// Reorders `sites`, which lie in a box of this size.
    pub(super) fn arrange(size: Vec3, sites: &mut [[f32; 3]]) -> Self {
        let mut size = size.to_array();
        let axes = [(); DEPTH].map(|()| {
            let longest = (0..3).fold(0, |a, b| if size.at(b) > size.at(a) { b } else { a });
            size.update(longest, |side| *side *= 0.5);
            longest as u8
        });
        let tree = Self { axes };
        let mut waiting = Vec::<Range, DEPTH>::new();
        let _ = waiting.push(Range { start: 0, end: sites.count(), depth: 0 });
        while let Some(mut range) = waiting.pop() {
            while !range.is_leaf() {
                split(sites, range, tree.axis(range));
                let (low, high) = range.halves();
                let _ = waiting.push(high);
                range = low;
            }
        }
        tree
    }

    fn axis(&self, range: Range) -> u32 {
        self.axes.at(range.depth).into()
    }

    /// Exact until sites are moved, and nearly so while they have moved little.
    pub(super) fn nearest(&self, sites: &[[f32; 3]], point: Vec3) -> Nearest {
        let mut best = Nearest { index: 0, squared: f32::MAX, second_squared: f32::MAX };
        let offer = |best: &mut Nearest, index: u32| {
            let squared = (Vec3::from(sites.at(index)) - point).length_squared();
            if squared < best.squared {
                *best = Nearest { index, squared, second_squared: best.squared };
            } else if squared < best.second_squared {
                best.second_squared = squared;
            }
        };
        let mut waiting = Vec::<(Range, f32), DEPTH>::new();
        let _ = waiting.push((Range { start: 0, end: sites.count(), depth: 0 }, 0.0));
        while let Some((mut range, least)) = waiting.pop() {
            if least >= best.second_squared {
                continue;
            }
            while !range.is_leaf() {
                let (axis, (low, high)) = (self.axis(range), range.halves());
                offer(&mut best, range.middle());
                let beyond = point.to_array().at(axis) - sites.at(range.middle()).at(axis);
                let (near, far) = if beyond < 0.0 { (low, high) } else { (high, low) };
                let _ = waiting.push((far, beyond * beyond));
                range = near;
            }
            (range.start..range.end).for_each(|index| offer(&mut best, index));
        }
        best
    }
}

/// Hoare's selection: puts the median in the middle, with none greater before it or less after.
///
/// Its swaps decide the order of the sites, which no release may change. The selection in
/// `brisance_math::kd` swaps differently, and fixes the order of a solid's triangles in its turn.
fn split(sites: &mut [[f32; 3]], range: Range, axis: u32) {
    let middle = range.middle();
    let (mut first, mut last) = (range.start, range.end - 1);
    while first < last {
        let pivot = sites.at(middle).at(axis);
        // `end` is one past its site, so that it cannot go below zero.
        let (mut start, mut end) = (first, last + 1);
        while start < end {
            while start < last && sites.at(start).at(axis) < pivot {
                start += 1;
            }
            while end - 1 > first && pivot < sites.at(end - 1).at(axis) {
                end -= 1;
            }
            if start < end {
                let (a, b) = (sites.at(start), sites.at(end - 1));
                sites.set(start, b);
                sites.set(end - 1, a);
                (start, end) = (start + 1, end - 1);
            }
        }
        if end <= middle {
            first = start;
        }
        if middle < start {
            last = end.saturating_sub(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::random::Random;
    use super::*;

    #[test]
    fn agrees_with_trying_every_site() {
        let mut random = Random::new(1);
        let mut all = [[0.0; 3]; 300];
        // Few distinct values make ties.
        for (count, values) in [(1, 9), (2, 9), (9, 2), (10, 1), (77, 4), (300, 3), (300, 9999)] {
            let sites = &mut all[..count];
            sites.fill_with(|| [(); 3].map(|()| random.below(values) as f32 / values as f32));
            let tree = Tree::arrange(Vec3::new(1.0, 1.0, 1.0), sites);
            for _ in 0..200 {
                let point = random.point();
                let mut squares = [f32::MAX; 300];
                for (square, &site) in squares.iter_mut().zip(sites.iter()) {
                    *square = (Vec3::from(site) - point).length_squared();
                }
                let found = tree.nearest(sites, point);
                let own = squares[found.index as usize];
                squares.sort_unstable_by(f32::total_cmp);
                assert_eq!([own, found.second_squared], squares[..2]);
            }
        }
    }
}
