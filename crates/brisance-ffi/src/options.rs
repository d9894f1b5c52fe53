//! Reads the structs that begin with a `uint32_t struct_size`, and so can grow.

use crate::pointer::check;
use crate::status::Failure;

/// Plain C data, for which any bytes will do.
pub(crate) trait Options: Sized {
    /// Where the last field of the first release ends. It never changes.
    const FIRST_END: usize;

    fn defaults() -> Self;
}

/// The fields that the caller's struct has, and the defaults of any that were added since.
pub(crate) unsafe fn read<T: Options>(from: *const T, name: &'static str) -> Result<T, Failure> {
    check(from, 1, name)?;
    let size = from.cast::<u32>().read() as usize;
    if !(T::FIRST_END..=size_of::<T>()).contains(&size) {
        return Err(Failure::invalid(name, "the struct_size that its _default function sets"));
    }
    let mut options = T::defaults();
    (&raw mut options).cast::<u8>().copy_from_nonoverlapping(from.cast(), size);
    Ok(options)
}

/// As [`read`], where a null pointer means the defaults.
pub(crate) unsafe fn read_optional<T: Options>(
    from: *const T,
    name: &'static str,
) -> Result<T, Failure> {
    if from.is_null() { Ok(T::defaults()) } else { read(from, name) }
}

#[cfg(test)]
mod tests {
    use super::{Options, read};

    /// A size, a field of the first release, and a later one.
    impl Options for [u32; 3] {
        const FIRST_END: usize = 8;

        fn defaults() -> Self {
            [12, 0, 7]
        }
    }

    #[test]
    fn a_field_beyond_the_callers_size_gets_its_default() {
        // SAFETY: the array is as long as any size that is accepted.
        let with_size = |size: u32| unsafe { read(&[size, 1, 2], "options").ok() };
        assert_eq!([4, 8, 12, 16].map(with_size), [None, Some([8, 1, 7]), Some([12, 1, 2]), None]);
    }
}
