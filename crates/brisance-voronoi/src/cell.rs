//! A cell trimmed to a box, in floats.

use brisance_arena::{Arena, Full, NONE, Slots, Stack};
use brisance_math::{Aabb, Grid, Vec3};
use bytemuck::{Pod, Zeroable};

use crate::Diagram;
use crate::polyhedron::{Bisector, Polyhedron};

/// Points nearer than this many steps are one, and a face no wider is none. It is far above the
/// error of `f64` within the grid, and far below anything that rounding the sites leaves true.
const HAIR: f64 = 1.0 / 65536.0;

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
    area: f64,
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

    /// Whether any of the box is over a hair outside.
    fn cuts(&self, area: &Aabb<f64>) -> bool {
        let reach = self.normal.max(-self.normal).dot(area.size()) * 0.5;
        self.value(area.centre()) + reach > HAIR * self.normal.max_abs()
    }

    /// Whether a box comes within a hair of this wall, or beyond it.
    fn is_reached_by(&self, reach: &Aabb<f64>) -> bool {
        self.value(reach.min) >= -HAIR || self.value(reach.max) >= -HAIR
    }

    fn opposite(&self) -> Self {
        Self { normal: -self.normal, at_origin: -self.at_origin }
    }

    /// Trims the polygon that stands in `places` from `start` on.
    fn trim(&self, places: &mut Stack<'_, Place>, start: u32) -> Result<(), Full> {
        let end = places.count();
        if (start..end).all(|index| self.value(places.at(index).get()) <= 0.0) {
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
        let centres = arena.take::<Place>(shape.corners.len())?;
        for (centre, &corner) in centres.iter_mut().zip(shape.corners) {
            *centre = Place(dual.float_centre(dual.tetrahedra.at(corner).corners).into());
        }
        let mut cell = Self { grid, outlines: &[], places: &[], volume: 0.0 };
        let Some(reach) = Aabb::around(centres.iter().map(|centre| centre.get())) else {
            return Ok(cell);
        };
        let near = area.centre().max(reach.min).min(reach.max);
        let walls = [0, 1, 2, 3, 4, 5].map(|wall| HalfSpace::wall(&area, wall));
        let trimmed = walls.iter().any(|wall| wall.is_reached_by(&reach));
        let bisectors = || shape.faces.iter().map(|face| (face, HalfSpace::of(face)));
        let is_box = area.size().to_array().iter().all(|&side| side > 0.0);
        if !is_box || trimmed && bisectors().any(|(_, plane)| !plane.opposite().cuts(&area)) {
            return Ok(cell);
        }
        // A bisector that lies in a wall leaves that face to the wall.
        let bisectors = || bisectors().filter(|(_, plane)| !trimmed || plane.cuts(&area));

        let mut outlines = arena.stack::<Outline>(shape.faces.len() + walls.len())?;
        let mut finish = |places: &mut Stack<'_, Place>, start, neighbour| {
            let Some(area) = tidy(places, start) else { return Ok(()) };
            cell.volume += area.dot(places.at(start).get() - near) / 3.0;
            outlines.push(Outline { neighbour, start, end: places.count(), area: area.length() })
        };
        let places = arena.collect(|places| {
            for (face, _) in bisectors() {
                let start = places.count();
                shape
                    .ring(face.first_side)
                    .try_for_each(|side| places.push(centres.at(side / 3)))?;
                if trimmed {
                    let mut near = walls.iter().filter(|wall| wall.is_reached_by(&reach));
                    near.try_for_each(|wall| wall.trim(places, start))?;
                }
                finish(places, start, face.neighbour)?;
            }
            for (plane, wall) in walls.iter().zip(0..) {
                if !trimmed || !plane.is_reached_by(&reach) {
                    continue;
                }
                let start = places.count();
                wall_corners(&area, wall).into_iter().try_for_each(|corner| places.push(corner))?;
                bisectors().try_for_each(|(_, bisector)| bisector.trim(places, start))?;
                finish(places, start, NONE)?;
            }
            Ok::<(), Full>(())
        })?;
        let step = f64::from(grid.step());
        Ok(Self {
            outlines: outlines.into_slice(),
            places,
            volume: cell.volume * step * step * step,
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
        self.outline.area * step * step
    }

    /// Its corners, anticlockwise seen from outside the cell.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = [f64; 3]> + use<'a> {
        let grid = self.grid;
        self.places.iter().map(move |place| grid.position_at(place.0))
    }
}

fn same(a: Place, b: Place) -> bool {
    (a.get() - b.get()).max_abs() <= HAIR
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

/// Drops repeated corners from the polygon that stands from `start` on, and gives its area vector.
/// If it is no wider than a hair, it goes altogether.
fn tidy(places: &mut Stack<'_, Place>, start: u32) -> Option<Vec3<f64>> {
    let first = *places.get(start as usize)?;
    let (mut end, mut area, mut length) = (start + 1, Vec3::ZERO, 0.0);
    for index in start + 1..places.count() {
        let (last, place) = (places.at(end - 1), places.at(index));
        if !same(place, last) && !same(place, first) {
            let spoke = place.get() - first.get();
            area += (last.get() - first.get()).cross(spoke) * 0.5;
            length = if spoke.max_abs() > length { spoke.max_abs() } else { length };
            places.set(end, place);
            end += 1;
        }
    }
    let is_face = area.max_abs() > HAIR * length;
    places.truncate(if is_face { end } else { start } as usize);
    is_face.then_some(area)
}
