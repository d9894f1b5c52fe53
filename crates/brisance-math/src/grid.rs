//! The integer grid on which decisions are exact.

use crate::exact::{HAS_FPU, Point};
use crate::{Aabb, Scalar, Vec3};

/// A cubic grid whose step is a power of two.
///
/// ```
/// use brisance_math::{Aabb, Grid};
///
/// let grid = Grid::around(&Aabb::new([0.0, 0.0, 0.0], [2.0, 2.0, 2.0])).unwrap();
/// assert_eq!(grid.round([2.0, 1.0, 0.0]), [Grid::REACH, 0, -Grid::REACH]);
/// assert_eq!(grid.position([Grid::REACH, 0, 0]), [2.0, 1.0, 1.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Grid {
    origin: [f32; 3],
    exponent: i32,
}

/// Steps whose squares, and the areas made of them, are normal `f32` numbers.
const EXPONENTS: core::ops::RangeInclusive<i32> = -56..=32;

impl Grid {
    /// How many steps the box given to [`Grid::around`] reaches from the origin, at most.
    pub const REACH: i32 = 1 << 23;

    /// The finest grid that holds `bounds` within [`Grid::REACH`] steps of an origin at its centre.
    ///
    /// `None` if the box is empty or not finite, or its longest side is outside about 1e-10 to 7e16.
    pub fn around<T: Scalar>(bounds: &Aabb<T>) -> Option<Self> {
        let bounds = Aabb::new(bounds.min.cast::<f64>(), bounds.max.cast());
        let size = bounds.size();
        if !size.is_finite() || !bounds.overlaps(&bounds) {
            return None;
        }
        let centre = bounds.centre().cast::<f32>().cast::<f64>().to_array();
        // The exponent of the longest side, less the 24 bits that the grid has across it.
        let least = (size.max_abs().to_bits() >> 52) as i32 - 1023 - 24;
        (least..=*EXPONENTS.end())
            .find_map(|exponent| {
                let (step, steps) = (power_of_two(exponent), power_of_two(-exponent));
                // A whole number of steps, so that coordinates which are such numbers stay exact.
                let origin = centre.map(|value| (round_half_up(value * steps) * step) as f32);
                let grid = Self { origin, exponent };
                let fits =
                    |corner| grid.steps_to(corner).iter().all(|steps| steps.abs() <= 8_388_608.0);
                (fits(bounds.min.to_array()) && fits(bounds.max.to_array())).then_some(grid)
            })
            .and_then(|grid| Self::from_parts(grid.origin, grid.exponent))
    }

    /// The grid with this origin and a step of 2^`exponent`, if [`Grid::around`] allows such a step.
    pub fn from_parts(origin: [f32; 3], exponent: i32) -> Option<Self> {
        let finite = origin.iter().all(|value| value.is_finite());
        (finite && EXPONENTS.contains(&exponent)).then_some(Self { origin, exponent })
    }

    /// What [`Grid::from_parts`] takes.
    pub fn to_parts(&self) -> ([f32; 3], i32) {
        (self.origin, self.exponent)
    }

    /// The distance between neighbouring grid points.
    #[inline]
    pub fn step(&self) -> f32 {
        // A power of two, written straight into a float's exponent.
        f32::from_bits(((self.exponent + 127) as u32) << 23)
    }

    /// Where `position` is, in steps from the origin.
    #[inline]
    pub fn steps_to<T: Scalar>(&self, [x, y, z]: [T; 3]) -> [f64; 3] {
        let steps =
            |value: T, origin| (value.into() - f64::from(origin)) * power_of_two(-self.exponent);
        [steps(x, self.origin[0]), steps(y, self.origin[1]), steps(z, self.origin[2])]
    }

    /// Where `position` is in units of 2^`shift` steps, to the precision of `T`.
    #[cfg_attr(not(small), inline)]
    #[cfg_attr(small, inline(never))]
    pub fn units_to<T: Scalar>(&self, position: Vec3<T>, shift: u32) -> Vec3<T> {
        let per_unit = f32::from_bits(((127 - self.exponent - shift as i32) as u32) << 23);
        let [x, y, z] = self.origin;
        (position - Vec3::new(x.into(), y.into(), z.into())) * per_unit.into()
    }

    /// The grid point nearest to `position`; halves round up. It saturates at the range of `i32`.
    #[inline]
    pub fn round<T: Scalar>(&self, position: [T; 3]) -> Point {
        self.steps_to(position).map(|steps| round_half_up(steps) as i32)
    }

    /// The `f32` nearest to a grid point that is within 2^24 steps of the origin.
    #[inline]
    pub fn position(&self, [x, y, z]: Point) -> [f32; 3] {
        let [to_x, to_y, to_z] = self.origin;
        [to_x + self.length(x), to_y + self.length(y), to_z + self.length(z)]
    }

    #[inline(always)]
    fn length(&self, steps: i32) -> f32 {
        if HAS_FPU || steps == 0 {
            return steps as f32 * self.step();
        }
        // The same product, at a fraction of its cost in software.
        f32::from_bits((steps as f32).to_bits().wrapping_add_signed(self.exponent << 23))
    }

    /// The grid point at [`Grid::position`], which far from the model's origin is a coarser one.
    pub fn as_stored(&self, point: Point) -> Point {
        let Vec3 { x, y, z } = self.units_to(self.position(point).into(), 0);
        [x as i32, y as i32, z as i32]
    }

    /// The inverse of [`Grid::steps_to`].
    #[inline]
    pub fn position_at(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        let along =
            |steps: f64, origin: f32| f64::from(origin) + steps * power_of_two(self.exponent);
        [along(x, self.origin[0]), along(y, self.origin[1]), along(z, self.origin[2])]
    }
}

#[inline]
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent.clamp(-1000, 1000) + 1023) as u64) << 52)
}

#[inline]
fn round_half_up(value: f64) -> f64 {
    libm::floor(value + 0.5)
}
