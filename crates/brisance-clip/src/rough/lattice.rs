//! The lattice on which rough cells are drawn.
//!
//! It is turned, so that no model lines up with it, and stretched along a grain. Distances to the
//! sites are measured along its own axes, which is all that it takes to stretch the cells.

use brisance_arena::Slots;
use brisance_math::exact::{self, Point};
use brisance_math::{Aabb, Vec3, ratio};

use super::Rough;
use crate::Solid;
use crate::solid::tree::Bounds;

/// A node's three indices, in ten bits each. A cube goes by the name of its lowest corner.
pub type Node = u32;

/// What a step along each axis adds to a [`Node`].
pub const STRIDES: [u32; 3] = [1, 1 << 10, 1 << 20];
/// A cube's corners, as [`corner`] takes them.
pub const CORNERS: [u32; 8] = [0, 1, 2, 3, 4, 5, 6, 7];
/// Places between nodes are counted in this many parts of an edge.
pub const FINE: i32 = 256;
/// The index of the middle node.
const MIDDLE: i32 = 512;
/// Where that node is. Odd, so that it seldom lies on a model's face.
const OFFSET: Point = [1, 3, 5];
/// How many nodes the solid reaches from the middle. The rest are room for rounding and noise.
const REACH: f32 = 400.0;

pub fn indices(node: Node) -> Point {
    [node & 1023, node >> 10 & 1023, node >> 20 & 1023].map(u32::cast_signed)
}

/// Where a node is, in fine parts from the middle.
pub fn fine(node: Node) -> Point {
    indices(node).map(|index| (index - MIDDLE) * FINE)
}

/// One of a cube's corners, by a bit for each axis.
pub fn corner(cube: Node, bits: u32) -> Node {
    cube + (bits & 1) + ((bits & 2) << 9) + ((bits & 4) << 18)
}

/// The steps of the solid's grid in one fine part along each axis. They are right-handed.
#[derive(Clone, Copy, Debug)]
pub struct Axes([Point; 3]);

impl Axes {
    /// Axes on which about `rough.detail` edges span one of `cells` cells.
    pub fn new(solid: &Solid<'_>, cells: usize, rough: &Rough) -> Self {
        let (units, stretch) = match rough.grain.and_then(|grain| Vec3::from(grain).normalized()) {
            Some(grain) => (about(grain), Rough::STRETCH),
            None => (TURNED.map(|row| Vec3::from(row) / 7.0), 1.0),
        };
        let [along, second, third] = units;
        let twice_area: f32 = (0..solid.triangle_count() as u32)
            .map(|triangle| {
                let normal = Vec3::from(exact::normal(solid.points(triangle)).map(ratio::to_f32));
                let across = |unit: Vec3| normal.dot(unit) / stretch;
                Vec3::new(normal.dot(along), across(second), across(third)).length()
            })
            .sum();
        let volume = ratio::to_f64(solid.six_volumes) as f32 / (6.0 * stretch);
        // The width of a cell in a thick solid, or in a thin one.
        let cells = cells.max(1) as f32;
        let width = libm::cbrtf(volume / cells).max(libm::sqrtf(twice_area / (4.0 * cells)));

        let [low, high] = solid.extent.map(float);
        let reach = |unit: Vec3| unit.max(-unit).dot(high.max(-low)) / REACH;
        let fits = (reach(along) / stretch).max(reach(second)).max(reach(third));
        // Shorter edges would be bent by rounding, here or in `f32`. With longer ones, a cube would
        // span over 2^23 steps.
        let least = fits.max(8192.0).max(32.0 * solid.float_gap() as f32);
        let most = (1 << 23) as f32 / (stretch + 1.5);
        let part = (width / rough.detail).max(least).min(most) / FINE as f32;
        let rounded = |axis: Vec3| (axis * part).to_array().map(|steps| libm::roundf(steps) as i32);
        Self([along * stretch, second, third].map(rounded))
    }
}

/// Seven times three unit vectors that are far from every axis and diagonal.
const TURNED: [[f32; 3]; 3] = [[2.0, -3.0, 6.0], [6.0, -2.0, -3.0], [3.0, 6.0, 2.0]];

/// `grain`, and two unit vectors across it that are askew to a plank's sides.
fn about(grain: Vec3) -> [Vec3; 3] {
    let [first, second, _] = TURNED.map(|row| grain.cross(row.into()));
    let longer = if first.length_squared() > second.length_squared() { first } else { second };
    let across = longer.normalized().unwrap_or(longer);
    [grain, across, grain.cross(across)]
}

pub fn float(point: Point) -> Vec3 {
    point.map(|value| value as f32).into()
}

/// Goes between the lattice and the solid's grid.
pub struct Lattice {
    pub axes: [Point; 3],
    /// The inverse of the axes, times their determinant. Axes are under 2^15, so these fit.
    duals: [Point; 3],
    /// The determinant, times [`FINE`]: under 2^54.
    volume: i64,
    /// How many edges a step of the grid is along each axis.
    pub inverse: [Vec3; 3],
    /// How far a cube reaches along each of the grid's axes.
    span: Point,
}

impl Lattice {
    pub fn new(Axes(axes): Axes) -> Self {
        let [a, b, c] = axes;
        let duals = [(b, c), (c, a), (a, b)].map(|(p, q)| exact::cross(p, q).map(|at| at as i32));
        let volume = exact::dot(duals[0], a) * i64::from(FINE);
        let span = |axis| (a.at(axis).abs() + b.at(axis).abs() + c.at(axis).abs()) * FINE;
        let inverse = duals.map(|dual| float(dual) / ratio::to_f32(volume));
        Self { axes, duals, volume, inverse, span: [0, 1, 2].map(span) }
    }

    /// The grid point at a place near the solid, which is in fine parts from the middle.
    pub fn point(&self, [i, j, k]: Point) -> Point {
        let [a, b, c] = self.axes;
        let along = |axis| exact::dot([i, j, k], [a.at(axis), b.at(axis), c.at(axis)]) as i32;
        [along(0) + OFFSET[0], along(1) + OFFSET[1], along(2) + OFFSET[2]]
    }

    /// A box round all that is within `parts` fine parts of a place, along each axis.
    pub fn bounds(&self, place: Point, parts: i32) -> Bounds {
        let (centre, half) = (self.point(place), self.span.map(|span| span / FINE * parts));
        [exact::difference(centre, half), exact::difference(centre, half.map(|half| -half))]
    }

    /// The cube that holds a point of the solid, exactly.
    pub fn cube(&self, point: Point) -> Node {
        let offset = exact::difference(point, OFFSET);
        let [i, j, k] = self.duals.map(|dual| {
            let index = exact::dot(dual, offset).checked_div_euclid(self.volume).unwrap_or(0);
            (index as i32 + MIDDLE).cast_unsigned() & 1023
        });
        i | j << 10 | k << 20
    }

    /// Where a place on the grid is, in edges from the middle.
    pub fn place(&self, steps: Vec3<f64>) -> Vec3<f64> {
        let offset = steps - OFFSET.map(f64::from).into();
        let along = |dual: Point| offset.dot(dual.map(f64::from).into()) / self.volume as f64;
        self.duals.map(along).into()
    }

    /// As [`Lattice::place`], to within a hundredth of an edge, for a point of the solid.
    pub fn rough_place(&self, point: Point) -> Vec3 {
        self.inverse.map(|inverse| inverse.dot(float(point))).into()
    }

    /// A box on the lattice round one on the grid, as precise as [`Lattice::rough_place`].
    pub fn around(&self, bounds: Bounds) -> Aabb {
        let [low, high] = bounds.map(float);
        let (centre, half) = ((low + high) * 0.5, (high - low) * 0.5);
        let centre = Vec3::from(self.inverse.map(|inverse| inverse.dot(centre)));
        let half = Vec3::from(self.inverse.map(|inverse| inverse.max(-inverse).dot(half)));
        Aabb::new(centre - half, centre + half)
    }
}
