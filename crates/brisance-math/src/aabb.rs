//! Axis-aligned boxes.

use crate::{Scalar, Vec3};

/// An axis-aligned box, its faces included. It is empty where `min` exceeds `max`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Aabb<T = f32> {
    /// The lowest corner.
    pub min: Vec3<T>,
    /// The highest corner.
    pub max: Vec3<T>,
}

impl<T: Scalar> Aabb<T> {
    /// The box with these corners.
    pub fn new(min: impl Into<Vec3<T>>, max: impl Into<Vec3<T>>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// The smallest box that holds the points, or `None` if there are none.
    pub fn around<P: Into<Vec3<T>>>(points: impl IntoIterator<Item = P>) -> Option<Self> {
        let mut points = points.into_iter().map(Into::into);
        let first = points.next()?;
        Some(points.fold(Self::new(first, first), Self::including))
    }

    /// The smallest box that holds this one and `point`.
    pub fn including(self, point: impl Into<Vec3<T>>) -> Self {
        let point = point.into();
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    /// The middle.
    pub fn centre(&self) -> Vec3<T> {
        self.min * T::from(0.5) + self.max * T::from(0.5)
    }

    /// The length of each side.
    pub fn size(&self) -> Vec3<T> {
        self.max - self.min
    }

    /// Whether `point` is inside or on a face.
    pub fn contains(&self, point: impl Into<Vec3<T>>) -> bool {
        let point = point.into();
        self.overlaps(&Self::new(point, point))
    }

    /// Whether the boxes share a point.
    pub fn overlaps(&self, other: &Self) -> bool {
        let ordered =
            |low: Vec3<T>, high: Vec3<T>| low.x <= high.x && low.y <= high.y && low.z <= high.z;
        ordered(self.min, other.max) && ordered(other.min, self.max)
    }
}
