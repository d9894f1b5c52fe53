//! Applies a hit to the bonds.

use brisance_arena::le::U32;
use brisance_math::Vec3;

use super::pick::{direction_error, triangle_of};
use super::{Body, Members, Node, node};
use crate::format::{BondRecord, load};
use crate::hit::Shape;
use crate::reach::{Core, min};
use crate::{Bond, Error, Hit, Mesh, Scope};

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
struct Blow<'h, 'a> {
    hit: &'h Hit,
    outcome: Outcome,
    on_break: &'h mut dyn FnMut(Bond<'a>),
}

impl<'a> Body<'a> {
    /// Damages the bonds that `hit` reaches. Groups do not change until [`Body::split`].
    ///
    /// # Errors
    ///
    /// [`Error::InvalidArgument`] for a coordinate that is not a number within ±10⁹, a negative
    /// radius or damage, a falloff beyond the radius, a direction of zero, or an index out of range.
    pub fn hit(&mut self, hit: &Hit) -> Result<Outcome, Error> {
        self.hit_with(hit, &mut |_| {})
    }

    /// As [`Body::hit`], and calls `on_break` with each bond that breaks, for dust and sound.
    ///
    /// # Errors
    ///
    /// Those of [`Body::hit`].
    pub fn hit_with(
        &mut self,
        hit: &Hit,
        on_break: &mut dyn FnMut(Bond<'a>),
    ) -> Result<Outcome, Error> {
        hit.check()?;
        self.check_scope(hit.scope)?;
        let mut blow = Blow { hit, outcome: Outcome::default(), on_break };
        match hit.shape {
            Shape::Around(ref core) => self.strike_around(&mut blow, core),
            Shape::Plane { point, normal } => {
                self.strike_plane(&mut blow, point, normal.normalized().ok_or(direction_error())?);
            }
            Shape::Ray { origin, direction } => {
                if let Some(pick) = self.pick(origin.into(), direction.into(), hit.scope)? {
                    self.strike_fragment(&mut blow, pick.fragment(), 0.0);
                }
            }
            Shape::Fragment(fragment) => {
                self.check_fragment(fragment, "the fragment")?;
                if self.members(hit.scope).any(|member| member == fragment) {
                    self.strike_fragment(&mut blow, fragment, 0.0);
                }
            }
        }
        Ok(blow.outcome)
    }

    pub(super) fn members(&self, scope: Scope) -> impl Iterator<Item = u32> {
        Members::of(scope, self.nodes).iter(self.nodes)
    }

    fn strike_around(&mut self, blow: &mut Blow<'_, 'a>, core: &Core) {
        let hit = blow.hit;
        if !self.touches(core, hit.radius, hit.scope) {
            return;
        }
        let mut reached = false;
        let mut members = Members::of(hit.scope, self.nodes);
        while let Some(fragment) = members.step(self.nodes) {
            let Some(record) = self.asset.fragments.get(fragment as usize) else { break };
            if core.is_within(hit.radius + record.reach.get(), load(record.centre)) {
                reached |= self.strike_listed_bonds(blow, core, fragment);
            }
        }
        if !reached && let Some((fragment, squared)) = self.nearest(core, hit.radius, hit.scope) {
            self.strike_fragment(blow, fragment, squared);
        }
    }

    /// Damages the bonds of which `fragment` is the lower, and tells whether it reached a whole one.
    fn strike_listed_bonds(&mut self, blow: &mut Blow<'_, 'a>, core: &Core, fragment: u32) -> bool {
        let (hit, mut reached, mut mesh) = (blow.hit, false, None);
        for (bond, index) in self.listed_bonds(fragment) {
            let health = self.health.get(index as usize).map_or(0, |health| health.get());
            if health == 0 || !core.is_within(hit.radius + bond.reach.get(), load(bond.centroid)) {
                continue;
            }
            let limit = hit.radius * hit.radius;
            let squared = self.distance(core, bond, limit, hit.near_enough(health), &mut mesh);
            if squared <= limit {
                reached = true;
                self.weaken(blow, index, hit.loss_at(squared));
            }
        }
        reached
    }

    /// The squared distance to a bond, if it is between `enough` and `limit`, or else some number
    /// on the same side of them. `mesh` keeps the lower fragment's mesh between calls.
    #[inline(always)]
    fn distance(
        &self,
        core: &Core,
        bond: &BondRecord,
        limit: f32,
        enough: f32,
        mesh: &mut Option<Mesh<'a>>,
    ) -> f32 {
        let mut best = core.point_distance(load(bond.centroid), limit);
        if best <= enough {
            return best;
        }
        let [low, high] = bond.fragments.map(U32::get);
        best =
            min(best, core.segment_distance(self.centre(low), self.centre(high), min(best, limit)));
        if best <= enough || !face_may_be_within(core, bond, min(best, limit)) {
            return best;
        }
        if mesh.is_none() {
            *mesh = self.asset.fragment(low).map(|fragment| fragment.mesh());
        }
        let Some(mesh) = mesh else { return best };
        for face in bond.faces.of(self.asset.faces).unwrap_or_default() {
            let Some(triangle) = triangle_of(mesh, face.get()) else { break };
            best = min(best, core.triangle_distance(&triangle, min(best, limit)));
            if best <= enough {
                break;
            }
        }
        best
    }

    fn strike_plane(&mut self, blow: &mut Blow<'_, 'a>, point: Vec3, normal: Vec3) {
        let loss = blow.hit.loss_at(0.0);
        let is_behind = |centre: Vec3| (centre - point).dot(normal) < 0.0;
        let mut members = Members::of(blow.hit.scope, self.nodes);
        while let Some(fragment) = members.step(self.nodes) {
            let side = is_behind(self.centre(fragment));
            for (&BondRecord { fragments: [_, high], .. }, index) in self.listed_bonds(fragment) {
                if is_behind(self.centre(high.get())) != side {
                    self.weaken(blow, index, loss);
                }
            }
        }
    }

    fn strike_fragment(&mut self, blow: &mut Blow<'_, 'a>, fragment: u32, squared: f32) {
        let loss = blow.hit.loss_at(squared);
        for (bond, index) in self.asset.bonds.iter().zip(0..) {
            let [low, high] = bond.fragments.map(U32::get);
            if low > fragment {
                break;
            } else if low == fragment || high == fragment {
                self.weaken(blow, index, loss);
            }
        }
    }

    fn weaken(&mut self, blow: &mut Blow<'_, 'a>, index: u32, loss: u32) {
        let Some(health) = self.health.get_mut(index as usize) else { return };
        if health.get() == 0 || loss == 0 {
            return;
        }
        *health = U32::new(health.get().saturating_sub(loss));
        blow.outcome.damaged += 1;
        if health.get() == 0
            && let Some(bond) = self.asset.bond(index)
        {
            let [low, _] = bond.fragments();
            let id = node::at(self.nodes, low).group();
            node::update(self.nodes, id, |node| node.set(Node::CRACKED, true));
            self.header.first_cracked = U32::new(self.header.first_cracked.get().min(id));
            blow.outcome.broken += 1;
            (blow.on_break)(bond);
        }
    }

    #[inline(always)]
    fn listed_bonds(&self, fragment: u32) -> impl Iterator<Item = (&'a BondRecord, u32)> + use<'a> {
        let span = self.asset.fragments.get(fragment as usize).map(|record| record.bonds);
        let bonds = span.and_then(|span| span.of(self.asset.bonds)).unwrap_or_default();
        bonds.iter().zip(span.map_or(0, |span| span.first.get())..)
    }

    #[inline(always)]
    pub(super) fn centre(&self, fragment: u32) -> Vec3 {
        self.asset.fragments.get(fragment as usize).map_or(Vec3::ZERO, |record| load(record.centre))
    }
}

/// Tests the disc that holds a bond's face, which spares most faces the test of each triangle.
#[inline(always)]
fn face_may_be_within(core: &Core, bond: &BondRecord, limit: f32) -> bool {
    let (centroid, radius) = (load(bond.centroid), bond.radius.get());
    let (mut room, mut squared) = (limit, core.point_distance(centroid, f32::INFINITY));
    if let Core::Point(centre) = *core {
        let height = (centre - centroid).dot(load(bond.normal)).abs();
        let clear = -min(0.0, bond.bulge.get() - height);
        (room, squared) = (room - clear * clear, squared - height * height);
    }
    // Whether √squared ≤ radius + √room, without the roots.
    let excess = squared - radius * radius - room;
    room >= 0.0 && (excess <= 0.0 || excess * excess <= 4.0 * radius * radius * room)
}
