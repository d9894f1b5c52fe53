//! Heap memory for the `no_std` crates, which grows when they run out.

use brisance_arena::Full;

/// 8 GiB, or a quarter of a 32-bit address space.
const MOST_WORDS: usize = 1 << if usize::BITS > 32 { 31 } else { 28 };

#[derive(Debug)]
pub struct Workspace(Vec<u32>);

impl Workspace {
    /// This many words, or the most that may be had. It fails if the system refuses them.
    pub fn new(words: usize) -> Result<Self, Full> {
        bytemuck::allocation::try_zeroed_vec(words.min(MOST_WORDS)).map(Self).map_err(|()| Full)
    }

    /// Enough for the diagram of this many scattered points, and then for their bonds.
    pub fn for_points(count: usize) -> Result<Self, Full> {
        Self::new(104 * count.min(1 << 22) + 2048)
    }

    pub fn words(&self) -> &[u32] {
        &self.0
    }

    /// At least `bytes` bytes, whose contents may be lost.
    pub fn at_least(&mut self, bytes: usize) -> Result<&mut [u8], Full> {
        if self.0.len() < bytes.div_ceil(4) {
            *self = Self::new(bytes.div_ceil(4))?;
        }
        Ok(bytemuck::cast_slice_mut(&mut self.0))
    }

    /// Runs `work`, and again in twice the words for as long as it ends in `too_small`.
    pub fn retry<T, E: PartialEq>(
        &mut self,
        too_small: E,
        mut work: impl FnMut(&mut [u32]) -> Result<T, E>,
    ) -> Result<T, E> {
        loop {
            match work(&mut self.0) {
                Err(error) if error == too_small && self.0.len() < MOST_WORDS => {
                    let words = 2 * std::mem::take(&mut self.0).len().max(1);
                    *self = Self::new(words).map_err(|Full| error)?;
                }
                result => return result,
            }
        }
    }
}
