//! Loops that stop when a step's budget is spent, and go on in the next.
//!
//! Each phase of a solve is one loop, whose running sums are kept between steps. So where a step
//! ends changes no bit. Costs are about a Cortex-M4's instructions, and the same on every target.

/// The budget is spent.
pub(super) struct Paused;

/// An item of a list in the workspace.
pub(super) trait Listed {
    /// The index of the next item, or one that is out of range.
    fn next(&self) -> u32;
}

/// The place in the current phase's loop, and what the step may still spend.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    pub cursor: u32,
    pub budget: u32,
}

impl Pace {
    #[inline(always)]
    pub fn charge(&mut self, cost: u32) {
        self.budget = self.budget.saturating_sub(cost);
    }

    /// Pays for one item, if anything is left.
    #[inline(always)]
    pub fn spend(&mut self, cost: u32) -> Result<(), Paused> {
        if self.budget == 0 {
            return Err(Paused);
        }
        self.charge(cost);
        Ok(())
    }

    /// The next index below `count`.
    #[inline(always)]
    pub fn up_to(&mut self, count: u32, cost: u32) -> Result<Option<u32>, Paused> {
        if self.cursor >= count {
            return Ok(None);
        }
        self.spend(cost)?;
        self.cursor += 1;
        Ok(Some(self.cursor - 1))
    }

    /// The next index below `count`, from the highest down.
    #[inline(always)]
    pub fn down_from(&mut self, count: u32, cost: u32) -> Result<Option<u32>, Paused> {
        Ok(self.up_to(count, cost)?.map(|done| count - 1 - done))
    }

    /// The next item of a list, with its index.
    #[inline(always)]
    pub fn along<'a, T: Listed>(
        &mut self,
        items: &'a mut [T],
        cost: u32,
    ) -> Result<Option<(u32, &'a mut T)>, Paused> {
        let index = self.cursor;
        let Some(item) = items.get_mut(index as usize) else { return Ok(None) };
        self.spend(cost)?;
        self.cursor = item.next();
        Ok(Some((index, item)))
    }
}
