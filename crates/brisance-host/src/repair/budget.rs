//! The limits of repair. They count work, so a model passes or is refused on every machine alike.

use std::cell::Cell;

use super::Error;
use super::topology::mix;

/// Each takes about ten microseconds and up to a kilobyte.
const MAX_CROSSINGS: u64 = 3_000_000;
/// A step is a visit to a box or a triangle in a search, and takes some nanoseconds.
const BASE_STEPS: u64 = 500_000_000;
const STEPS_PER_TRIANGLE: u64 = 2_000;

/// What is left to spend on one model.
pub struct Budget {
    steps: Cell<u64>,
    step_limit: u64,
    crossings: Cell<u64>,
}

impl Budget {
    pub fn for_triangles(count: usize) -> Self {
        let step_limit = BASE_STEPS + STEPS_PER_TRIANGLE * count as u64;
        Self { steps: Cell::new(0), step_limit, crossings: Cell::new(0) }
    }

    /// For searches whose cost the caller has accepted.
    pub fn unlimited() -> Self {
        Self { step_limit: u64::MAX, ..Self::for_triangles(0) }
    }

    /// Counts steps. Searches end early once they are spent, so [`check`](Self::check) must pass
    /// before their results are trusted.
    #[inline]
    pub fn spend(&self, steps: usize) {
        self.steps.set(self.steps.get() + steps as u64);
    }

    /// Counts two triangles that meet, or a point where three do.
    pub fn spend_crossing(&self) {
        self.crossings.set(self.crossings.get() + 1);
    }

    /// Refuses at once a model that a sample shows to be far past the limit. `meet` tells whether
    /// two of its `count` triangles do.
    pub fn foresee(&self, count: usize, meet: impl Fn(u32, u32) -> bool) -> Result<(), Error> {
        const FEWEST_TO_TRUST: usize = 32;
        let pick = |seed: usize| (mix(seed as u64) % count as u64) as u32;
        let tries = count.min(100_000);
        let pairs = (0..tries).map(|k| (pick(2 * k), pick(2 * k + 1)));
        let found = pairs.filter(|&(a, b)| a != b && meet(a, b)).count();
        let estimate = found as f64 / tries as f64 * (count as f64 * count as f64 / 2.0);
        if found >= FEWEST_TO_TRUST && estimate > 2.0 * MAX_CROSSINGS as f64 {
            return Err(Error::TooTangled { limit: MAX_CROSSINGS });
        }
        Ok(())
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.steps.get() > self.step_limit || self.crossings.get() > MAX_CROSSINGS
    }

    pub fn check(&self) -> Result<(), Error> {
        if self.crossings.get() > MAX_CROSSINGS {
            return Err(Error::TooTangled { limit: MAX_CROSSINGS });
        }
        if self.is_spent() { Err(Error::TooCrowded { limit: self.step_limit }) } else { Ok(()) }
    }
}
