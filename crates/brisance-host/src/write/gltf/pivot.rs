//! Where the nodes of pieces stand.
//!
//! Most importers round a node's translation to `f32`, which would move far pieces against each
//! other. So each piece's translation is an `f32`, and its vertices make up the difference.

use brisance::math::Vec3;

use crate::model::origin::{is_too_coarse, power_of_two_below};
use crate::model::{Model, Point, widen};

pub(super) struct Pivots {
    /// Whether no `f32` is near enough to a centre of mass, so that one node above all the pieces
    /// must carry the model's origin.
    pub need_parent: bool,
    /// What each piece's own node carries of that origin.
    offset: Point,
    /// A power of two that is a whole number of the cutter's grid steps. With pivots at multiples
    /// of it, moving vertices to a pivot and back is exact, so neighbours still meet without a crack.
    grain: f64,
}

impl Pivots {
    pub(super) fn new(model: &Model) -> Self {
        let bounds = model.surface.bounds();
        let need_parent = model.has_origin() && is_too_coarse(bounds, model.origin.into());
        Self {
            need_parent,
            offset: if need_parent { Point::ZERO } else { model.origin.into() },
            grain: power_of_two_below(bounds.size().max_abs()) / f64::from(1 << 22),
        }
    }

    /// The pivot for a centre of mass, among the piece's vertices and as its node's translation.
    pub(super) fn near(&self, centroid: [f64; 3]) -> (Vec3, [f32; 3]) {
        let rounded = Point::from(centroid.map(|x| (x / self.grain).round() * self.grain));
        // Subtracting keeps even the sign of a zero where there is no offset.
        let translation = (rounded - (Point::ZERO - self.offset)).cast().to_array();
        ((widen(translation) - self.offset).cast(), translation)
    }
}
