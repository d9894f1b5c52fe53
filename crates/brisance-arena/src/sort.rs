//! Sorting with no panic path, recursion or heap.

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
    let count = items.count();
    if count <= 16 {
        for end in 1..count {
            let (item, mut hole) = (items.at(end), end);
            while hole > 0 && less(&item, &items.at(hole - 1)) {
                items.set(hole, items.at(hole - 1));
                hole -= 1;
            }
            items.set(hole, item);
        }
        return;
    }
    // Heapsort: the first turns build the heap, and the rest drain it.
    for turn in (1..count + count / 2).rev() {
        let (mut hole, end) = if turn >= count { (turn - count, count) } else { (0, turn) };
        let item = items.at(if turn >= count { hole } else { end });
        if turn < count {
            items.set(end, items.at(0));
        }
        while hole < end / 2 {
            let left = 2 * hole + 1;
            let child =
                left + u32::from(left + 1 < end && less(&items.at(left), &items.at(left + 1)));
            if !less(&item, &items.at(child)) {
                break;
            }
            items.set(hole, items.at(child));
            hole = child;
        }
        items.set(hole, item);
    }
}

/// Sorts `[key, value]` pairs by key in linear time, keeping the order of equal keys.
/// `spare` is scratch of the same length.
pub fn pairs(items: &mut [[u32; 2]], spare: &mut [[u32; 2]]) {
    const DIGIT_BITS: u32 = 6;
    let (mut from, mut to) = (items, spare);
    // An even number of passes ends in `items`.
    for pass in 0..6 {
        let digit = |&[key, _]: &[u32; 2]| (key >> (pass * DIGIT_BITS)) % (1 << DIGIT_BITS);
        let mut starts = [0u32; 1 << DIGIT_BITS];
        for item in from.iter() {
            starts.update(digit(item), |count| *count += 1);
        }
        counts_to_starts(&mut starts);
        for item in from.iter() {
            to.set(starts.at(digit(item)), *item);
            starts.update(digit(item), |start| *start += 1);
        }
        core::mem::swap(&mut from, &mut to);
    }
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
