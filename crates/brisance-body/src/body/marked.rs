//! The start and the end of a shot: what it touches, and the damage to what is within it.

use super::damage::Blow;
use super::landing::Landing;
use super::{Body, Outcome};
use crate::Hit;
use crate::format::{BondRecord, load};
use crate::hit::Shape;
use crate::pool::Mark;
use crate::reach::{Ball, FAR};

impl<'a> Body<'a> {
    /// Marks the fragments that a shot touches, and tells where it lands.
    pub(crate) fn mark_touched(&mut self, hit: &Hit) -> Outcome {
        self.note_fallen();
        let (tolerance, mut landing) = (self.asset.tolerance(), None::<Landing>);
        for fragment in 0..self.view().fragment_count() {
            let view = self.view();
            let record = view.record(fragment).filter(|_| view.is_in(hit.scope, fragment));
            let is_touched = record.is_some_and(|record| match hit.shape {
                Shape::Sphere(centre) => {
                    let reach = hit.radius + tolerance + record.radius.get();
                    let is_near = (load(record.centre) - centre).length_squared() <= reach * reach;
                    let approach = || view.approach(&Ball(centre), fragment, hit.radius, tolerance);
                    let found = is_near.then(approach).flatten();
                    let distance = |at: Option<Landing>| at.map_or(FAR, |at| at.pick.distance);
                    if distance(found) < distance(landing) {
                        landing = found;
                    }
                    found.is_some()
                }
                Shape::Plane { point, normal } => {
                    let normal = normal.normalized().unwrap_or(normal);
                    (load(record.centre) - point).dot(normal).abs() < record.radius.get()
                }
                shape => shape == Shape::Fragment(fragment),
            });
            self.pool.mark(fragment, Mark::Touched, is_touched);
            self.pool.mark(fragment, Mark::Struck, false);
        }
        Outcome { landing: landing.map(|landing| (landing, hit.shape)), ..Outcome::default() }
    }

    /// Does a shot's damage, at every level.
    pub(crate) fn strike_marked(&mut self, hit: &Hit, begun: Outcome) -> Outcome {
        let blow = &mut Blow::new(hit, begun);
        self.note_fallen();
        if let Shape::Plane { point, normal } = hit.shape {
            self.strike_plane(blow, point, normal);
        }
        for fragment in 0..self.view().fragment_count() {
            if self.pool.read().has(fragment, Mark::Struck) {
                self.strike_whole(blow, fragment);
            }
        }
        blow.outcome
    }

    /// Damages a struck fragment's bonds, but for those of a lower one, which has done so.
    fn strike_whole(&mut self, blow: &mut Blow<'_, 'a>, fragment: u32) {
        let mut strike = |body: &mut Self, index: u32| {
            let Some(ends @ [a, b]) = body.view().bond_record(index).map(BondRecord::ends) else {
                return;
            };
            let is_done = a.min(b) < fragment && body.pool.read().has(a.min(b), Mark::Struck);
            if ends.contains(&fragment) && !is_done {
                body.weaken(blow, index, ends, blow.loss);
            }
        };
        self.asset.bonds_near(fragment).for_each(|index| strike(self, index));
        let (first, mut next) =
            (self.view().first_pooled_bond(), self.pool.read().first_bond(fragment));
        for _ in 0..self.pool.room.bonds {
            let Some(bond) = next else { break };
            next = self.pool.read().next_bond(fragment, bond);
            strike(self, first.saturating_add(bond));
            if self.view().stored_health(first.saturating_add(bond)) == 0 {
                self.remove_pooled_bond(bond);
            }
        }
    }
}
