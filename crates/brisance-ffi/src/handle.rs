//! Keeps a Rust value in opaque storage that C owns, after a tag that says it is there.

use core::ops::Range;

use crate::pointer;
use crate::status::{BRISANCE_ERROR_NOT_OPEN, Failure};

/// Implemented by a struct of a `u64` and spare words. Its value has nothing to drop.
pub(crate) trait Handle: Sized {
    type Value;
    const NAME: &'static str;
    const TAG: [u8; 8];
    /// Whether it is open only at the address where it was opened.
    const IS_PINNED: bool = false;
}

/// A value that lies in the same place in every copy of its handle.
#[repr(C, packed(4))]
pub struct Packed<T>(pub T);

/// Where a handle's tag and value lie, and what the tag is while it is open.
struct Place<T> {
    tag: *mut u64,
    open: u64,
    value: *mut T,
}

/// An `i128` is more aligned than C99 can make a struct, so the value may follow some padding.
/// That depends on the address, so only a pinned handle may have any. Its tag records the address.
fn locate<H: Handle>(handle: *const H) -> Result<Place<H::Value>, Failure> {
    const {
        let most_padding = align_of::<H::Value>().saturating_sub(align_of::<H>());
        assert!(8 + most_padding + size_of::<H::Value>() <= size_of::<H>());
        assert!(H::IS_PINNED || most_padding == 0);
    }
    pointer::check(handle, 1, H::NAME)?;
    let tag = handle.cast_mut().cast::<u64>();
    let padding = tag.wrapping_add(1).addr().wrapping_neg() & (align_of::<H::Value>() - 1);
    let value = tag.wrapping_add(1).wrapping_byte_add(padding).cast();
    let address = if H::IS_PINNED { handle.addr() as u64 } else { 0 };
    Ok(Place { tag, open: u64::from_le_bytes(H::TAG) ^ address, value })
}

/// Closes the handle, and opens it again with what `make` gives. That is told where the handle
/// lies, to keep buffers off it.
pub(crate) unsafe fn open<H: Handle>(
    handle: *mut H,
    make: impl FnOnce(Range<usize>) -> Result<H::Value, Failure>,
) -> Result<(), Failure> {
    let place = locate(handle)?;
    place.tag.write(0);
    place.value.write(make(pointer::span_of(handle))?);
    place.tag.write(place.open);
    Ok(())
}

unsafe fn opened<H: Handle>(handle: *const H) -> Result<Place<H::Value>, Failure> {
    let place = locate(handle)?;
    let is_open = place.tag.read() == place.open;
    if is_open { Ok(place) } else { Err(Failure::about(BRISANCE_ERROR_NOT_OPEN, H::NAME)) }
}

pub(crate) unsafe fn get<'a, H: Handle>(handle: *const H) -> Result<&'a H::Value, Failure> {
    Ok(&*opened(handle)?.value)
}

pub(crate) unsafe fn get_mut<'a, H: Handle>(handle: *mut H) -> Result<&'a mut H::Value, Failure> {
    Ok(&mut *opened(handle)?.value)
}

pub(crate) unsafe fn copy<H, T>(handle: *const H) -> Result<T, Failure>
where
    H: Handle<Value = Packed<T>>,
    T: Copy,
{
    Ok(opened(handle)?.value.read().0)
}

/// Closes the handle and gives its value.
pub(crate) unsafe fn take<H: Handle>(handle: *mut H) -> Result<H::Value, Failure> {
    let place = opened(handle)?;
    place.tag.write(0);
    Ok(place.value.read())
}
