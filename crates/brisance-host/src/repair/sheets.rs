//! Making closed slabs of the faces that need a thickness.

use brisance::math::Aabb;

use super::bare::{self, Bare};
use super::budget::Budget;
use super::bvh::Bvh;
use super::grid::snapped;
use super::offset::{self, Limits};
use super::rays::{Hit, Sample, Target, by_area};
use super::shell;
use super::sight::{Label, Scene, Sight};
use super::soup::{Soup, View};
use crate::model::Point;

/// How thick a sheet becomes, as a share of the model's size.
pub const SHEET_THICKNESS: f64 = 0.01;
/// The most, as a share of its own size, so that a leaf does not become a block.
const MOST_OF_OWN_SIZE: f64 = 0.05;
/// With over this share of the area solid, sheets are trimmings.
const SOME_SOLID: f64 = 0.1;
/// How far a loose sheet reaches for what it lies on, as shares of the model's size and its own.
const DECAL_REACH: f64 = 0.025;
const DECAL_REACH_OF_OWN_SIZE: f64 = 0.5;
const DECAL_PROBES: usize = 8;

pub struct Sheets<'a> {
    pub scene: &'a Scene<'a>,
    /// With this, the model is hollow: each face that has air beside it is the outside of a wall.
    pub thickness: Option<f64>,
    /// The model's box.
    pub bounds: Aabb<f64>,
    pub budget: &'a Budget,
}

/// Closed slabs on the grid.
#[derive(Default)]
pub struct Slabs {
    pub soup: Soup,
    /// Whether each triangle stands for a face of the model, and so must stay in sight.
    pub is_shown: Vec<bool>,
    pub count: usize,
}

impl Sheets<'_> {
    pub fn slabs(&self) -> Slabs {
        let (scene, room) = (self.scene, self.room());
        let (bare, mut slabs) = (bare::faces(scene, self.thickness.is_some()), Slabs::default());
        if bare.is_empty() {
            return slabs;
        }
        let (mut is_held, mut solid_area) = (vec![false; scene.walls.components.len()], 0.0);
        for side in scene.all_sides().filter(|&side| scene.is_solid(side)) {
            is_held[scene.walls.components[side as usize / 2] as usize] = true;
            solid_area += scene.area(side);
        }
        let is_trimming = solid_area > SOME_SOLID * scene.walls.areas.iter().sum::<f64>();
        let lids = View { points: &scene.soup.points, triangles: &self.lids() };
        let rims = offset::rim_normals(lids);
        let lids = Target { view: lids, tree: &Bvh::of_triangles(lids, self.budget) };

        for is_two_sided in [false, true] {
            let faces: Vec<&Bare> =
                bare.iter().filter(|bare| bare.is_two_sided == is_two_sided).collect();
            let (mut all, vertices) = scene.soup.part(faces.iter().map(|bare| bare.face));
            (0..).zip(&faces).filter(|(_, bare)| bare.turns).for_each(|(face, _)| all.turn(face));
            for shell in shell::wind(&mut all, 0..faces.len()).0.iter() {
                let (sheet, own) = all.part(shell.iter().copied());
                let component = scene.walls.components[faces[shell[0] as usize].wall as usize];
                let loose = (!is_held[component as usize]).then_some(component);
                let rims = own.iter().map(|&vertex| rims[vertices[vertex as usize] as usize]);
                let limits = Limits { rims: rims.collect(), lids, room };
                let depths = self.depths(&sheet, is_two_sided, is_trimming, loose);
                let slab = offset::thicken(&sheet, depths, &limits, scene.scale, self.budget);
                let shown = sheet.triangles.len() * if depths[0] > 0.0 { 2 } else { 1 };
                slabs.is_shown.extend((0..slab.triangles.len()).map(|triangle| triangle < shown));
                slabs.soup.append(&slab);
                slabs.count += 1;
            }
        }
        if slabs.count > 1 || (self.thickness.is_none() && scene.labels.contains(&Label::Solid)) {
            offset::grow(&mut slabs.soup, |_| Some(1.0), self.scene.scale);
        }
        let within = |point: Point| room.map_or(point, |room| point.max(room.min).min(room.max));
        slabs.soup.points.iter_mut().for_each(|point| *point = snapped(within(*point)));
        slabs
    }

    /// The covers that a slab must stay behind: the mouths of vessels, and the flat ends of a
    /// hollow model.
    fn lids(&self) -> Vec<[u32; 3]> {
        let (scene, mut lids) = (self.scene, Vec::new());
        for side in scene.all_sides().filter(|&side| scene.sight(side) == Sight::Cover) {
            let is_mouth = scene.label(side) == Label::Vessel;
            let is_end =
                self.thickness.is_some() && scene.is_solid(side) && !scene.is_solid(side ^ 1);
            let is_lid = |&(_, hole): &(u32, usize)| {
                is_mouth || (is_end && scene.openings.holes[hole].is_flat)
            };
            let covers = scene.covers_on(side / 2).filter(is_lid);
            lids.extend(covers.map(|(cover, _)| scene.soup.triangles[cover as usize]));
        }
        lids.sort_unstable();
        lids.dedup();
        lids
    }

    /// The box that a wall must stay in: the model's, unless that is a sheet too flat to hold it.
    fn room(&self) -> Option<Aabb<f64>> {
        let thickness = self.thickness?;
        let is_sheet = self.scene.labels.iter().all(|&label| label == Label::Air);
        let extra = |side: f64| if is_sheet && side < thickness { 2.0 * thickness } else { 0.0 };
        let extra = Point::from(self.bounds.size().to_array().map(extra));
        Some(Aabb::new(self.bounds.min - extra, self.bounds.max + extra))
    }

    /// How far a sheet's slab reaches ahead of it and behind it. A sheet in a `loose` set of walls
    /// reaches for what it lies on.
    fn depths(
        &self,
        sheet: &Soup,
        is_two_sided: bool,
        is_trimming: bool,
        loose: Option<u32>,
    ) -> [f64; 2] {
        let (size, own_size) = (self.scene.scale.size, sheet.bounds().size().length());
        // Any thicker, and these would bury what lies beside them.
        let share = if is_two_sided || is_trimming { 0.5 } else { 1.0 };
        let usual = share * (SHEET_THICKNESS * size).min(MOST_OF_OWN_SIZE * own_size);
        let thickness = self.thickness.unwrap_or(usual.max(10.0 * self.scene.scale.tolerance));
        let depths = if is_two_sided { [thickness / 2.0; 2] } else { [0.0, thickness] };
        let Some(component) = loose else { return depths };
        let reach = (DECAL_REACH * size)
            .min(DECAL_REACH_OF_OWN_SIZE * own_size)
            .max(SHEET_THICKNESS * size);
        let gap = |side: f64| self.gap_to_support(sheet, side, component, reach).unwrap_or(0.0);
        match gap(-1.0) {
            0.0 => [depths[0].max(gap(1.0)), depths[1]],
            behind => [depths[0], depths[1].max(behind)],
        }
    }

    /// How thick a sheet must be on one side to reach the solid, or the far larger sheet, that lies
    /// within `reach` of most of it.
    fn gap_to_support(&self, sheet: &Soup, side: f64, component: u32, reach: f64) -> Option<f64> {
        let (scene, view) = (self.scene, sheet.view());
        let area = view.measure(view.all()).area;
        let is_other = |hit: &Hit| {
            scene.walls.components[hit.triangle as usize] != component
                && (scene.sight(hit.side()) != Sight::Cover || scene.is_solid(hit.side() ^ 1))
        };
        let gap = |(triangle, sample): (u32, Sample)| {
            let (start, way) =
                (sample.point_on(view.corners(triangle)), view.normal(triangle) * side);
            let hit = scene.walls.target().nearest(start, way, reach, is_other)?;
            let is_larger =
                scene.walls.looks(hit.side()).any(|look| f64::from(look.shell_area) > 4.0 * area);
            (is_larger || scene.is_solid(hit.side() ^ 1)).then_some(hit.along)
        };
        let probes = by_area(view.all(), |triangle| view.area(triangle), DECAL_PROBES);
        let gaps: Vec<f64> = probes.into_iter().filter_map(gap).collect();
        let widest = gaps.iter().copied().fold(0.0, f64::max);
        (2 * gaps.len() > DECAL_PROBES).then_some(1.1 * widest + self.scene.scale.tolerance)
    }
}
