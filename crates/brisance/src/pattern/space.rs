//! The solid, moved and scaled to fit between -1 and 1, where no square overflows or vanishes.

use brisance_math::{Aabb, Vec3};

use crate::Solid;

pub(super) struct Space<'a> {
    solid: &'a Solid<'a>,
    centre: Vec3,
    scale: f32,
    pub(super) bounds: Aabb,
}

impl<'a> Space<'a> {
    pub(super) fn new(solid: &'a Solid<'a>) -> Self {
        let bounds = solid.bounds();
        let half = bounds.max * 0.5 - bounds.min * 0.5;
        let scale = half.max_abs();
        let bounds_here = Aabb::new(-half / scale, half / scale);
        Self { solid, centre: bounds.centre(), scale, bounds: bounds_here }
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
        self.solid.contains(self.to_solid(point))
    }

    pub(super) fn triangles(&self) -> impl Iterator<Item = Triangle> {
        (0..self.solid.triangle_count())
            .filter_map(|index| self.solid.triangle(index))
            .map(|corners| Triangle(corners.map(|c| (Vec3::from(c) - self.centre) / self.scale)))
    }
}

#[derive(Clone, Copy)]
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
