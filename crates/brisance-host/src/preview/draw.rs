//! Finds the triangle at each sample, and lights it.

use brisance::math::Vec3;
use rayon::prelude::*;

use super::camera::Camera;
use super::light::Lights;
use super::paint::{Paints, is_cut};
use super::raster;
use super::scene::Scene;
use crate::model::colours::{mix, times};
use crate::model::srgb::encode_srgb;

/// Samples along each side of a pixel.
const SAMPLES: usize = 3;
/// Rows of pixels that one thread draws at a time.
const BAND: usize = 16;
const NOTHING: u32 = u32::MAX;

const SUN: Vec3 = Vec3::new(0.72, 0.67, 0.58);
const SKY: Vec3 = Vec3::new(0.52, 0.56, 0.62);
const BOUNCE: Vec3 = Vec3::new(0.38, 0.36, 0.34);

pub(super) struct Studio<'a> {
    pub scene: Scene<'a>,
    pub camera: Camera,
    pub lights: Lights,
    pub paints: Paints,
}

/// What multiplies a surface's colour, and the highlight that is added to it.
#[derive(Clone, Copy, Default)]
struct Light {
    diffuse: Vec3,
    gloss: f32,
}

impl Studio<'_> {
    pub(super) fn draw(&self) -> Vec<[u8; 3]> {
        let Self { scene, camera, paints, .. } = self;
        let [width, height] = camera.size;
        let projected: Vec<Vec3> =
            scene.positions.iter().map(|&point| camera.project(point) * SAMPLES as f32).collect();
        let corners =
            |triangle: u32| scene.triangles[triangle as usize].map(|v| projected[v as usize]);

        let mut bands = vec![Vec::new(); height.div_ceil(BAND)];
        for triangle in 0..scene.triangles.len() as u32 {
            let [a, b, c] = corners(triangle).map(|corner| corner.y as usize / (BAND * SAMPLES));
            for band in
                bands.iter_mut().take(a.max(b).max(c).saturating_add(1)).skip(a.min(b).min(c))
            {
                band.push(triangle);
            }
        }
        let mut pixels = vec![[0; 3]; width * height];
        let bands = pixels.par_chunks_mut(BAND * width).zip(bands).enumerate();
        bands.for_each(|(band, (pixels, list))| {
            let (top, stride) = (band * BAND * SAMPLES, width * SAMPLES);
            let mut seen = vec![(0.0, NOTHING); stride * BAND * SAMPLES];
            for triangle in list {
                let opacity = paints.opacity(scene, triangle as usize);
                let hides = |x, y| {
                    opacity.as_ref().is_none_or(|opacity| {
                        let weights = self.weights(triangle as usize, self.ray(x, y));
                        opacity(weights) > threshold(x, y, scene.owner(triangle as usize).0.number)
                    })
                };
                raster::fill(corners(triangle), stride, &(top..top + BAND * SAMPLES), |x, y, z| {
                    let sample = &mut seen[(y - top) * stride + x];
                    if z > sample.0 && hides(x, y) {
                        *sample = (z, triangle);
                    }
                });
            }
            for (index, pixel) in pixels.iter_mut().enumerate() {
                let (x, y) = (index % width, band * BAND + index / width);
                let colour = self.pixel(x, y, |x, y| seen[(y - top) * stride + x].1);
                *pixel =
                    colour.to_array().map(|part| (encode_srgb(roll_off(part)) * 255.0 + 0.5) as u8);
            }
        });
        pixels
    }

    /// Colour is found at every sample, but light only once for each triangle in the pixel.
    fn pixel(&self, x: usize, y: usize, seen: impl Fn(usize, usize) -> u32) -> Vec3 {
        let mut lit = [(NOTHING, Light::default()); SAMPLES * SAMPLES];
        let (mut sum, mut misses) = (Vec3::ZERO, 0);
        for sample in 0..lit.len() {
            let (x, y) = (x * SAMPLES + sample % SAMPLES, y * SAMPLES + sample / SAMPLES);
            let triangle = seen(x, y);
            if triangle == NOTHING {
                misses += 1;
                continue;
            }
            let weights = self.weights(triangle as usize, self.ray(x, y));
            let known = lit.iter().find(|(known, _)| *known == triangle).map(|&(_, light)| light);
            let light = known.unwrap_or_else(|| self.light(triangle as usize, weights));
            lit[sample] = (triangle, light);
            let colour = self.paints.colour(&self.scene, triangle as usize, weights);
            sum += times(colour, light.diffuse) + SUN * light.gloss;
        }
        if misses > 0 {
            sum += self.backdrop(x as f32 + 0.5, y as f32 + 0.5) * misses as f32;
        }
        sum / lit.len() as f32
    }

    /// The ray through a sample.
    fn ray(&self, x: usize, y: usize) -> Vec3 {
        let [x, y] = [x, y].map(|at| (at as f32 + 0.5) / SAMPLES as f32);
        self.camera.ray(x, y)
    }

    /// Where a ray from the eye meets a triangle, as weights of its corners.
    fn weights(&self, triangle: usize, ray: Vec3) -> [f32; 3] {
        let [a, b, c] = self.scene.corners(triangle);
        let (to_eye, ab, ac) = (self.camera.eye() - a, b - a, c - a);
        let whole = ray.cross(ac).dot(ab);
        let [u, v] = [ray.cross(ac).dot(to_eye) / whole, to_eye.cross(ab).dot(ray) / whole];
        // Edge-on, the ray misses by rounding.
        let [u, v] = [u, v].map(|weight| if weight > 0.0 { weight.min(1.0) } else { 0.0 });
        let v = v.min(1.0 - u);
        [1.0 - u - v, u, v]
    }

    fn light(&self, triangle: usize, weights: [f32; 3]) -> Light {
        let ([a, b, c], (part, index)) = (self.scene.corners(triangle), self.scene.owner(triangle));
        let (surface, point) = (part.surface, a * weights[0] + b * weights[1] + c * weights[2]);
        let to_eye = (self.camera.eye() - point).normalized().unwrap_or_default();
        let face = (b - a).cross(c - a).normalized().unwrap_or(to_eye);
        let smooth = (!surface.normals.is_empty())
            .then(|| Vec3::from(mix(&surface.normals, surface.triangles[index], weights)));
        let normal =
            smooth.and_then(Vec3::normalized).filter(|n| n.dot(face) > 0.0).unwrap_or(face);

        let to_sun = self.lights.towards_sun();
        let facing = normal.dot(to_sun).max(0.0);
        let sun = if facing > 0.0 { self.lights.sun(point, face) } else { 0.0 };
        let (open, upwards) = (self.lights.sky(point, face), 0.5 + 0.5 * normal.y);
        // A lamp at the eye keeps the shape of what lies deep in a crack.
        let lamp = 0.16 * normal.dot(to_eye).max(0.0);
        let ambient = (SKY * upwards + BOUNCE * (1.0 - upwards)) * (0.2 + 0.8 * open);
        let diffuse = SUN * (sun * facing) + ambient + Vec3::new(lamp, lamp, lamp);
        if is_cut(surface, index) {
            return Light { diffuse, gloss: 0.0 };
        }
        let halfway = (to_sun + to_eye).normalized().unwrap_or_default();
        let highlight = 0.3 * sun * normal.dot(halfway).max(0.0).powi(70);
        let rim = 0.16 * open * (1.0 - normal.dot(to_eye).max(0.0)).powi(4);
        Light { diffuse, gloss: highlight + rim }
    }

    fn backdrop(&self, x: f32, y: f32) -> Vec3 {
        let down = y / self.camera.size[1] as f32;
        let (eye, ray) = (self.camera.eye(), self.camera.ray(x, y));
        let is_floor = ray.y < -1e-3 && eye.y > self.scene.floor;
        let lit = match is_floor {
            true => self.lights.floor(eye + ray * ((self.scene.floor - eye.y) / ray.y)),
            false => 1.0,
        };
        // The same step in brightness is a larger share of a dark colour.
        let fall = 0.7 - 0.6 * self.paints.backdrop.y;
        self.paints.backdrop * ((1.0 - fall * (1.0 - down)) * (0.25 + 0.75 * lit))
    }
}

/// The opacity at which a part hides a sample. A face that is half clear hides half of a pixel's
/// samples, and each part hides others, so that layers add up with no sorting.
fn threshold(x: usize, y: usize, part: usize) -> f32 {
    const COUNT: usize = SAMPLES * SAMPLES;
    let sample = y % SAMPLES * SAMPLES + x % SAMPLES;
    (((2 * sample + 4 * part) % COUNT) as f32 + 0.5) / COUNT as f32
}

/// Bends the brightest values down, so that highlights keep their shape.
fn roll_off(value: f32) -> f32 {
    const KNEE: f32 = 0.85;
    if value < KNEE { value } else { 1.0 - (1.0 - KNEE).powi(2) / (value + 1.0 - 2.0 * KNEE) }
}
