//! The colour and the opacity that materials give to points of a surface.

use std::collections::HashMap;
use std::sync::Arc;

use brisance::math::Vec3;
use serde_json::Value;

use super::mapping::{CLAMP_TO_EDGE, MIRRORED_REPEAT, Mapping};
use super::texture::{Texture, Wrap};
use super::{Image, Material, Palette, Surface};

pub(crate) const WHITE: Vec3 = Vec3::new(1.0, 1.0, 1.0);
/// The weights of a triangle's corners at its middle.
pub(crate) const MIDDLE: [f32; 3] = [1.0 / 3.0; 3];

/// A material's base colour, with its texture decoded.
#[derive(Clone)]
pub(crate) struct Paint {
    pub colour: Vec3,
    alpha: f32,
    pub alpha_mode: AlphaMode,
    map: Option<Map>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum AlphaMode {
    Opaque,
    Blend,
    /// With the least alpha that shows.
    Mask(f32),
}

impl AlphaMode {
    pub fn of(material: &Material) -> Self {
        let cutoff = material.gltf.get("alphaCutoff").and_then(Value::as_f64).unwrap_or(0.5);
        match material.gltf.get("alphaMode").and_then(Value::as_str) {
            Some("BLEND") => Self::Blend,
            Some("MASK") => Self::Mask(cutoff as f32),
            _ => Self::Opaque,
        }
    }
}

#[derive(Clone)]
struct Map {
    texture: Arc<Texture>,
    wrap: [Wrap; 2],
    mapping: Mapping,
}

impl Paint {
    /// One for each material. Only those that are `wanted` get their textures.
    pub fn of_palette(palette: &Palette, wanted: impl Fn(&Material) -> bool) -> Vec<Self> {
        let mut textures = HashMap::<*const Image, _>::new();
        let mut map = |material: &Material| {
            let (image, _) = palette.base_colour_image(material).filter(|_| wanted(material))?;
            let decode = || Texture::decode(image).map(Arc::new);
            let texture = textures.entry(image).or_insert_with(decode).clone()?;
            let slot = material.colour_slot()?;
            let wrap = palette.wraps_of(slot).map(wrap);
            Some(Map { texture, wrap, mapping: Mapping::of(slot) })
        };
        let paint = |material: &Material| {
            let [red, green, blue, alpha] = material.base_colour();
            let colour = Vec3::new(red, green, blue);
            Self { colour, alpha, alpha_mode: AlphaMode::of(material), map: map(material) }
        };
        palette.materials.iter().map(paint).collect()
    }

    /// Stands for no material.
    pub fn plain(colour: Vec3) -> Self {
        Self { colour, alpha: 1.0, alpha_mode: AlphaMode::Opaque, map: None }
    }

    pub fn has_texture(&self) -> bool {
        self.map.is_some()
    }

    /// The colour at a point of the texture's image.
    pub fn texel(&self, uv: [f32; 2]) -> Option<Vec3> {
        self.map.as_ref().map(|map| map.texture.at(uv, map.wrap))
    }

    /// The linear colour at these weights of a triangle's corners.
    pub fn colour_at(&self, surface: &Surface, triangle: usize, weights: [f32; 3]) -> Vec3 {
        let corners = surface.triangles[triangle];
        let mut colour = self.colour;
        if !surface.colours.is_empty() {
            let [red, green, blue, _] = mix(&surface.colours, corners, weights);
            colour = times(colour, Vec3::new(red, green, blue));
        }
        let texel = self.uv(surface, corners, weights).and_then(|uv| self.texel(uv));
        texel.map_or(colour, |texel| times(colour, texel))
    }

    /// The alpha there, whatever the mode.
    pub fn alpha_at(&self, surface: &Surface, triangle: usize, weights: [f32; 3]) -> f32 {
        let corners = surface.triangles[triangle];
        let mut alpha = self.alpha;
        if !surface.colours.is_empty() {
            alpha *= mix(&surface.colours, corners, weights)[3];
        }
        let mapped = self.map.as_ref().zip(self.uv(surface, corners, weights));
        mapped.map_or(alpha, |(map, uv)| alpha * map.texture.alpha_at(uv, map.wrap))
    }

    fn uv(&self, surface: &Surface, corners: [u32; 3], weights: [f32; 3]) -> Option<[f32; 2]> {
        let mapping = self.map.as_ref()?.mapping;
        Some(mapping.apply(mix(surface.uvs.get(mapping.uv_set)?, corners, weights)))
    }
}

/// An attribute at these weights of three vertices.
pub(crate) fn mix<const N: usize>(
    values: &[[f32; N]],
    corners: [u32; 3],
    weights: [f32; 3],
) -> [f32; N] {
    let [a, b, c] = corners.map(|vertex| values[vertex as usize]);
    std::array::from_fn(|k| a[k] * weights[0] + b[k] * weights[1] + c[k] * weights[2])
}

pub(crate) fn times(a: Vec3, b: Vec3) -> Vec3 {
    Vec3::new(a.x * b.x, a.y * b.y, a.z * b.z)
}

fn wrap(mode: u64) -> Wrap {
    match mode {
        CLAMP_TO_EDGE => Wrap::Clamp,
        MIRRORED_REPEAT => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}
