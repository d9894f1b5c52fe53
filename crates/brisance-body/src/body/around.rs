//! Finds the bonds that a sphere, a capsule or a blade reaches.
//!
//! Each test is dearer than the one before, and sees fewer: a sphere about each fragment's bonds, a
//! sphere about each bond, its centroid, its link, a disc about its face, a plane that may part
//! each triangle of the face from the hit, and last that triangle.

use core::ops::Range;

use brisance_math::Vec3;

use super::Body;
use super::damage::Blow;
use super::landing::Landing;
use crate::asset::Face;
use crate::format::{BondRecord, load};
use crate::reach::{FAR, Probe, min};

impl<'a> Body<'a> {
    /// `entry` is where the axis of a capsule enters a fragment.
    #[inline(never)]
    pub(super) fn strike_around<P: Probe>(
        &mut self,
        blow: &mut Blow<'_, 'a>,
        probe: &P,
        entry: Option<Landing>,
    ) {
        let (hit, radius) = (blow.hit, blow.hit.radius);
        let Some(landing) = entry.or_else(|| self.view().landing(probe, radius, blow.scope)) else {
            return;
        };
        let distance = if entry.is_some() { 0.0 } else { min(landing.pick.distance, radius) };
        self.land(blow, landing, hit.loss_at(distance * distance));

        let inner = hit.inner_radius() * hit.inner_radius();
        let is_near = move |centroid, reach| probe.may_pass(radius + reach, centroid);
        let spare = &mut None;
        let mut members = self.view().members(blow.scope);
        while let Some(fragment) = members.step(self.nodes) {
            // The bonds that a replaced fragment lists have no health.
            let Some(record) = self.asset.fragments.get(fragment) else { break };
            let centre = load(record.head().centre);
            if !probe.may_reach(radius + record.head().reach.get(), centre) {
                continue;
            }
            if probe.point_distance(centre, inner) <= inner {
                self.strike_listed(blow, record.bonds().range());
                continue;
            }
            let (mut left, mut mesh) = (record.bonds().range(), None);
            while let Some((bonds, first)) = self.asset.take_bonds(&mut left, &is_near, spare) {
                for (bond, index) in bonds.iter().zip(first..) {
                    if !probe.may_pass(radius + bond.reach.get(), load(bond.centroid)) {
                        continue;
                    }
                    let other = || self.asset.fragments.head(bond.ends()[1]);
                    let link = || Some([centre, load(other()?.centre)]);
                    let face = || Some(Face::of(&self.asset, bond, &mut mesh));
                    let health = self.view().stored_health(index);
                    if let Some(loss) = loss_of(blow, probe, bond, health, link, face) {
                        self.weaken(blow, index, bond.ends(), loss);
                    }
                }
            }
        }
        self.strike_unlisted(blow, probe);
    }

    /// Gives the whole damage to the bonds that a fragment lists, whose links start at its centre.
    #[cold]
    #[inline(never)]
    fn strike_listed(&mut self, blow: &mut Blow<'_, 'a>, bonds: Range<u32>) {
        for index in bonds {
            let Some(ends) = self.asset.bonds.ends(index) else { return };
            self.weaken(blow, index, ends, blow.loss);
        }
    }

    /// The anchors, and the bonds that shots made.
    #[inline(never)]
    fn strike_unlisted(&mut self, blow: &mut Blow<'_, 'a>, probe: &impl Probe) {
        for index in self.asset.bond_count()..self.view().bond_count() {
            let view = self.view();
            let Some(bond) = view.later_bond(index - self.asset.bond_count()) else { continue };
            if probe.may_pass(blow.hit.radius + bond.reach.get(), load(bond.centroid))
                && view.is_in(blow.scope, bond.ends()[0])
                && let (health, link) = (view.stored_health(index), || Some(view.link(bond)))
                && let Some(loss) = loss_of(blow, probe, bond, health, link, || view.face(index))
            {
                self.weaken(blow, index, bond.ends(), loss);
            }
        }
    }
}

/// What a bond of this health loses, if the hit reaches it.
#[inline(always)]
fn loss_of<'f>(
    blow: &Blow<'_, '_>,
    probe: &impl Probe,
    bond: &BondRecord,
    health: u32,
    link: impl FnOnce() -> Option<[Vec3; 2]>,
    face: impl FnOnce() -> Option<Face<'f>>,
) -> Option<u32> {
    if health == 0 {
        return None;
    }
    let (hit, centroid) = (blow.hit, load(bond.centroid));
    let limit = hit.radius * hit.radius;
    let enough = if hit.fades() { hit.near_enough(health) } else { limit };
    let mut squared = probe.point_distance(centroid, limit);
    if squared > enough {
        let [from, to] = link()?;
        squared = min(squared, probe.segment_distance(from, to, limit));
        let room = min(squared, limit);
        if squared > enough && probe.may_reach_face(bond, centroid, room) {
            squared = min(squared, face_distance(probe, face()?, centroid, room, enough));
        }
    }
    (squared <= limit).then(|| if squared <= enough { blow.loss } else { hit.loss_at(squared) })
}

/// The squared distance to a bond's face, if it is between `enough` and `limit`, or else some
/// number on the same side of them.
#[inline(never)]
fn face_distance(
    probe: &impl Probe,
    face: Face<'_>,
    centroid: Vec3,
    mut limit: f32,
    enough: f32,
) -> f32 {
    let away = probe.away(centroid);
    let (gap, mut best) = (away.length_squared(), FAR);
    for [a, b, c] in face.triangles() {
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
