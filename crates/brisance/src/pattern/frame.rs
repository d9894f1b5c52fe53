//! The box of a slab, turned with it: across, up and through.

use brisance_math::{Aabb, Vec3};

use super::budget::{Resumable, once};
use super::space::Space;

const X: Vec3 = Vec3::new(1.0, 0.0, 0.0);
const Y: Vec3 = Vec3::new(0.0, 1.0, 0.0);
const Z: Vec3 = Vec3::new(0.0, 0.0, 1.0);

#[derive(Clone, Copy)]
pub(super) struct Frame {
    axes: [Vec3; 3],
    /// The solid's extent along the axes.
    pub bounds: Aabb,
}

/// The search for a [`Frame`].
#[derive(Default)]
pub(super) struct Framing {
    /// Along the normal that is given, or else along an axis.
    first: Extent,
    normals: Normals,
    main_normal: Option<Option<Vec3>>,
    tilted: Extent,
}

impl Framing {
    pub(super) fn frame(
        &mut self,
        space: &Space<'_>,
        normal: Option<[f32; 3]>,
    ) -> Resumable<Frame> {
        if let Some(normal) = normal.and_then(|normal| Vec3::from(normal).normalized()) {
            return self.first.facing(space, normal);
        }
        let size = space.bounds.size();
        let thinner = |a: Vec3, b: Vec3| if size.dot(b) < size.dot(a) { b } else { a };
        let upright = self.first.facing(space, thinner(thinner(Z, X), Y))?;
        let Some(normal) = once(&mut self.main_normal, || self.normals.main(space))? else {
            return Ok(upright);
        };
        let tilted = self.tilted.facing(space, normal)?;
        // An axis keeps sites exactly in line, so a tilt must be clearly better.
        Ok(if tilted.bounds.size().z < 0.8 * upright.bounds.size().z { tilted } else { upright })
    }
}

/// The box of the triangles that have been measured.
#[derive(Default)]
struct Extent {
    measured: usize,
    bounds: Option<Aabb>,
}

impl Extent {
    fn facing(&mut self, space: &Space<'_>, through: Vec3) -> Resumable<Frame> {
        let hint = if through.y.abs() < 0.9 { Y } else { Z };
        let across = hint.cross(through).normalized().unwrap_or(X);
        let frame = Frame { axes: [across, through.cross(across), through], bounds: space.bounds };
        while let Some(triangle) = space.next_triangle(&mut self.measured)? {
            for at in triangle.0.map(|corner| frame.measure(corner)) {
                self.bounds = Some(self.bounds.unwrap_or(Aabb::new(at, at)).including(at));
            }
        }
        Ok(Frame { bounds: self.bounds.unwrap_or(space.bounds), ..frame })
    }
}

impl Frame {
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

/// The sum of area × n nᵀ over the surface, and then its powers.
#[derive(Default)]
struct Normals {
    rows: [Vec3<f64>; 3],
    added: usize,
    squarings: u32,
}

impl Normals {
    /// The direction that most of the surface faces along or against: the first eigenvector of the
    /// sum, which repeated squaring leaves in every row.
    fn main(&mut self, space: &Space<'_>) -> Resumable<Option<Vec3>> {
        while let Some(triangle) = space.next_triangle(&mut self.added)? {
            space.budget.charge(6);
            let outwards = triangle.area_vector();
            let normal = outwards.normalized().unwrap_or_default();
            for (row, part) in self.rows.iter_mut().zip(normal.to_array()) {
                *row += (outwards * part).cast();
            }
        }
        let longest = |rows: [Vec3<f64>; 3]| {
            let longer = |a: Vec3<f64>, b: Vec3<f64>| if b.max_abs() > a.max_abs() { b } else { a };
            rows.into_iter().fold(Vec3::ZERO, longer)
        };
        while self.squarings < 10 {
            space.budget.ask(40)?;
            let scale = longest(self.rows).max_abs();
            let scaled = self.rows.map(|row| row / scale);
            self.rows = scaled.map(|row| scaled.map(|column| row.dot(column)).into());
            self.squarings += 1;
        }
        // What squaring has nearly removed could be subnormal, which some targets flush to zero.
        let tidy = |part: f64| if part.abs() < 1e-9 { 0.0 } else { part as f32 };
        Ok(longest(self.rows).normalized().map(|normal| normal.to_array().map(tidy).into()))
    }
}
