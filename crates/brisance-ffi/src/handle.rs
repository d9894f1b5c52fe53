//! Keeps a Rust value in opaque storage that C owns, behind a tag that says it is there.

use core::mem::MaybeUninit;
use core::ops::Range;

use crate::pointer;
use crate::status::{BRISANCE_NOT_OPEN, Failure};

#[repr(C)]
struct Tagged<T> {
    tag: u64,
    value: MaybeUninit<T>,
}

/// Implemented by a struct of a `u64` and spare words. Its value has nothing to drop.
pub trait Handle: Sized {
    type Value;
    const NAME: &'static str;
    const TAG: [u8; 8];
}

fn tagged<H: Handle>(handle: *const H) -> Result<*mut Tagged<H::Value>, Failure> {
    const {
        assert!(size_of::<Tagged<H::Value>>() <= size_of::<H>());
        assert!(align_of::<Tagged<H::Value>>() <= align_of::<H>());
    }
    pointer::check(handle, 1, H::NAME).map(|()| handle.cast_mut().cast())
}

/// Closes the handle, and opens it again with what `make` gives. That is told where the handle
/// lies, to keep buffers off it.
pub unsafe fn open<H: Handle>(
    handle: *mut H,
    make: impl FnOnce(Range<usize>) -> Result<H::Value, Failure>,
) -> Result<(), Failure> {
    let place = tagged(handle)?;
    (*place).tag = 0;
    let value = MaybeUninit::new(make(handle.addr()..handle.addr() + size_of::<H>())?);
    place.write(Tagged { tag: u64::from_le_bytes(H::TAG), value });
    Ok(())
}

unsafe fn opened<H: Handle>(handle: *const H) -> Result<*mut Tagged<H::Value>, Failure> {
    let place = tagged(handle)?;
    let is_open = (*place).tag == u64::from_le_bytes(H::TAG);
    if is_open { Ok(place) } else { Err(Failure::about(BRISANCE_NOT_OPEN, H::NAME)) }
}

pub unsafe fn get<'a, H: Handle>(handle: *const H) -> Result<&'a H::Value, Failure> {
    Ok((*opened(handle)?).value.assume_init_ref())
}

pub unsafe fn get_mut<'a, H: Handle>(handle: *mut H) -> Result<&'a mut H::Value, Failure> {
    Ok((*opened(handle)?).value.assume_init_mut())
}

/// Closes the handle and gives its value.
pub unsafe fn take<H: Handle>(handle: *mut H) -> Result<H::Value, Failure> {
    let place = opened(handle)?;
    (*place).tag = 0;
    Ok((*place).value.assume_init_read())
}
