//! Finding the faces that have no solid behind them.

use super::rays::Hit;
use super::sight::{Scene, Sight};
use super::soup::{Front, Kind};

/// Faces that are back to back within this share of the model's size are the two sides of a sheet.
pub const BACK_TO_BACK: f64 = 1e-3;
/// Solid that is thinner than this many tolerances is a film, which would not survive rounding.
const FILM: f64 = 4.0;
/// A face is thickened if a strip of it that is this share of the model's size wide needs it.
const STRIP: f64 = 1e-3;

/// A face that needs a thickness.
pub struct Bare {
    pub face: u32,
    /// One of the walls that it was cut into.
    pub wall: u32,
    pub is_two_sided: bool,
    /// Whether its air is behind it.
    pub turns: bool,
}

/// The areas of a face that have air on both sides, only ahead and only behind, and the area that
/// is one side of a thin pair.
#[derive(Clone, Copy, Default)]
struct Exposure {
    both: f64,
    ahead: f64,
    behind: f64,
    paired: f64,
    wall: u32,
}

/// The faces with air on both sides. In a `hollow` model, those with air on one side count too.
pub fn faces(scene: &Scene, is_hollow: bool) -> Vec<Bare> {
    let mut exposures = vec![Exposure::default(); scene.soup.triangles.len()];
    for wall in scene.walls.view().all().filter(|&wall| scene.sight(2 * wall) != Sight::Cover) {
        let (is_air, is_paired) = surroundings(scene, wall);
        let area = scene.area(2 * wall);
        for layer in scene.walls.layers(wall) {
            let exposure = &mut exposures[layer.triangle as usize];
            exposure.wall = wall;
            exposure.paired += if is_paired { area } else { 0.0 };
            match (is_air, layer.is_opposed) {
                ([true, true], _) => exposure.both += area,
                ([false, false], _) => {}
                ([true, false], false) | ([false, true], true) => exposure.ahead += area,
                _ => exposure.behind += area,
            }
        }
    }
    let bare = |(exposure, face): (Exposure, u32)| {
        let Exposure { both, ahead, behind, paired, wall } = exposure;
        let look = scene.soup.looks[face as usize];
        let area = scene.soup.view().area(face);
        let least = (0.5 * area).min(STRIP * scene.scale.size * area.sqrt());
        let backed = if is_hollow { ahead + behind } else { 0.0 };
        let is_two_sided = both >= backed && (look.front == Front::Both || 2.0 * paired > both);
        let turns = both < backed && behind > ahead;
        let is_bare = look.kind == Kind::Face && both + backed > least;
        is_bare.then_some(Bare { face, wall, is_two_sided, turns })
    };
    exposures.into_iter().zip(0..).filter_map(bare).collect()
}

/// Whether there is air ahead of a wall and behind it, with a film counting as air, and whether it
/// is one side of a thin pair.
fn surroundings(scene: &Scene, wall: u32) -> ([bool; 2], bool) {
    let (scale, is_air) = (scene.scale, |side: u32| !scene.is_solid(side));
    let sides = [2 * wall, 2 * wall + 1].map(is_air);
    let is_two_sided = scene.sight(2 * wall) == Sight::TwoSided;
    if sides == [false; 2] || scene.area(2 * wall) < scale.tolerance * scale.tolerance {
        return (sides, is_two_sided);
    }
    let faces_ahead =
        if sides == [true; 2] { scene.sight(2 * wall) != Sight::Back } else { sides[0] };
    let back = 2 * wall + u32::from(faces_ahead);
    let reach = if is_air(back) { BACK_TO_BACK * scale.size } else { FILM * scale.tolerance };
    let is_way_out = |hit: &Hit| {
        let beyond = hit.side() ^ 1;
        hit.triangle != wall && is_air(beyond) && scene.normal(beyond).dot(scene.normal(back)) > 0.9
    };
    let middle = scene.walls.view().centroid(wall);
    let Some(hit) = scene.walls.target().nearest(middle, scene.normal(back), reach, is_way_out)
    else {
        return (sides, is_two_sided);
    };
    let beyond = scene.sight(hit.side() ^ 1);
    ([true; 2], is_two_sided || beyond == Sight::Front || (!is_air(back) && beyond != Sight::Cover))
}
