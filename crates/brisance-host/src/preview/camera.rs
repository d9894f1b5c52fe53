//! Ways of looking at the scene.

use brisance::math::{Aabb, Vec3};

use super::scene::Scene;

/// From the eye to the middle of the scene, whose radius is 1.
const DISTANCE: f32 = 5.0;
/// The share of the picture that the pieces may fill, each way.
const FILL: f32 = 0.88;

/// Right, up, and towards the viewer.
#[derive(Clone, Copy)]
pub(super) struct Axes([Vec3; 3]);

impl Axes {
    /// For a viewer so many radians round from +Z and up from the horizon.
    pub(super) fn new(round: f32, up: f32) -> Self {
        let back = Vec3::new(round.sin() * up.cos(), up.sin(), round.cos() * up.cos());
        let right = Vec3::new(round.cos(), 0.0, -round.sin());
        Self([right, back.cross(right), back])
    }

    pub(super) fn back(&self) -> Vec3 {
        self.0[2]
    }

    pub(super) fn measure(&self, point: Vec3) -> Vec3 {
        let [right, up, back] = self.0;
        Vec3::new(right.dot(point), up.dot(point), back.dot(point))
    }
}

pub(super) struct Camera {
    pub size: [usize; 2],
    axes: Axes,
    /// Pixels to a unit at distance 1, and the pixel that lies straight ahead.
    zoom: f32,
    ahead: [f32; 2],
}

impl Camera {
    /// Frames the scene.
    pub(super) fn new(scene: &Scene<'_>, size: [u32; 2]) -> Self {
        let (axes, [width, height]) =
            (Axes::new(scene.view[0], scene.view[1]), size.map(|s| s as f32));
        let unit = Self { size: size.map(|side| side as usize), axes, zoom: 1.0, ahead: [0.0; 2] };
        let Some(seen) = Aabb::around(scene.positions.iter().map(|&p| unit.project(p))) else {
            return Self { zoom: height, ..unit };
        };
        let zoom = FILL / (seen.size().x / width).max(seen.size().y / height).max(1e-7);
        let middle = seen.centre() * zoom;
        // A little high, to leave room for the shadow.
        Self { zoom, ahead: [0.5 * width - middle.x, 0.485 * height - middle.y], ..unit }
    }

    pub(super) fn eye(&self) -> Vec3 {
        self.axes.back() * DISTANCE
    }

    /// Pixels across and down, and a nearness that is linear across a triangle's image.
    pub(super) fn project(&self, point: Vec3) -> Vec3 {
        let Vec3 { x, y, z } = self.axes.measure(point);
        let (nearness, [across, down]) = (1.0 / (DISTANCE - z), self.ahead);
        Vec3::new(across + x * nearness * self.zoom, down - y * nearness * self.zoom, nearness)
    }

    /// The direction from the eye through a point of the picture.
    pub(super) fn ray(&self, x: f32, y: f32) -> Vec3 {
        let ([right, up, back], [across, down]) = (self.axes.0, self.ahead);
        right * ((x - across) / self.zoom) + up * ((down - y) / self.zoom) - back
    }
}
