//! Programs that link only if nothing in them can panic. They are never run.
#![no_std]

use core::hint::black_box;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn a_panic_is_reachable() -> !;
    }
    a_panic_is_reachable()
}

/// A value of which the optimiser knows nothing.
pub fn any<T>() -> T {
    // SAFETY: it is never run.
    unsafe { black_box(core::ptr::dangling::<T>()).read() }
}

/// Links whole functions, for any arguments.
#[macro_export]
macro_rules! keep {
    ($($function:expr),* $(,)?) => { $(core::hint::black_box($function as *const ());)* };
}

/// Links methods that give iterators, and those iterators.
#[macro_export]
macro_rules! drain {
    ($($method:expr),* $(,)?) => { $($method($crate::any()).for_each($crate::use_up);)* };
}

/// Keeps a result from being optimised away.
pub fn use_up<T>(value: T) {
    black_box(value);
}
