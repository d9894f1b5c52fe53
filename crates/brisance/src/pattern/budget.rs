//! How scattering pauses, and goes on.
//!
//! Each loop keeps its place in a struct, and asks the [`Budget`] before each turn. A refusal
//! passes up through `?`. The next step makes the same calls from the top, and those that had
//! finished answer at once.

use core::cell::Cell;

/// The step's budget is spent.
pub(super) struct Paused;

/// The result of a call that may have to be made again, with the same arguments.
pub(super) type Resumable<T> = Result<T, Paused>;

/// The work that is left of a step. A unit is about 200 instructions of a Cortex-M4.
pub(super) struct Budget {
    left: Cell<u32>,
    is_endless: bool,
}

impl Budget {
    pub(super) const STEP: u32 = 600;

    pub(super) fn new(units: u32) -> Self {
        Self { left: Cell::new(units), is_endless: false }
    }

    /// One that never refuses.
    pub(super) fn endless() -> Self {
        Self { is_endless: true, ..Self::new(0) }
    }

    /// Allows a piece of work while anything is left, so that every step gets somewhere.
    pub(super) fn ask(&self, units: u32) -> Resumable<()> {
        if self.left.get() == 0 && !self.is_endless {
            return Err(Paused);
        }
        self.charge(units);
        Ok(())
    }

    /// Counts work that is within a piece that was allowed.
    pub(super) fn charge(&self, units: u32) {
        self.left.set(self.left.get().saturating_sub(units));
    }
}

/// The result of `work`, which is not run again when it has given one.
pub(super) fn once<T: Copy>(
    kept: &mut Option<T>,
    work: impl FnOnce() -> Resumable<T>,
) -> Resumable<T> {
    match *kept {
        Some(result) => Ok(result),
        None => Ok(*kept.insert(work()?)),
    }
}
