//! Applies a hit to the bonds.

use brisance_arena::le::U32;
use brisance_math::Vec3;

use super::landing::Landing;
use super::pick::direction_error;
use super::{Body, Node, Outcome, View, node};
use crate::error::require;
use crate::format::load;
use crate::hit::Shape;
use crate::reach::{Ball, FAR, Ray, Rod, Sheet};
use crate::{Bond, Error, Hit, Scope};

/// Stands for no fragment, and is not the ground.
const NOWHERE: u32 = Bond::GROUND - 1;

/// A hit under way.
pub(super) struct Blow<'h, 'a> {
    pub(super) hit: &'h Hit,
    pub(super) scope: Scope,
    /// The stored health that the whole damage takes.
    pub(super) loss: u32,
    /// The level of the chunks that it cannot break, if there are any.
    level: Option<u32>,
    /// The fragment or chunk that it landed on, whose bonds have had their damage.
    landed: u32,
    pub(super) outcome: Outcome,
    on_break: Option<&'h mut dyn FnMut(Bond<'a>)>,
}

impl<'h> Blow<'h, '_> {
    pub(super) fn new(hit: &'h Hit, outcome: Outcome) -> Self {
        let (scope, loss) = (hit.scope, hit.loss_at(0.0));
        Self { hit, scope, loss, level: None, landed: NOWHERE, outcome, on_break: None }
    }
}

impl View<'_> {
    pub(crate) fn check_hit(&self, hit: &Hit) -> Result<(), Error> {
        hit.check()?;
        self.check_scope(hit.scope)?;
        match hit.shape {
            Shape::Plane { normal: direction, .. } | Shape::Ray { direction, .. } => {
                direction.normalized().map(drop).ok_or(direction_error())
            }
            Shape::Fragment(fragment) => self.check_fragment(fragment, "the fragment"),
            Shape::Bond(bond) => {
                require(bond < self.bond_count(), "the bond", "below the number of bonds")
            }
            Shape::Sphere(_) | Shape::Capsule(..) | Shape::Blade(_) => Ok(()),
        }
    }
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

    /// As [`Body::hit`], and calls `on_break` with each bond between fragments that breaks, for dust
    /// and sound.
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
        self.view().check_hit(hit)?;
        self.note_fallen();
        let blow = &mut Blow { on_break, ..Blow::new(hit, Outcome::default()) };
        if let Shape::Bond(index) = hit.shape {
            self.weaken_in_scope(blow, index);
        } else if self.asset.levels() > 0 && hit.scope == Scope::All {
            self.strike_each_group(blow);
        } else {
            self.strike_scope(blow);
        }
        Ok(blow.outcome)
    }

    /// Each group has a level of its own. A ray stops at the first that it meets.
    #[cold]
    fn strike_each_group(&mut self, blow: &mut Blow<'_, 'a>) {
        let mut ids = 0..self.view().fragment_count();
        if let Shape::Ray { origin, direction } = blow.hit.shape {
            let pick = self.pick(origin.into(), direction.into(), Scope::All).unwrap_or_default();
            let id = pick.map_or(NOWHERE, |pick| node::at(self.nodes, pick.fragment).group());
            ids = id..id.saturating_add(1);
        }
        for id in ids {
            let first = node::at(self.nodes, id);
            if first.group() == id && (first.next() != 0 || first.has(Node::ANCHORED)) {
                (blow.scope, blow.landed) = (Scope::Group(id), NOWHERE);
                self.strike_scope(blow);
            }
        }
    }

    fn strike_scope(&mut self, blow: &mut Blow<'_, 'a>) {
        if self.asset.levels() > 0 {
            blow.level = Some(self.view().level_of(blow.scope));
        }
        let entry = |view: View<'_>, ray: &Ray, length: f32| {
            view.first_along(ray, length, blow.scope).map(|pick| Landing { pick, corners: None })
        };
        match blow.hit.shape {
            Shape::Sphere(centre) => self.strike_around(blow, &Ball(centre), None),
            Shape::Capsule(start, end) => match Rod::new(start, end) {
                Some(rod) => {
                    let entry = entry(self.view(), &rod.ray, rod.length);
                    self.strike_around(blow, &rod, entry);
                }
                None => self.strike_around(blow, &Ball(start), None),
            },
            Shape::Blade(corners) => self.strike_around(blow, &Sheet::new(corners), None),
            Shape::Plane { point, normal } => self.strike_plane(blow, point, normal),
            Shape::Ray { origin, direction } => {
                let entry =
                    Ray::new(origin, direction).and_then(|ray| entry(self.view(), &ray, FAR));
                entry.into_iter().for_each(|entry| self.land(blow, entry, blow.loss));
            }
            Shape::Fragment(fragment) => {
                let view = self.view();
                if let Some(record) =
                    view.record(fragment).filter(|_| view.is_in(blow.scope, fragment))
                {
                    self.land(
                        blow,
                        Landing::within(fragment, record, load(record.centre)),
                        blow.loss,
                    );
                }
            }
            Shape::Bond(_) => {}
        }
    }

    pub(super) fn strike_plane(&mut self, blow: &mut Blow<'_, 'a>, point: Vec3, normal: Vec3) {
        let (loss, normal) = (blow.loss, normal.normalized().unwrap_or(normal));
        let is_behind = |centre: Vec3| (centre - point).dot(normal) < 0.0;
        let mut members = self.view().members(blow.scope);
        while let Some(fragment) = members.step(self.nodes) {
            let Some(record) = self.asset.fragments.get(fragment) else { break };
            let side = is_behind(load(record.head().centre));
            for index in record.bonds().range() {
                let Some(ends) = self.asset.bonds.ends(index) else { break };
                let other = self.asset.fragments.head(ends[1]);
                if other.is_some_and(|other| is_behind(load(other.centre)) != side) {
                    self.weaken(blow, index, ends, loss);
                }
            }
        }
        for index in self.asset.bond_count()..self.view().bond_count() {
            let link = self
                .view()
                .later_bond(index - self.asset.bond_count())
                .map(|bond| self.view().link(bond));
            if link.is_some_and(|[from, to]| is_behind(from) != is_behind(to)) {
                self.weaken_in_scope(blow, index);
            }
        }
    }

    /// Takes `loss` from every bond of the fragment or the chunk that the hit landed on.
    #[inline(never)]
    pub(super) fn land(&mut self, blow: &mut Blow<'_, 'a>, landing: Landing, loss: u32) {
        blow.outcome.landing.get_or_insert((landing, blow.hit.shape));
        let fragment = landing.pick.fragment;
        let (baked, end) = (self.view().first_pooled_bond(), self.view().bond_count());
        let Some(level) = blow.level else {
            for index in self.asset.bonds_near(fragment).chain(baked..end) {
                let ends = self.view().bond_ends(index);
                if let Some(ends) = ends.filter(|ends| ends.contains(&fragment)) {
                    self.weaken(blow, index, ends, loss);
                }
            }
            blow.landed = fragment;
            return;
        };
        let chunk = self.view().chunk(fragment, level);
        for index in 0..end {
            let view = self.view();
            let Some(ends) = view.bond_ends(index) else { continue };
            if ends.map(|end| view.chunk(end, level)).contains(&chunk)
                && view.is_in(blow.scope, ends[0])
            {
                self.weaken(blow, index, ends, loss);
            }
        }
        blow.landed = chunk;
    }

    /// Breaks a whole bond, in a time that does not grow with the body.
    pub(crate) fn break_bond(&mut self, index: u32) {
        if let Some([first, _]) = self.view().bond_ends(index) {
            self.set_health(index, 0);
            self.crack(first);
        }
    }

    /// Gives a bond the whole damage. A whole bond lies within one group, so either end tells.
    fn weaken_in_scope(&mut self, blow: &mut Blow<'_, 'a>, index: u32) {
        let ends = self.view().bond_ends(index);
        if let Some(ends) = ends.filter(|&[first, _]| self.view().is_in(blow.scope, first)) {
            self.weaken(blow, index, ends, blow.loss);
        }
    }

    /// Takes `loss` from the bond at `index`, which joins these two.
    #[inline(always)]
    pub(super) fn weaken(
        &mut self,
        blow: &mut Blow<'_, 'a>,
        index: u32,
        ends: [u32; 2],
        loss: u32,
    ) {
        if self.health.get(index as usize).is_some_and(|health| health.get() > 0) && loss > 0 {
            self.weaken_whole(blow, index, ends, loss);
        }
    }

    #[inline(never)]
    fn weaken_whole(&mut self, blow: &mut Blow<'_, 'a>, index: u32, ends: [u32; 2], loss: u32) {
        let [a, b] = match blow.level {
            Some(level) => ends.map(|end| self.view().chunk(end, level)),
            None => ends,
        };
        let is_staged = node::at(self.nodes, ends[0]).is_vacant();
        if a == b || a == blow.landed || b == blow.landed || is_staged {
            return;
        }
        let Some(health) = self.health.get_mut(index as usize) else { return };
        *health = U32::new(health.get().saturating_sub(loss));
        blow.outcome.damaged += u32::from(b != Bond::GROUND);
        if health.get() > 0 {
            return;
        }
        self.crack(ends[0]);
        if b == Bond::GROUND {
            blow.outcome.anchors_broken += 1;
            return;
        }
        blow.outcome.broken += 1;
        if let Some(on_break) = &mut blow.on_break {
            self.tell(*on_break, index);
        }
    }

    #[cold]
    #[inline(never)]
    fn tell(&self, on_break: &mut dyn FnMut(Bond<'a>), index: u32) {
        self.view()
            .bond_record(index, &mut None)
            .inspect(|record| on_break(Bond::new(index, record)));
    }
}
