//! The camera, and where a rigid piece is.

use brisance::math::Vec3;
use embedded_graphics::prelude::Point;
use micromath::Quaternion;
use micromath::vector::F32x3;

use crate::screen::{HEIGHT, WIDTH};

pub const EYE: Vec3 = Vec3::new(2.9, 2.5, 7.2);
/// The camera's axes: turned 24 degrees to the left, and 11 down.
const RIGHT: Vec3 = Vec3::new(0.9135, 0.0, -0.4067);
const UP: Vec3 = Vec3::new(-0.0776, 0.9816, -0.1743);
const AHEAD: Vec3 = Vec3::new(-0.3993, -0.1908, -0.8968);
/// The row that is straight ahead.
const HORIZON: f32 = 0.475 * HEIGHT as f32;
/// In pixels.
const FOCAL_LENGTH: f32 = 280.0;

/// The pixel that shows `point`.
pub fn project(point: Vec3) -> Point {
    let offset = point - EYE;
    let scale = FOCAL_LENGTH / offset.dot(AHEAD).max(0.5);
    let x = 0.5 * WIDTH as f32 + offset.dot(RIGHT) * scale;
    let y = HORIZON - offset.dot(UP) * scale;
    Point::new(x as i32, y as i32)
}

/// The direction from the eye through a pixel.
pub fn sight(x: i32, y: i32) -> Vec3 {
    let (x, y) = (x as f32 + 0.5 - 0.5 * WIDTH as f32, HORIZON - y as f32 - 0.5);
    AHEAD + (RIGHT * x + UP * y) * (1.0 / FOCAL_LENGTH)
}

/// A motion from the wall's coordinates.
#[derive(Clone, Copy)]
pub struct Pose {
    axes: [Vec3; 3],
    origin: Vec3,
}

impl Pose {
    pub const AT_REST: Self = Self {
        axes: [Vec3::new(1.0, 0.0, 0.0), Vec3::new(0.0, 1.0, 0.0), Vec3::new(0.0, 0.0, 1.0)],
        origin: Vec3::ZERO,
    };

    /// Turns and scales about `pivot`, and takes that to `position`.
    pub fn new(turn: Quaternion, scale: f32, pivot: Vec3, position: Vec3) -> Self {
        let axes = Self::AT_REST.axes.map(|Vec3 { x, y, z }| {
            let F32x3 { x, y, z } = turn.rotate(F32x3 { x, y, z });
            Vec3::new(x, y, z) * scale
        });
        Self { axes, origin: position - Self { axes, origin: Vec3::ZERO }.apply(pivot) }
    }

    pub fn apply(&self, point: impl Into<Vec3>) -> Vec3 {
        let (Vec3 { x, y, z }, [right, up, out]) = (point.into(), self.axes);
        self.origin + right * x + up * y + out * z
    }
}
