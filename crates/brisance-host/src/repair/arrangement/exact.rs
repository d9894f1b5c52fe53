//! Planes through points of the grid, the rational points where they meet, and exact tests on both.
//!
//! Grid coordinates are whole numbers within ±2^25, held in `f64`. A normal is then exact in `f64`
//! too, and at most 2^53. Floats answer each test first, where their error leaves no doubt.

use std::cmp::Ordering;

use bnum::BInt;
use bnum::cast::As;
use brisance_arena::NONE;
use rustc_hash::FxHashMap;

use crate::model::Point;

/// Holds the coordinates of a point on three planes, which are under 2^189.
type Wide = BInt<3>;
/// So many digits hold the determinant of three such points in a plane, which is under 2^542.
const WIDEST: usize = 9;

/// More than the error in a coordinate of a rational point as an `f64`, which is under 2^-25.
pub const ROUNDING: f64 = 1.0 / (1 << 24) as f64;

pub fn whole(point: Point) -> [i128; 3] {
    point.to_array().map(|value| i128::from(value as i64))
}

pub fn sign(value: f64) -> Ordering {
    value.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}

/// The two coordinates that remain when looking down an axis.
pub fn flattened<T: Copy>(point: [T; 3], axis: usize) -> [T; 2] {
    [point[(axis + 1) % 3], point[(axis + 2) % 3]]
}

/// The order of two directions, anticlockwise from the first axis.
pub fn by_angle(a: [i128; 2], b: [i128; 2]) -> Ordering {
    let is_past_half_turn = |[u, v]: [i128; 2]| (v, u) < (0, 0);
    is_past_half_turn(a).cmp(&is_past_half_turn(b)).then((a[1] * b[0]).cmp(&(a[0] * b[1])))
}

#[derive(Clone, Copy)]
pub struct Plane {
    pub through: Point,
    pub normal: Point,
}

impl Plane {
    #[inline]
    pub fn of([a, b, c]: [Point; 3]) -> Self {
        Self { through: a, normal: (b - a).cross(c - a) }
    }

    /// A grid point's distance from the plane, times the length of the normal: under 2^81.
    fn height(&self, point: Point) -> i128 {
        whole(self.normal).iter().zip(whole(point - self.through)).map(|(n, p)| n * p).sum()
    }

    /// Greater if a grid point is on the side that the normal points to.
    #[inline]
    pub fn side(&self, point: Point) -> Ordering {
        let (n, p) = (self.normal, point - self.through);
        let [x, y, z] = [n.x * p.x, n.y * p.y, n.z * p.z];
        let (height, error) = (x + y + z, 4.0 * f64::EPSILON * (x.abs() + y.abs() + z.abs()));
        if height.abs() >= error { sign(height) } else { self.height(point).cmp(&0) }
    }
}

/// Three numerators and their positive denominator.
#[derive(Clone, Copy)]
pub struct Rational([Wide; 4]);

impl Rational {
    fn new(values: [Wide; 4]) -> Self {
        Self(if values[3].is_negative() { values.map(|value| -value) } else { values })
    }

    /// Where the line through two grid points passes through a plane.
    pub fn piercing([from, to]: [Point; 2], plane: &Plane) -> Self {
        let (start, end) = (plane.height(from), plane.height(to));
        let [x, y, z] = [0, 1, 2].map(|k| whole(to)[k] * start - whole(from)[k] * end);
        Self::new([x, y, z, start - end].map(Wide::from))
    }

    /// The one point on three planes, by Cramer's rule.
    pub fn on_planes(planes: [&Plane; 3]) -> Self {
        let mut values = [Wide::ZERO; 4];
        for k in 0..3 {
            let [a, b, c] = [k, k + 1, k + 2].map(|k| whole(planes[k % 3].normal));
            let minor =
                [(1, 2), (2, 0), (0, 1)].map(|(i, j)| Wide::from(b[i] * c[j] - b[j] * c[i]));
            let offset = Wide::from(-planes[k].height(Point::ZERO));
            (0..3).for_each(|axis| values[axis] += minor[axis].wrapping_mul(offset));
            values[3] += minor[0].wrapping_mul(Wide::from(a[0]));
        }
        Self::new(values)
    }

    fn rounded(&self) -> Point {
        let [x, y, z, w] = self.0.map(|value| {
            let [low, middle, high] = *value.unsigned_abs().digits();
            let base = (1u128 << 64) as f64;
            let size = (high as f64 * base + middle as f64) * base + low as f64;
            if value.is_negative() { -size } else { size }
        });
        Point::new(x / w, y / w, z / w)
    }

    fn compare(&self, other: &Self, axis: usize) -> Ordering {
        let product = |a: &Self, b: &Self| a.0[axis].as_::<BInt<6>>().wrapping_mul(b.0[3].as_());
        product(self, other).cmp(&product(other, self))
    }
}

/// Points, each kept once however it was made. Those of the grid come first.
#[derive(Default)]
pub struct Points {
    pub rounded: Vec<Point>,
    /// For the points after those of the grid.
    made: Vec<Rational>,
    /// The last point in each cell of a fine lattice, and for each point the one before it there.
    cells: FxHashMap<[i64; 3], u32>,
    earlier: Vec<u32>,
}

/// The odd offset keeps modelled coordinates away from the walls of cells.
fn cell(value: f64) -> i64 {
    (value * 256.0 + ((1u64 << 34) as f64 + 0.371)) as i64
}

impl Points {
    /// Keeps the points of the grid, and returns each one's index too.
    pub fn on_grid(grid_points: &[Point]) -> (Self, Vec<u32>) {
        let mut points = Self::default();
        points.cells.reserve(grid_points.len());
        let index = |&point: &Point| {
            let next = points.rounded.len() as u32;
            let index = *points.cells.entry(point.to_array().map(cell)).or_insert(next);
            points.rounded.extend((index == next).then_some(point));
            index
        };
        let indices = grid_points.iter().map(index).collect();
        points.earlier = vec![NONE; points.rounded.len()];
        (points, indices)
    }

    pub fn insert(&mut self, point: Rational) -> u32 {
        let rounded = point.rounded();
        let [xs, ys, zs] = rounded
            .to_array()
            .map(|value| cell(value - 2.0 * ROUNDING)..=cell(value + 2.0 * ROUNDING));
        for (x, y) in xs.flat_map(|x| ys.clone().map(move |y| (x, y))) {
            for z in zs.clone() {
                let mut index = self.cells.get(&[x, y, z]).copied().unwrap_or(NONE);
                while index != NONE {
                    let is_near =
                        (self.rounded[index as usize] - rounded).max_abs() <= 2.0 * ROUNDING;
                    if is_near && (0..3).all(|axis| self.exact(index).compare(&point, axis).is_eq())
                    {
                        return index;
                    }
                    index = self.earlier[index as usize];
                }
            }
        }
        let index = self.rounded.len() as u32;
        self.earlier.push(self.cells.insert(rounded.to_array().map(cell), index).unwrap_or(NONE));
        self.rounded.push(rounded);
        self.made.push(point);
        index
    }

    pub fn flat(&self, index: u32, axis: usize) -> Flat {
        Flat { at: flattened(self.rounded[index as usize].to_array(), axis), index }
    }

    fn made(&self, index: u32) -> Option<&Rational> {
        self.made.get((index as usize).checked_sub(self.rounded.len() - self.made.len())?)
    }

    fn exact(&self, index: u32) -> Rational {
        let [x, y, z] = whole(self.rounded[index as usize]);
        self.made(index).copied().unwrap_or_else(|| Rational([x, y, z, 1].map(Wide::from)))
    }

    /// The order of two points along an axis.
    pub fn compare(&self, [a, b]: [u32; 2], axis: usize) -> Ordering {
        let gap = (self.rounded[a as usize] - self.rounded[b as usize]).to_array()[axis];
        if gap.abs() > 2.0 * ROUNDING {
            sign(gap)
        } else {
            self.exact(a).compare(&self.exact(b), axis)
        }
    }

    /// Greater if three points, flattened along `axis`, run anticlockwise.
    #[inline]
    pub fn turn(&self, corners: [&Flat; 3], axis: usize) -> Ordering {
        sure_turn(corners.map(|corner| corner.at)).unwrap_or_else(|| self.exact_turn(corners, axis))
    }

    fn exact_turn(&self, corners: [&Flat; 3], axis: usize) -> Ordering {
        let made = corners.map(|corner| self.made(corner.index));
        if made.iter().all(Option::is_none) {
            let [a, b, c] = corners.map(|corner| corner.at.map(|value| value as i64));
            return ((b[0] - a[0]) * (c[1] - a[1])).cmp(&((b[1] - a[1]) * (c[0] - a[0])));
        }
        if (0..3).any(|k| made[k].is_some() && corners[k].index == corners[(k + 1) % 3].index) {
            return Ordering::Equal;
        }
        let rows = [0, 1, 2].map(|k| match made[k] {
            Some(&Rational([x, y, z, w])) => {
                let [u, v] = flattened([x, y, z], axis);
                [u, v, w]
            }
            None => [corners[k].at[0] as i64, corners[k].at[1] as i64, 1].map(Wide::from),
        });
        // The determinant is the sum of six products of one number from each row.
        let bits =
            |row: &[Wide; 3]| row.iter().map(|it| it.unsigned_abs().bits()).fold(0, u32::max);
        match rows.iter().map(bits).sum::<u32>() + 4 {
            ..=192 => determinant_sign::<3>(rows),
            193..=320 => determinant_sign::<5>(rows),
            _ => determinant_sign::<WIDEST>(rows),
        }
    }
}

/// The determinant must fit in so many 64-bit `DIGITS`.
fn determinant_sign<const DIGITS: usize>(rows: [[Wide; 3]; 3]) -> Ordering {
    let [a, b, c] = rows.map(|row| row.map(As::as_::<BInt<DIGITS>>));
    let term = |(k, i, j): (usize, usize, usize)| {
        a[k].wrapping_mul(b[i].wrapping_mul(c[j]) - b[j].wrapping_mul(c[i]))
    };
    (term((0, 1, 2)) + term((1, 2, 0)) + term((2, 0, 1))).cmp(&BInt::ZERO)
}

/// A point seen down an axis. One with the index [`NONE`] has whole coordinates within ±2^29.
#[derive(Clone, Copy)]
pub struct Flat {
    pub at: [f64; 2],
    pub index: u32,
}

/// The turn of three rounded points, if rounding cannot have changed it.
#[inline]
pub fn sure_turn([a, b, c]: [[f64; 2]; 3]) -> Option<Ordering> {
    let [p, q, r, s] = [b[0] - a[0], c[1] - a[1], b[1] - a[1], c[0] - a[0]];
    let error = 8.0 * ROUNDING * (p.abs() + q.abs() + r.abs() + s.abs() + ROUNDING);
    let turn = p * q - r * s;
    (turn.abs() > error).then(|| sign(turn))
}
