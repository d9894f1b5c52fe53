//! Applies a hit to the bonds.

use brisance_arena::le::U32;
use brisance_math::Vec3;

use super::pick::{direction_error, triangle_of};
use super::{Body, Members, Node, node};
use crate::format::{BondRecord, FragmentRecord, load};
use crate::hit::Shape;
use crate::reach::{Ball, Probe, Rod, Sheet, min};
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
    #[inline(never)]
    pub fn hit_with(
        &mut self,
        hit: &Hit,
        on_break: &mut dyn FnMut(Bond<'a>),
    ) -> Result<Outcome, Error> {
        hit.check()?;
        self.check_scope(hit.scope)?;
        let mut blow = Blow { hit, outcome: Outcome::default(), on_break };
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

    #[inline(always)]
    pub(super) fn members(&self, scope: Scope) -> impl Iterator<Item = u32> {
        Members::of(scope, self.nodes).iter(self.nodes)
    }

    #[inline(never)]
    fn strike_around(&mut self, blow: &mut Blow<'_, 'a>, probe: &impl Probe) {
        let (hit, radius) = (blow.hit, blow.hit.radius);
        let limit = radius * radius;
        let Some(touched) = self.touched(probe, radius, hit.scope) else { return };
        let mut reached = false;
        let mut members = Members::of(hit.scope, self.nodes);
        while let Some(fragment) = members.step(self.nodes) {
            let Some(record) = self.asset.fragments.get(fragment as usize) else { break };
            let centre = load(record.centre);
            if !probe.may_reach(radius + record.reach.get(), centre) {
                continue;
            }
            let mut mesh = None;
            for (bond, index) in listed_bonds(self.asset.bonds, record) {
                if probe.may_reach(radius + bond.reach.get(), load(bond.centroid))
                    && let Some(health @ 1..) = self.health.get(index as usize).map(|at| at.get())
                {
                    let squared = self.distance(
                        probe,
                        bond,
                        centre,
                        limit,
                        hit.near_enough(health),
                        &mut mesh,
                    );
                    if squared <= limit {
                        reached = true;
                        self.weaken(blow, index, hit.loss_at(squared));
                    }
                }
            }
        }
        if !reached {
            let inner = hit.inner_radius();
            let squared = if inner < radius {
                self.distance_to(probe, touched, limit, inner * inner)
            } else {
                0.0
            };
            self.strike_fragment(blow, touched, squared);
        }
    }

    /// The squared distance to a bond, if it is between `enough` and `limit`, or else some number
    /// on the same side of them. `centre` is the lower fragment's, and `mesh` keeps its mesh
    /// between calls.
    #[inline(always)]
    fn distance(
        &self,
        probe: &impl Probe,
        bond: &BondRecord,
        centre: Vec3,
        limit: f32,
        enough: f32,
        mesh: &mut Option<Mesh<'a>>,
    ) -> f32 {
        let mut best = probe.point_distance(load(bond.centroid), limit);
        if best <= enough {
            return best;
        }
        let [low, high] = bond.fragments.map(U32::get);
        best = min(best, probe.segment_distance(centre, self.centre(high), min(best, limit)));
        if best <= enough || !probe.may_reach_face(bond, min(best, limit)) {
            return best;
        }
        if mesh.is_none() {
            *mesh = self.asset.fragment(low).map(|fragment| fragment.mesh());
        }
        let Some(mesh) = mesh else { return best };
        for face in bond.faces.of(self.asset.faces).unwrap_or_default() {
            let Some(triangle) = triangle_of(mesh, face.get()) else { break };
            best = min(best, probe.triangle_distance(&triangle, min(best, limit)));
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
            let Some(record) = self.asset.fragments.get(fragment as usize) else { break };
            let side = is_behind(load(record.centre));
            for (&BondRecord { fragments: [_, high], .. }, index) in
                listed_bonds(self.asset.bonds, record)
            {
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
    pub(super) fn centre(&self, fragment: u32) -> Vec3 {
        self.asset.fragments.get(fragment as usize).map_or(Vec3::ZERO, |record| load(record.centre))
    }
}

/// The bonds of which this is the lower fragment, with their indices.
#[inline(always)]
fn listed_bonds<'a>(
    bonds: &'a [BondRecord],
    record: &FragmentRecord,
) -> impl Iterator<Item = (&'a BondRecord, u32)> + use<'a> {
    record.bonds.of(bonds).unwrap_or_default().iter().zip(record.bonds.first.get()..)
}
