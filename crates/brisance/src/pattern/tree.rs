//! Nearest sites, with no memory: the sites themselves are put in the order of a k-d tree.
//!
//! The middle site of a range splits it, along an axis that its depth decides.

use brisance_arena::Slots;
use brisance_math::Vec3;
use heapless::Vec;

use super::budget::{Budget, Resumable};
use super::ruler::Ruler;

/// More than the depth of a tree of 2^20 sites, which is more than are ever relaxed.
const DEPTH: usize = 20;
/// A range this short is searched whole.
const LEAF: u32 = 8;

#[derive(Clone, Copy)]
struct Range {
    start: u32,
    end: u32,
    depth: u32,
}

impl Range {
    fn of(sites: &[[f32; 3]]) -> Self {
        Self { start: 0, end: sites.count(), depth: 0 }
    }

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

/// The site nearest to a point, and the squared distances to that and to the next nearest.
pub(super) struct Nearest<T> {
    pub index: u32,
    first: T,
    pub second: T,
}

impl<T: Copy> Nearest<T> {
    // Out of line, where a small core has registers enough for it.
    #[inline(never)]
    fn offer<R: Ruler<Squared = T>>(
        &mut self,
        ruler: &R,
        sites: &[[f32; 3]],
        indices: core::ops::Range<u32>,
    ) -> Option<()> {
        let offered = sites.get(indices.start as usize..indices.end as usize)?;
        for (index, site) in indices.zip(offered) {
            let squared = ruler.to_site(site)?;
            if !R::is_less(squared, self.second)? {
                continue;
            }
            if R::is_less(squared, self.first)? {
                *self = Self { index, first: squared, second: self.first };
            } else {
                self.second = squared;
            }
        }
        Some(())
    }
}

pub(super) struct Tree {
    axes: [u8; DEPTH],
    /// The range that is split next. The whole is 1, and the halves of k are 2k and 2k + 1.
    unsplit: u32,
}

impl Tree {
    /// For sites that lie in a box of this size.
    pub(super) fn new(size: Vec3) -> Self {
        let mut size = size.to_array();
        let axes = [(); DEPTH].map(|()| {
            let longest = (0..3).fold(0, |a, b| if size.at(b) > size.at(a) { b } else { a });
            size.update(longest, |side| *side *= 0.5);
            longest as u8
        });
        Self { axes, unsplit: 1 }
    }

    /// Reorders `sites`, once.
    pub(super) fn arrange(&mut self, sites: &mut [[f32; 3]], budget: &Budget) -> Resumable<()> {
        while let Some(depth) = self.unsplit.checked_ilog2()
            && sites.count() >> depth > LEAF
        {
            let range = (0..depth).rev().fold(Range::of(sites), |range, bit| {
                let (low, high) = range.halves();
                if self.unsplit >> bit & 1 == 0 { low } else { high }
            });
            budget.ask(range.end - range.start)?;
            if !range.is_leaf() {
                split(sites, range, self.axis(range));
            }
            self.unsplit += 1;
        }
        Ok(())
    }

    fn axis(&self, range: Range) -> u32 {
        self.axes.at(range.depth).into()
    }

    /// Exact until sites are moved, and nearly so while they have moved little. `None` if the
    /// ruler cannot tell.
    pub(super) fn nearest<R: Ruler>(
        &self,
        sites: &[[f32; 3]],
        point: Vec3,
    ) -> Option<Nearest<R::Squared>> {
        let ruler = R::at(point.into())?;
        let mut best = Nearest { index: 0, first: R::FAR, second: R::FAR };
        let mut waiting = Vec::<(Range, R::Squared), DEPTH>::new();
        let mut range = Range::of(sites);
        loop {
            // A leaf offers all its sites, and any other range its middle one.
            let middle = range.middle();
            let offered = if range.is_leaf() { range.start..range.end } else { middle..middle + 1 };
            best.offer(&ruler, sites, offered)?;
            if !range.is_leaf() {
                let (is_below, squared) = ruler.along(&sites.at(middle), self.axis(range))?;
                let (low, high) = range.halves();
                let _ = waiting.push((if is_below { high } else { low }, squared));
                range = if is_below { low } else { high };
                continue;
            }
            range = loop {
                let Some((far, least)) = waiting.pop() else { return Some(best) };
                if R::is_less(least, best.second)? {
                    break far;
                }
            };
        }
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
    use super::super::ruler::{Floats, Integers};
    use super::*;

    #[test]
    fn agrees_with_trying_every_site() {
        let mut random = Random::new(1);
        let mut all = [[0.0; 3]; 300];
        let mut answers = 0;
        // Few distinct values make ties.
        for (count, values) in [(1, 9), (2, 9), (9, 2), (10, 1), (77, 4), (300, 3), (300, 9999)] {
            let sites = &mut all[..count];
            sites.fill_with(|| [(); 3].map(|()| random.below(values) as f32 / values as f32));
            let mut tree = Tree::new(Vec3::new(1.0, 1.0, 1.0));
            while tree.arrange(sites, &Budget::new(1)).is_err() {}
            for _ in 0..200 {
                let point = random.point();
                let mut squares = [f32::MAX; 300];
                for (square, &site) in squares.iter_mut().zip(sites.iter()) {
                    *square = (Vec3::from(site) - point).length_squared();
                }
                let found = tree.nearest::<Floats>(sites, point).unwrap();
                let own = squares[found.index as usize];
                squares.sort_unstable_by(f32::total_cmp);
                assert_eq!([own, found.second], squares[..2]);
                if let Some(rough) = tree.nearest::<Integers>(sites, point) {
                    assert_eq!(rough.index, found.index);
                    answers += 1;
                }
            }
        }
        assert!(answers > 400, "{answers}");
    }
}
