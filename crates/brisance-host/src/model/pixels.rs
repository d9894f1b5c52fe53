//! Decoding and encoding images.

use std::io::Cursor;

use image::codecs::png::PngEncoder;
use image::{DynamicImage, ImageFormat, ImageReader, Limits, RgbaImage};

use super::Image;

/// A few bytes of header can claim any size, so a larger image is not decoded.
pub(crate) const MOST_SIDE: u32 = 8192;

/// How much decoding and making of images one model may ask for. A small file can name the same
/// large image in thousands of ways.
#[derive(Default)]
pub(crate) struct Budget {
    pixels: u64,
    bytes: usize,
}

impl Budget {
    const MOST_PIXELS: u64 = 32 * (MOST_SIDE as u64).pow(2);
    const MOST_BYTES: usize = 500_000_000;

    pub(crate) fn is_spent(&self) -> bool {
        self.pixels >= Self::MOST_PIXELS || self.bytes >= Self::MOST_BYTES
    }

    pub(crate) fn count_pixels(&mut self, pixels: &RgbaImage) {
        self.pixels += pixels.pixels().len() as u64;
    }

    pub(crate) fn count_bytes(&mut self, made: &Image) {
        self.bytes += made.bytes.len();
    }
}

impl Image {
    /// `None` if it is damaged, empty, too large, or of a kind that is not decoded.
    pub(crate) fn decode(&self) -> Option<RgbaImage> {
        let format = ImageFormat::from_extension(self.extension)?;
        let mut reader = ImageReader::with_format(Cursor::new(self.bytes.as_slice()), format);
        let mut limits = Limits::default();
        limits.max_image_width = Some(MOST_SIDE);
        limits.max_image_height = Some(MOST_SIDE);
        reader.limits(limits);
        Some(reader.decode().ok()?.into_rgba8()).filter(|pixels| !pixels.is_empty())
    }

    /// A PNG file, with no alpha channel if it is opaque.
    pub(crate) fn encode(name: String, pixels: impl Into<DynamicImage>) -> Self {
        let mut pixels = pixels.into();
        if pixels.as_rgba8().is_some_and(is_opaque) {
            pixels = pixels.into_rgb8().into();
        }
        let mut bytes = Vec::new();
        let encoder = PngEncoder::new(&mut bytes);
        pixels.write_with_encoder(encoder).expect("decoded pixels encode into memory");
        Self { name, media_type: "image/png", extension: "png", bytes }
    }
}

pub(crate) fn is_opaque(pixels: &RgbaImage) -> bool {
    pixels.pixels().all(|pixel| pixel[3] == u8::MAX)
}
