//! Telling a cup that has one skin from a solid whose top was deleted. Y is up.

use brisance_arena::NONE;

use super::holes::{Component, Hole};
use super::sight::{Chord, Line, Scene, Sight, mean};
use crate::model::Point;

const UP: Point = Point::new(0.0, 1.0, 0.0);
/// The least cosine between the way that a mouth faces and straight up.
const UPRIGHT: f64 = 0.7;
/// A mouth is at most this many times as long as it is wide. A longer one is the top of a wall.
const LONGEST: f64 = 4.0;
/// The share of a cup, or of a mouth, that must be open to the sky, and have a floor.
const MOST: f64 = 0.8;
const PROBES: usize = 32;
/// The least share of the model's area that a hole must have for a doubt about it to be told.
const WORTH_A_WORD: f64 = 0.001;

/// Whether a region, with these sides and chords, is open to the sky through a mouth and has a
/// floor.
pub fn is_vessel(scene: &Scene, sides: &[u32], chords: &[Chord]) -> bool {
    let is_lid = |&side: &u32| scene.sight(side) == Sight::Cover && scene.normal(side).y < 0.0;
    let lids = sides.iter().copied().filter(is_lid);
    let holes = lids.clone().filter_map(|side| scene.hole_under(side / 2));
    let largest = holes.max_by(|a, b| a.area().total_cmp(&b.area()));
    let Some(mouth) = largest.filter(|hole| is_mouth(hole)) else { return false };
    let is_clear =
        |point: Point, way: Point, from: u32| scene.first_face(point, way, from, |_| ()).is_none();
    let probes = scene.lines(lids, PROBES);
    let are_most_clear = |way: Point, wanted: bool| {
        let agrees = |probe: &&Line| is_clear(probe.start, way, probe.side / 2) == wanted;
        probes.iter().filter(agrees).count() as f64 >= MOST * PROBES as f64
    };
    are_most_clear(UP, true)
        && are_most_clear(-UP, false)
        && (is_neck(scene, mouth)
            || mean(chords, |point, _| f64::from(is_clear(point, UP, NONE))) >= MOST)
}

fn is_mouth(hole: &Hole) -> bool {
    // A ring is narrowest square to one of its edges, or nearly so.
    let edges = hole.edges().step_by(hole.ring.len().div_ceil(64));
    let extent = |way: Point| {
        let along = hole.ring.iter().map(|point| point.dot(way));
        along.clone().fold(f64::MIN, f64::max) - along.fold(f64::MAX, f64::min)
    };
    let ways = edges.filter_map(|(from, to)| (to - from).cross(UP).normalized());
    let length = ways.flat_map(|way| [extent(way), extent(way.cross(UP))]).fold(0.0, f64::max);
    // The width of a rectangle with its area, so that a wall round a corner is narrow too.
    hole.facing().y.abs() > UPRIGHT && length * length <= LONGEST * hole.area() * 1.01
}

/// Whether a mouth is that of a vase: the one hole of its component, in the middle of its top, with
/// walls that fall away from it. A hole in a flat or domed top is none.
fn is_neck(scene: &Scene, mouth: &Hole) -> bool {
    let component = scene.openings.component_of(mouth.triangle);
    let (size, off_middle) =
        (component.bounds.size(), mouth.bounds.centre() - component.bounds.centre());
    let others = component.holes.iter().map(|&hole| scene.openings.holes[hole].area()).sum::<f64>()
        - mouth.area();
    let steep =
        mouth.sides.iter().filter(|&&side| scene.soup.view().normal(side / 3).y < 0.9).count();
    others < 0.25 * mouth.area()
        && mouth.area() > 0.005 * size.x * size.z
        && mouth.bounds.max.y > component.bounds.max.y - 0.05 * size.y
        && off_middle.x.abs() < 0.25 * size.x
        && off_middle.z.abs() < 0.25 * size.z
        && steep as f64 >= MOST * mouth.sides.len() as f64
}

/// A hole of the largest component that was filled though it may be a vessel: a tube with two open
/// ends, or a cup that is open along Y or Z.
pub fn in_doubt<'a>(scene: &Scene<'a>) -> Option<&'a Hole> {
    let openings = scene.openings;
    let mut shown = vec![0.0; openings.holes.len()];
    for wall in scene.walls.view().all().filter(|&wall| scene.sight(2 * wall) == Sight::Cover) {
        if scene.is_solid(2 * wall) != scene.is_solid(2 * wall + 1) {
            scene.covers_on(wall).for_each(|(_, hole)| shown[hole] += scene.area(2 * wall));
        }
    }
    let area: f64 = openings.components.iter().map(|component| component.area).sum();
    let mouth_of = |component: &Component| {
        let is_large = |&&hole: &&usize| openings.holes[hole].area() > WORTH_A_WORD * area;
        let large: Vec<usize> = component.holes.iter().filter(is_large).copied().collect();
        let facing = |hole: usize| openings.holes[hole].facing();
        let is_like_a_vessel = match large[..] {
            [mouth] => {
                facing(mouth).y.max(facing(mouth).z) > UPRIGHT
                    && openings.holes[mouth].area() > 0.005 * component.area
            }
            [first, second] => facing(first).dot(facing(second)) < 0.5,
            _ => false,
        };
        let do_covers_show =
            large.iter().all(|&hole| shown[hole] > MOST * openings.holes[hole].area());
        (is_like_a_vessel && do_covers_show).then(|| (component.area, &openings.holes[large[0]]))
    };
    let doubts = openings.components.iter().filter_map(mouth_of);
    doubts.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, hole)| hole)
}
