//! The arena crate.

use brisance_arena::le::{F32, I16, I32, U16, U32};
use brisance_arena::*;
use no_panic::{any, drain, keep, use_up};

pub fn link() {
    type T = [u32; 3];
    keep!(words_in, bytes_for_words, words_of::<T>, view::<T>, view_mut::<T>);
    keep!(Span::new::<T>, Span::start, Span::end, Span::of::<T>);
    keep!(Arena::new, Arena::after, Arena::used, Arena::peak, Arena::into_free, Arena::take::<T>);
    keep!(Arena::take_at::<T>, Arena::filled::<T>, Arena::take_rest::<T>, Arena::stack::<T>);
    use_up(Arena::collect(any(), |stack| stack.push(any::<T>())));
    use_up(Arena::lend(any(), |words| Ok::<_, Full>(words.len())));
    use_up(Arena::scope(any(), |arena| arena.used()));
    keep!(Stack::<T>::new, Stack::<T>::count, Stack::<T>::push, Stack::<T>::pop, Stack::<T>::peak);
    keep!(Stack::<T>::truncate, Stack::<T>::into_slice, Map::new, Map::get_or_insert);
    keep!(Stack::<T>::grow, Indices::narrow, Indices::new, Indices::at);
    use_up(Stack::push_if(any(), any(), any::<T>));
    keep!(<[T]>::at, <[T]>::set, <[T]>::exchange);
    keep!(sets::separate, sets::root, sets::join, sets::join_three, sets::number);
    drain!(sets::members);
    keep!(sort::words, sort::permute, sort::counts_to_starts);
    sort::by_key(any(), |item: &T| item[0]);
    sort::by(any(), |a: &T, b| a[1] < b[1]);
    sort::in_turns(any(), 0..sort::turns(any()), |a: &T, b| a[1] < b[1]);
    sort::runs(any(), |item: &T| item[0]).for_each(use_up);
    keep!(le::take::<U32>, le::take_mut::<U32>, U16::new, U16::get, I16::new, I16::get);
    keep!(U32::new, U32::get, I32::new, I32::get, F32::new, F32::get);
}
