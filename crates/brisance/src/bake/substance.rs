//! What one fragment is made of, where that differs within an asset.

use brisance_body::format::FragmentRecord;

use super::writer::{Fault, require};

/// What sets one fragment apart from the rest of its asset. By default, nothing does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Substance {
    /// In place of [`Options::density`](super::Options::density).
    pub density: Option<f32>,
    /// In place of [`Options::strength`](super::Options::strength). A bond is as strong as the weaker
    /// of its fragments.
    pub strength: Option<f32>,
    /// The material, below 65,535, with which its cut faces are to be drawn.
    pub cut_material: Option<u32>,
    /// Whether shots leave it in one piece.
    pub is_unbreakable: bool,
}

impl Substance {
    pub(super) fn check(&self) -> Result<(), Fault> {
        let is_positive = |value: f32| (f32::MIN_POSITIVE..=f32::MAX).contains(&value);
        require(self.density.is_none_or(is_positive), "density", "a finite number above zero")?;
        require(self.strength.is_none_or(is_positive), "strength", "a finite number above zero")?;
        require(self.cut_material.is_none_or(|id| id < 0xffff), "cut material", "below 65,535")
    }

    /// Its part of [`FragmentRecord::flags`].
    pub(super) fn flags(&self) -> u32 {
        let material = self.cut_material.map_or(0, |id| id.wrapping_add(1));
        let unbreakable = if self.is_unbreakable { FragmentRecord::UNBREAKABLE } else { 0 };
        material << FragmentRecord::CUT_MATERIAL_SHIFT | unbreakable
    }
}
