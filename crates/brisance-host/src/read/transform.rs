//! Affine transforms of nodes.

use crate::model::Point;

/// Where the three axes and the origin go.
#[derive(Clone, Copy)]
pub(super) struct Transform(pub [Point; 4]);

impl Transform {
    pub(super) const IDENTITY: Self = Self([
        Point::new(1.0, 0.0, 0.0),
        Point::new(0.0, 1.0, 0.0),
        Point::new(0.0, 0.0, 1.0),
        Point::ZERO,
    ]);
    pub(super) const ZERO: Self = Self([Point::ZERO; 4]);

    /// From 16 numbers, column by column.
    pub(super) fn of_matrix(matrix: [f64; 16]) -> Self {
        Self([0, 4, 8, 12].map(|at| Point::new(matrix[at], matrix[at + 1], matrix[at + 2])))
    }

    /// Scales, then turns by a quaternion of any length, then moves.
    pub(super) fn of_parts(translation: [f64; 3], [x, y, z, w]: [f64; 4], scale: [f64; 3]) -> Self {
        let axis = Point::new(x, y, z);
        let norm = axis.length_squared() + w * w;
        let twice = if norm > 0.0 { 2.0 / norm } else { 0.0 };
        let [x, y, z] = [0, 1, 2].map(|k| {
            let unit = Self::IDENTITY.0[k];
            (unit + axis.cross(axis.cross(unit) + unit * w) * twice) * scale[k]
        });
        Self([x, y, z, translation.into()])
    }

    /// `inner` first, then this.
    pub(super) fn after(&self, inner: &Self) -> Self {
        let [x, y, z, origin] = inner.0;
        Self([self.direction(x), self.direction(y), self.direction(z), self.point(origin)])
    }

    /// This plus a multiple of another, as skinning blends them.
    pub(super) fn plus(&self, other: &Self, weight: f64) -> Self {
        Self(std::array::from_fn(|k| self.0[k] + other.0[k] * weight))
    }

    pub(super) fn direction(&self, direction: Point) -> Point {
        self.0[0] * direction.x + self.0[1] * direction.y + self.0[2] * direction.z
    }

    pub(super) fn point(&self, point: Point) -> Point {
        self.direction(point) + self.0[3]
    }

    /// By the inverse transpose, but for a positive factor.
    pub(super) fn normal(&self, normal: Point) -> Point {
        let [x, y, z, _] = self.0;
        Self([y.cross(z), z.cross(x), x.cross(y), Point::ZERO]).direction(normal)
            * self.handedness()
    }

    /// -1 for a transform that mirrors, and 1 otherwise.
    pub(super) fn handedness(&self) -> f64 {
        if self.0[0].dot(self.0[1].cross(self.0[2])) < 0.0 { -1.0 } else { 1.0 }
    }
}
