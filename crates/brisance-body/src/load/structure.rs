//! All that the solver reads of a body, and the one thing that it does to it.

use brisance_arena::NONE;
use brisance_math::Vec3;

use super::algebra::{Lump, Tensor, larger};
use crate::{Asset, Body, Bond, Fragment, Hit, Scope};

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
    pub fn point(&self, point: [f32; 3]) -> Vec3 {
        (Vec3::from(point) - self.origin) * self.scale
    }

    #[inline(never)]
    pub fn mass(&self, fragment: &Fragment<'_>) -> Lump {
        let mass = fragment.mass();
        Lump {
            weight: mass.mass(),
            centre: self.point(mass.centroid()).into(),
            turning: Tensor::of(mass.inertia()).times(self.scale * self.scale),
        }
    }
}

/// The fragments and whole bonds of a body: as they are now, or as they were baked.
#[derive(Clone, Copy)]
pub(super) struct Structure<'s, 'a> {
    pub body: &'s Body<'a>,
    pub as_baked: bool,
}

impl<'a> Structure<'_, 'a> {
    pub fn fragment(&self, index: u32) -> Option<Fragment<'a>> {
        self.body.asset().fragment(index)
    }

    /// Whether it is the ground, or fixed to it for good.
    pub fn is_fixed(&self, fragment: u32) -> bool {
        fragment == NONE || self.fragment(fragment).is_some_and(|it| it.is_anchored())
    }

    /// A bond that is not broken, and the share of its health that it has left.
    pub fn bond(&self, index: u32) -> Option<(Bond<'a>, f32)> {
        let bond = self.body.asset().bond(index)?;
        let share = if self.as_baked { 1.0 } else { self.body.health(index)? / bond.strength() };
        (share > 0.0).then_some((bond, share))
    }

    pub fn face(&self, index: u32, visit: &mut dyn FnMut([Vec3; 3])) {
        let asset = self.body.asset();
        let Some(bond) = asset.bonds.get(index as usize) else { return };
        let Some(mesh) = asset.fragment(bond.fragments[0].get()).map(|it| it.mesh()) else {
            return;
        };
        let faces = bond.faces.of(asset.faces).unwrap_or_default();
        faces.iter().filter_map(|face| mesh.triangle_at(face.get())).for_each(visit);
    }
}

/// How many fragments and bonds there are, vacant ones included.
pub(super) fn counts(body: &Body<'_>) -> [u32; 2] {
    [body.asset().fragment_count(), body.asset().bond_count()]
}

/// A number that changes when the body's fragments or bonds do.
pub(super) fn revision(body: &Body<'_>) -> u32 {
    let health = (0..body.asset().bond_count()).filter_map(|index| body.health(index));
    health.fold(0, |sum: u32, health| sum.wrapping_mul(31).wrapping_add(health.to_bits()))
}

pub(super) fn break_bond(body: &mut Body<'_>, index: u32) {
    let _ = body.hit(&Hit::bond(index).scope(Scope::All));
}

impl Body<'_> {
    /// TEMPORARY
    pub fn bond_face(&self, index: u32, visit: &mut dyn FnMut([Vec3; 3])) {
        Structure { body: self, as_baked: false }.face(index, visit);
    }
}
