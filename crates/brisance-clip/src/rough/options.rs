//! How rough a cut is.

use brisance_math::Vec3;

use crate::Error;

/// Makes cuts rough like stone, or splintered like wood. The default is the flat cut.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Rough {
    pub(super) amount: f32,
    pub(super) detail: f32,
    pub(super) seed: u64,
    pub(super) grain: Option<[f32; 3]>,
}

impl Rough {
    /// The most that [`Rough::new`] takes.
    pub const MAX_AMOUNT: f32 = 2.0;
    /// What [`Rough::detail`] takes.
    pub const DETAILS: core::ops::RangeInclusive<f32> = 2.0..=40.0;
    /// How many times as long as they are wide a [`Rough::grain`] makes cells.
    pub const STRETCH: f32 = 4.0;

    /// From 0 to 2, where 1 looks natural. With 0 and no grain, cuts are flat.
    pub const fn new(amount: f32) -> Self {
        Self { amount, detail: 5.0, seed: 0, grain: None }
    }

    /// How many facets lie across an average cell: from 2 to 40, and 5 by default. The triangles
    /// of the cuts grow as its square, and their bumps get smaller.
    pub const fn detail(self, detail: f32) -> Self {
        Self { detail, ..self }
    }

    /// Chooses the bumps.
    pub const fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Stretches the cells along a direction of any length, and splinters their ends.
    pub const fn grain(self, direction: [f32; 3]) -> Self {
        Self { grain: Some(direction), ..self }
    }

    /// Whether it leaves the cuts flat.
    pub fn is_flat(&self) -> bool {
        self.amount == 0.0 && self.grain.is_none()
    }

    /// Refuses a number that is out of range, as a fracture would.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidArgument`].
    pub fn check(&self) -> Result<(), Error> {
        if !(0.0..=Self::MAX_AMOUNT).contains(&self.amount) {
            Err(Error::invalid_argument("roughness", "a number from 0 to 2"))
        } else if !Self::DETAILS.contains(&self.detail) {
            Err(Error::invalid_argument("detail", "a number from 2 to 40"))
        } else if self.grain.is_some_and(|grain| Vec3::from(grain).normalized().is_none()) {
            Err(Error::invalid_argument("grain", "a finite direction that is not zero"))
        } else {
            Ok(())
        }
    }
}

impl Default for Rough {
    fn default() -> Self {
        Self::new(0.0)
    }
}
