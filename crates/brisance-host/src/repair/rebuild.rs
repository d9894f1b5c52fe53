//! The steps from a welded soup to one closed solid, in order.

use rustc_hash::FxHashSet;

use super::account::{Loss, Place};
use super::budget::Budget;
use super::bvh::Bvh;
use super::check::Check;
use super::grid::{Grid, snapped};
use super::holes::Openings;
use super::rays::Target;
use super::sheets::{SHEET_THICKNESS, Sheets};
use super::sight::{Label, Scene};
use super::soup::{Kind, Soup, View};
use super::{
    Account, Error, arrangement, boundary, contact, covers, facing, finish, label, marks, paint,
    shell, stitch, twins, unite, vessel,
};
use crate::model::{Model, Point, narrow};

/// The widest seam that is closed, as a share of the model's size. Compression leaves them near
/// 1e-4.
pub const SEAM: f64 = 1e-3;
/// How far the surface may move, as a share of the model's size: a little over a sheet's thickness.
const DEPTH: f64 = 1.1 * SHEET_THICKNESS;
/// Shells that are thinner than this many tolerances are specks.
const SPECK: f64 = 2.0;

pub struct Rebuild<'a> {
    pub model: &'a Model,
    pub grid: &'a Grid,
    pub budget: &'a Budget,
    pub account: &'a mut Account,
    pub fills_vessels: bool,
}

impl Rebuild<'_> {
    /// The solid, in the model's units.
    pub fn run(mut self, mut soup: Soup) -> Result<Soup, Error> {
        let (scale, budget) = (self.grid.scale, self.budget);
        soup.points = self.grid.place(&soup.points);
        let bounds = soup.bounds();
        // Twins go first as well as after seams: until then, they hide each other's open edges.
        self.account.triangles_dropped = twins::merge(&mut soup);
        budget.foresee(soup.triangles.len(), |a, b| arrangement::do_meet(soup.view(), a, b))?;
        self.close_seams(&mut soup);
        let openings = self.wind(&mut soup);
        let covers = covers::add(&mut soup, &openings, scale, budget);
        let is_pressed = contact::press(&mut soup, scale, budget);
        soup.points.iter_mut().for_each(|point| *point = snapped(*point));
        budget.check()?;

        let mut scene = Scene::new(&soup, &openings, &covers, &is_pressed, scale, budget)?;
        scene.labels = label::labels(&scene);
        if self.fills_vessels {
            let vessels = scene.labels.iter_mut().filter(|label| **label == Label::Vessel);
            vessels.for_each(|label| *label = Label::Solid);
        }
        boundary::fill_small_voids(&scene.walls, &mut scene.labels);
        budget.check()?;
        let thickness = self.account.thickness.map(|thickness| thickness / self.grid.step);
        let mut solid = if thickness.is_none() { self.filled(&scene) } else { Soup::default() };

        let slabs = Sheets { scene: &scene, thickness, bounds, budget }.slabs();
        self.account.sheets_thickened = slabs.count;
        let shells = self.account.shells_united + slabs.count;
        self.account.shells_united = if shells == 1 { 0 } else { shells };
        if slabs.count > 0 {
            finish::round(&mut solid, snapped);
            solid = unite::with_slabs(solid, &slabs, budget)?;
        }

        paint::show_what_is_under(&mut solid, &scene, DEPTH * scale.size);
        finish::round(&mut solid, |point| self.grid.in_model(point));
        (self.account.specks_dropped, self.account.parts) =
            finish::drop_specks(&mut solid, SPECK * scale.tolerance * self.grid.step);
        let depth = (DEPTH * scale.size).max(2.0 * thickness.unwrap_or(0.0));
        self.check(&scene, &solid, depth);
        budget.check()?;
        Ok(solid)
    }

    fn close_seams(&mut self, soup: &mut Soup) {
        let (tolerance, budget) = (self.grid.scale.tolerance, self.budget);
        let seam = (SEAM * self.grid.scale.size).max(tolerance);
        for reach in [tolerance, seam] {
            let welded = stitch::weld(soup, tolerance, reach, budget);
            if welded > 0 {
                self.account.cracks_closed += welded;
                self.account.triangles_dropped += twins::merge(soup);
            }
        }
        self.account.cracks_closed += stitch::split_at_junctions(soup, tolerance, seam, budget);
    }

    /// Winds the one-sided faces, which come first from now on, and finds their openings.
    fn wind(&mut self, soup: &mut Soup) -> Openings {
        let count = shell::put_one_sided_first(soup);
        let turned = shell::wind(soup, 0..count).1;
        shell::wind(soup, count..soup.triangles.len());
        let openings = Openings::of(soup.first(count), self.grid.scale);
        if !facing::is_inside_out(soup, soup.first(count), &openings, self.budget) {
            self.account.triangles_turned = turned;
            return openings;
        }
        for triangle in 0..count {
            soup.turn(triangle as u32);
            soup.looks[triangle].front = soup.looks[triangle].front.turned();
        }
        self.account.triangles_turned = count - turned;
        Openings::of(soup.first(count), self.grid.scale)
    }

    /// The surface of the solid regions.
    fn filled(&mut self, scene: &Scene) -> Soup {
        let (mut holes, mut shells) = (FxHashSet::default(), FxHashSet::<&u32>::default());
        for side in scene.all_sides().filter(|&side| scene.is_solid(side)) {
            holes.extend(scene.covers_on(side / 2).map(|(_, hole)| hole));
            let triangles = scene.walls.layers(side / 2).iter().map(|layer| layer.triangle);
            shells
                .extend(triangles.filter_map(|k| scene.openings.groups.of_member.get(k as usize)));
        }
        (self.account.holes_filled, self.account.shells_united) = (holes.len(), shells.len());
        self.account.vessels_kept =
            scene.labels.iter().filter(|&&label| label == Label::Vessel).count();
        self.account.in_doubt = vessel::in_doubt(scene).map(|hole| {
            self.place(hole.bounds.centre(), scene.soup.looks[hole.triangle as usize].source)
        });
        boundary::surface(&scene.walls, &scene.labels)
    }

    fn check(&mut self, before: &Scene, solid: &Soup, depth: f64) {
        let view = View { points: &self.grid.place(&solid.points), ..solid.view() };
        let after = Target { view, tree: &Bvh::of_triangles(view, self.budget) };
        let is_cover = |&triangle: &u32| solid.looks[triangle as usize].kind == Kind::Cover;
        let cover_indices: &Vec<u32> = &view.all().filter(is_cover).collect();
        let corners: Vec<_> = cover_indices.iter().map(|&at| view.triangles[at as usize]).collect();
        let view = View { triangles: &corners, ..view };
        let covers = Target { view, tree: &Bvh::of_triangles(view, self.budget) };
        let findings = Check { before, after, covers, cover_indices, depth }.run();
        self.account.union_failed = findings.overlaps;
        self.account.marks.colours = solid.looks.iter().map(marks::colour).collect();

        let Some((share, worst)) = findings.loss(before.scale) else { return };
        let source = before.walls.looks(worst.side).next().map_or(0, |look| look.source);
        self.account.lost = Some(Loss { share, place: self.place(worst.point, source) });
        let marks = &mut self.account.marks;
        for lost in &findings.lost {
            lost.hidden_by.iter().for_each(|&cover| marks.colours[cover as usize] = marks::RED);
            if lost.hidden_by.is_empty() {
                let corners = before.walls.view().corners(lost.side / 2);
                marks.missing.push(corners.map(|corner| narrow(self.grid.in_model(corner))));
            }
        }
    }

    /// A point of the grid, to about a thousandth of the model's size, on this triangle of the
    /// model.
    fn place(&self, point: Point, source: u32) -> Place {
        let digits = 3 - libm::log10(self.grid.scale.size * self.grid.step).floor() as i32;
        let rounded = |value: f64| {
            format!("{value:.*}", digits.max(0) as usize).parse().unwrap_or(value) + 0.0
        };
        let at = self.model.placed(self.grid.in_model(point).to_array()).map(rounded);
        Place { part: self.model.node_of(source as usize).map(str::to_owned), at }
    }
}
