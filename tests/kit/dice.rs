//! Seeded chance.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// A stream of numbers that its seed fixes.
pub struct Dice(Pcg32);

impl Dice {
    /// The stream of this seed.
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// A whole number from `low` to `high`, both included.
    pub fn whole(&mut self, low: i32, high: i32) -> i32 {
        low + ((u64::from(self.0.next_u32()) * (u64::from(high.abs_diff(low)) + 1)) >> 32) as i32
    }

    /// A whole number from zero up to `bound`, which is left out.
    pub fn below(&mut self, bound: u32) -> u32 {
        self.whole(0, bound as i32 - 1) as u32
    }

    /// A point in a cube.
    pub fn point(&mut self, low: f32, high: f32) -> [f32; 3] {
        [(); 3].map(|()| self.real(low, high))
    }

    /// A number from `low` to `high`.
    pub fn real(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// True once in `times`.
    pub fn one_in(&mut self, times: i32) -> bool {
        self.whole(1, times) == 1
    }

    /// One of the choices.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.whole(0, choices.len() as i32 - 1) as usize]
    }

    /// Points scattered in a box.
    pub fn points(&mut self, count: usize, low: [f32; 3], high: [f32; 3]) -> Vec<[f32; 3]> {
        (0..count).map(|_| std::array::from_fn(|axis| self.real(low[axis], high[axis]))).collect()
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|index| items.swap(index, self.whole(0, index as i32) as usize));
    }
}
