//! All that the solver reads of a body.

use brisance_math::Vec3;

use super::algebra::{Lump, Tensor, larger};
use crate::format::{BondRecord, FragmentHead, FragmentRecord, load};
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
    pub fn mass(&self, fragment: Option<&FragmentHead>) -> Lump {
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
    pub fn fragment(&self, index: u32) -> Option<&'a FragmentHead> {
        if self.as_baked {
            self.view.asset().fragments.head(index)
        } else {
            Some(self.view.fragment(index)?.head())
        }
    }

    /// Whether it is the ground, or fixed to it for good.
    pub fn is_fixed(&self, fragment: u32) -> bool {
        let record = || match self.as_baked {
            true => self.view.asset().fragments.get(fragment),
            false => Some(self.view.fragment(fragment)?.record()),
        };
        fragment == Bond::GROUND
            || (self.view.asset().has_pins
                && record().is_some_and(|at| at.has(FragmentRecord::ANCHORED)))
    }

    /// The fragments of a bond, if it is there and not broken.
    pub fn ends(&self, index: u32) -> Option<[u32; 2]> {
        if self.as_baked {
            self.view.bond_ends(index).filter(|_| index < self.view.first_pooled_bond())
        } else {
            (self.view.stored_health(index) > 0).then(|| self.view.present_ends(index))?
        }
    }

    /// A bond that is known to be whole. It may be unpacked into `spare`.
    pub fn bond<'s>(&self, index: u32, spare: &'s mut Option<BondRecord>) -> Option<&'s BondRecord>
    where
        'a: 's,
    {
        self.view.bond_record(index, spare)
    }

    /// The tension that breaks it: that of its weaker fragment, where one with none has the `usual`.
    pub fn strength(&self, index: u32, usual: f32) -> f32 {
        let asset = self.view.asset();
        if !asset.has_mixed_strengths() {
            return usual;
        }
        let ends = self.view.bond_ends(index).into_iter().flatten();
        let fragments = ends.filter_map(|end| self.view.fragment(end));
        let each = fragments.map(|end| asset.strength_of(end.baked_index()).unwrap_or(usual));
        each.reduce(|a, b| if b < a { b } else { a }).unwrap_or(usual)
    }

    /// Such a bond's normal, and the share of its health that it has left.
    pub fn condition(&self, index: u32) -> Option<(Vec3, f32)> {
        let spare = &mut None;
        let bond = self.bond(index, spare)?;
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
