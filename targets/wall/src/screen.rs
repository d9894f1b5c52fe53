//! A frame buffer of a byte a pixel, and the brushes that embedded-graphics fills shapes with.

use core::convert::Infallible;

use brisance::math::Vec3;
use embedded_graphics::pixelcolor::Gray8;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;

use crate::view;

pub const WIDTH: usize = 256;
pub const HEIGHT: usize = 160;

/// The palette is ramps of sixteen shades. These are their first entries.
pub const SKY: u8 = 0x00;
pub const GROUND: u8 = 0x10;
const SHADED_GROUND: u8 = 0x20;
const BRICK: u8 = 0x30;
const MORTAR: u8 = 0x60;
pub const INTERIOR: u8 = 0x70;
pub const FIRE: u8 = 0x80;
pub const GREY: u8 = 0x90;

const RAMPS: [[[u8; 3]; 2]; 10] = [
    [[250, 214, 170], [96, 150, 205]],
    [[112, 128, 92], [214, 200, 160]],
    [[66, 80, 72], [140, 138, 126]],
    [[52, 24, 28], [214, 100, 68]],
    [[46, 22, 28], [188, 80, 60]],
    [[56, 30, 30], [226, 124, 80]],
    [[56, 48, 54], [222, 204, 180]],
    [[72, 52, 52], [255, 222, 164]],
    [[232, 80, 16], [255, 255, 200]],
    [[22, 20, 28], [240, 240, 240]],
];

pub static PALETTE: [[u8; 3]; 256] = {
    let mut palette = [[0; 3]; 256];
    let mut index = 0;
    while index < 16 * 3 * RAMPS.len() {
        let (entry, channel) = (index / 3, index % 3);
        let ([dark, light], shade) = (RAMPS[entry / 16], entry % 16);
        let blend = dark[channel] as usize * (15 - shade) + light[channel] as usize * shade;
        palette[entry][channel] = (blend / 15) as u8;
        index += 1;
    }
    palette
};

/// How a shape's colour becomes pixels.
#[derive(Clone, Copy)]
pub enum Brush {
    /// The colour is the palette entry.
    Flat,
    /// Darkens the ground, once.
    Shadow,
    /// Brickwork, in the shade that the colour gives. The line of sight's products with these are
    /// the texture's coordinates, homogeneous.
    Bricks([Vec3; 3]),
}

impl Brush {
    /// Brickwork for a triangle that is at `placed` now, and was at `rest` in the whole wall.
    pub fn bricks(placed: [Vec3; 3], rest: [Vec3; 3]) -> Self {
        let [a, b, c] = placed.map(|corner| corner - view::EYE);
        let weights = [b.cross(c), c.cross(a), a.cross(b)];
        let blend = |value: fn(Vec3) -> f32| {
            weights.iter().zip(rest).fold(Vec3::ZERO, |sum, (&weight, at)| sum + weight * value(at))
        };
        let is_end = rest.iter().all(|at| (at.x - rest[0].x).abs() < 1e-3);
        let along: fn(Vec3) -> f32 =
            if is_end { |at| at.z * 2.4 + 8.5 } else { |at| at.x * 2.4 + 8.2 };
        // In bricks, and kept above zero so that a cast rounds down.
        Self::Bricks([blend(along), blend(|at| at.y * 5.0 + 1.5), blend(|_| 1.0)])
    }
}

pub struct Screen<'a> {
    pixels: &'a mut [u8],
    pub brush: Brush,
}

impl<'a> Screen<'a> {
    pub fn new(pixels: &'a mut [u8]) -> Self {
        Self { pixels, brush: Brush::Flat }
    }

    pub fn pixels(&mut self) -> &mut [u8] {
        self.pixels
    }

    pub fn rows(&mut self) -> impl Iterator<Item = (&mut [u8], i32)> {
        self.pixels.chunks_exact_mut(WIDTH).zip(0..)
    }

    fn span(&mut self, y: i32, from: i32, to: i32, colour: u8) {
        let (from, to) = (from.max(0), to.min(WIDTH as i32));
        if from >= to || !(0..HEIGHT as i32).contains(&y) {
            return;
        }
        let row = &mut self.pixels[y as usize * WIDTH..][from as usize..to as usize];
        match self.brush {
            Brush::Flat => row.fill(colour),
            Brush::Shadow => {
                let lit = row.iter_mut().filter(|pixel| **pixel & 0xf0 == GROUND);
                lit.for_each(|pixel| *pixel += SHADED_GROUND - GROUND);
            }
            Brush::Bricks([u, v, w]) => {
                let seen = |sight: Vec3| Vec3::new(u.dot(sight), v.dot(sight), w.dot(sight));
                let mut at = seen(view::sight(from, y));
                let step = seen(view::sight(1, 0) - view::sight(0, 0));
                for pixel in row {
                    *pixel = brickwork(at.x / at.z, at.y / at.z) + colour;
                    at += step;
                }
            }
        }
    }
}

/// The ramp at a place on the wall, measured in bricks.
fn brickwork(along: f32, up: f32) -> u8 {
    let up = (up * 16.0) as u32;
    let along = ((along * 16.0) as u32).wrapping_add(up / 16 % 2 * 8);
    if up % 16 < 3 || along % 16 < 1 {
        return MORTAR;
    }
    let hash = (along / 16).wrapping_add((up / 16).wrapping_mul(37)).wrapping_mul(0x9e37_79b1);
    BRICK + 16 * ((hash >> 20) % 3) as u8
}

impl OriginDimensions for Screen<'_> {
    fn size(&self) -> Size {
        Size::new(WIDTH as u32, HEIGHT as u32)
    }
}

impl DrawTarget for Screen<'_> {
    type Color = Gray8;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Gray8>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(Point { x, y }, colour) in pixels {
            self.span(y, x, x + 1, colour.luma());
        }
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, colour: Gray8) -> Result<(), Infallible> {
        for y in area.rows() {
            self.span(y, area.columns().start, area.columns().end, colour.luma());
        }
        Ok(())
    }
}
