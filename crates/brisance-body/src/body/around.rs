//! Finds the bonds that a sphere, a capsule or a blade reaches.
//!
//! Each test is dearer than the one before, and sees fewer: a sphere about each fragment's bonds, a
//! sphere about each bond, its centroid, its link, a disc about its face, a plane that may part
//! each triangle of the face from the hit, and last that triangle.

use brisance_arena::le::U32;
use brisance_math::Vec3;

use super::damage::{Blow, listed_bonds};
use super::{Body, Members};
use crate::format::{BondRecord, FragmentRecord, load};
use crate::reach::{FAR, Probe, min};
use crate::{Hit, Mesh};

impl<'a> Body<'a> {
    #[inline(never)]
    pub(super) fn strike_around<P: Probe>(&mut self, blow: &mut Blow<'_, 'a>, probe: &P) {
        let (hit, radius) = (blow.hit, blow.hit.radius);
        let (limit, inner) = (radius * radius, hit.inner_radius());
        let mut has_landed = false;
        let mut members = Members::of(hit.scope, self.nodes);
        while let Some(fragment) = members.step(self.nodes) {
            let Some(record) = self.asset.fragments.get(fragment as usize) else { break };
            let centre = load(record.centre);
            if !probe.may_reach(radius + record.reach.get(), centre) {
                continue;
            }
            if has_landed && probe.point_distance(centre, inner * inner) <= inner * inner {
                self.strike_listed(blow, fragment, record);
                continue;
            }
            let mut mesh = None;
            let Some(bonds) = listed_bonds(self.asset.bonds, record) else { break };
            for (bond, index) in bonds {
                let centroid = load(bond.centroid);
                if !probe.may_pass(radius + bond.reach.get(), centroid) {
                    continue;
                }
                let Some(health @ 1..) = self.health.get(index as usize).map(|at| at.get()) else {
                    continue;
                };
                let enough = if hit.fades() { hit.near_enough(health) } else { limit };
                let mut squared = probe.point_distance(centroid, limit);
                if squared > enough {
                    let [_, high] = bond.fragments;
                    let Some(other) = self.asset.fragments.get(high.get() as usize) else { break };
                    squared =
                        min(squared, probe.segment_distance(centre, load(other.centre), limit));
                    let room = min(squared, limit);
                    if squared > enough && probe.may_reach_face(bond, centroid, room) {
                        squared =
                            min(squared, self.face_distance(probe, bond, room, enough, &mut mesh));
                    }
                }
                if squared <= limit {
                    if !has_landed && !self.lands(probe, hit, bond) {
                        return;
                    }
                    has_landed = true;
                    let loss = if squared <= enough { blow.loss } else { hit.loss_at(squared) };
                    self.weaken(blow, index, fragment, loss);
                }
            }
        }
        if !has_landed && let Some(touched) = self.touched(probe, radius, hit.scope) {
            let squared = if inner < radius {
                self.distance_to(probe, touched, limit, inner * inner)
            } else {
                0.0
            };
            self.strike_fragment(blow, touched, hit.loss_at(squared));
        }
    }

    /// Gives the whole damage to the bonds that a fragment lists, whose links start at its centre.
    #[cold]
    #[inline(never)]
    fn strike_listed(&mut self, blow: &mut Blow<'_, 'a>, fragment: u32, record: &FragmentRecord) {
        let Some(bonds) = listed_bonds(self.asset.bonds, record) else { return };
        for (_, index) in bonds {
            self.weaken(blow, index, fragment, blow.loss);
        }
    }

    /// Whether a hit that reaches `bond` touches any fragment. It may not: a link, or the centroid
    /// of a ring, can lie in empty space.
    #[cold]
    #[inline(never)]
    fn lands(&self, probe: &impl Probe, hit: &Hit, bond: &BondRecord) -> bool {
        let [low, high] = bond.fragments.map(U32::get);
        let gap = |fragment| probe.lower_bound(self.centre(fragment));
        let (nearer, limit) =
            (if gap(high) < gap(low) { high } else { low }, hit.radius * hit.radius);
        self.distance_to(probe, nearer, limit, limit) <= limit
            || self.touched(probe, hit.radius, hit.scope).is_some()
    }

    /// The squared distance to a bond's face, if it is between `enough` and `limit`, or else some
    /// number on the same side of them. `mesh` keeps the lower fragment's between calls.
    #[inline(never)]
    fn face_distance(
        &self,
        probe: &impl Probe,
        bond: &BondRecord,
        mut limit: f32,
        enough: f32,
        mesh: &mut Option<Mesh<'a>>,
    ) -> f32 {
        let [low, _] = bond.fragments;
        if mesh.is_none() {
            *mesh = self.asset.fragment(low.get()).map(|fragment| fragment.mesh());
        }
        let Some(mesh) = mesh else { return FAR };
        let centroid = load(bond.centroid);
        let away = probe.away(centroid);
        let (gap, mut best) = (away.length_squared(), FAR);
        let Some(faces) = bond.faces.of(self.asset.faces) else { return FAR };
        for face in faces {
            let Some([a, b, c]) = mesh.triangle_at(face.get()) else { break };
            // How far the triangle keeps from the probe along `away`, times the length of that.
            let height = |corner: Vec3| (corner - centroid).dot(away);
            let clear = gap + min(min(height(a), height(b)), height(c));
            if clear * clear.abs() > limit * gap {
                continue;
            }
            let squared = probe.triangle_distance(&[a, b, c], limit);
            if squared <= enough {
                return squared;
            } else if squared <= limit {
                (best, limit) = (squared, squared);
            }
        }
        best
    }
}
