//! The start and the end of a shot: what it touches, and the damage to what is within it.

use super::damage::Blow;
use super::landing::Landing;
use super::{Body, Members, Outcome, View};
use crate::Hit;
use crate::format::load;
use crate::hit::Shape;
use crate::pool::Mark;
use crate::reach::{Ball, FAR, Probe};

impl View<'_> {
    /// The next of `members` that a shot touches, and where a sphere comes nearest to it.
    fn next_touched(&self, hit: &Hit, members: &mut Members) -> Option<(u32, Option<Landing>)> {
        let tolerance = self.asset.tolerance();
        loop {
            let fragment = members.step(self.nodes)?;
            let record = self.record(fragment)?;
            let (middle, radius) = (load(record.centre), record.radius.get());
            match hit.shape {
                Shape::Sphere(centre) => {
                    if Ball(centre).may_reach(hit.radius + tolerance + radius, middle)
                        && let Some(landing) =
                            self.approach(&Ball(centre), fragment, hit.radius, tolerance)
                    {
                        return Some((fragment, Some(landing)));
                    }
                }
                Shape::Plane { point, normal }
                    if (middle - point).dot(normal.normalized()?).abs() < radius =>
                {
                    return Some((fragment, None));
                }
                Shape::Fragment(own) if own == fragment => return Some((fragment, None)),
                _ => {}
            }
        }
    }
}

impl<'a> Body<'a> {
    /// Marks the fragments that a shot touches, and tells where it lands.
    pub(crate) fn mark_touched(&mut self, hit: &Hit) -> Outcome {
        self.note_fallen();
        let mut first = 0;
        while let Some(left) = self.pool.read().next_marked(first, [Mark::Touched, Mark::Struck]) {
            self.pool.mark(left, Mark::Touched, false);
            self.pool.mark(left, Mark::Struck, false);
            first = left + 1;
        }
        let (mut members, mut nearest) = (self.view().members(hit.scope), None::<Landing>);
        while let Some((fragment, landing)) = self.view().next_touched(hit, &mut members) {
            self.pool.mark(fragment, Mark::Touched, true);
            let distance = |at: Option<Landing>| at.map_or(FAR, |at| at.pick.distance);
            if distance(landing) < distance(nearest) {
                nearest = landing;
            }
        }
        Outcome { landing: nearest.map(|landing| (landing, hit.shape)), ..Outcome::default() }
    }

    /// Does a shot's damage, at every level.
    pub(crate) fn strike_marked(&mut self, hit: &Hit, begun: Outcome) -> Outcome {
        let blow = &mut Blow::new(hit, begun);
        self.note_fallen();
        if let Shape::Plane { point, normal } = hit.shape {
            self.strike_plane(blow, point, normal);
        }
        let mut first = 0;
        while let Some(fragment) = self.pool.read().next_marked(first, [Mark::Struck; 2]) {
            self.strike_whole(blow, fragment);
            first = fragment + 1;
        }
        blow.outcome
    }

    /// Damages a struck fragment's bonds, but for those of a lower one, which has done so.
    fn strike_whole(&mut self, blow: &mut Blow<'_, 'a>, fragment: u32) {
        let mut strike = |body: &mut Self, index: u32| {
            let Some(ends @ [a, b]) = body.view().bond_ends(index) else {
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
