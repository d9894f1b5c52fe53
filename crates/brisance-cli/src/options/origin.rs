//! From the points that a user gives to those of a solid.

use brisance::math::{Aabb, Vec3};

use crate::facts;

/// Where the zero of a solid lies in the coordinates of the file that it came from.
#[derive(Clone, Copy, Default)]
pub struct Origin(pub Vec3<f64>);

impl Origin {
    /// A point of the file, in the solid's coordinates.
    pub fn local(self, point: [f64; 3]) -> [f32; 3] {
        (Vec3::from(point) - self.0).cast().into()
    }

    /// Completes "the model lies", for a box in the solid's coordinates.
    pub fn between(self, bounds: Aabb) -> String {
        let [min, max] = [bounds.min, bounds.max].map(|at| facts::placed(at.into(), self.0.into()));
        format!("between {min:?} and {max:?}")
    }
}
