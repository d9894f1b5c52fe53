//! The solid, moved and scaled to fit between -1 and 1, where no square overflows or vanishes.

use brisance_math::{Aabb, Vec3};

use super::budget::{Budget, Resumable};
use crate::Solid;

/// What a test of one point, and the work on one triangle, take of the budget.
const RAY: u32 = 16;
const TRIANGLE: u32 = 6;

pub(super) struct Space<'a> {
    solid: &'a Solid<'a>,
    centre: Vec3,
    scale: f32,
    pub(super) bounds: Aabb,
    /// What is left of this step. Each question about the solid is charged to it.
    pub(super) budget: Budget,
}

impl<'a> Space<'a> {
    pub(super) fn new(solid: &'a Solid<'a>, budget: Budget) -> Self {
        let bounds = solid.bounds();
        let half = bounds.max * 0.5 - bounds.min * 0.5;
        let scale = half.max_abs();
        let bounds_here = Aabb::new(-half / scale, half / scale);
        Self { solid, centre: bounds.centre(), scale, bounds: bounds_here, budget }
    }

    pub(super) fn to_solid(&self, point: Vec3) -> [f32; 3] {
        (self.centre + point * self.scale).into()
    }

    /// A point that is given in the solid's coordinates, brought within a range that is safe to
    /// square.
    pub(super) fn point(&self, point: [f32; 3]) -> Vec3 {
        let far = Vec3::new(1e3, 1e3, 1e3);
        ((Vec3::from(point) - self.centre) / self.scale).min(far).max(-far)
    }

    /// A length that is given in the solid's units.
    pub(super) fn length(&self, length: f32) -> f32 {
        length / self.scale
    }

    pub(super) fn volume(&self) -> f32 {
        let scale = f64::from(self.scale);
        (self.solid.volume() / (scale * scale * scale)) as f32
    }

    /// Exact for the point that [`to_solid`](Self::to_solid) gives.
    pub(super) fn contains(&self, point: Vec3) -> bool {
        self.budget.charge(RAY);
        self.solid.contains(self.to_solid(point))
    }

    /// The point, if the solid contains it.
    pub(super) fn inside(&self, point: Vec3) -> Option<Vec3> {
        self.contains(point).then_some(point)
    }

    /// What [`contains`](Self::contains) says of every point of a box, if that is surely the same.
    pub(super) fn contains_throughout(&self, bounds: &Aabb) -> Option<bool> {
        self.budget.charge(2 * RAY);
        // Rounding keeps order, so what is between the corners stays between them.
        let bounds = Aabb::new(self.to_solid(bounds.min), self.to_solid(bounds.max));
        self.solid.contains_throughout(&bounds)
    }

    /// The triangle at `index`, which then moves on, or `None` after the last.
    pub(super) fn next_triangle(&self, index: &mut usize) -> Resumable<Option<Triangle>> {
        let Some(corners) = self.solid.triangle(*index) else { return Ok(None) };
        self.budget.ask(TRIANGLE)?;
        *index += 1;
        Ok(Some(Triangle(corners.map(|corner| (Vec3::from(corner) - self.centre) / self.scale))))
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Triangle(pub(super) [Vec3; 3]);

impl Triangle {
    /// Outwards, and as long as the area is large.
    pub(super) fn area_vector(&self) -> Vec3 {
        let [a, b, c] = self.0;
        (b - a).cross(c - a) * 0.5
    }

    pub(super) fn bounds(&self) -> Aabb {
        let [a, b, c] = self.0;
        Aabb::new(a, a).including(b).including(c)
    }

    /// Maps the unit square evenly onto the triangle.
    pub(super) fn at(&self, u: f32, v: f32) -> Vec3 {
        let [a, b, c] = self.0;
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        a + (b - a) * u + (c - a) * v
    }
}
