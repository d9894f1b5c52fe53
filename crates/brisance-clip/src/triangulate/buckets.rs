//! A grid over the nodes of a large cap, which finds those near an ear in constant time where the
//! tree takes a descent. It lives in memory that happens to be free, so it may be missing.

use brisance_arena::{Arena, Slots, sort};

use super::index::{self, Bounds};
use super::{Flat, Node};

/// Fewer nodes are as quickly searched by the tree.
const FEWEST_NODES: usize = 256;
/// Past this many rows and nodes, the tree does better: it passes over much of a slanted ear's box.
const MOST_WORK: u32 = 400;

pub struct Buckets<'a> {
    bounds: Bounds,
    shift: u32,
    columns: u32,
    /// Where each bucket begins among the names, row by row, and where the last one ends.
    starts: &'a [u32],
    names: &'a [u32],
}

impl<'a> Buckets<'a> {
    /// Nothing more can be taken from `arena`.
    pub fn new(nodes: &[Node], arena: &mut Arena<'a>) -> Option<Self> {
        if cfg!(small) || nodes.len() < FEWEST_NODES {
            return None;
        }
        let bounds @ [low, high] =
            nodes.iter().map(|node| node.point).fold([nodes.first()?.point; 2], index::including);
        let along = |axis, shift: u32| ((high.at(axis) - low.at(axis)) >> shift) as usize + 1;
        let shift = (0..31).find(|&shift| along(0, shift) * along(1, shift) <= nodes.len())?;
        let buckets = along(0, shift) * along(1, shift);
        let room = arena.take_rest::<u32>(0, buckets + 2 + nodes.len()).ok()?;
        let (starts, names) = room.split_at_mut_checked(buckets + 2)?;
        let names = names.get_mut(..nodes.len())?;
        let grid = Self { bounds, shift, columns: along(0, shift) as u32, starts: &[], names: &[] };
        // Counted one place on, so that filling leaves each start where it belongs.
        let next = |node: &Node| grid.bucket(grid.place(node.point)) + 1;
        starts.fill(0);
        nodes.iter().for_each(|node| starts.update(next(node), |count| *count += 1));
        sort::counts_to_starts(starts);
        for (node, name) in nodes.iter().zip(0..) {
            names.set(starts.at(next(node)), name);
            starts.update(next(node), |start| *start += 1);
        }
        Some(Self { starts, names, ..grid })
    }

    /// Runs of names that include every node in the box, unless there are too many.
    pub fn near(&self, [low, high]: Bounds) -> Option<impl Iterator<Item = &[u32]>> {
        let ([left, bottom], [right, top]) = (self.place(low), self.place(high));
        let runs = (bottom..top + 1).map(move |row| {
            let start = |column| self.starts.at(self.bucket([column, row])) as usize;
            self.names.get(start(left)..start(right + 1)).unwrap_or_default()
        });
        let afford = |left: u32, run: &[u32]| left.checked_sub(run.count() + 1);
        runs.clone().try_fold(MOST_WORK, afford).map(|_| runs)
    }

    /// The column and row that are nearest to a point.
    fn place(&self, point: Flat) -> [u32; 2] {
        let [low, high] = self.bounds;
        [0, 1].map(|axis| {
            (point.at(axis).min(high.at(axis)) - low.at(axis)).max(0) as u32 >> self.shift
        })
    }

    fn bucket(&self, [column, row]: [u32; 2]) -> u32 {
        row * self.columns + column
    }
}

#[cfg(all(test, not(small)))]
mod tests {
    use brisance_math::random;
    use bytemuck::Zeroable;

    use super::*;

    #[test]
    fn a_box_gets_every_node_in_it_once() {
        let mut seed = 1;
        let mut point = |reach: u32| [(); 2].map(|()| random::below(&mut seed, reach) as i32 - 500);
        let nodes = [(); 600].map(|()| Node { point: point(1000), ..Node::zeroed() });
        let (mut words, mut answered) = ([u32::MAX; 2000], 0);
        assert!(Buckets::new(&nodes, &mut Arena::new(&mut words[..700])).is_none());
        let buckets = Buckets::new(&nodes, &mut Arena::new(&mut words)).unwrap();
        for _ in 0..500 {
            let bounds = index::grown(index::including([point(1200); 2], point(1200)), 24);
            let Some(runs) = buckets.near(bounds) else { continue };
            let mut seen = [0; 600];
            runs.flatten().for_each(|&name| seen[name as usize] += 1);
            for (node, seen) in nodes.iter().zip(seen) {
                assert!(seen == 1 || seen == 0 && !index::overlap(&bounds, &[node.point; 2]));
            }
            answered += 1;
        }
        assert!(answered > 400, "{answered}");
    }
}
