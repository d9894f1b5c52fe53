//! Going back from [`Model::origin`] to the model's coordinates, where `f32` may be too coarse.

use brisance::math::{Aabb, MassProperties};

use super::{Model, Point, Surface, narrow, triangle_vector, widen};

/// The shape survives rounding that moves no point by over this share of the longest side,
const SHARE_OF_SIZE: f64 = 1e-3;
/// nor by over this share of the mean thickness.
const SHARE_OF_THICKNESS: f64 = 1e-2;

/// An output of `f32`s in the model's coordinates would spoil the model's shape.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error(
    "the model is too far from the origin for the 32-bit numbers of this output: they would move \
     its surface by {rounding:.1e}, and its shape bears {allowed:.1e}"
)]
#[non_exhaustive]
pub struct TooFar {
    /// How far a coordinate would move.
    pub rounding: f64,
    /// How far it may.
    pub allowed: f64,
    /// A point for [`Reader::origin`](crate::read::Reader::origin) that cures it.
    pub origin: [f64; 3],
}

impl Model {
    /// A point of the [`surface`](Self::surface), or of a piece of it, in the model's coordinates.
    pub fn placed(&self, point: [f64; 3]) -> [f64; 3] {
        // Subtracting keeps even the sign of a zero where there is no origin.
        std::array::from_fn(|axis| point[axis] - (0.0 - self.origin[axis]))
    }

    /// Checks that pieces of this closed model keep their shape as `f32`s in its coordinates, as
    /// STL and assets hold them. With no [`origin`](Self::origin) they are such already.
    ///
    /// # Errors
    /// If a point could move by a thousandth of the longest side, or a hundredth of the mean
    /// thickness.
    pub fn check_f32_pieces(&self) -> Result<(), TooFar> {
        if !self.has_origin() {
            return Ok(());
        }
        self.check_rounding(worst_rounding(self.surface.bounds(), self.origin.into()))
    }

    pub(crate) fn has_origin(&self) -> bool {
        self.origin != [0.0; 3]
    }

    pub(crate) fn placed_f32(&self, position: [f32; 3]) -> [f32; 3] {
        self.placed(position.map(f64::from)).map(|value| value as f32)
    }

    /// Rounds a closed surface into the model's coordinates, so that the origin is zero.
    pub(crate) fn place(&mut self) -> Result<(), TooFar> {
        let exact = self.surface.positions.iter().map(|&at| widen(at) + self.origin.into());
        let moves = exact.clone().map(|point| (widen(narrow(point)) - point).max_abs());
        self.check_rounding(moves.fold(0.0, f64::max))?;
        self.surface.positions = exact.map(narrow).collect();
        self.origin = [0.0; 3];
        Ok(())
    }

    fn check_rounding(&self, rounding: f64) -> Result<(), TooFar> {
        let corners = || self.surface.corners();
        let area: f64 = corners().map(|corners| triangle_vector(corners.map(widen)).length()).sum();
        let thickness = 2.0 * MassProperties::of_triangles(corners()).volume().abs() / area;
        let size = self.surface.bounds().size().max_abs();
        let allowed = (SHARE_OF_SIZE * size).min(SHARE_OF_THICKNESS * thickness);
        if rounding <= allowed {
            return Ok(());
        }
        Err(TooFar { rounding, allowed, origin: self.placed(self.origin_in_file) })
    }
}

impl Surface {
    /// The box around the triangles.
    pub(crate) fn bounds(&self) -> Aabb<f64> {
        let first = self.corners().next().map_or([0.0; 3], |[first, ..]| first);
        let include =
            |bounds: Aabb, [a, b, c]: [_; 3]| bounds.including(a).including(b).including(c);
        let Aabb { min, max } = self.corners().fold(Aabb::new(first, first), include);
        Aabb::new(min.cast(), max.cast())
    }
}

/// Whether rounding to `f32` moves the points of a box about `origin` by too much for its size.
pub(crate) fn is_too_coarse(bounds: Aabb<f64>, origin: Point) -> bool {
    worst_rounding(bounds, origin) > SHARE_OF_SIZE * bounds.size().max_abs()
}

/// Half of the widest gap between `f32`s in a box about `origin`.
fn worst_rounding(bounds: Aabb<f64>, origin: Point) -> f64 {
    let farthest = (bounds.min + origin).max_abs().max((bounds.max + origin).max_abs());
    power_of_two_below(farthest) * f64::from(f32::EPSILON) / 2.0
}

/// The greatest power of two that is not above a positive number; zero for zero.
pub(crate) fn power_of_two_below(value: f64) -> f64 {
    const EXPONENT: u64 = 0x7ff << 52;
    f64::from_bits(value.to_bits() & EXPONENT)
}
