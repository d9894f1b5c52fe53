//! Finding the faces that have no solid behind them, and giving them a thickness.

use brisance::math::Aabb;

use super::budget::Budget;
use super::bvh::Bvh;
use super::grid::Scale;
use super::offset::{self, Limits};
use super::rays::{Hit, Sample, Target, by_area};
use super::shell;
use super::sight::{Scene, Sight, side_of};
use super::soup::{Front, Kind, Soup, View};

/// How thick a sheet becomes, as a share of the model's size.
pub(super) const SHEET_THICKNESS: f64 = 0.01;
/// The most, as a share of its own size, so that a leaf does not become a block.
const MOST_OF_OWN_SIZE: f64 = 0.05;
/// Faces that are back to back within this share of the model's size are the two sides of a sheet.
const BACK_TO_BACK: f64 = 1e-3;
/// A face is thickened if a strip of it that is this share of the model's size wide needs it.
const STRIP: f64 = 1e-3;
/// How far a loose sheet reaches for what it lies on, as shares of the model's size and its own.
const DECAL_REACH: [f64; 2] = [0.025, 0.5];

pub(super) struct Sheets<'a> {
    pub scene: &'a Scene<'a>,
    pub soup: &'a Soup,
    pub is_solid: &'a [bool],
    /// The covers that a thickened face must stay behind.
    pub lids: &'a [[u32; 3]],
    /// With this, every face that can be seen is the outside of a wall so thick, within the box.
    pub wall: Option<(f64, Aabb<f64>)>,
    pub scale: Scale,
    pub budget: &'a Budget,
}

/// How much of a face has air on both sides, is one side of a thin pair, has air only ahead, and has
/// air only behind.
#[derive(Clone, Copy, Default)]
struct Exposure {
    bare: f64,
    paired: f64,
    ahead: f64,
    behind: f64,
    /// Its connected set of walls.
    component: u32,
}

/// Closed slabs.
#[derive(Default)]
pub(super) struct Slabs {
    pub soup: Soup,
    /// Whether each triangle stands for a face of the model, and so must stay in sight.
    pub is_shown: Vec<bool>,
    pub count: usize,
}

impl Sheets<'_> {
    pub(super) fn slabs(&self) -> Slabs {
        let exposures = self.exposures();
        let mut is_held = vec![false; self.scene.walls.components.len()];
        for (regions, &component) in
            self.scene.walls.regions.iter().zip(&self.scene.walls.components)
        {
            is_held[component as usize] |=
                regions.iter().any(|&region| self.is_solid[region as usize]);
        }
        let lids = View { points: &self.soup.points, triangles: self.lids };
        let (rims, lid_tree) = (offset::rim_normals(lids), Bvh::of_triangles(lids, self.budget));
        let mut slabs = Slabs::default();
        for is_two_sided in [false, true] {
            let (faces, turns): (Vec<u32>, Vec<bool>) = (exposures.iter().zip(0..))
                .filter_map(|(exposure, face)| Some((face, self.need(face, exposure)?)))
                .filter(|(_, need)| need.is_two_sided == is_two_sided)
                .map(|(face, need)| (face, need.turns))
                .unzip();
            let (mut all, vertices) = self.soup.part(faces.iter().copied());
            (0..).zip(turns).filter(|&(_, turns)| turns).for_each(|(face, _)| all.turn(face));
            let shells = shell::wind(&mut all, 0..faces.len()).0;
            for shell in shells.iter() {
                let (sheet, own) = all.part(shell.iter().copied());
                let component = exposures[faces[shell[0] as usize] as usize].component;
                let depths = self.depths(
                    &sheet,
                    is_two_sided,
                    (!is_held[component as usize]).then_some(component),
                );
                let limits = Limits {
                    rims: own
                        .iter()
                        .map(|&vertex| rims[vertices[vertex as usize] as usize])
                        .collect(),
                    lids: Target { view: lids, tree: &lid_tree },
                };
                let slab = offset::thicken(&sheet, depths, &limits, self.scale, self.budget);
                let shown = sheet.triangles.len() * if is_two_sided { 2 } else { 1 };
                slabs.is_shown.extend((0..slab.triangles.len()).map(|triangle| triangle < shown));
                let first = slabs.soup.points.len();
                slabs.soup.append(&slab);
                if let Some((_, bounds)) = self.wall {
                    offset::keep_within(&mut slabs.soup.points[first..], bounds);
                }
                slabs.count += 1;
            }
        }
        slabs
    }

    fn exposures(&self) -> Vec<Exposure> {
        let (walls, mut exposures) =
            (self.scene.walls, vec![Exposure::default(); self.soup.triangles.len()]);
        for wall in walls.view().all().filter(|&wall| self.scene.sight(2 * wall) != Sight::Cover) {
            let area = walls.areas[wall as usize];
            let mut is_air = [2 * wall, 2 * wall + 1].map(|side| self.is_air(side));
            let mut is_paired = false;
            if is_air != [false; 2] && area > self.scale.tolerance * self.scale.tolerance {
                // The side that the thickness would go to.
                let back = 2 * wall
                    + u32::from(if is_air == [true; 2] {
                        self.scene.sight(2 * wall) != Sight::Back
                    } else {
                        is_air[0]
                    });
                let reach = if self.is_air(back) {
                    BACK_TO_BACK * self.scale.size
                } else {
                    4.0 * self.scale.tolerance
                };
                let is_way_out = |hit: &Hit| {
                    hit.triangle != wall
                        && self.is_air(side_of(hit) ^ 1)
                        && self.scene.normal(side_of(hit)).dot(self.scene.normal(back)) < -0.9
                };
                if let Some(hit) = walls.target().nearest(
                    walls.view().centroid(wall),
                    self.scene.normal(back),
                    reach,
                    is_way_out,
                ) {
                    let beyond = self.scene.sight(side_of(&hit) ^ 1);
                    is_paired =
                        beyond == Sight::Front || (!self.is_air(back) && beyond != Sight::Cover);
                    is_air = [true; 2];
                }
            }
            for layer in walls.layers(wall) {
                let exposure = &mut exposures[layer.triangle as usize];
                exposure.component = walls.components[wall as usize];
                exposure.paired += if is_paired || self.scene.sight(2 * wall) == Sight::TwoSided {
                    area
                } else {
                    0.0
                };
                match (is_air, layer.is_opposed) {
                    ([true, true], _) => exposure.bare += area,
                    ([true, false], false) | ([false, true], true) => exposure.ahead += area,
                    ([false, false], _) => {}
                    _ => exposure.behind += area,
                }
            }
        }
        exposures
    }

    fn is_air(&self, side: u32) -> bool {
        !self.is_solid[self.scene.region(side) as usize]
    }

    fn need(&self, face: u32, exposure: &Exposure) -> Option<Need> {
        let (origin, area) =
            (self.soup.origins[face as usize], self.soup.view().vector(face).length());
        let least = (0.5 * area).min(STRIP * self.scale.size * area.sqrt());
        let backed = if self.wall.is_some() { exposure.ahead + exposure.behind } else { 0.0 };
        let is_bare = exposure.bare >= backed;
        let is_two_sided =
            is_bare && (origin.front == Front::Both || 2.0 * exposure.paired > exposure.bare);
        let need = Need { is_two_sided, turns: !is_bare && exposure.behind > exposure.ahead };
        (origin.kind == Kind::Face && exposure.bare + backed > least).then_some(need)
    }

    /// How far a sheet's slab reaches ahead of it and behind it. A sheet in a `loose` set of walls
    /// reaches for what it lies on.
    fn depths(&self, sheet: &Soup, is_two_sided: bool, loose: Option<u32>) -> [f64; 2] {
        let (size, own_size) =
            (self.scale.size, sheet.view().bounds(sheet.view().all()).size().length());
        let usual = (SHEET_THICKNESS * size)
            .min(MOST_OF_OWN_SIZE * own_size)
            .max(10.0 * self.scale.tolerance);
        // Any more would bury what lies beside it, since both its sides move.
        let usual = if is_two_sided { usual / 2.0 } else { usual };
        let thickness = self.wall.map_or(usual, |(thickness, _)| thickness);
        let depths = if is_two_sided { [thickness / 2.0; 2] } else { [0.0, thickness] };
        let Some(component) = loose else { return depths };
        let reach =
            (DECAL_REACH[0] * size).min(DECAL_REACH[1] * own_size).max(SHEET_THICKNESS * size);
        let gap = |side: f64| self.gap_to_support(sheet, side, component, reach).unwrap_or(0.0);
        [if is_two_sided { depths[0].max(gap(1.0)) } else { 0.0 }, depths[1].max(gap(-1.0))]
    }

    /// How thick a sheet must be on one side to reach the solid, or the far larger sheet, that lies
    /// within `reach` of most of it.
    fn gap_to_support(&self, sheet: &Soup, side: f64, component: u32, reach: f64) -> Option<f64> {
        let (walls, view) = (self.scene.walls, sheet.view());
        let area = sheet.measure().area;
        let probes = by_area(view.all(), |triangle| view.vector(triangle).length(), 8);
        let gap = |&(triangle, sample): &(u32, Sample)| {
            let is_other = |hit: &Hit| {
                walls.components[hit.triangle as usize] != component
                    && (self.scene.sight(side_of(hit)) != Sight::Cover
                        || !self.is_air(side_of(hit) ^ 1))
            };
            let hit = walls.target().nearest(
                sample.point_on(view.corners(triangle)),
                view.normal(triangle) * side,
                reach,
                is_other,
            )?;
            let support = self.soup.origins[walls.layers(hit.triangle)[0].triangle as usize];
            (!self.is_air(side_of(&hit) ^ 1) || f64::from(support.shell_area) > 4.0 * area)
                .then_some(hit.along)
        };
        let gaps: Vec<f64> = probes.iter().filter_map(gap).collect();
        (2 * gaps.len() > probes.len())
            .then(|| 1.1 * gaps.into_iter().fold(0.0, f64::max) + self.scale.tolerance)
    }
}

/// How a face is to be thickened.
struct Need {
    is_two_sided: bool,
    /// Whether its air is behind it.
    turns: bool,
}
