//! Affine transforms of glTF nodes.

use serde::Deserialize;

use crate::model::Point;

/// A node's transform with all the digits of the file, which the `gltf` crate rounds to `f32`.
#[derive(Deserialize)]
pub(super) struct Placement {
    matrix: Option<[f64; 16]>,
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
}

impl Placement {
    pub(super) fn rounded(node: &gltf::json::Node) -> Self {
        Self {
            matrix: node.matrix.map(|matrix| matrix.map(f64::from)),
            translation: node.translation.map(|translation| translation.map(f64::from)),
            rotation: node.rotation.map(|rotation| rotation.0.map(f64::from)),
            scale: node.scale.map(|scale| scale.map(f64::from)),
        }
    }
}

/// Where the three axes and the origin go.
#[derive(Clone, Copy)]
pub(super) struct Transform([Point; 4]);

impl Transform {
    pub(super) const IDENTITY: Self = Self([
        Point::new(1.0, 0.0, 0.0),
        Point::new(0.0, 1.0, 0.0),
        Point::new(0.0, 0.0, 1.0),
        Point::ZERO,
    ]);
    pub(super) const ZERO: Self = Self([Point::ZERO; 4]);

    pub(super) fn of_node(node: &Placement) -> Self {
        match node.matrix {
            Some(matrix) => Self::of_matrix(matrix),
            None => Self::of_parts(
                node.translation.unwrap_or_default(),
                node.rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]),
                node.scale.unwrap_or([1.0; 3]),
            ),
        }
    }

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
