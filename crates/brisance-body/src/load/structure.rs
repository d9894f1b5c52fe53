//! All that the solver reads of a body.

use brisance_math::Vec3;

use super::algebra::{Lump, Tensor, larger};
use crate::format::{BondRecord, FragmentRecord, load};
use crate::{Asset, Body, Bond, Mass, View};

/// The solver's coordinates, in which the asset is of size one about the origin. Energies hold the
/// fifth power of a length, which would otherwise leave the range of an `f32`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frame {
    origin: Vec3,
    /// The solver's units in one of the asset's.
    pub scale: f32,
}

impl Frame {
    pub fn of(asset: &Asset<'_>) -> Self {
        let bounds = asset.bounds();
        Self { origin: bounds.centre(), scale: 1.0 / larger(1e-18, bounds.size().max_abs()) }
    }

    #[inline(always)]
    pub fn point(&self, point: Vec3) -> Vec3 {
        (point - self.origin) * self.scale
    }

    /// A fragment that is not there has none.
    #[inline(never)]
    pub fn mass(&self, fragment: Option<&FragmentRecord>) -> Lump {
        let mass = fragment.map(Mass::of).unwrap_or_default();
        Lump {
            weight: mass.mass(),
            centre: self.point(mass.centroid().into()).into(),
            turning: Tensor::of(mass.inertia()).times(self.scale * self.scale),
        }
    }
}

/// The fragments and whole bonds of a body: as they are now, or as they were baked.
#[derive(Clone, Copy)]
pub(super) struct Structure<'a> {
    pub view: View<'a>,
    pub as_baked: bool,
}

impl<'a> Structure<'a> {
    pub fn now(body: &'a Body<'_>) -> Self {
        Self { view: body.view(), as_baked: false }
    }

    #[inline(never)]
    pub fn fragment(&self, index: u32) -> Option<&'a FragmentRecord> {
        if self.as_baked {
            self.view.asset().fragments.get(index as usize)
        } else {
            Some(self.view.fragment(index)?.record())
        }
    }

    /// Whether it is the ground, or fixed to it for good.
    pub fn is_fixed(&self, fragment: u32) -> bool {
        let is_pinned = |record: &FragmentRecord| record.has(FragmentRecord::ANCHORED);
        fragment == Bond::GROUND
            || (self.view.asset().has_pins && self.fragment(fragment).is_some_and(is_pinned))
    }

    /// The fragments of a bond, if it is there and not broken.
    pub fn ends(&self, index: u32) -> Option<[u32; 2]> {
        let is_whole = if self.as_baked {
            index < self.view.first_pooled_bond()
        } else {
            self.view.stored_health(index) > 0 && self.view.bond(index).is_some()
        };
        self.bond(index).filter(|_| is_whole).map(BondRecord::ends)
    }

    /// A bond that is known to be whole.
    pub fn bond(&self, index: u32) -> Option<&'a BondRecord> {
        self.view.bond_record(index)
    }

    /// The tension that breaks it: that of its weaker fragment, where one with none has the `usual`.
    pub fn strength(&self, index: u32, usual: f32) -> f32 {
        let asset = self.view.asset();
        if !asset.has_mixed_strengths() {
            return usual;
        }
        let ends = self.bond(index).into_iter().flat_map(BondRecord::ends);
        let fragments = ends.filter_map(|end| self.view.fragment(end));
        let each = fragments.map(|end| asset.strength_of(end.baked_index()).unwrap_or(usual));
        each.reduce(|a, b| if b < a { b } else { a }).unwrap_or(usual)
    }

    /// Such a bond's normal, and the share of its health that it has left.
    pub fn condition(&self, index: u32) -> Option<(Vec3, f32)> {
        let bond = self.bond(index)?;
        let left = if self.as_baked { bond.health.get() } else { self.view.stored_health(index) };
        Some((load(bond.normal), left as f32 / bond.health.get() as f32))
    }
}

/// How many fragments and bonds there are, vacant ones included.
pub(super) fn counts(body: &Body<'_>) -> [u32; 2] {
    [body.view().fragment_count(), body.view().bond_count()]
}

/// A hash of the whole bonds. Hits, shots and restoring change it, and a split does not.
#[inline(never)]
pub(super) fn fingerprint(body: &Body<'_>) -> u32 {
    let view = body.view();
    (0..view.bond_count()).fold(0, |hash: u32, index| match view.stored_health(index) {
        0 => hash,
        health => (hash.rotate_left(13) ^ health).wrapping_mul(0x9e37_79b1).wrapping_add(index),
    })
}
