//! Text in RAM, which `consoles/frontend.c` finds in the emulator's saved state by the marker
//! before it.

/// Backwards, so that the image does not hold what the host looks for.
const MARKER: &[u8] = b":xobliam ecnasirB";

static mut TEXT: [u8; 4096] = [0; _];
static mut LENGTH: usize = 0;

pub fn put(byte: u8) {
    // SAFETY: there is one thread, and no interrupt logs.
    if unsafe { LENGTH } == 0 {
        core::hint::black_box(MARKER).iter().rev().copied().for_each(append);
    }
    append(byte);
}

/// What does not fit is lost, so the host sees no `exit` and fails the run.
fn append(byte: u8) {
    // SAFETY: as in `put`. The last byte stays zero.
    #[allow(static_mut_refs)]
    unsafe {
        if LENGTH + 1 < TEXT.len() {
            (&raw mut TEXT[LENGTH]).write_volatile(byte);
            LENGTH += 1;
        }
    }
}
