//! Repairs a part in the light of the model around it.

use std::cell::OnceCell;

use brisance::math::MassProperties;

use super::budget::Budget;
use super::bvh::Bvh;
use super::rays::Target;
use super::sheets::SHEET_THICKNESS;
use super::soup::Soup;
use super::{Error, Repair, Repaired};
use crate::model::{Model, Point};

pub struct Context<'a> {
    model: &'a Model,
    /// The whole model as one solid, once that is wanted, if it can be had.
    united: OnceCell<Option<(Repaired, Soup)>>,
}

impl<'a> Context<'a> {
    pub fn of(model: &'a Model) -> Self {
        Self { model, united: OnceCell::new() }
    }

    /// A leg whose top is hidden in a table looks like a cup, but the whole model is solid there.
    pub fn repair(&self, part: &Model, repair: &Repair) -> Result<Repaired, Error> {
        let alone = repair.run_in(part.surface.clone(), part)?;
        if alone.account.vessels_kept == 0 || !self.is_solid_at(part.surface.bounds().centre()) {
            return Ok(alone);
        }
        let mut filled =
            Repair { fills_vessels: true, ..*repair }.run_in(part.surface.clone(), part)?;
        filled.account.in_doubt = None;
        Ok(filled)
    }

    /// Whether repair finds no solid behind the part's faces.
    pub fn is_only_thickened(&self, part: &Model) -> bool {
        let area: f64 = (0..part.surface.triangles.len()).map(|at| part.surface.area_of(at)).sum();
        let slab = area * SHEET_THICKNESS * part.surface.bounds().size().length();
        self.repair(part, &Repair::new()).ok().is_none_or(|Repaired { surface, account }| {
            let volume = MassProperties::of_triangles(surface.corners()).volume();
            account.sheets_thickened > 0 && volume < 1.5 * slab
        })
    }

    /// The whole model as one solid.
    pub fn whole(&self) -> Option<&Repaired> {
        self.united().map(|(whole, _)| whole)
    }

    fn united(&self) -> Option<&(Repaired, Soup)> {
        let unite = || {
            let repaired = Repair::new().run(self.model.surface.clone()).ok()?;
            let soup = Soup::welded(&repaired.surface).ok()?;
            Some((repaired, soup))
        };
        self.united.get_or_init(unite).as_ref()
    }

    fn is_solid_at(&self, point: Point) -> bool {
        self.united().is_some_and(|(_, united)| {
            let (view, budget) = (united.view(), Budget::unlimited());
            Target { view, tree: &Bvh::of_triangles(view, &budget) }.winding(point, |_| true) != 0
        })
    }
}
