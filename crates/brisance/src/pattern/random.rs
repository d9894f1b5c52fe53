//! Random numbers whose meaning is ours, so that no library's update changes a seed's result.

use brisance_math::Vec3;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

#[derive(Clone)]
pub(crate) struct Random(Pcg32);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        // People pick neighbouring seeds, whose raw states would differ by the same amounts.
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let spread = seed.wrapping_mul(GOLDEN);
        Self(Pcg32::new((spread ^ (spread >> 32)).wrapping_mul(GOLDEN), 54))
    }

    pub(super) fn bits(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// From 0 up to `end`, without it.
    pub(super) fn below(&mut self, end: u32) -> u32 {
        ((u64::from(self.bits()) * u64::from(end)) >> 32) as u32
    }

    /// From 0 up to 1, without it.
    pub(super) fn share(&mut self) -> f32 {
        share(self.bits())
    }

    /// From -0.5 up to 0.5.
    pub(crate) fn centred(&mut self) -> f32 {
        self.share() - 0.5
    }

    /// A point of the unit cube.
    pub(super) fn point(&mut self) -> Vec3 {
        Vec3::new(self.share(), self.share(), self.share())
    }
}

/// From 0 up to 1, without it.
pub(super) fn share(bits: u32) -> f32 {
    (bits >> 8) as f32 * (1.0 / 16_777_216.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first outputs of PCG's reference demo, for state 42 and stream 54.
    #[test]
    fn the_generator_is_pcg32() {
        let mut random = Random(Pcg32::new(42, 54));
        assert_eq!([(); 3].map(|()| random.bits()), [0xa15c_02b7, 0x7b47_f409, 0xba1d_3330]);
    }

    #[test]
    fn ranges_come_from_the_high_bits() {
        let mut random = Random(Pcg32::new(42, 54));
        assert_eq!(random.share(), 0xa1_5c02 as f32 / 16_777_216.0);
        assert_eq!(random.below(256), 0x7b);
        assert!(share(u32::MAX) < 1.0);
    }
}
