//! Chunks that fall whole.
//!
//! A hit breaks what it meets at one level only: the coarsest at which a bond there still holds. So
//! a chunk first comes off in one piece, and only then can be broken into the next level's.

use super::View;
use crate::{Bond, Scope};

impl View<'_> {
    /// The chunk that holds a fragment at a level. Below the asset's last, it is the fragment.
    #[cold]
    pub(super) fn chunk(&self, fragment: u32, level: u32) -> u32 {
        let baked = self.shard(fragment).map_or(fragment, |shard| shard.baked());
        self.asset.chunk(baked, level).unwrap_or(fragment)
    }

    /// The coarsest level at which a bond in `scope` holds two chunks together, or one to the ground.
    #[cold]
    pub(super) fn level_of(&self, scope: Scope) -> u32 {
        let whole = (0..self.bond_count()).filter(|&index| self.stored_health(index) > 0);
        let ends = whole.filter_map(|index| self.bond_ends(index));
        ends.filter(|&[first, _]| self.is_in(scope, first)).fold(
            self.asset.levels(),
            |least, [a, b]| {
                let parts = |&level: &u32| {
                    b == Bond::GROUND || self.chunk(a, level) != self.chunk(b, level)
                };
                (0..least).find(parts).unwrap_or(least)
            },
        )
    }
}
