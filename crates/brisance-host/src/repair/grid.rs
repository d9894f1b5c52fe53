//! The grid that repair works on, and the lengths that it measures by.
//!
//! In steps of the grid from its middle, every model has about one size and one place.

use brisance::math::Aabb;

use super::arrangement::REACH;
use crate::model::Point;
use crate::model::origin::power_of_two_below;

/// The model lies within this many steps of the middle, where whole numbers are exact in `f32`.
const HALF_SIDE: f64 = (1 << 23) as f64;

/// Lengths in steps of the grid.
#[derive(Clone, Copy)]
pub struct Scale {
    /// The diagonal of the model's box.
    pub size: f64,
    /// How far apart the `f32`s of the result may be.
    pub rounding: f64,
    /// Points this close count as one: 1e-5 of the size, or more where `f32` is coarser than that.
    pub tolerance: f64,
}

pub struct Grid {
    middle: Point,
    /// A power of two, in the model's units.
    pub step: f64,
    pub scale: Scale,
}

impl Grid {
    pub fn around(bounds: Aabb<f64>) -> Self {
        let step = power_of_two_below(bounds.size().max_abs()) / HALF_SIDE;
        let size = bounds.size().length() / step;
        let farthest = bounds.min.max_abs().max(bounds.max.max_abs()).max(f32::MIN_POSITIVE.into());
        let rounding = (f64::from(f32::EPSILON) * power_of_two_below(farthest) / step).max(1.0);
        let scale = Scale { size, rounding, tolerance: (1e-5 * size).max(2.0 * rounding) };
        let middle = bounds.centre().to_array().map(|value| (value / step).round() * step);
        Self { middle: middle.into(), step, scale }
    }

    /// The points of the grid that are nearest to points of the model.
    pub fn place(&self, points: &[Point]) -> Vec<Point> {
        points.iter().map(|&point| snapped((point - self.middle) / self.step)).collect()
    }

    pub fn in_model(&self, point: Point) -> Point {
        self.middle + point * self.step
    }
}

pub fn snapped(point: Point) -> Point {
    // Adding this leaves no bits for a fraction, which is far quicker than `f64::round`.
    const WHOLE: f64 = (3u64 << 51) as f64;
    point.to_array().map(|value| (value.clamp(-REACH, REACH) + WHOLE) - WHOLE).into()
}
