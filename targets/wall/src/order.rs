//! Sorts a few things. The sort of `core` would take 4 KiB of the stack.

/// Puts the items in descending order of `key`, by insertion.
pub fn descending<T>(items: &mut [T], key: impl Fn(&T) -> f32) {
    for end in 1..items.len() {
        let (own, mut place) = (key(&items[end]), end);
        while place > 0 && key(&items[place - 1]) < own {
            items.swap(place - 1, place);
            place -= 1;
        }
    }
}
