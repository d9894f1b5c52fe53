//! A careless C program. It passes null, misaligned and short buffers and any numbers, but no
//! buffer is shorter than it says, and none is freed early.

const GUARD: u64 = 0xa5a5_5a5a_a5a5_5a5a;

pub struct Caller<'a> {
    script: std::slice::Iter<'a, u8>,
    /// Each buffer, filled with [`GUARD`], and the range of its bytes that was handed out.
    buffers: Vec<(Vec<u64>, std::ops::Range<usize>)>,
}

impl<'a> Caller<'a> {
    pub fn new(script: &'a [u8]) -> Self {
        Self { script: script.iter(), buffers: Vec::new() }
    }

    /// Zero once the script has run out, which always picks the sound choice.
    pub fn byte(&mut self) -> u8 {
        self.script.next().copied().unwrap_or(0)
    }

    /// `usual` most of the time, or else a small or an arbitrary number.
    pub fn whole(&mut self, usual: u32) -> u32 {
        match self.byte() {
            0..224 => usual,
            small @ 224..248 => u32::from(small - 224),
            _ => u32::from_le_bytes([(); 4].map(|()| self.byte())),
        }
    }

    pub fn float(&mut self, usual: f32) -> f32 {
        match self.byte() {
            0..192 => usual,
            step @ 192..240 => (f32::from(step) - 216.0) / 8.0,
            odd @ 240..248 => {
                [f32::NAN, f32::INFINITY, f32::MIN, f32::MAX, 1e-45, -0.0, 1e20, 1e-20]
                    [usize::from(odd - 240)]
            }
            _ => f32::from_le_bytes([(); 4].map(|()| self.byte())),
        }
    }

    pub fn point(&mut self, usual: [f32; 3]) -> [f32; 3] {
        usual.map(|value| self.float(value))
    }

    /// The pointer, or now and then a null or a misaligned one.
    pub fn spoil<T>(&mut self, pointer: *mut T) -> *mut T {
        match self.byte() {
            255 => std::ptr::null_mut(),
            254 if align_of::<T>() > 1 => pointer.wrapping_byte_add(1),
            _ => pointer,
        }
    }

    fn room(&mut self, offset: usize, bytes: usize) -> *mut u8 {
        let mut words = vec![GUARD; bytes / 8 + 4];
        let start = words.as_mut_ptr().cast::<u8>().wrapping_add(8 + offset);
        self.buffers.push((words, 8 + offset..8 + offset + bytes));
        start
    }

    /// Room for `count` values.
    pub fn list<T>(&mut self, count: usize) -> *mut T {
        let start = self.room(0, count * size_of::<T>());
        self.spoil(start.cast())
    }

    pub fn out<T>(&mut self) -> *mut T {
        self.list(1)
    }

    pub fn copy<T>(&mut self, values: &[T]) -> *const T {
        let start = self.room(0, size_of_val(values)).cast::<T>();
        // SAFETY: the room is new, aligned and that long, and only plain C values are passed.
        unsafe { start.copy_from_nonoverlapping(values.as_ptr(), values.len()) };
        self.spoil(start)
    }

    /// Bytes at any alignment, of the usual length or shorter.
    pub fn buffer(&mut self, usual: usize) -> (*mut std::ffi::c_void, usize) {
        let (offset, length) = (self.byte() % 8, self.whole(usual as u32) as usize % (usual + 1));
        let start = self.room(offset.into(), length);
        (self.spoil(start.cast()), length)
    }
}

/// Nothing may have been written outside what was handed out.
impl Drop for Caller<'_> {
    fn drop(&mut self) {
        for (words, given) in &self.buffers {
            let mut outside = (0..given.start).chain(given.end..8 * words.len());
            assert!(
                outside
                    .all(|at| words[at / 8].to_ne_bytes()[at % 8] == GUARD.to_ne_bytes()[at % 8])
            );
        }
    }
}
