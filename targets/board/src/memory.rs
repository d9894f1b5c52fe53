//! The memory map, as the linker script gives it.

use core::slice;

unsafe extern "C" {
    static mut _stack_end: u32;
    static mut _stack_start: u32;
    static mut __sheap: u8;
    static mut _free_end: u8;
    /// The last word of flash. The input lies just before it.
    static _input_length: u32;
}

const PAINT: u32 = 0xC5C5_C5C5;

/// The RAM after the statics.
///
/// # Safety
/// Call it once.
pub unsafe fn free_ram() -> &'static mut [u8] {
    let (start, end) = (&raw mut __sheap, &raw mut _free_end);
    // SAFETY: the linker puts nothing between these symbols.
    unsafe { slice::from_raw_parts_mut(start, end.addr() - start.addr()) }
}

pub fn input() -> &'static [u8] {
    let end = &raw const _input_length;
    // SAFETY: the host wrote the length, and that many bytes before it, padded to a word.
    unsafe {
        let length = u32::from_le(end.read_volatile()) as usize;
        let start = end.expose_provenance() - length.next_multiple_of(4);
        slice::from_raw_parts(core::ptr::with_exposed_provenance(start), length)
    }
}

#[inline(never)]
pub fn paint_stack() {
    let mut word = &raw mut _stack_end;
    while word.addr() < crate::machine::stack_pointer() {
        // SAFETY: the stack below the pointer is unused, and no interrupt is enabled yet.
        unsafe { word.write_volatile(PAINT) };
        word = word.wrapping_add(1);
    }
}

/// The most stack that has been in use since reset, the firmware's own frames included.
pub fn stack_bytes() -> usize {
    let (mut word, top) = (&raw const _stack_end, &raw const _stack_start);
    // SAFETY: the word lies within the stack.
    while word < top && unsafe { word.read_volatile() } == PAINT {
        word = word.wrapping_add(1);
    }
    top.addr() - word.addr()
}
