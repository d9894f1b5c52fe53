//! What each side of each wall shows, and how large each region is.

use super::arrangement::Arrangement;
use std::ops::Range;

use super::Error;
use super::budget::Budget;
use super::covers::Covers;
use super::grid::Scale;
use super::holes::{Hole, Openings};
use super::rays::{FAR, Hit, Sample, by_area};
use super::soup::{Front, Kind, Origin, Soup};
use super::topology::Groups;
use crate::model::Point;

/// What is seen of one side of a wall.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sight {
    /// Nothing: only covers lie there.
    Cover,
    Back,
    Front,
    /// A front that has another on its other side.
    TwoSided,
}

impl Sight {
    pub(super) fn is_front(self) -> bool {
        matches!(self, Self::Front | Self::TwoSided)
    }
}

/// A model and its covers, cut into walls. Side `2 w` is ahead of wall `w`, and `2 w + 1` behind
/// it.
pub(super) struct Scene<'a> {
    pub soup: &'a Soup,
    pub openings: &'a Openings,
    covers: &'a Covers,
    pub walls: Arrangement<'a>,
    sights: Vec<Sight>,
    /// How many one-sided faces lie on each wall, less those that face against it.
    windings: Vec<i32>,
    /// The sides that look into each region.
    pub sides: Groups,
}

/// A line that starts on a wall.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub side: u32,
    pub start: Point,
    pub direction: Point,
}

/// A line's way through a region.
pub(super) struct Chord {
    pub line: Line,
    pub length: f64,
}

/// The mean over a region's volume of a value, which is taken at one point of each chord.
pub(super) fn mean(chords: &[Chord], value: impl Fn(Point, &Chord) -> f64) -> f64 {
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
    pub(super) fn new(
        soup: &'a Soup,
        openings: &'a Openings,
        covers: &'a Covers,
        is_pressed: &[bool],
        scale: Scale,
        budget: &'a Budget,
    ) -> Result<Self, Error> {
        let walls = Arrangement::of(soup.view(), budget)?;
        let (mut sights, mut windings) = (Vec::new(), Vec::new());
        for wall in walls.view().all() {
            let (mut fronts, mut winding, mut is_face) = ([false; 2], 0, false);
            for layer in walls.layers(wall) {
                let origin = soup.origins[layer.triangle as usize].turned_if(layer.is_opposed);
                if origin.kind != Kind::Cover {
                    is_face = true;
                    fronts[0] |= origin.shows_front();
                    fronts[1] |= origin.turned().shows_front();
                    winding += i32::from(origin.front != Front::Both)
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
        let sides = Groups::numbered(walls.regions.as_flattened().to_vec(), walls.region_count);
        let mut scene = Self { soup, openings, covers, walls, sights, windings, sides };
        scene.hide_pressed_fronts(is_pressed, scale);
        Ok(scene)
    }

    pub(super) fn all_sides(&self) -> Range<u32> {
        0..self.sights.len() as u32
    }

    pub(super) fn sight(&self, side: u32) -> Sight {
        self.sights[side as usize]
    }

    /// The looks of each triangle that lies on a side's wall, as seen from that side.
    pub(super) fn looks(&self, side: u32) -> impl Iterator<Item = Origin> {
        let layers = self.walls.layers(side / 2).iter();
        layers.map(move |layer| {
            self.soup.origins[layer.triangle as usize]
                .turned_if(layer.is_opposed != (side % 2 == 1))
        })
    }

    /// Each cover that lies on a wall, with the place of its hole in the list.
    pub(super) fn covers_on(&self, wall: u32) -> impl Iterator<Item = (u32, usize)> {
        let triangles = self.walls.layers(wall).iter().map(|layer| layer.triangle);
        triangles.filter_map(|triangle| Some((triangle, self.covers.hole_under(triangle)?)))
    }

    pub(super) fn hole_under(&self, wall: u32) -> Option<&'a Hole> {
        self.covers_on(wall).next().map(|(_, hole)| &self.openings.holes[hole])
    }

    pub(super) fn area(&self, side: u32) -> f64 {
        self.walls.areas[side as usize / 2]
    }

    pub(super) fn region(&self, side: u32) -> u32 {
        self.walls.regions.as_flattened()[side as usize]
    }

    /// The unit normal that points away from the wall on this side.
    pub(super) fn normal(&self, side: u32) -> Point {
        self.walls.normals[side as usize / 2] * if side.is_multiple_of(2) { 1.0 } else { -1.0 }
    }

    pub(super) fn line(&self, side: u32, sample: Sample) -> Line {
        let start = sample.point_on(self.walls.view().corners(side / 2));
        Line { side, start, direction: sample.direction_about(self.normal(side)) }
    }

    /// Lines that leave these sides, spread evenly.
    pub(super) fn lines(
        &self,
        sides: impl Iterator<Item = u32> + Clone,
        count: usize,
    ) -> Vec<Line> {
        let picks = by_area(sides, |side| self.area(side), count);
        picks.into_iter().map(|(side, sample)| self.line(side, sample)).collect()
    }

    /// The first face on a ray that starts on the wall `from`. `passing` sees the covers before it.
    pub(super) fn first_face(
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

    /// A front that was pressed through the face that it rests on shows only inside the other part,
    /// where it stands for that face's back.
    fn hide_pressed_fronts(&mut self, is_pressed: &[bool], scale: Scale) {
        let walls = &self.walls;
        let is_hidden = |&side: &u32| {
            let is_back = |hit: &Hit| self.sight(hit.side()) == Sight::Back;
            let behind = || {
                walls.target().nearest(
                    walls.view().centroid(side / 2),
                    -self.normal(side),
                    4.0 * scale.tolerance,
                    is_back,
                )
            };
            self.sight(side) == Sight::Front
                && is_pressed[walls.layers(side / 2)[0].triangle as usize]
                && behind().is_some()
        };
        let hidden: Vec<u32> = self.all_sides().filter(is_hidden).collect();
        hidden.into_iter().for_each(|side| self.sights[side as usize] = Sight::Back);
    }

    /// Twice the winding number of the faces about a point, as one line through it finds it. The
    /// mean over all lines is the generalised winding number: 1 deep inside, 0.5 just behind a flat
    /// sheet.
    pub(super) fn double_winding(&self, point: Point, direction: Point) -> i32 {
        let mut sum = 0;
        self.walls.target().each(point, direction, -FAR..FAR, |hit| {
            sum += hit.winding() * self.windings[hit.triangle as usize] * hit.along.signum() as i32;
        });
        sum
    }
}
