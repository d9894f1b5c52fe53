//! What settling did.

use super::algebra::larger;

/// What a [`Solver`](super::Solver) did to a body, and how the rest stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Settled {
    broken: u32,
    solves: u32,
    iterations: u32,
    has_failed: bool,
    peak_stress: f32,
    peak_ratio: f32,
}

impl Settled {
    /// The number of bonds that broke. [`Body::split`](crate::Body::split) reports what came loose.
    pub fn broken(&self) -> u32 {
        self.broken
    }

    /// Whether every solve converged. One that did not broke nothing, so its part may be
    /// overloaded, and is left out of the peaks.
    pub fn has_converged(&self) -> bool {
        !self.has_failed
    }

    /// The greatest [normal stress](super::Stress::normal) in the bonds that are left.
    pub fn peak_stress(&self) -> f32 {
        self.peak_stress
    }

    /// The greatest share of its strength that one of those bonds uses, from 0 to 1: how near the
    /// body is to giving way.
    pub fn peak_ratio(&self) -> f32 {
        self.peak_ratio
    }

    /// How many times a connected part was solved.
    pub fn solves(&self) -> u32 {
        self.solves
    }

    /// The iterations of all those solves.
    pub fn iterations(&self) -> u32 {
        self.iterations
    }

    pub(super) fn count_break(&mut self) {
        self.broken = self.broken.saturating_add(1);
    }

    pub(super) fn count_solve(&mut self) {
        self.solves = self.solves.saturating_add(1);
    }

    pub(super) fn count_iteration(&mut self) {
        self.iterations = self.iterations.saturating_add(1);
    }

    pub(super) fn count_failure(&mut self) {
        self.has_failed = true;
    }

    pub(super) fn note_standing(&mut self, stress: f32, ratio: f32) {
        self.peak_stress = larger(self.peak_stress, stress);
        self.peak_ratio = larger(self.peak_ratio, ratio);
    }

    pub(super) fn forget_stresses(&mut self) {
        *self = Self { has_failed: false, peak_stress: 0.0, peak_ratio: 0.0, ..*self };
    }
}
