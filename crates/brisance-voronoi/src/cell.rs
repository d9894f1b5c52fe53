//! A cell trimmed to a box, in floats, by Sutherland and Hodgman's clipping of each face.

use brisance_arena::sets::members;
use brisance_arena::{Arena, Full, NONE, Slots, Stack};
use brisance_math::{Aabb, Grid, Vec3};
use bytemuck::{Pod, Zeroable};

use crate::Diagram;
use crate::polyhedron::{Bisector, Polyhedron};

/// Points nearer than this many steps are one, and a face no wider is none. It is far above the
/// error of `f64` within the grid, and far below anything that rounding the sites leaves true.
const TOLERANCE: f64 = 1.0 / 65536.0;

/// A point in steps.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Place([f64; 3]);

impl Place {
    fn get(self) -> Vec3<f64> {
        let Self(coordinates) = self;
        coordinates.into()
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Outline {
    neighbour: u32,
    start: u32,
    end: u32,
    twice_area: Place,
}

/// The points with `normal · point + at_origin <= 0`.
#[derive(Clone, Copy)]
struct HalfSpace {
    normal: Vec3<f64>,
    at_origin: f64,
}

impl HalfSpace {
    fn of(face: &Bisector) -> Self {
        Self { normal: face.normal.map(f64::from).into(), at_origin: face.at_origin as f64 }
    }

    fn wall(area: &Aabb<f64>, wall: u32) -> Self {
        let (sign, corner) = if wall < 3 { (-1.0, area.min) } else { (1.0, area.max) };
        let mut normal = [0.0; 3];
        normal.set(wall % 3, sign);
        Self { normal: normal.into(), at_origin: -corner.dot(normal.into()) }
    }

    fn value(&self, point: Vec3<f64>) -> f64 {
        self.normal.dot(point) + self.at_origin
    }

    /// Whether any of the box is over the tolerance outside.
    fn cuts(&self, area: &Aabb<f64>) -> bool {
        let reach = self.normal.max(-self.normal).dot(area.size()) * 0.5;
        self.value(area.centre()) + reach > TOLERANCE * self.normal.max_abs()
    }

    fn opposite(&self) -> Self {
        Self { normal: -self.normal, at_origin: -self.at_origin }
    }

    /// Trims the polygon that stands in `places` from `start` on.
    fn trim(&self, places: &mut Stack<'_, Place>, start: u32) -> Result<(), Full> {
        let end = places.count();
        if start == end {
            return Ok(());
        }
        let mut from = places.at(end - 1).get();
        for index in start..end {
            let to = places.at(index).get();
            let (before, after) = (self.value(from), self.value(to));
            if (before > 0.0) != (after > 0.0) {
                places.push(Place((from + (to - from) * (before / (before - after))).into()))?;
            }
            if after <= 0.0 {
                places.push(Place(to.into()))?;
            }
            from = to;
        }
        let count = places.count() - end;
        for offset in 0..count {
            let place = places.at(end + offset);
            places.set(start + offset, place);
        }
        places.truncate((start + count) as usize);
        Ok(())
    }
}

/// A convex polyhedron: the points of a box that are nearest to one site.
///
/// It has no faces of zero area, so a site of a cubic lattice has six neighbours.
#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    grid: Grid,
    outlines: &'a [Outline],
    places: &'a [Place],
    volume: f64,
}

impl<'a> Cell<'a> {
    pub(crate) fn new(
        diagram: &Diagram<'_>,
        site: u32,
        within: &Aabb<f64>,
        arena: &mut Arena<'a>,
    ) -> Result<Self, Full> {
        let (grid, dual) = (diagram.site_grid.grid, &diagram.dual);
        let area = Aabb::new(grid.steps_to(within.min.into()), grid.steps_to(within.max.into()));
        let shape = Polyhedron::new(dual, site, arena)?;
        let centres = arena.take::<Place>(shape.corner_count())?;
        for (centre, tetrahedron) in centres.iter_mut().zip(shape.tetrahedra()) {
            *centre = Place(dual.float_centre(dual.corners(tetrahedron)).into());
        }
        let empty = Self { grid, outlines: &[], places: &[], volume: 0.0 };
        let Some(reach) = Aabb::around(centres.iter().map(|centre| centre.get())) else {
            return Ok(empty);
        };
        let reached = walls_reached(&area, reach.min) | walls_reached(&area, reach.max);
        // A bisector that lies in a wall leaves that face to the wall.
        let cuts = |face: &Bisector| reached == 0 || HalfSpace::of(face).cuts(&area);
        let excludes = |face: &Bisector| !HalfSpace::of(face).opposite().cuts(&area);
        let is_box = area.size().to_array().iter().all(|&side| side > 0.0);
        if !is_box || reached != 0 && shape.faces.iter().any(excludes) {
            return Ok(empty);
        }

        let (near, mut volume) = (area.centre().max(reach.min).min(reach.max), 0.0);
        let mut outlines = arena.stack::<Outline>(shape.faces.len() + 6)?;
        let mut finish = |places: &mut Stack<'_, Place>, start, neighbour| {
            let Some(twice_area) = tidy(places, start) else { return Ok(()) };
            volume += twice_area.dot(places.at(start).get() - near);
            if reached != 0 {
                straighten(places, start);
            }
            outlines.push(Outline {
                neighbour,
                start,
                end: places.count(),
                twice_area: Place(twice_area.into()),
            })
        };
        let walls_of_faces = arena.filled(shape.faces.len(), 0)?;
        let places = arena.collect(|places| {
            for (face, walls) in
                shape.faces.iter().zip(walls_of_faces.iter_mut()).filter(|(face, _)| cuts(face))
            {
                let start = places.count();
                for side in shape.ring(face.first_side) {
                    let centre = centres.at(side / 4);
                    *walls |= if reached == 0 { 0 } else { walls_reached(&area, centre.get()) };
                    places.push(centre)?;
                }
                members(*walls)
                    .try_for_each(|wall| HalfSpace::wall(&area, wall).trim(places, start))?;
                finish(places, start, face.neighbour)?;
            }
            for wall in members(reached) {
                let start = places.count();
                wall_corners(&area, wall).into_iter().try_for_each(|corner| places.push(corner))?;
                let mut faces = shape
                    .faces
                    .iter()
                    .zip(walls_of_faces.iter())
                    .filter(|(_, walls)| *walls >> wall & 1 != 0);
                faces.try_for_each(|(face, _)| HalfSpace::of(face).trim(places, start))?;
                finish(places, start, NONE)?;
            }
            Ok::<(), Full>(())
        })?;
        let step = f64::from(grid.step());
        Ok(Self {
            outlines: outlines.into_slice(),
            places,
            volume: volume * (step * step * step) / 6.0,
            grid,
        })
    }

    /// The volume, which is zero if the cell is empty.
    pub fn volume(&self) -> f64 {
        self.volume
    }

    /// The faces, those on the walls of the box included.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = Face<'a>> + use<'a> {
        let Self { grid, places, .. } = *self;
        self.outlines.iter().map(move |&outline| Face {
            grid,
            outline,
            places: places.get(outline.start as usize..outline.end as usize).unwrap_or_default(),
        })
    }

    /// The sites whose cells share a face with this one inside the box.
    pub fn neighbours(&self) -> impl Iterator<Item = u32> + use<'a> {
        self.faces().filter_map(|face| face.neighbour())
    }

    /// Each corner once. This takes time quadratic in their number.
    pub fn vertices(&self) -> impl Iterator<Item = [f64; 3]> + use<'a> {
        let Self { grid, places, .. } = *self;
        let is_first = move |&(index, place): &(usize, &Place)| {
            !places.iter().take(index).any(|earlier| same(*earlier, *place))
        };
        places.iter().enumerate().filter(is_first).map(move |(_, place)| grid.position_at(place.0))
    }
}

/// A convex face of a [`Cell`].
#[derive(Clone, Copy, Debug)]
pub struct Face<'a> {
    grid: Grid,
    outline: Outline,
    places: &'a [Place],
}

impl<'a> Face<'a> {
    /// The site beyond it, or `None` if it is part of a wall of the box.
    pub fn neighbour(&self) -> Option<u32> {
        Some(self.outline.neighbour).filter(|&site| site != NONE)
    }

    /// Its area.
    pub fn area(&self) -> f64 {
        let step = f64::from(self.grid.step());
        0.5 * self.outline.twice_area.get().length() * step * step
    }

    /// Its corners, anticlockwise seen from outside the cell.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = [f64; 3]> + use<'a> {
        let grid = self.grid;
        self.places.iter().map(move |place| grid.position_at(place.0))
    }
}

fn same(a: Place, b: Place) -> bool {
    (a.get() - b.get()).length_squared() <= TOLERANCE * TOLERANCE
}

/// A bit for each wall that a point is within a hair of, or beyond: the lower three first.
fn walls_reached(area: &Aabb<f64>, point: Vec3<f64>) -> u32 {
    let bits = |Vec3 { x, y, z }: Vec3<f64>| {
        u32::from(x <= TOLERANCE) | u32::from(y <= TOLERANCE) << 1 | u32::from(z <= TOLERANCE) << 2
    };
    bits(point - area.min) | bits(area.max - point) << 3
}

fn wall_corners(area: &Aabb<f64>, wall: u32) -> [Place; 4] {
    let (low, high) = (area.min.to_array(), area.max.to_array());
    let (u, v) =
        if wall < 3 { ((wall + 2) % 3, (wall + 1) % 3) } else { ((wall + 1) % 3, (wall + 2) % 3) };
    [(low, low), (high, low), (high, high), (low, high)].map(|(along_u, along_v)| {
        let mut corner = if wall < 3 { low } else { high };
        corner.set(u, along_u.at(u));
        corner.set(v, along_v.at(v));
        Place(corner)
    })
}

/// Drops repeated corners from the polygon that stands from `start` on, and gives twice its area
/// vector. If it is no wider than a hair, it goes altogether.
fn tidy(places: &mut Stack<'_, Place>, start: u32) -> Option<Vec3<f64>> {
    let (first, rest) = places.get_mut(start as usize..)?.split_first_mut()?;
    let (mut kept, mut last, mut twice_area, mut size) = (0, Vec3::ZERO, Vec3::ZERO, 0.0);
    for index in 0..rest.count() {
        let spoke = rest.at(index).get() - first.get();
        if spoke.length_squared() > TOLERANCE * TOLERANCE
            && (spoke - last).length_squared() > TOLERANCE * TOLERANCE
        {
            rest.exchange(kept, index);
            twice_area += last.cross(spoke);
            (kept, last, size) = (kept + 1, spoke, size + spoke.length_squared());
        }
    }
    let is_face = twice_area.length_squared() > TOLERANCE * TOLERANCE * size;
    places.truncate(if is_face { start + 1 + kept } else { start } as usize);
    is_face.then_some(twice_area)
}

/// Drops the straight corners of a tidy polygon. A plane that only touches a face along an edge
/// can leave one there, which the face across that edge would not have.
fn straighten(places: &mut Stack<'_, Place>, start: u32) {
    let (end, first) = (places.count(), places.at(start).get());
    let (mut before, mut kept) = (places.at(end - 1).get(), start);
    for index in start..end {
        let here = places.at(index).get();
        let chord = if index + 1 < end { places.at(index + 1).get() } else { first } - before;
        if chord.cross(here - before).length_squared()
            > TOLERANCE * TOLERANCE * chord.length_squared()
        {
            places.exchange(kept, index);
            (before, kept) = (here, kept + 1);
        }
    }
    places.truncate(kept as usize);
}
