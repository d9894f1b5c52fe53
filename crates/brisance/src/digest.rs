//! A fingerprint of a fracture.

use crate::Fragment;

/// A 64-bit hash of fragments in order: their cells, positions, triangles, sources and contacts,
/// and so their bonds.
///
/// One release gives the same digest on every target, so it shows that two machines agree. Another
/// release may triangulate differently. It is no defence against forgery.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Digest(u64);

impl Digest {
    /// The digest of no fragments.
    pub const fn new() -> Self {
        Self(0)
    }

    /// Takes in the next fragment.
    pub fn add(&mut self, fragment: &Fragment<'_>) {
        let island = &fragment.island;
        let arrays: [&[u32]; 5] = [
            &[fragment.cell()],
            words(island.positions),
            island.triangles.as_flattened(),
            island.sources,
            words(island.contacts),
        ];
        for array in arrays {
            for &word in array.iter().chain(&[array.len() as u32]) {
                self.0 = (self.0.rotate_left(23) ^ u64::from(word) ^ 1 << 32)
                    .wrapping_mul(0x9E37_79B9_7F4A_7C15);
            }
        }
    }

    /// The hash so far.
    pub const fn value(&self) -> u64 {
        self.0
    }
}

fn words<T: bytemuck::Pod>(items: &[T]) -> &[u32] {
    bytemuck::try_cast_slice(items).unwrap_or_default()
}

/// Sixteen hexadecimal digits.
impl core::fmt::Display for Digest {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}
