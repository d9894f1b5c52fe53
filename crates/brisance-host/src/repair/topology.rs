//! Which triangles meet at which edges.
//!
//! A *side* is one triangle's use of an edge: side `3 t + k` runs from corner `k` of triangle `t`
//! to the next.

/// An index that points at nothing.
pub(super) const NONE: u32 = u32::MAX;

/// The sides of a list of triangles, grouped by edge.
pub(super) struct Edges<'a> {
    triangles: &'a [[u32; 3]],
    /// Each side after its edge's higher vertex, in the order of the lower, then the higher.
    sides: Vec<(u32, u32)>,
    /// Where each lower vertex's sides end.
    ends: Vec<u32>,
}

impl<'a> Edges<'a> {
    pub(super) fn of(triangles: &'a [[u32; 3]]) -> Self {
        let vertex_count = triangles.iter().flatten().max().map_or(0, |&last| last as usize + 1);
        let pairs = || triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut ends = vec![0; vertex_count];
        pairs().for_each(|[from, to]| ends[from.min(to) as usize] += 1);
        let mut start = 0;
        for end in &mut ends {
            start += std::mem::replace(end, start);
        }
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

    pub(super) fn iter(&self) -> impl Iterator<Item = Edge<'_>> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).zip(0..).flat_map(move |((start, &end), low)| {
            self.sides[start as usize..end as usize]
                .chunk_by(|a, b| a.0 == b.0)
                .map(move |uses| Edge { ends: [low, uses[0].0], uses, triangles: self.triangles })
        })
    }

    /// For each side, the other side of its edge if it has exactly two, or else [`NONE`].
    pub(super) fn mates(&self) -> Vec<u32> {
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
    pub(super) fn border(&self) -> Vec<u32> {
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
    pub(super) fn connected(&self) -> Groups {
        let mut next = vec![NONE; self.sides.len()];
        for edge in self.iter() {
            let following = edge.sides().skip(1).chain(edge.sides());
            edge.sides().zip(following).for_each(|(side, other)| next[side as usize] = other);
        }
        Groups::of_mates(&next)
    }
}

pub(super) struct Edge<'a> {
    /// The lower vertex, then the higher.
    pub ends: [u32; 2],
    uses: &'a [(u32, u32)],
    triangles: &'a [[u32; 3]],
}

impl<'a> Edge<'a> {
    pub(super) fn sides(&self) -> impl ExactSizeIterator<Item = u32> + use<'a> {
        self.uses.iter().map(|&(_, side)| side)
    }

    /// The sides that run up, less those that run down. It is zero all over a closed surface.
    pub(super) fn balance(&self) -> i64 {
        let runs_up = |side| side_ends(self.triangles, side)[0] == self.ends[0];
        self.sides().map(|side| if runs_up(side) { 1 } else { -1 }).sum()
    }
}

pub(super) fn side_ends(triangles: &[[u32; 3]], side: u32) -> [u32; 2] {
    let (triangle, corner) = (triangles[side as usize / 3], side as usize % 3);
    [triangle[corner], triangle[(corner + 1) % 3]]
}

pub(super) fn has_three_corners([a, b, c]: [u32; 3]) -> bool {
    a != b && b != c && c != a
}

/// Members sorted into groups. Connected groups are numbered in the order of their lowest members.
pub(super) struct Groups {
    pub of_member: Vec<u32>,
    members: Vec<u32>,
    starts: Vec<usize>,
}

impl Groups {
    /// `links` gives a member's neighbours, and may include [`NONE`].
    pub(super) fn of<I: IntoIterator<Item = u32>>(count: usize, links: impl Fn(u32) -> I) -> Self {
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
                for other in links(member) {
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
    pub(super) fn numbered(of_member: Vec<u32>, count: usize) -> Self {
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

    /// Triangles, joined where their sides are mates.
    pub(super) fn of_mates(mates: &[u32]) -> Self {
        let across = |side: u32| if side == NONE { NONE } else { side / 3 };
        Self::of(mates.len() / 3, |triangle| {
            mates.as_chunks::<3>().0[triangle as usize].map(across)
        })
    }

    pub(super) fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// In groups that were found by links, every member but the first comes after a neighbour.
    pub(super) fn members(&self, group: u32) -> &[u32] {
        &self.members[self.starts[group as usize]..self.starts[group as usize + 1]]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.count() as u32).map(|group| self.members(group))
    }
}

/// Disjoint sets, each named by its lowest member.
pub(super) struct Sets {
    parents: Vec<u32>,
}

impl Sets {
    pub(super) fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    pub(super) fn root(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let above = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = above;
            member = above;
        }
        member
    }

    pub(super) fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    pub(super) fn into_groups(self) -> Groups {
        let (mut numbers, mut count) = (self.parents, 0);
        for member in 0..numbers.len() {
            // A parent is lower than its child, and so has its number already.
            let parent = numbers[member] as usize;
            numbers[member] = if parent == member { count } else { numbers[parent] };
            count += u32::from(parent == member);
        }
        Groups::numbered(numbers, count as usize)
    }
}

/// Gives equal positions one index. Returns the distinct positions, and each one's place there.
pub(super) fn weld(positions: &[[f32; 3]]) -> (Vec<[f32; 3]>, Vec<u32>) {
    let bits = |position: [f32; 3]| position.map(|value| (value + 0.0).to_bits());
    let mask = (2 * positions.len()).next_power_of_two() - 1;
    let (mut table, mut distinct) = (vec![NONE; mask + 1], Vec::new());
    let place = |&position: &[f32; 3]| {
        let key = bits(position);
        let mut slot = key.into_iter().fold(0, |hash, part| mix(hash ^ u64::from(part))) as usize;
        loop {
            let entry = &mut table[slot & mask];
            match distinct.get(*entry as usize) {
                Some(&known) if bits(known) == key => return *entry,
                Some(_) => slot = slot.wrapping_add(1),
                None => {
                    *entry = distinct.len() as u32;
                    distinct.push(position);
                    return *entry;
                }
            }
        }
    };
    let places = positions.iter().map(place).collect();
    (distinct, places)
}

/// The finaliser of SplitMix64.
pub(super) fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}
