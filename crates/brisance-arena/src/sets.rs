//! Union–find with path halving, kept as a slice of parents. A set's root is its lowest member.

use crate::Slots;

/// Puts every index in a set of its own.
#[inline]
pub fn separate(parents: &mut [u32]) {
    for (parent, index) in parents.iter_mut().zip(0..) {
        *parent = index;
    }
}

/// The lowest member of the set that holds `member`.
#[inline]
pub fn root(parents: &mut [u32], mut member: u32) -> u32 {
    loop {
        let parent = parents.at(member);
        if parent >= member {
            return member;
        }
        let grandparent = parents.at(parent);
        parents.set(member, grandparent);
        member = grandparent;
    }
}

/// Unites the sets of `a` and `b`, and tells whether they were two.
#[inline]
pub fn join(parents: &mut [u32], a: u32, b: u32) -> bool {
    let (a, b) = (root(parents, a), root(parents, b));
    parents.set(a.max(b), a.min(b));
    a != b
}

/// Unites the sets of a triangle's corners.
#[inline]
pub fn join_three(parents: &mut [u32], a: u32, b: u32, c: u32) {
    let (i, j, k) = (a as usize, b as usize, c as usize);
    let (Some(&above_a), Some(&above_b), Some(&above_c)) =
        (parents.get(i), parents.get(j), parents.get(k))
    else {
        return;
    };
    // Nearly always each corner hangs from one root already, or is a root with a higher number.
    let mut lowest = above_a.min(above_b).min(above_c);
    let is_ready = |corner: u32, above: u32| (above == lowest) | (above == corner);
    if !(is_ready(a, above_a) & is_ready(b, above_b) & is_ready(c, above_c)) {
        lowest = join_far(parents, a, b, c);
    }
    (parents[i], parents[j], parents[k]) = (lowest, lowest, lowest);
}

#[inline(never)]
fn join_far(parents: &mut [u32], a: u32, b: u32, c: u32) -> u32 {
    join(parents, a, b);
    join(parents, a, c);
    root(parents, a)
}

/// Replaces each parent by its set's number, in the order of the roots, and counts the sets.
#[inline]
pub fn number(parents: &mut [u32]) -> u32 {
    let mut sets = 0;
    for member in 0..parents.count() {
        let parent = parents.at(member);
        let is_root = parent == member;
        parents.set(member, if is_root { sets } else { parents.at(parent) });
        sets += u32::from(is_root);
    }
    sets
}

/// The members of a small set that is the bits of a word, lowest first.
#[inline(always)]
pub fn members(mut set: u32) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros())?;
        set &= set - 1; // Clears the lowest bit.
        Some(member)
    })
}
