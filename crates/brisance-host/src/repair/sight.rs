//! What each side of each wall shows, and how large each region is.

use std::ops::Range;

use super::Error;
use super::arrangement::Arrangement;
use super::budget::Budget;
use super::covers::Covers;
use super::grid::Scale;
use super::holes::{Hole, Openings};
use super::rays::{FAR, Hit, Sample, by_area};
use super::soup::{Front, Kind, Soup};
use crate::model::Point;

/// What is seen of one side of a wall.
#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    /// Nothing: only covers lie there.
    Cover,
    Back,
    Front,
    /// A front that has another on its other side.
    TwoSided,
}

impl Sight {
    pub fn is_front(self) -> bool {
        matches!(self, Self::Front | Self::TwoSided)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    Air,
    /// The air in a cup that has one skin.
    Vessel,
    Solid,
}

/// A model and its covers, cut into walls.
pub struct Scene<'a> {
    pub soup: &'a Soup,
    pub openings: &'a Openings,
    covers: &'a Covers,
    pub walls: Arrangement<'a>,
    sights: Vec<Sight>,
    /// How many one-sided faces lie on each wall, less those that face against it.
    windings: Vec<i32>,
    /// What each region is. All are air until they are labelled.
    pub labels: Vec<Label>,
    pub scale: Scale,
}

/// A line that starts on a wall.
#[derive(Clone, Copy)]
pub struct Line {
    pub side: u32,
    pub start: Point,
    pub direction: Point,
}

/// A line's way through a region.
pub struct Chord {
    pub line: Line,
    pub length: f64,
}

/// The mean over a region's volume of a value, which is taken at one point of each chord.
pub fn mean(chords: &[Chord], value: impl Fn(Point, &Chord) -> f64) -> f64 {
    let term = |(index, chord): (usize, &Chord)| {
        // Steps of the golden ratio spread the points evenly. None is at an end.
        let share = 0.02 + 0.96 * (0.5 + 0.618_033_988_75 * index as f64).fract();
        chord.length
            * value(chord.line.start + chord.line.direction * (chord.length * share), chord)
    };
    let length: f64 = chords.iter().map(|chord| chord.length).sum();
    chords.iter().enumerate().map(term).sum::<f64>() / length.max(f64::MIN_POSITIVE)
}

impl<'a> Scene<'a> {
    /// `is_pressed` tells which of the soup's triangles were pressed through those that they rest
    /// on.
    pub fn new(
        soup: &'a Soup,
        openings: &'a Openings,
        covers: &'a Covers,
        is_pressed: &[bool],
        scale: Scale,
        budget: &'a Budget,
    ) -> Result<Self, Error> {
        let walls = Arrangement::of(soup, budget)?;
        let (mut sights, mut windings) = (Vec::new(), Vec::new());
        for wall in walls.view().all() {
            let (mut fronts, mut winding, mut is_face) = ([false; 2], 0, false);
            for (look, layer) in walls.looks(2 * wall).zip(walls.layers(wall)) {
                if look.kind != Kind::Cover {
                    is_face = true;
                    fronts[0] |= look.shows_front();
                    fronts[1] |= look.turned().shows_front();
                    winding += i32::from(look.front != Front::Both)
                        * if layer.is_opposed { -1 } else { 1 };
                }
            }
            sights.extend(fronts.map(|is_front| match is_front {
                true if fronts == [true; 2] => Sight::TwoSided,
                true => Sight::Front,
                false if is_face => Sight::Back,
                false => Sight::Cover,
            }));
            windings.push(winding);
        }
        let labels = vec![Label::Air; walls.sides.count()];
        let mut scene = Self { soup, openings, covers, walls, sights, windings, labels, scale };
        scene.hide_pressed_fronts(is_pressed);
        Ok(scene)
    }

    pub fn all_sides(&self) -> Range<u32> {
        0..self.sights.len() as u32
    }

    pub fn sight(&self, side: u32) -> Sight {
        self.sights[side as usize]
    }

    /// Each cover that lies on a wall, with the place of its hole in the list.
    pub fn covers_on(&self, wall: u32) -> impl Iterator<Item = (u32, usize)> {
        let triangles = self.walls.layers(wall).iter().map(|layer| layer.triangle);
        triangles.filter_map(|triangle| Some((triangle, self.covers[triangle as usize]? as usize)))
    }

    pub fn hole_under(&self, wall: u32) -> Option<&'a Hole> {
        self.covers_on(wall).next().map(|(_, hole)| &self.openings.holes[hole])
    }

    pub fn area(&self, side: u32) -> f64 {
        self.walls.areas[side as usize / 2]
    }

    /// That of the region that a side looks into.
    pub fn label(&self, side: u32) -> Label {
        self.labels[self.walls.region(side) as usize]
    }

    pub fn is_solid(&self, side: u32) -> bool {
        self.label(side) == Label::Solid
    }

    /// Whether a wall that shows `sight` lies within `reach` behind a point on a side.
    pub fn has_behind(&self, side: u32, point: Point, reach: f64, sight: Sight) -> bool {
        let counts = |hit: &Hit| self.sight(hit.side()) == sight;
        self.walls.target().meets(point, -self.normal(side), 0.0..reach, counts)
    }

    /// The unit normal that points away from the wall on this side.
    pub fn normal(&self, side: u32) -> Point {
        self.walls.normals[side as usize / 2] * if side.is_multiple_of(2) { 1.0 } else { -1.0 }
    }

    /// Lines that leave these sides, spread evenly.
    pub fn lines(&self, sides: impl Iterator<Item = u32> + Clone, count: usize) -> Vec<Line> {
        let line = |(side, sample): (u32, Sample)| {
            let start = sample.point_on(self.walls.view().corners(side / 2));
            Line { side, start, direction: sample.direction_about(self.normal(side)) }
        };
        by_area(sides, |side| self.area(side), count).into_iter().map(line).collect()
    }

    /// The first face on a ray that starts on the wall `from`. `passing` sees the covers before it.
    pub fn first_face(
        &self,
        start: Point,
        direction: Point,
        from: u32,
        mut passing: impl FnMut(&Hit),
    ) -> Option<Hit> {
        self.walls.target().nearest(start, direction, FAR, |hit| {
            if hit.triangle != from {
                passing(hit);
            }
            hit.triangle != from && self.sight(hit.side()) != Sight::Cover
        })
    }

    /// Whether that ray meets no face at all.
    pub fn sees_sky(&self, start: Point, direction: Point, from: u32) -> bool {
        let is_face = |hit: &Hit| hit.triangle != from && self.sight(hit.side()) != Sight::Cover;
        !self.walls.target().meets(start, direction, 0.0..FAR, is_face)
    }

    /// A front that was pressed through the face that it rests on shows only inside the other part,
    /// where it stands for that face's back.
    fn hide_pressed_fronts(&mut self, is_pressed: &[bool]) {
        let (walls, reach) = (&self.walls, 4.0 * self.scale.tolerance);
        let is_hidden = |&side: &u32| {
            self.sight(side) == Sight::Front
                && is_pressed[walls.layers(side / 2)[0].triangle as usize]
                && self.has_behind(side, walls.view().centroid(side / 2), reach, Sight::Back)
        };
        let hidden: Vec<u32> = self.all_sides().filter(is_hidden).collect();
        hidden.into_iter().for_each(|side| self.sights[side as usize] = Sight::Back);
    }

    /// Twice the winding number of the faces about a point, as one line through it finds it. The
    /// mean over all lines is the generalised winding number: 1 deep inside, 0.5 just behind a flat
    /// sheet.
    pub fn double_winding(&self, point: Point, direction: Point) -> i32 {
        let turns = |hit: &Hit| hit.winding() * self.windings[hit.triangle as usize];
        let hits = self.walls.target().all(point, direction, -FAR..FAR);
        hits.iter().map(|hit| turns(hit) * hit.along.signum() as i32).sum()
    }
}
