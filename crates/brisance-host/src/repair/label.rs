//! Which regions are solid: what a player saw before, they see after, and what is plainly inside is
//! solid.
//!
//! Lines go through each region. Each end of a line passes any covers, and meets the sky, a front
//! or a back. How deep inside a region lies is told by its mean generalised winding number, after
//! Jacobson, Kavan and Sorkine-Hornung, "Robust Inside-Outside Segmentation" (2013).

use super::arrangement::OUTSIDE;
use super::bare::BACK_TO_BACK;
use super::rays::Hit;
use super::sight::{Chord, Label, Line, Scene, Sight, mean};
use super::vessel;
use crate::model::Point;

/// A region gets the fewest lines, and its share by area of `SHARED_LINES`, up to the most.
const FEWEST_LINES: usize = 16;
const SHARED_LINES: f64 = 4096.0;
const MOST_LINES: usize = 512;
/// A share of the lines that does not count.
const FEW: f64 = 0.01;
/// If under this share of the lines reach the sky, and those show no fronts, a region is inside.
const NEARLY_SEALED: f64 = 0.25;
/// A share of the walls that counts as all.
const NEARLY_ALL: f64 = 0.9;
/// With under this share of backs among the faces met, a region that shows fronts is a recess, such
/// as a window, however deep it lies.
const RECESS: f64 = 0.25;
/// Winding numbers: just behind a flat sheet it is 0.5.
const INSIDE_A_LID: f64 = 0.45;
pub const INSIDE: f64 = 0.52;
const DEEP_INSIDE: f64 = 0.7;

/// Each region's label.
pub fn labels(scene: &Scene) -> Vec<Label> {
    let areas = scene.walls.sides.iter().map(|sides| Areas::of(scene, sides)).collect();
    let judge = Judge { scene, areas, total_area: scene.walls.areas.iter().sum() };
    (0..scene.walls.sides.count() as u32).map(|region| judge.label(region)).collect()
}

struct Judge<'a> {
    scene: &'a Scene<'a>,
    areas: Vec<Areas>,
    total_area: f64,
}

/// The areas of what a region's walls show it.
#[derive(Clone, Copy, Default)]
struct Areas {
    all: f64,
    covers: f64,
    flat_covers: f64,
    fronts: f64,
    backs: f64,
}

impl Areas {
    fn of(scene: &Scene, sides: &[u32]) -> Self {
        let mut areas = Self::default();
        for &side in sides {
            let area = scene.area(side);
            areas.all += area;
            match scene.sight(side) {
                Sight::Front => areas.fronts += area,
                Sight::Back => areas.backs += area,
                Sight::TwoSided => {}
                Sight::Cover => {
                    areas.covers += area;
                    let is_flat = scene.hole_under(side / 2).is_none_or(|hole| hole.is_flat);
                    areas.flat_covers += if is_flat { area } else { 0.0 };
                }
            }
        }
        areas
    }

    /// Whether the region lies behind all the faces that have a back.
    fn is_behind(&self) -> bool {
        self.backs > NEARLY_ALL * (self.backs + self.fronts)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Sky,
    Front,
    TwoSided,
    Back,
    /// A back with a front just beyond it, which tells nothing: one copy of a doubled face may lie
    /// on either side of the other.
    Doubled,
}

impl Judge<'_> {
    fn label(&self, region: u32) -> Label {
        let (areas, sides) = (self.areas[region as usize], self.scene.walls.sides.members(region));
        if region == OUTSIDE {
            return Label::Air;
        }
        // With no cover, the lines would end on the walls, each as often as its area says.
        if areas.covers == 0.0 && areas.fronts < NEARLY_ALL * areas.all {
            return Label::Solid;
        }
        let shared =
            if areas.covers == 0.0 { 0.0 } else { SHARED_LINES * areas.all / self.total_area };
        let count = (FEWEST_LINES + shared as usize).min(MOST_LINES);
        let lines = self.scene.lines(sides.iter().copied(), count);
        let (chords, ends): (Vec<Chord>, Vec<[End; 2]>) =
            lines.into_iter().map(|line| self.follow(line)).unzip();
        let share = |counts: &dyn Fn([End; 2]) -> bool| {
            ends.iter().filter(|&&ends| counts(ends)).count() as f64 / ends.len().max(1) as f64
        };
        let from_sky_to =
            |end: End| share(&|ends| ends == [End::Sky, end] || ends == [end, End::Sky]);
        let ending =
            |end: End| (share(&|ends| ends[0] == end) + share(&|ends| ends[1] == end)) / 2.0;
        let winding = || {
            mean(&chords, |point, chord| {
                f64::from(self.scene.double_winding(point, chord.line.direction)) / 2.0
            })
        };
        let solid_if = |is_solid: bool| if is_solid { Label::Solid } else { Label::Air };

        let open = share(&|ends| ends.contains(&End::Sky));
        if open <= FEW {
            let is_cavity = ending(End::Front) >= NEARLY_ALL && winding().abs() <= 0.5;
            return solid_if(!is_cavity);
        }
        // Fewer fronts than that are the parts that reach inside, seen through a deleted end.
        let fronts = from_sky_to(End::Front) + from_sky_to(End::TwoSided);
        let shows_fronts = fronts > FEW && fronts > from_sky_to(End::Back) / 2.0;
        let is_lid = areas.is_behind() && areas.flat_covers > NEARLY_ALL * areas.covers;
        let [backs, all_fronts] = [ending(End::Back), ending(End::Front) + ending(End::TwoSided)];
        let is_recess = backs < RECESS * (backs + all_fronts);
        let is_inside = match shows_fronts {
            true => !is_recess && winding() > DEEP_INSIDE,
            false if open < NEARLY_SEALED => true,
            false => winding().abs() > if is_lid { INSIDE_A_LID } else { INSIDE },
        };
        if is_inside && vessel::is_vessel(self.scene, sides, &chords) {
            Label::Vessel
        } else {
            solid_if(is_inside)
        }
    }

    fn follow(&self, line: Line) -> (Chord, [End; 2]) {
        let (wall, mut length) = (line.side / 2, f64::MAX);
        let ahead = self
            .scene
            .first_face(line.start, line.direction, wall, |hit| length = length.min(hit.along));
        let behind = match self.scene.sight(line.side) {
            Sight::Cover => self.scene.first_face(line.start, -line.direction, wall, |_| ()),
            _ => Some(Hit { triangle: wall, along: 0.0, is_from_behind: line.side % 2 == 1 }),
        };
        let end = |hit: Option<Hit>, way: Point| {
            hit.map_or(End::Sky, |hit| self.end(hit.side(), line.start + way * hit.along))
        };
        let ends = [end(ahead, line.direction), end(behind, -line.direction)];
        (Chord { line, length: if length < f64::MAX { length } else { 0.0 } }, ends)
    }

    /// The wall between two parts that touch has two fronts, which were never meant to be seen.
    fn end(&self, side: u32, point: Point) -> End {
        let reach = BACK_TO_BACK * self.scene.scale.size;
        let is_behind = |side: u32| {
            let region = self.scene.walls.region(side);
            region != OUTSIDE && self.areas[region as usize].is_behind()
        };
        match self.scene.sight(side) {
            Sight::Front => End::Front,
            Sight::TwoSided if !(is_behind(side) && is_behind(side ^ 1)) => End::TwoSided,
            Sight::Back if self.scene.has_behind(side, point, reach, Sight::Front) => End::Doubled,
            _ => End::Back,
        }
    }
}
