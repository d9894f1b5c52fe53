//! Decoded images.

use std::sync::LazyLock;

use brisance::math::Vec3;

use super::Image;
use super::srgb::decode_srgb;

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
    texels: Vec<[u8; 4]>,
}

impl Texture {
    pub(super) fn decode(image: &Image) -> Option<Self> {
        let pixels = image.decode()?;
        let (width, height) = (pixels.width() as usize, pixels.height() as usize);
        let texel = |index: usize| pixels.as_chunks().0[index];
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
            let texel = |at| {
                let [red, green, blue, _] = texels[wrap_u.apply(at, self.width)];
                [red, green, blue].map(|level| linear[usize::from(level)])
            };
            Vec3::from(texel(column)) * (1.0 - right) + Vec3::from(texel(column + 1)) * right
        };
        across(row) * (1.0 - down) + across(row + 1) * down
    }

    /// The alpha of the texel at a UV.
    pub(super) fn alpha_at(&self, [u, v]: [f32; 2], [wrap_u, wrap_v]: [Wrap; 2]) -> f32 {
        let place =
            |share: f32, count: usize| (share * count as f32).clamp(-1e9, 1e9).floor() as i64;
        let column = wrap_u.apply(place(u, self.width), self.width);
        let row = wrap_v.apply(place(v, self.height), self.height);
        f32::from(self.texels[row * self.width + column][3]) / 255.0
    }
}
