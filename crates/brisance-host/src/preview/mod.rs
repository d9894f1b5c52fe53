//! Exploded views, drawn without a GPU or a window.
//!
//! `scene` moves the pieces apart, `light` draws their depth from a sun and from all over the sky,
//! and `draw` looks through a `camera` at nine samples a pixel, coloured by `paint`.

mod camera;
mod draw;
mod light;
mod paint;
mod raster;
mod scale;
mod scene;
mod sheet;

use std::io::{self, Write};

pub use sheet::{Sheet, SheetTooLarge};

use crate::model::{Model, Palette, Surface};
use scale::Scale;

/// How to draw pieces: shaded, textured and moved apart over a floor, with Y up.
///
/// Cut faces, which have the material id [`INTERIOR`](crate::job::INTERIOR), get a plain colour that
/// stands out from the rest, unless the model has a material for them. Opacity shows. KTX2, AVIF, DDS and EXR textures are left out.
///
/// ```
/// use brisance_host::model::{Palette, Surface};
/// use brisance_host::preview::Preview;
///
/// let corners = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// let piece = Surface::new(corners, vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]);
/// let mut png = Vec::new();
/// Preview::new().size(64, 48).render(&[&piece], &Palette::default()).write_png(&mut png)?;
/// assert!(png.starts_with(b"\x89PNG"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Preview<'a> {
    size: Option<[u32; 2]>,
    explode: Option<f32>,
    view: Option<[f32; 2]>,
    interior_colour: Option<[f32; 3]>,
    interior_uv: Option<[f32; 2]>,
    model: Option<&'a Model>,
    groups: &'a [u32],
    anchored: &'a [bool],
    stresses: &'a [Option<f32>],
}

impl<'a> Preview<'a> {
    /// The most pixels along a side.
    pub const MAX_SIDE: u32 = 8192;

    /// 1200 × 900 pixels, with a view and a spacing that suit the model.
    pub fn new() -> Self {
        Self::default()
    }

    /// The size in pixels. Each side is brought between 1 and [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: Some([width, height].map(|side| side.clamp(1, Self::MAX_SIDE))), ..self }
    }

    /// How far pieces move, as a share of their distance from the middle: from 0, not at all, to 100.
    pub fn explode(self, share: f32) -> Self {
        Self { explode: (!share.is_nan()).then(|| share.clamp(0.0, 100.0)), ..self }
    }

    /// Where the eye is, in degrees: round from +Z towards +X, and up from the horizon.
    pub fn view(self, round: f32, up: f32) -> Self {
        Self { view: (round.is_finite() && up.is_finite()).then_some([round, up]), ..self }
    }

    /// The colour of cut faces, as linear red, green and blue from 0 to 1.
    pub fn interior_colour(self, colour: [f32; 3]) -> Self {
        Self { interior_colour: Some(colour), ..self }
    }

    /// The model that the pieces came from. The colours of cut faces and of the backdrop are then
    /// chosen from it, and so are the same however it is cut.
    pub fn model(self, model: &'a Model) -> Self {
        Self { model: Some(model), ..self }
    }

    /// Colours cut faces from this point of the main colour texture of the [`model`](Self::model),
    /// if it has one, times any [`interior_colour`](Self::interior_colour).
    pub fn interior_uv(self, uv: [f32; 2]) -> Self {
        Self { interior_uv: Some(uv), ..self }
    }

    /// The group of each surface. A group moves as one, and is tinted to tell it from the others.
    /// A surface past the end of the list is in group 0.
    pub fn groups(self, groups: &'a [u32]) -> Self {
        Self { groups, ..self }
    }

    /// For each group, whether it stays in its place, untinted.
    pub fn anchored(self, anchored: &'a [bool]) -> Self {
        Self { anchored, ..self }
    }

    /// Colours each surface by its stress in pascals, and grey if it has none. A picture of at least
    /// 300 × 200 pixels gets a scale at its right.
    pub fn stresses(self, stresses: &'a [Option<f32>]) -> Self {
        Self { stresses, ..self }
    }

    /// Draws the surfaces, whose material ids refer to `palette`.
    ///
    /// # Panics
    /// If a surface has an index out of range or an attribute list of the wrong length.
    pub fn render(&self, surfaces: &[&Surface], palette: &Palette) -> Picture {
        let size = self.size.unwrap_or([1200, 900]);
        let scene = scene::Scene::new(surfaces, self);
        let strip = if self.stresses.is_empty() { 0 } else { Scale::strip_width(size) };
        let camera = camera::Camera::new(&scene, [size[0] - strip, size[1]]);
        let [width, height] = camera.size;
        let lights = light::Lights::new(&scene);
        let paints = paint::Paints::new(&scene, palette, self);
        let mut pixels = draw::Studio { scene, camera, lights, paints }.draw();
        if strip > 0 {
            let scale = Scale::of(self.stresses).strip(strip as usize, height);
            let rows = pixels.chunks(width).zip(scale.chunks(strip as usize));
            pixels = rows.flat_map(|(left, right)| [left, right]).flatten().copied().collect();
        }
        Picture { size, pixels }
    }
}

/// A finished picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    size: [u32; 2],
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// The width and the height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Red, green and blue in sRGB, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 3]] {
        &self.pixels
    }

    /// Writes a PNG file.
    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}
