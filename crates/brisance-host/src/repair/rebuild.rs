//! The steps from a soup on the grid to one closed solid, in order.

use brisance::math::Aabb;

use super::account::{Loss, Place};
use super::arrangement::Arrangement;
use super::budget::Budget;
use super::grid::{Grid, snapped};
use super::holes::{Hole, Openings};
use super::label::{Judge, Label};
use super::marks::Mark;
use super::rays::with_target;
use super::sheets::{SHEET_THICKNESS, Sheets};
use super::sight::{Scene, Sight};
use super::soup::{Front, Kind, Soup, View};
use super::{
    Account, Error, boundary, check, contact, covers, facing, finish, offset, paint, shell, stitch,
    twins, unite, vessel,
};
use crate::model::{Model, Point, narrow};

/// The widest seam that is closed, as a share of the model's size. Compression leaves them near 1e-4.
const SEAM: f64 = 1e-3;
/// A loss under this share of what could be seen is within the noise of the rays.
const LOSS_TO_TELL: f64 = 0.02;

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
        self.close_seams(&mut soup);
        let openings = self.wind(&mut soup);
        let first_cover = soup.triangles.len();
        let holes_under = covers::add(&mut soup, &openings, scale, budget);
        let hole_of = |triangle: u32| holes_under[(triangle as usize).checked_sub(first_cover)?];
        let has_a_side: Vec<bool> =
            soup.origins.iter().map(|origin| origin.front != Front::Both).collect();
        let is_pressed =
            contact::press(&mut soup, |triangle| has_a_side[triangle as usize], scale, budget);
        soup.points.iter_mut().for_each(|point| *point = snapped(*point));
        budget.check()?;

        let walls = Arrangement::of(soup.view(), budget)?;
        let scene = Scene::new(&walls, &soup.origins, &is_pressed, scale);
        let hole_under = |wall: u32| {
            walls
                .layers(wall)
                .iter()
                .find_map(|layer| hole_of(layer.triangle))
                .map(|hole| &openings.holes[hole])
        };
        let judge = Judge {
            scene: &scene,
            faces: soup.view(),
            openings: &openings,
            hole_under: &hole_under,
        };
        let labels = judge.labels();
        let mut is_solid: Vec<bool> = labels.iter().map(|&label| label == Label::Solid).collect();
        boundary::fill_small_voids(&walls, &mut is_solid);
        budget.check()?;

        // What each hole's covers close, and how much of them shows.
        let wall = self.account.thickness.map(|thickness| thickness / self.grid.step);
        let (mut is_filled, mut shown) =
            (vec![false; openings.holes.len()], vec![0.0; openings.holes.len()]);
        let mut is_lid = vec![false; soup.triangles.len()];
        for (regions, index) in walls.regions.iter().zip(0..) {
            let [ahead, behind] = regions.map(|region| is_solid[region as usize]);
            let is_mouth = regions.iter().any(|&region| labels[region as usize] == Label::Vessel);
            for triangle in walls.layers(index).iter().map(|layer| layer.triangle) {
                let Some(hole) = hole_of(triangle) else { continue };
                is_filled[hole] |= ahead || behind;
                shown[hole] += if ahead == behind { 0.0 } else { walls.areas[index as usize] };
                let is_end = wall.is_some() && ahead != behind && openings.holes[hole].is_flat;
                is_lid[triangle as usize] |=
                    scene.sight(2 * index) == Sight::Cover && (is_mouth || is_end);
            }
        }
        let lids: Vec<[u32; 3]> = soup
            .triangles
            .iter()
            .zip(is_lid)
            .filter_map(|(&lid, is_lid)| is_lid.then_some(lid))
            .collect();
        let is_only_sheets = labels.iter().all(|&label| label == Label::Air);
        let wall =
            wall.map(|thickness| (thickness, room_for_wall(bounds, thickness, is_only_sheets)));
        let mut solid = Soup::default();
        if wall.is_none() {
            solid = boundary::surface(&walls, &soup.origins, &is_solid);
            self.account.holes_filled = is_filled.iter().filter(|&&is_filled| is_filled).count();
            self.account.vessels_kept =
                labels.iter().filter(|&&label| label == Label::Vessel).count();
            let doubt = vessel::in_doubt(&openings, &shown);
            self.account.in_doubt = doubt.map(|hole: &Hole| {
                self.place(hole.bounds.centre(), soup.origins[hole.triangle as usize].source)
            });
        }

        let sheets = Sheets {
            scene: &scene,
            soup: &soup,
            is_solid: &is_solid,
            lids: &lids,
            wall,
            scale,
            budget,
        };
        let mut slabs = sheets.slabs();
        let bodies = slabs.count
            + if wall.is_some() {
                0
            } else {
                openings.pieces.iter().filter(|piece| !piece.is_sheet).count()
            };
        self.account.sheets_thickened = slabs.count;
        self.account.shells_united = if bodies > 1 { bodies } else { 0 };
        if slabs.count > 0 {
            if slabs.count > 1 || !solid.triangles.is_empty() {
                offset::grow(&mut slabs.soup, |_| Some(1.0), scale);
            }
            let within =
                |point: Point| wall.map_or(point, |(_, room)| point.max(room.min).min(room.max));
            slabs.soup.points.iter_mut().for_each(|point| *point = snapped(within(*point)));
            finish::round(&mut solid, snapped);
            solid = unite::with_slabs(solid, &slabs, budget)?;
        }

        let depth = wall
            .map_or(0.0, |(thickness, _)| 2.0 * thickness)
            .max(1.2 * SHEET_THICKNESS * scale.size);
        paint::show_what_is_under(
            &mut solid,
            &scene,
            &soup.origins,
            1.1 * SHEET_THICKNESS * scale.size,
        );
        finish::round(&mut solid, |point| self.grid.in_model(point));
        (self.account.specks_dropped, self.account.parts) =
            finish::drop_specks(&mut solid, 2.0 * scale.tolerance * self.grid.step);
        self.check(&scene, &is_solid, &soup, &solid, depth);
        budget.check()?;
        Ok(solid)
    }

    fn close_seams(&mut self, soup: &mut Soup) {
        let (tolerance, budget) = (self.grid.scale.tolerance, self.budget);
        let seam = (SEAM * self.grid.scale.size).max(tolerance);
        // Twins go first as well as last: until then, they hide each other's open edges.
        self.account.triangles_dropped = twins::merge(soup);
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
        let one_sided =
            |soup| View { triangles: &Soup::view(soup).triangles[..count], ..Soup::view(soup) };
        let openings = Openings::of(one_sided(soup), self.grid.scale);
        if !facing::is_inside_out(soup, one_sided(soup), &openings, self.budget) {
            self.account.triangles_turned = turned;
            return openings;
        }
        for triangle in 0..count {
            soup.turn(triangle as u32);
            soup.origins[triangle].front = soup.origins[triangle].front.turned();
        }
        self.account.triangles_turned = count - turned;
        Openings::of(View { triangles: &soup.triangles[..count], ..soup.view() }, self.grid.scale)
    }

    fn check(&mut self, before: &Scene, is_solid: &[bool], soup: &Soup, solid: &Soup, depth: f64) {
        let scale = self.grid.scale;
        let points: Vec<Point> = solid.points.iter().map(|&point| self.grid.place(point)).collect();
        let view = View { points: &points, ..solid.view() };
        let findings = with_target(view, self.budget, |after| {
            check::Check { before, is_solid, after, origins: &solid.origins, depth, scale }.run()
        });
        self.account.union_failed = findings.overlaps;
        let marks = solid.origins.iter().map(|origin| match origin.kind {
            Kind::Cover => Mark::Cover,
            Kind::Rim => Mark::Added,
            Kind::Face if !origin.shows_front() && self.account.sheets_thickened > 0 => Mark::Added,
            Kind::Face => Mark::Kept,
        });
        self.account.marks.triangles = marks.collect();

        let share = findings.lost.len() as f64 / findings.seen.max(1) as f64;
        let company = |lost: &&check::Lost| {
            findings
                .lost
                .iter()
                .filter(|other| (other.point - lost.point).length() < 0.1 * scale.size)
                .count()
        };
        let Some(worst) = findings.lost.iter().max_by_key(company).filter(|_| share > LOSS_TO_TELL)
        else {
            return;
        };
        let source = soup.origins[before.walls.layers(worst.wall)[0].triangle as usize].source;
        self.account.lost = Some(Loss { share, place: self.place(worst.point, source) });
        for lost in &findings.lost {
            let marks = &mut self.account.marks;
            lost.hidden_by
                .iter()
                .for_each(|&triangle| marks.triangles[triangle as usize] = Mark::Lost);
            let corners = before
                .walls
                .view()
                .corners(lost.wall)
                .map(|corner| narrow(self.grid.in_model(corner)));
            marks.missing.extend(lost.hidden_by.is_empty().then_some(corners));
        }
    }

    /// A point of the grid, to about a thousandth of the model's size, on this triangle of the model.
    fn place(&self, point: Point, source: u32) -> Place {
        let digits = 3 - libm::log10(self.grid.scale.size * self.grid.step).floor() as i32;
        let rounded = |value: f64| {
            format!("{value:.*}", digits.max(0) as usize).parse().unwrap_or(value) + 0.0
        };
        let at = self.model.placed(self.grid.in_model(point).to_array()).map(rounded);
        Place { part: self.model.node_of(source as usize).map(str::to_owned), at }
    }
}

/// The box that a wall must stay in: the model's, unless that is a sheet too flat to hold it.
fn room_for_wall(bounds: Aabb<f64>, thickness: f64, is_only_sheets: bool) -> Aabb<f64> {
    let extra = bounds
        .size()
        .to_array()
        .map(|side| if is_only_sheets && side < thickness { 2.0 * thickness } else { 0.0 });
    Aabb::new(bounds.min - extra.into(), bounds.max + extra.into())
}
