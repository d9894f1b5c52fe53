//! Little-endian numbers of alignment one, so that stored bytes are read in place on any target.

use bytemuck::{Pod, Zeroable};

macro_rules! little_endian {
    ($($name:ident $type:ty),*) => {$(
        #[doc = concat!("A stored `", stringify!($type), "`.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
        #[repr(transparent)]
        pub struct $name([u8; size_of::<$type>()]);

        impl $name {
            /// The stored form of `value`.
            #[inline(always)]
            pub const fn new(value: $type) -> Self {
                Self(value.to_le_bytes())
            }

            /// The value.
            #[inline(always)]
            pub const fn get(self) -> $type {
                <$type>::from_le_bytes(self.0)
            }
        }
    )*};
}
little_endian!(U16 u16, I16 i16, U32 u32, I32 i32, F32 f32);

/// Splits `count` items off the front of `bytes`, or gives `None` if there are too few.
pub fn take<'a, T: Pod>(bytes: &mut &'a [u8], count: usize) -> Option<&'a [T]> {
    #[inline(never)]
    fn split<'a>(bytes: &mut &'a [u8], count: usize, size: usize) -> Option<&'a [u8]> {
        bytes.split_off(..count.checked_mul(size)?)
    }
    bytemuck::try_cast_slice(split(bytes, count, size_of::<T>())?).ok()
}

/// Splits `count` items off the front of `bytes`, or gives `None` if there are too few.
#[inline]
pub fn take_mut<'a, T: Pod>(bytes: &mut &'a mut [u8], count: usize) -> Option<&'a mut [T]> {
    let length = count.checked_mul(size_of::<T>())?;
    let (items, rest) = core::mem::take(bytes).split_at_mut_checked(length)?;
    *bytes = rest;
    bytemuck::try_cast_slice_mut(items).ok()
}
