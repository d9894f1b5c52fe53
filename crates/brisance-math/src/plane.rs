//! Oriented planes.

use crate::{Scalar, Vec3};

/// The points `p` with `normal · p = offset`, where the normal has length one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Plane<T = f32> {
    normal: Vec3<T>,
    offset: T,
}

impl<T: Scalar> Plane<T> {
    /// The plane through `point` that faces along `normal`, which may have any length.
    /// `None` if the normal is zero or a number is not finite.
    pub fn new(point: impl Into<Vec3<T>>, normal: impl Into<Vec3<T>>) -> Option<Self> {
        let normal = normal.into().normalized()?;
        let offset = normal.dot(point.into());
        offset.is_finite().then_some(Self { normal, offset })
    }

    /// The unit normal.
    pub fn normal(&self) -> Vec3<T> {
        self.normal
    }

    /// How far the plane lies from the origin, along the normal.
    pub fn offset(&self) -> T {
        self.offset
    }

    /// The distance to `point`: positive on the side that the normal points to.
    pub fn signed_distance(&self, point: impl Into<Vec3<T>>) -> T {
        self.normal.dot(point.into()) - self.offset
    }
}
