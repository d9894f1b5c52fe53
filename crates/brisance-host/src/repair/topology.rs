//! Which triangles meet at which edges.
//!
//! A *side* is one triangle's use of an edge: side `3 t + k` runs from corner `k` of triangle `t`
//! to the next.

use brisance_arena::{NONE, sets, sort};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::{Point, widen};

/// The sides of a list of triangles, grouped by edge.
pub struct Edges<'a> {
    triangles: &'a [[u32; 3]],
    /// Each side after its edge's higher vertex, in the order of the lower, then the higher.
    sides: Vec<(u32, u32)>,
    /// Where each lower vertex's sides end.
    ends: Vec<u32>,
}

impl<'a> Edges<'a> {
    pub fn of(triangles: &'a [[u32; 3]]) -> Self {
        let vertex_count = triangles.iter().flatten().max().map_or(0, |&last| last as usize + 1);
        let pairs = || triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut ends = vec![0; vertex_count];
        pairs().for_each(|[from, to]| ends[from.min(to) as usize] += 1);
        sort::counts_to_starts(&mut ends);
        let mut sides = vec![(0, 0); 3 * triangles.len()];
        for ([from, to], side) in pairs().zip(0..) {
            let end = &mut ends[from.min(to) as usize];
            sides[*end as usize] = (from.max(to), side);
            *end += 1;
        }
        let mut start = 0;
        for &end in &ends {
            sides[start..end as usize].sort_unstable();
            start = end as usize;
        }
        Self { triangles, sides, ends }
    }

    pub fn iter(&self) -> impl Iterator<Item = Edge<'_>> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).zip(0..).flat_map(move |((start, &end), low)| {
            self.sides[start as usize..end as usize]
                .chunk_by(|a, b| a.0 == b.0)
                .map(move |uses| Edge { ends: [low, uses[0].0], uses, triangles: self.triangles })
        })
    }

    /// For each side, the other side of its edge if it has exactly two, or else [`NONE`].
    pub fn mates(&self) -> Vec<u32> {
        let mut mates = vec![NONE; self.sides.len()];
        for edge in self.iter() {
            if let &[(_, first), (_, second)] = edge.uses {
                mates[first as usize] = second;
                mates[second as usize] = first;
            }
        }
        mates
    }

    /// The sides that have no opposite, as many times as that is so.
    pub fn border(&self) -> Vec<u32> {
        let mut sides = Vec::new();
        for edge in self.iter() {
            let balance = edge.balance();
            let start = edge.ends[usize::from(balance < 0)];
            let unmatched =
                edge.sides().filter(|&side| side_ends(self.triangles, side)[0] == start);
            sides.extend(unmatched.take(balance.unsigned_abs() as usize));
        }
        sides
    }

    /// The triangles that any edges join. Each group of a closed surface is closed by itself.
    pub fn connected(&self) -> Groups {
        let mut next = vec![NONE; self.sides.len()];
        for edge in self.iter() {
            let following = edge.sides().skip(1).chain(edge.sides());
            edge.sides().zip(following).for_each(|(side, other)| next[side as usize] = other);
        }
        Groups::of_mates(&next)
    }
}

pub struct Edge<'a> {
    /// The lower vertex, then the higher.
    pub ends: [u32; 2],
    uses: &'a [(u32, u32)],
    triangles: &'a [[u32; 3]],
}

impl<'a> Edge<'a> {
    pub fn sides(&self) -> impl ExactSizeIterator<Item = u32> + use<'a> {
        self.uses.iter().map(|&(_, side)| side)
    }

    /// The sides that run up, less those that run down. It is zero all over a closed surface.
    pub fn balance(&self) -> i64 {
        let runs_up = |side| side_ends(self.triangles, side)[0] == self.ends[0];
        self.sides().map(|side| if runs_up(side) { 1 } else { -1 }).sum()
    }
}

pub fn side_ends(triangles: &[[u32; 3]], side: u32) -> [u32; 2] {
    let (triangle, corner) = (triangles[side as usize / 3], side as usize % 3);
    [triangle[corner], triangle[(corner + 1) % 3]]
}

pub fn has_three_corners([a, b, c]: [u32; 3]) -> bool {
    a != b && b != c && c != a
}

/// Members sorted into groups. Connected groups are numbered in the order of their lowest members.
pub struct Groups {
    pub of_member: Vec<u32>,
    members: Vec<u32>,
    starts: Vec<usize>,
}

impl Groups {
    /// Triangles, joined where their sides are mates. Every member of a group but the first comes
    /// after a neighbour.
    pub fn of_mates(mates: &[u32]) -> Self {
        let count = mates.len() / 3;
        let (mut of_member, mut members) = (vec![NONE; count], Vec::with_capacity(count));
        let mut starts = vec![0];
        for seed in 0..count {
            if of_member[seed] != NONE {
                continue;
            }
            let (group, mut next) = (starts.len() as u32 - 1, members.len());
            of_member[seed] = group;
            members.push(seed as u32);
            while let Some(&member) = members.get(next) {
                for other in mates.as_chunks::<3>().0[member as usize].map(|mate| mate / 3) {
                    // Where there is no mate, there is no such triangle.
                    if of_member.get(other as usize) == Some(&NONE) {
                        of_member[other as usize] = group;
                        members.push(other);
                    }
                }
                next += 1;
            }
            starts.push(members.len());
        }
        Self { of_member, members, starts }
    }

    /// From each member's group.
    pub fn numbered(of_member: Vec<u32>, count: usize) -> Self {
        let mut starts = vec![0; count + 2];
        of_member.iter().for_each(|&group| starts[group as usize + 2] += 1);
        (2..starts.len()).for_each(|group| starts[group] += starts[group - 1]);
        let mut members = vec![0; of_member.len()];
        for (&group, member) in of_member.iter().zip(0..) {
            members[starts[group as usize + 1]] = member;
            starts[group as usize + 1] += 1;
        }
        starts.pop();
        Self { of_member, members, starts }
    }

    /// From the parents of [`sets`].
    pub fn of_sets(mut parents: Vec<u32>) -> Self {
        let count = sets::number(&mut parents);
        Self::numbered(parents, count as usize)
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn members(&self, group: u32) -> &[u32] {
        &self.members[self.starts[group as usize]..self.starts[group as usize + 1]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.count() as u32).map(|group| self.members(group))
    }
}

/// The parents of so many [`sets`] of one member each.
pub fn singletons(count: usize) -> Vec<u32> {
    (0..count as u32).collect()
}

/// Gives equal positions one index. Returns the distinct positions, and each one's place there.
pub fn weld(positions: impl Iterator<Item = [f32; 3]>) -> (Vec<Point>, Vec<u32>) {
    let mut known = FxHashMap::with_capacity_and_hasher(positions.size_hint().0, FxBuildHasher);
    let mut distinct = Vec::new();
    let place = |position: [f32; 3]| {
        *known.entry(position.map(|value| (value + 0.0).to_bits())).or_insert_with(|| {
            distinct.push(widen(position));
            distinct.len() as u32 - 1
        })
    };
    let places = positions.map(place).collect();
    (distinct, places)
}

/// The finaliser of SplitMix64.
pub fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}
