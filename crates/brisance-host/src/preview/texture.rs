//! Decoded images.

use std::io::Cursor;
use std::sync::LazyLock;

use brisance::math::Vec3;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::model::Image;
use crate::model::srgb::decode_srgb;

/// A few bytes of header can claim any size, so a larger image is not decoded.
const MOST_SIDE: usize = 8192;
/// A picture shows no more than this, so a larger image is thinned.
const KEPT_SIDE: usize = 2048;

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| decode_srgb(level as f32 / 255.0)));

/// What lies past an edge of an image.
#[derive(Clone, Copy)]
pub(super) enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

impl Wrap {
    fn apply(self, index: i64, count: usize) -> usize {
        let count = count as i64;
        (match self {
            _ if (0..count).contains(&index) => index,
            Self::Repeat => index.rem_euclid(count),
            Self::Mirror => index.rem_euclid(2 * count).min((-1 - index).rem_euclid(2 * count)),
            Self::Clamp => index.clamp(0, count - 1),
        }) as usize
    }
}

pub(super) struct Texture {
    width: usize,
    height: usize,
    texels: Vec<[u8; 3]>,
}

impl Texture {
    pub(super) fn decode(image: &Image) -> Option<Self> {
        let (width, height, bytes) = match image.media_type {
            "image/png" => decode_png(&image.bytes)?,
            "image/jpeg" => decode_jpeg(&image.bytes)?,
            _ => return None,
        };
        let channels = bytes.len().checked_div(width * height).filter(|&channels| channels > 0)?;
        let texel = |index: usize| match bytes[index * channels..][..channels] {
            [red, green, blue, ..] => [red, green, blue],
            _ => [bytes[index * channels]; 3],
        };
        let step = width.max(height).div_ceil(KEPT_SIDE);
        let row = |row: usize| (0..width).step_by(step).map(move |column| row * width + column);
        let texels = (0..height).step_by(step).flat_map(row).map(texel).collect();
        Some(Self { width: width.div_ceil(step), height: height.div_ceil(step), texels })
    }

    /// The linear colour at a UV, blended from four texels.
    pub(super) fn at(&self, [u, v]: [f32; 2], [wrap_u, wrap_v]: [Wrap; 2]) -> Vec3 {
        let place = |share: f32, count: usize| {
            let at = (share * count as f32 - 0.5).clamp(-1e9, 1e9);
            (at.floor() as i64, at - at.floor())
        };
        let ((column, right), (row, down)) = (place(u, self.width), place(v, self.height));
        let linear = &*LINEAR;
        let across = |row: i64| {
            let texels = &self.texels[wrap_v.apply(row, self.height) * self.width..];
            let texel = |at| texels[wrap_u.apply(at, self.width)].map(|x| linear[usize::from(x)]);
            Vec3::from(texel(column)) * (1.0 - right) + Vec3::from(texel(column + 1)) * right
        };
        across(row) * (1.0 - down) + across(row + 1) * down
    }
}

fn decode_png(bytes: &[u8]) -> Option<(usize, usize, Vec<u8>)> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok()?;
    let (width, height) = reader.info().size();
    if width.max(height) as usize > MOST_SIDE {
        return None;
    }
    let mut texels = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut texels).ok()?;
    texels.truncate(frame.buffer_size());
    Some((frame.width as usize, frame.height as usize, texels))
}

fn decode_jpeg(bytes: &[u8]) -> Option<(usize, usize, Vec<u8>)> {
    let options = DecoderOptions::default().set_max_width(MOST_SIDE).set_max_height(MOST_SIDE);
    let options = options.jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    let texels = decoder.decode().ok()?;
    let (width, height) = decoder.dimensions()?;
    Some((width, height, texels))
}
