//! Sorting with no panic path, recursion or heap.

use core::ops::Range;

use bytemuck::Zeroable;

use crate::Slots;

/// Sorts in place by `key`, in O(n log n). Equal keys end in an order that the input fixes.
pub fn by_key<T: Copy + Zeroable, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a) < key(b));
}

/// Sorts plain words. Its callers share one copy of the code.
pub fn words(items: &mut [u32]) {
    by(items, |a, b| a < b);
}

/// Sorts in place by `less`. An inconsistent `less` leaves the same items in some order.
pub fn by<T: Copy + Zeroable>(items: &mut [T], less: impl Fn(&T, &T) -> bool) {
    in_turns(items, 0..turns(items.count()), less);
}

/// How many turns it takes to sort this many items [`in_turns`].
#[inline(always)]
pub const fn turns(count: u32) -> u32 {
    if count <= FEW { 1 } else { count + count / 2 - 1 }
}

/// So many items are sorted by insertion.
const FEW: u32 = 16;

/// Does some turns of [`by`], each in O(log n). All must be done, in order, and one at least a call.
#[inline(always)]
pub fn in_turns<T: Copy + Zeroable>(
    items: &mut [T],
    some: Range<u32>,
    less: impl Fn(&T, &T) -> bool,
) {
    let count = items.count();
    let is_less = |items: &[T], a: u32, b: u32| match (items.get(a as usize), items.get(b as usize))
    {
        (Some(a), Some(b)) => less(a, b),
        _ => false,
    };
    if count <= FEW {
        for mut place in 1..count {
            let item = items.at(place);
            while let Some(&before) = items.get(place.wrapping_sub(1) as usize)
                && less(&item, &before)
            {
                items.set(place, before);
                place -= 1;
            }
            items.set(place, item);
        }
        return;
    }
    // Heapsort: the first turns build the heap, and the rest drain it.
    for turn in (count + count / 2 - some.end..count + count / 2 - some.start).rev() {
        let (mut parent, end) = if turn >= count { (turn - count, count) } else { (0, turn) };
        if turn < count {
            items.exchange(0, end);
        }
        while parent < end / 2 {
            let left = 2 * parent + 1;
            let child = left + u32::from(left + 1 < end && is_less(items, left, left + 1));
            if !is_less(items, parent, child) {
                break;
            }
            items.exchange(parent, child);
            parent = child;
        }
    }
}

/// The runs of items that have one key. Core's `chunk_by_mut` has a path to a panic.
pub fn runs<T, K: PartialEq>(
    mut items: &mut [T],
    key: impl Fn(&T) -> K,
) -> impl Iterator<Item = &mut [T]> {
    core::iter::from_fn(move || {
        let first = key(items.first()?);
        let length = items.iter().take_while(|item| key(item) == first).count();
        let (run, rest) = core::mem::take(&mut items).split_at_mut_checked(length)?;
        items = rest;
        Some(run)
    })
}

/// Moves each item `k` to `places[k]` by calls of `exchange`. The places must be a permutation,
/// and end up in order.
pub fn permute(places: &mut [u32], exchange: &mut dyn FnMut(u32, u32)) {
    for index in 0..places.count() {
        while places.at(index) > index {
            let place = places.at(index);
            exchange(index, place);
            places.set(index, places.at(place));
            places.set(place, place);
            if places.at(index) == place {
                break;
            }
        }
    }
}

/// Replaces each count by the sum of those before it, and returns the sum of all.
#[inline]
pub fn counts_to_starts(counts: &mut [u32]) -> u32 {
    counts.iter_mut().fold(0, |start, count| start + core::mem::replace(count, start))
}
