//! Carves typed slices from a buffer, and measures how much of it was needed.

use bytemuck::Pod;

use crate::Stack;

/// The buffer is too small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Full;

/// Always set aside for alignment, so that a byte count holds at any address.
const PADDING: usize = 3;

/// The aligned words of a buffer. Their number depends on its length alone.
#[inline]
pub fn words_in(bytes: &mut [u8]) -> &mut [u32] {
    let count = bytes.len().saturating_sub(PADDING) / 4;
    // The bytes from here to the next multiple of four.
    let start = bytes.as_ptr().addr().wrapping_neg() % 4;
    let aligned = bytes.get_mut(start..start + 4 * count).unwrap_or_default();
    bytemuck::try_cast_slice_mut(aligned).unwrap_or_default()
}

/// The fewest bytes in which [`words_in`] finds this many words.
pub const fn bytes_for_words(words: usize) -> usize {
    words.saturating_mul(4).saturating_add(PADDING)
}

/// The size of `T` in words. Other layouts would differ between targets, and do not compile.
pub const fn words_of<T>() -> usize {
    const {
        assert!(align_of::<T>() <= 4 && size_of::<T>().is_multiple_of(4) && size_of::<T>() > 0);
        size_of::<T>() / 4
    }
}

/// As many whole items as the words hold.
#[cfg_attr(not(small), inline)]
#[cfg_attr(small, inline(never))]
pub fn view<T: Pod>(words: &[u32]) -> &[T] {
    let whole = words.len() / const { words_of::<T>() } * words_of::<T>();
    bytemuck::try_cast_slice(words.get(..whole.min(words.len())).unwrap_or_default())
        .unwrap_or_default()
}

/// As many whole items as the words hold.
#[cfg_attr(not(small), inline)]
#[cfg_attr(small, inline(never))]
pub fn view_mut<T: Pod>(words: &mut [u32]) -> &mut [T] {
    let whole = (words.len() / const { words_of::<T>() } * words_of::<T>()).min(words.len());
    bytemuck::try_cast_slice_mut(words.get_mut(..whole).unwrap_or_default()).unwrap_or_default()
}

/// Where a slice lies in a buffer, for work that lets go of the buffer between steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    start: usize,
    end: usize,
}

impl Span {
    /// The place of `count` items that begin `start` words into the buffer.
    #[inline]
    pub fn new<T>(start: usize, count: usize) -> Self {
        Self { start, end: start + count * words_of::<T>() }
    }

    /// The offset of its first word.
    #[inline]
    pub fn start(self) -> usize {
        self.start
    }

    /// The offset of the first word after it.
    #[inline]
    pub fn end(self) -> usize {
        self.end
    }

    /// Its items.
    #[inline]
    pub fn of<T: Pod>(self, words: &[u32]) -> &[T] {
        view(self.words(words))
    }

    #[cfg_attr(not(small), inline)]
    #[cfg_attr(small, inline(never))]
    fn words(self, words: &[u32]) -> &[u32] {
        words.get(self.start..self.end).unwrap_or_default()
    }
}

/// Hands out the words of a buffer from the front.
///
/// Work that never looks at how much is free succeeds in [`Arena::peak`] words and in no fewer.
#[derive(Debug)]
pub struct Arena<'a> {
    free: &'a mut [u32],
    used: usize,
    peak: usize,
}

impl<'a> Arena<'a> {
    /// An arena over `words`.
    #[inline]
    pub fn new(words: &'a mut [u32]) -> Self {
        Self { free: words, used: 0, peak: 0 }
    }

    /// An arena over `words`, which follow `used` words that are taken.
    #[inline]
    pub fn after(used: usize, words: &'a mut [u32]) -> Self {
        Self { free: words, used, peak: used }
    }

    /// The words handed out, which is the offset of the next slice.
    #[inline]
    pub fn used(&self) -> usize {
        self.used
    }

    /// The most words that were ever in use.
    #[inline]
    pub fn peak(&self) -> usize {
        self.peak
    }

    /// The words not handed out.
    #[inline]
    pub fn into_free(self) -> &'a mut [u32] {
        self.free
    }

    #[cfg_attr(not(small), inline)]
    #[cfg_attr(small, inline(never))]
    fn take_words(&mut self, items: usize, size: usize) -> Result<&'a mut [u32], Full> {
        let count = items.saturating_mul(size);
        if count > self.free.len() {
            return Err(Full);
        }
        let (taken, free) =
            core::mem::take(&mut self.free).split_at_mut_checked(count).ok_or(Full)?;
        self.free = free;
        self.used += count;
        self.peak = self.peak.max(self.used);
        Ok(taken)
    }

    /// `count` items that hold whatever the buffer held: write before reading.
    #[cfg_attr(not(small), inline)]
    #[cfg_attr(small, inline(never))]
    pub fn take<T: Pod>(&mut self, count: usize) -> Result<&'a mut [T], Full> {
        let words = self.take_words(count, words_of::<T>())?;
        bytemuck::try_cast_slice_mut(words).map_err(|_| Full)
    }

    /// As [`Arena::take`], and notes in `span` where they lie.
    #[inline]
    pub fn take_at<T: Pod>(&mut self, count: usize, span: &mut Span) -> Result<&'a mut [T], Full> {
        let (start, items) = (self.used, self.take(count)?);
        *span = Span { start, end: self.used };
        Ok(items)
    }

    /// `count` copies of `value`.
    #[cfg_attr(not(small), inline)]
    #[cfg_attr(small, inline(never))]
    pub fn filled<T: Pod>(&mut self, count: usize, value: T) -> Result<&'a mut [T], Full> {
        let items = self.take(count)?;
        items.fill(value);
        Ok(items)
    }

    /// At least `count` items, and on a desktop up to `wanted` if they happen to be free. Only `count`
    /// are needed, so no result may depend on how many there are. Nothing more can be taken.
    #[inline]
    pub fn take_rest<T: Pod>(&mut self, count: usize, wanted: usize) -> Result<&'a mut [T], Full> {
        if cfg!(small) {
            let items = self.take(count);
            self.free = &mut [];
            return items;
        }
        let rest = view_mut::<T>(core::mem::take(&mut self.free));
        let rest = rest.get_mut(..wanted.min(rest.len()).max(count)).ok_or(Full)?;
        self.used += count * words_of::<T>();
        self.peak = self.peak.max(self.used);
        Ok(rest)
    }

    /// An empty stack with room for `capacity` items.
    #[inline]
    pub fn stack<T: Pod>(&mut self, capacity: usize) -> Result<Stack<'a, T>, Full> {
        self.take(capacity).map(Stack::new)
    }

    /// Lets `fill` grow a stack into all the free space, and keeps what it leaves there.
    #[inline]
    pub fn collect<T: Pod, E: From<Full>>(
        &mut self,
        fill: impl FnOnce(&mut Stack<'_, T>) -> Result<(), E>,
    ) -> Result<&'a mut [T], E> {
        let mut stack = Stack::new(view_mut(self.free));
        fill(&mut stack)?;
        let (count, most) = (stack.len(), stack.peak());
        self.peak = self.peak.max(self.used + most * words_of::<T>());
        Ok(self.take(count)?)
    }

    /// Lends the free words to `work`, which tells how many of them it needed.
    #[inline]
    pub fn lend<E>(&mut self, work: impl FnOnce(&mut [u32]) -> Result<usize, E>) -> Result<(), E> {
        self.peak = self.peak.max(self.used + work(self.free)?);
        Ok(())
    }

    /// Runs `work` on the free space, and takes back all that it carved.
    #[inline]
    pub fn scope<R>(&mut self, work: impl FnOnce(&mut Arena<'_>) -> R) -> R {
        let mut inner = Arena { free: self.free, used: self.used, peak: self.peak };
        let result = work(&mut inner);
        self.peak = inner.peak;
        result
    }
}
