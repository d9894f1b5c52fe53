//! Applies a hit to the bonds.

use brisance_arena::le::U32;
use brisance_math::Vec3;

use super::pick::direction_error;
use super::{Body, Members, Node, node};
use crate::format::{BondRecord, FragmentRecord, load};
use crate::hit::Shape;
use crate::reach::{Ball, Rod, Sheet};
use crate::{Bond, Error, Hit, Scope};

/// What a hit did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Outcome {
    damaged: u32,
    broken: u32,
}

impl Outcome {
    /// The number of bonds that lost health, those that broke among them.
    pub fn damaged(&self) -> u32 {
        self.damaged
    }

    /// The number of bonds that broke.
    pub fn broken(&self) -> u32 {
        self.broken
    }
}

/// A hit under way.
pub(super) struct Blow<'h, 'a> {
    pub(super) hit: &'h Hit,
    /// The stored health that the whole damage takes.
    pub(super) loss: u32,
    outcome: Outcome,
    on_break: Option<&'h mut dyn FnMut(Bond<'a>)>,
}

impl<'a> Body<'a> {
    /// Damages the bonds that `hit` reaches. Groups do not change until [`Body::split`].
    ///
    /// # Errors
    ///
    /// [`Error::InvalidArgument`] for a coordinate that is not a number within ±10⁹, a negative
    /// radius or damage, a falloff beyond the radius or with an infinite damage, a direction of
    /// zero, or an index out of range.
    pub fn hit(&mut self, hit: &Hit) -> Result<Outcome, Error> {
        self.strike(hit, None)
    }

    /// As [`Body::hit`], and calls `on_break` with each bond that breaks, for dust and sound.
    ///
    /// # Errors
    ///
    /// Those of [`Body::hit`].
    pub fn hit_with(
        &mut self,
        hit: &Hit,
        mut on_break: impl FnMut(Bond<'a>),
    ) -> Result<Outcome, Error> {
        self.strike(hit, Some(&mut on_break))
    }

    #[inline(never)]
    fn strike<'h>(
        &mut self,
        hit: &'h Hit,
        on_break: Option<&'h mut dyn FnMut(Bond<'a>)>,
    ) -> Result<Outcome, Error> {
        hit.check()?;
        self.check_scope(hit.scope)?;
        let loss = hit.loss_at(0.0);
        let mut blow = Blow { hit, loss, outcome: Outcome::default(), on_break };
        match hit.shape {
            Shape::Sphere(centre) => self.strike_around(&mut blow, &Ball(centre)),
            Shape::Capsule(start, end) => match Rod::new(start, end) {
                Some(rod) => self.strike_around(&mut blow, &rod),
                None => self.strike_around(&mut blow, &Ball(start)),
            },
            Shape::Blade(corners) => self.strike_around(&mut blow, &Sheet::new(corners)),
            Shape::Plane { point, normal } => {
                self.strike_plane(&mut blow, point, normal.normalized().ok_or(direction_error())?);
            }
            Shape::Ray { origin, direction } => {
                if let Some(pick) = self.pick(origin.into(), direction.into(), hit.scope)? {
                    self.strike_fragment(&mut blow, pick.fragment(), loss);
                }
            }
            Shape::Fragment(fragment) => {
                self.check_fragment(fragment, "the fragment")?;
                if self.members(hit.scope).any(|member| member == fragment) {
                    self.strike_fragment(&mut blow, fragment, loss);
                }
            }
            Shape::Bond(index) => self.strike_bond(&mut blow, index)?,
        }
        Ok(blow.outcome)
    }

    #[inline(always)]
    pub(super) fn members(&self, scope: Scope) -> impl Iterator<Item = u32> {
        Members::of(scope, self.nodes).iter(self.nodes)
    }

    fn strike_plane(&mut self, blow: &mut Blow<'_, 'a>, point: Vec3, normal: Vec3) {
        let loss = blow.loss;
        let is_behind = |centre: Vec3| (centre - point).dot(normal) < 0.0;
        let mut members = Members::of(blow.hit.scope, self.nodes);
        while let Some(fragment) = members.step(self.nodes) {
            let Some(record) = self.asset.fragments.get(fragment as usize) else { break };
            let side = is_behind(load(record.centre));
            let Some(bonds) = listed_bonds(self.asset.bonds, record) else { break };
            for (&BondRecord { fragments: [_, high], .. }, index) in bonds {
                if is_behind(self.centre(high.get())) != side {
                    self.weaken(blow, index, fragment, loss);
                }
            }
        }
    }

    pub(super) fn strike_fragment(&mut self, blow: &mut Blow<'_, 'a>, fragment: u32, loss: u32) {
        for (bond, index) in self.asset.bonds.iter().zip(0..) {
            let [low, high] = bond.fragments.map(U32::get);
            if low > fragment {
                break;
            } else if low == fragment || high == fragment {
                self.weaken(blow, index, low, loss);
            }
        }
    }

    fn strike_bond(&mut self, blow: &mut Blow<'_, 'a>, index: u32) -> Result<(), Error> {
        let missing =
            Error::InvalidArgument { name: "the bond", expected: "below the number of bonds" };
        // A whole bond lies within one group, so either end tells its scope.
        let [low, _] = self.asset.bond(index).ok_or(missing)?.fragments();
        let group = |fragment| node::at(self.nodes, fragment).group();
        let is_in_scope = match blow.hit.scope {
            Scope::All => true,
            Scope::Anchored => node::at(self.nodes, group(low)).has(Node::ANCHORED),
            Scope::Group(member) => group(member) == group(low),
        };
        if is_in_scope {
            self.weaken(blow, index, low, blow.loss);
        }
        Ok(())
    }

    /// Takes `loss` from the bond at `index`, of which `low` is the lower fragment.
    #[inline(always)]
    pub(super) fn weaken(&mut self, blow: &mut Blow<'_, 'a>, index: u32, low: u32, loss: u32) {
        let Some(health) = self.health.get_mut(index as usize) else { return };
        if health.get() == 0 || loss == 0 {
            return;
        }
        *health = U32::new(health.get().saturating_sub(loss));
        blow.outcome.damaged += 1;
        if health.get() == 0 {
            let id = node::at(self.nodes, low).group();
            node::update(self.nodes, id, |node| node.set(Node::CRACKED, true));
            if id < self.header.first_cracked.get() {
                self.header.first_cracked = U32::new(id);
            }
            blow.outcome.broken += 1;
            if let Some(on_break) = &mut blow.on_break {
                self.tell(*on_break, index);
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn tell(&self, on_break: &mut dyn FnMut(Bond<'a>), index: u32) {
        if let Some(bond) = self.asset.bond(index) {
            on_break(bond);
        }
    }

    #[inline(always)]
    pub(super) fn centre(&self, fragment: u32) -> Vec3 {
        self.asset.fragments.get(fragment as usize).map_or(Vec3::ZERO, |record| load(record.centre))
    }
}

/// The bonds of which this is the lower fragment, with their indices.
#[inline(always)]
pub(super) fn listed_bonds<'a>(
    bonds: &'a [BondRecord],
    record: &FragmentRecord,
) -> Option<impl Iterator<Item = (&'a BondRecord, u32)> + use<'a>> {
    Some(record.bonds.of(bonds)?.iter().zip(record.bonds.first.get()..))
}
