//! A sun and a sky, each with shadows.

use brisance::math::Vec3;
use rayon::prelude::*;

use super::camera::Axes;
use super::raster;
use super::scene::Scene;

const SUN_TEXELS: usize = 1024;
const SKY_TEXELS: usize = 256;
const FLOOR_TEXELS: usize = 160;
/// How far from the middle the floor has shadows.
const FLOOR_REACH: f32 = 2.4;
/// Steps of this many radians spread points evenly round a spiral.
const GOLDEN_ANGLE: f32 = 2.399_963;

pub(super) struct Lights {
    sun: Shadow,
    sky: Vec<Shadow>,
    /// The share of its light that the floor gets, row by row along Z.
    floor: Vec<f32>,
}

impl Lights {
    pub(super) fn new(scene: &Scene<'_>) -> Self {
        // Over the viewer's left shoulder.
        let sun = Axes::new(scene.view[0] - 0.75, if scene.view[1] < 0.0 { -0.5 } else { 0.8 });
        let count = if scene.triangles.len() < 1_000_000 { 32 } else { 12 };
        let sky = (0..count).into_par_iter().map(|index| {
            // From overhead to well under the horizon, whence the floor throws light back.
            let height = 1.0 - 1.6 * (index as f32 + 0.5) / count as f32;
            Shadow::new(scene, Axes::new(index as f32 * GOLDEN_ANGLE, height.asin()), SKY_TEXELS)
        });
        let (sun, sky) = (Shadow::new(scene, sun, SUN_TEXELS), sky.collect());
        let mut lights = Self { sun, sky, floor: Vec::new() };
        lights.floor = lights.shade_floor(scene.floor);
        lights
    }

    pub(super) fn towards_sun(&self) -> Vec3 {
        self.sun.axes.back()
    }

    /// The share of the sun that a point sees, on a face with this normal.
    pub(super) fn sun(&self, point: Vec3, face: Vec3) -> f32 {
        let at = self.sun.place(point + face * (3.5 * self.sun.texel()));
        let taps = [(-1.3, -0.5), (0.5, -1.3), (1.3, 0.5), (-0.5, 1.3)];
        taps.iter().map(|&(x, y)| self.sun.light(at + Vec3::new(x, y, 0.0))).sum::<f32>() / 4.0
    }

    /// The share of the sky over a face that a point sees.
    pub(super) fn sky(&self, point: Vec3, face: Vec3) -> f32 {
        let (mut seen, mut all) = (1e-3, 1e-3);
        for shadow in &self.sky {
            let weight = shadow.axes.back().dot(face);
            if weight > 0.0 {
                seen += weight * shadow.light(shadow.place(point + face * (1.6 * shadow.texel())));
                all += weight;
            }
        }
        seen / all
    }

    /// The share of its light that the floor gets at a point.
    pub(super) fn floor(&self, point: Vec3) -> f32 {
        let texel = |value: f32| (0.5 + 0.5 * value / FLOOR_REACH) * FLOOR_TEXELS as f32;
        let lit = blend(&self.floor, FLOOR_TEXELS, texel(point.x), texel(point.z), |lit| lit);
        let fade = (2.0 * (1.0 - point.x.hypot(point.z) / FLOOR_REACH)).clamp(0.0, 1.0);
        1.0 - (1.0 - lit) * fade * fade * (3.0 - 2.0 * fade)
    }

    /// Shadows from few directions have steps, so the floor's are blurred.
    fn shade_floor(&self, height: f32) -> Vec<f32> {
        const SIDE: usize = FLOOR_TEXELS;
        let along = |texel: usize| (2.0 * (texel as f32 + 0.5) / SIDE as f32 - 1.0) * FLOOR_REACH;
        let shade = |index: usize| {
            let point = Vec3::new(along(index % SIDE), height, along(index / SIDE));
            let up = Vec3::new(0.0, 1.0, 0.0);
            0.72 * self.sky(point, up) + 0.28 * self.sun(point, up)
        };
        let mut lit: Vec<f32> = (0..SIDE * SIDE).into_par_iter().map(shade).collect();
        // Each pass blurs the rows and makes them columns.
        for _ in 0..12 {
            let mean = |index: usize| {
                let (row, column) = (&lit[index % SIDE * SIDE..][..SIDE], index / SIDE);
                (row[column.saturating_sub(1)] + row[column] + row[(column + 1).min(SIDE - 1)])
                    / 3.0
            };
            lit = (0..SIDE * SIDE).map(mean).collect();
        }
        lit
    }
}

/// How near the scene comes to a far light, for each texel of a square that holds the unit sphere.
struct Shadow {
    axes: Axes,
    side: usize,
    nearest: Vec<f32>,
}

impl Shadow {
    fn new(scene: &Scene<'_>, axes: Axes, side: usize) -> Self {
        let mut shadow = Self { axes, side, nearest: vec![f32::MIN; side * side] };
        let placed: Vec<Vec3> = scene.positions.iter().map(|&point| shadow.place(point)).collect();
        for triangle in &scene.triangles {
            let corners = triangle.map(|vertex| placed[vertex as usize]);
            raster::fill(corners, side, &(0..side), |column, row, z| {
                let nearest = &mut shadow.nearest[row * side + column];
                *nearest = nearest.max(z);
            });
        }
        shadow
    }

    fn texel(&self) -> f32 {
        2.05 / self.side as f32
    }

    fn place(&self, point: Vec3) -> Vec3 {
        let (Vec3 { x, y, z }, middle) = (self.axes.measure(point), 0.5 * self.side as f32);
        Vec3::new(middle + x / self.texel(), middle - y / self.texel(), z)
    }

    fn light(&self, at: Vec3) -> f32 {
        blend(&self.nearest, self.side, at.x, at.y, |nearest| f32::from(u8::from(at.z >= nearest)))
    }
}

/// Blends `value` of the four texels around a place in a square map. It is 1 off the map.
#[inline]
fn blend(map: &[f32], side: usize, x: f32, y: f32, value: impl Fn(f32) -> f32) -> f32 {
    let (x, y, inside) = (x - 0.5, y - 0.5, 0.0..(side - 1) as f32);
    if !(inside.contains(&x) && inside.contains(&y)) {
        return 1.0;
    }
    let (column, row) = (x as usize, y as usize);
    let (right, down) = (x - column as f32, y - row as f32);
    let across = |at: usize| value(map[at]) * (1.0 - right) + value(map[at + 1]) * right;
    across(row * side + column) * (1.0 - down) + across((row + 1) * side + column) * down
}
