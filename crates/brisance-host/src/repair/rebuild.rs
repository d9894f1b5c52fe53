//! The steps from a soup on the grid to one closed solid, in order.

use super::account::{Loss, Place};
use super::budget::Budget;
use super::check::Check;
use super::grid::{Grid, snapped};
use super::holes::Openings;
use super::label::{Labels, label};
use super::marks::Mark;
use super::rays::with_target;
use super::sheets::{SHEET_THICKNESS, Sheets};
use super::sight::Scene;
use super::soup::{Front, Soup, View};
use super::{
    Account, Error, arrangement, boundary, contact, covers, facing, finish, paint, shell, stitch,
    twins, unite, vessel,
};
use crate::model::{Model, Point, narrow};

/// The widest seam that is closed, as a share of the model's size. Compression leaves them near
/// 1e-4.
const SEAM: f64 = 1e-3;
/// How far the surface may move, as a share of the model's size: a little over a sheet's thickness.
const DEPTH: f64 = 1.1 * SHEET_THICKNESS;
/// Shells that are thinner than this many tolerances are specks.
const SPECK: f64 = 2.0;

pub(super) struct Rebuild<'a> {
    pub model: &'a Model,
    pub grid: &'a Grid,
    pub budget: &'a Budget,
    pub account: &'a mut Account,
}

impl Rebuild<'_> {
    /// The solid, in the model's units.
    pub(super) fn run(mut self, mut soup: Soup) -> Result<Soup, Error> {
        let (scale, budget) = (self.grid.scale, self.budget);
        let bounds = soup.view().bounds(soup.view().all());
        // Twins go first as well as after seams: until then, they hide each other's open edges.
        self.account.triangles_dropped = twins::merge(&mut soup);
        budget.foresee(soup.triangles.len(), |a, b| arrangement::do_meet(soup.view(), a, b))?;
        self.close_seams(&mut soup);
        let openings = self.wind(&mut soup);
        let covers = covers::add(&mut soup, &openings, scale, budget);
        let is_pressed = contact::press(&mut soup, scale, budget);
        soup.points.iter_mut().for_each(|point| *point = snapped(*point));
        budget.check()?;

        let scene = Scene::new(&soup, &openings, &covers, &is_pressed, scale, budget)?;
        let labels = label(&scene);
        budget.check()?;
        let thickness = self.account.thickness.map(|thickness| thickness / self.grid.step);
        let mut solid =
            if thickness.is_none() { self.filled(&scene, &labels) } else { Soup::default() };

        let slabs =
            Sheets { scene: &scene, labels: &labels, thickness, bounds, scale, budget }.slabs();
        self.account.sheets_thickened = slabs.count;
        self.account.shells_united += slabs.count;
        if slabs.count > 0 {
            finish::round(&mut solid, snapped);
            solid = unite::with_slabs(solid, &slabs, budget)?;
        }
        if self.account.shells_united == 1 {
            self.account.shells_united = 0;
        }

        paint::show_what_is_under(&mut solid, &scene, DEPTH * scale.size);
        finish::round(&mut solid, |point| self.grid.in_model(point));
        (self.account.specks_dropped, self.account.parts) =
            finish::drop_specks(&mut solid, SPECK * scale.tolerance * self.grid.step);
        let depth = (DEPTH * scale.size).max(2.0 * thickness.unwrap_or(0.0));
        self.check(&scene, &labels, &solid, depth);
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
        let count = shell::put_first(soup, |front| front != Front::Both);
        let turned = shell::wind(soup, 0..count).1;
        shell::wind(soup, count..soup.triangles.len());
        let openings = Openings::of(soup.first(count), self.grid.scale);
        if !facing::is_inside_out(soup, soup.first(count), &openings, self.budget) {
            self.account.triangles_turned = turned;
            return openings;
        }
        for triangle in 0..count {
            soup.turn(triangle as u32);
            soup.origins[triangle].front = soup.origins[triangle].front.turned();
        }
        self.account.triangles_turned = count - turned;
        Openings::of(soup.first(count), self.grid.scale)
    }

    /// The surface of the solid regions.
    fn filled(&mut self, scene: &Scene, labels: &Labels) -> Soup {
        let openings = scene.openings;
        let mut is_hole_filled = vec![false; openings.holes.len()];
        let mut is_piece_used = vec![false; openings.pieces.len()];
        for side in scene.all_sides().filter(|&side| labels.is_solid[scene.region(side) as usize]) {
            scene.covers_on(side / 2).for_each(|(_, hole)| is_hole_filled[hole] = true);
            let pieces = scene
                .walls
                .layers(side / 2)
                .iter()
                .filter_map(|layer| openings.groups.of_member.get(layer.triangle as usize));
            pieces.for_each(|&piece| is_piece_used[piece as usize] = true);
        }
        let count = |flags: &[bool]| flags.iter().filter(|&&flag| flag).count();
        self.account.holes_filled = count(&is_hole_filled);
        self.account.shells_united = count(&is_piece_used);
        self.account.vessels_kept = count(&labels.is_vessel);
        self.account.in_doubt = vessel::in_doubt(scene, &labels.is_solid).map(|hole| {
            self.place(hole.bounds.centre(), scene.soup.origins[hole.triangle as usize].source)
        });
        boundary::surface(&scene.walls, &scene.soup.origins, &labels.is_solid)
    }

    fn check(&mut self, before: &Scene, labels: &Labels, solid: &Soup, depth: f64) {
        let (scale, is_solid) = (self.grid.scale, &labels.is_solid);
        let points: Vec<Point> = solid.points.iter().map(|&point| self.grid.place(point)).collect();
        let findings =
            with_target(View { points: &points, ..solid.view() }, self.budget, |after| {
                Check { before, is_solid, after, origins: &solid.origins, depth, scale }.run()
            });
        self.account.union_failed = findings.overlaps;
        self.account.marks.triangles = solid.origins.iter().map(Mark::of).collect();

        let Some((share, worst)) = findings.loss(scale) else { return };
        let source = before.looks(worst.side).next().map_or(0, |origin| origin.source);
        self.account.lost = Some(Loss { share, place: self.place(worst.point, source) });
        let marks = &mut self.account.marks;
        for lost in &findings.lost {
            lost.hidden_by.iter().for_each(|&cover| marks.triangles[cover as usize] = Mark::Lost);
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
