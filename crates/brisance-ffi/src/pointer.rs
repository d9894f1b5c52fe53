//! Turns C's pointers into references, refusing all that can be seen to be wrong.
//!
//! Each function trusts only that a pointer which passes does reach that much memory.

use core::mem::MaybeUninit;
use core::ops::Range;

use crate::status::{
    BRISANCE_ERROR_MISALIGNED, BRISANCE_ERROR_NULL, BRISANCE_ERROR_OVERLAP, Failure,
};

pub fn check<T>(pointer: *const T, count: usize, name: &'static str) -> Result<(), Failure> {
    if pointer.is_null() {
        return Err(Failure::about(BRISANCE_ERROR_NULL, name));
    }
    if !pointer.is_aligned() {
        return Err(Failure::about(BRISANCE_ERROR_MISALIGNED, name));
    }
    let bytes = count.checked_mul(size_of::<T>()).filter(|&bytes| bytes <= isize::MAX as usize);
    match bytes.and_then(|bytes| pointer.addr().checked_add(bytes)) {
        Some(_) => Ok(()),
        None => Err(Failure::invalid(name, "a length that memory can hold")),
    }
}

pub unsafe fn one<'a, T>(pointer: *const T, name: &'static str) -> Result<&'a T, Failure> {
    check(pointer, 1, name).map(|()| &*pointer)
}

/// A place for a result, which need not be initialised.
pub unsafe fn result<'a, T>(
    pointer: *mut T,
    name: &'static str,
) -> Result<&'a mut MaybeUninit<T>, Failure> {
    check(pointer, 1, name).map(|()| &mut *pointer.cast())
}

/// As [`result`], for one that the caller may decline with a null pointer.
pub unsafe fn optional_result<'a, T>(
    pointer: *mut T,
    name: &'static str,
) -> Result<Option<&'a mut MaybeUninit<T>>, Failure> {
    if pointer.is_null() { Ok(None) } else { result(pointer, name).map(Some) }
}

pub unsafe fn many<'a, T>(
    pointer: *const T,
    count: usize,
    name: &'static str,
) -> Result<&'a [T], Failure> {
    check(pointer, count, name).map(|()| core::slice::from_raw_parts(pointer, count))
}

/// As [`many`], where a null pointer means none.
pub unsafe fn optional_many<'a, T>(
    pointer: *const T,
    count: usize,
    name: &'static str,
) -> Result<&'a [T], Failure> {
    if pointer.is_null() { Ok(&[]) } else { many(pointer, count, name) }
}

/// Items to write to, which must lie outside all of `others`.
pub unsafe fn many_mut<'a, T>(
    pointer: *mut T,
    count: usize,
    name: &'static str,
    others: &[Range<usize>],
) -> Result<&'a mut [T], Failure> {
    check(pointer, count, name)?;
    apart(&(pointer.addr()..pointer.addr() + count * size_of::<T>()), name, others)?;
    Ok(core::slice::from_raw_parts_mut(pointer, count))
}

/// The addresses of some items.
pub fn span<T>(items: &[T]) -> Range<usize> {
    let range = items.as_ptr_range();
    range.start.addr()..range.end.addr()
}

/// The addresses of one item.
pub fn span_of<T>(item: *const T) -> Range<usize> {
    item.addr()..item.addr().saturating_add(size_of::<T>())
}

/// Refuses the addresses `own` if any of `others` has one of them.
pub fn apart(
    own: &Range<usize>,
    name: &'static str,
    others: &[Range<usize>],
) -> Result<(), Failure> {
    let overlaps = others.iter().any(|other| own.start.max(other.start) < own.end.min(other.end));
    if overlaps { Err(Failure::about(BRISANCE_ERROR_OVERLAP, name)) } else { Ok(()) }
}
