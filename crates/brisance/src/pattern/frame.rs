//! The box of a slab, turned with it: across, up and through.

use brisance_math::{Aabb, Vec3};

use super::space::Space;

const X: Vec3 = Vec3::new(1.0, 0.0, 0.0);
const Y: Vec3 = Vec3::new(0.0, 1.0, 0.0);
const Z: Vec3 = Vec3::new(0.0, 0.0, 1.0);

pub(super) struct Frame {
    axes: [Vec3; 3],
    /// The solid's extent along the axes.
    pub bounds: Aabb,
}

impl Frame {
    pub(super) fn new(space: &Space<'_>, normal: Option<[f32; 3]>) -> Self {
        if let Some(normal) = normal.and_then(|normal| Vec3::from(normal).normalized()) {
            return Self::facing(space, normal);
        }
        let size = space.bounds.size();
        let thinner = |a: Vec3, b: Vec3| if size.dot(b) < size.dot(a) { b } else { a };
        let upright = Self::facing(space, thinner(thinner(Z, X), Y));
        // An axis keeps sites exactly in line, so a tilt must be clearly better.
        main_normal(space)
            .map(|normal| Self::facing(space, normal))
            .filter(|tilted| tilted.bounds.size().z < 0.8 * upright.bounds.size().z)
            .unwrap_or(upright)
    }

    fn facing(space: &Space<'_>, through: Vec3) -> Self {
        let hint = if through.y.abs() < 0.9 { Y } else { Z };
        let across = hint.cross(through).normalized().unwrap_or(X);
        let mut frame =
            Self { axes: [across, through.cross(across), through], bounds: space.bounds };
        let corners = space.triangles().flat_map(|triangle| triangle.0);
        frame.bounds = Aabb::around(corners.map(|at| frame.measure(at))).unwrap_or(space.bounds);
        frame
    }

    /// How far across, up and through a point of the space is.
    pub(super) fn measure(&self, point: Vec3) -> Vec3 {
        self.axes.map(|axis| axis.dot(point)).into()
    }

    /// The point of the space that is so far across, up and through.
    pub(super) fn point(&self, measure: Vec3) -> Vec3 {
        let [across, up, through] = self.axes;
        across * measure.x + up * measure.y + through * measure.z
    }
}

/// The direction that most of the surface faces along or against: the first eigenvector of the
/// sum of area × n nᵀ, which repeated squaring leaves in every row.
fn main_normal(space: &Space<'_>) -> Option<Vec3> {
    let mut rows = [Vec3::<f64>::ZERO; 3];
    for triangle in space.triangles() {
        let outwards = triangle.area_vector();
        let normal = outwards.normalized().unwrap_or_default();
        for (row, part) in rows.iter_mut().zip(normal.to_array()) {
            *row += (outwards * part).cast();
        }
    }
    let longest = |rows: [Vec3<f64>; 3]| {
        let longer = |a: Vec3<f64>, b: Vec3<f64>| if b.max_abs() > a.max_abs() { b } else { a };
        rows.into_iter().fold(Vec3::ZERO, longer)
    };
    for _ in 0..10 {
        let scale = longest(rows).max_abs();
        let scaled = rows.map(|row| row / scale);
        rows = scaled.map(|row| scaled.map(|column| row.dot(column)).into());
    }
    // What squaring has nearly removed could be subnormal, which some targets flush to zero.
    let tidy = |part: f64| if part.abs() < 1e-9 { 0.0 } else { part as f32 };
    Some(longest(rows).normalized()?.to_array().map(tidy).into())
}
