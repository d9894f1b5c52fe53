//! The colour of a point of a surface, before it is lit.

use std::collections::HashMap;
use std::sync::Arc;

use brisance::math::Vec3;
use serde_json::Value;

use super::Preview;
use super::scene::Scene;
use super::texture::{Texture, Wrap};
use crate::job::INTERIOR;
use crate::model::mapping::{CLAMP_TO_EDGE, MIRRORED_REPEAT, Mapping};
use crate::model::srgb::encode_srgb;
use crate::model::{Image, Material, Palette, Surface, triangle_vector, widen};

const WHITE: Vec3 = Vec3::new(1.0, 1.0, 1.0);
/// For a model with no colour of its own.
const SLATE: Vec3 = Vec3::new(0.2, 0.29, 0.42);
const LEAST_OPACITY: f32 = 0.25;
/// Pale, or dark behind a pale model.
const BACKDROPS: [[f32; 3]; 2] = [[0.84, 0.85, 0.87], [0.085, 0.092, 0.105]];
/// For cut faces: terracotta, cream or teal.
const CUTS: [[f32; 3]; 3] = [[0.86, 0.3, 0.09], [0.95, 0.84, 0.55], [0.03, 0.55, 0.5]];
/// For loose groups, in turn.
const TINTS: [[f32; 3]; 6] = [
    [0.8, 0.12, 0.08],
    [0.06, 0.36, 0.85],
    [0.9, 0.62, 0.04],
    [0.08, 0.55, 0.2],
    [0.48, 0.16, 0.72],
    [0.03, 0.6, 0.62],
];

pub(super) struct Paints {
    materials: Vec<Paint>,
    interior: Vec3,
    pub backdrop: Vec3,
}

struct Paint {
    colour: Vec3,
    alpha: f32,
    alpha_mode: AlphaMode,
    map: Option<Map>,
}

#[derive(Clone, Copy, PartialEq)]
enum AlphaMode {
    Opaque,
    Blend,
    /// With the least alpha that shows.
    Mask(f32),
}

impl AlphaMode {
    fn of(material: &Material) -> Self {
        let cutoff = material.gltf.get("alphaCutoff").and_then(Value::as_f64).unwrap_or(0.5);
        match material.gltf.get("alphaMode").and_then(Value::as_str) {
            Some("BLEND") => Self::Blend,
            Some("MASK") => Self::Mask(cutoff as f32),
            _ => Self::Opaque,
        }
    }
}

struct Map {
    texture: Arc<Texture>,
    wrap: [Wrap; 2],
    mapping: Mapping,
}

impl Map {
    fn uv(&self, surface: &Surface, corners: [u32; 3], weights: [f32; 3]) -> Option<[f32; 2]> {
        Some(self.mapping.apply(mix(surface.uvs.get(self.mapping.uv_set)?, corners, weights)))
    }
}

impl Paints {
    pub(super) fn new(scene: &Scene<'_>, palette: &Palette, preview: &Preview<'_>) -> Self {
        let mut textures = HashMap::<*const Image, _>::new();
        let mut map = |material: &Material| {
            let (image, _) = palette.base_colour_image(material)?;
            let decode = || Texture::decode(image).map(Arc::new);
            let texture = textures.entry(image).or_insert_with(decode).clone()?;
            let slot = material.colour_slot()?;
            Some(Map {
                texture,
                wrap: palette.wraps_of(slot).map(wrap),
                mapping: Mapping::of(slot),
            })
        };
        let paint = |material: &Material| {
            let [red, green, blue, alpha] = material.base_colour();
            let colour = Vec3::new(red, green, blue);
            Paint { colour, alpha, alpha_mode: AlphaMode::of(material), map: map(material) }
        };
        let materials = palette.materials.iter().map(paint).collect();
        let mut paints = Self { materials, interior: WHITE, backdrop: WHITE };
        let surfaces = match preview.model {
            Some(model) => vec![&model.surface],
            None => scene.parts.iter().map(|part| part.surface).collect(),
        };
        let survey = paints.survey(&surfaces);
        let given = preview.interior_colour.map(Vec3::from);
        let texel =
            paints.interior_texel(preview).map(|texel| times(texel, given.unwrap_or(WHITE)));
        paints.interior = texel.or(given).unwrap_or_else(|| contrasting(CUTS, 0.42, &survey));
        paints.backdrop = contrasting(BACKDROPS, 0.3, &survey);
        paints
    }

    fn interior_texel(&self, preview: &Preview<'_>) -> Option<Vec3> {
        let uv = preview.interior_uv?;
        let map = self.materials.get(preview.model?.main_textured()?)?.map.as_ref()?;
        Some(map.texture.at(uv, map.wrap))
    }

    /// The linear colour at these weights of a triangle's corners.
    pub(super) fn colour(&self, scene: &Scene<'_>, triangle: usize, weights: [f32; 3]) -> Vec3 {
        let (part, index) = scene.owner(triangle);
        if let Some(plain) = part.plain {
            return plain;
        }
        if is_cut(part.surface, index) {
            return self.interior;
        }
        let colour = self.outer_colour(part.surface, index, weights);
        part.tint.map_or(colour, |tint| colour * 0.4 + Vec3::from(TINTS[tint % TINTS.len()]) * 0.6)
    }

    /// How much a triangle hides at given weights of its corners. `None` if it is opaque.
    pub(super) fn opacity(
        &self,
        scene: &Scene<'_>,
        triangle: usize,
    ) -> Option<impl Fn([f32; 3]) -> f32> {
        let (part, index) = scene.owner(triangle);
        let (surface, corners) = (part.surface, part.surface.triangles[index]);
        let paint = self.materials.get(*surface.material_ids.get(index)? as usize)?;
        (paint.alpha_mode != AlphaMode::Opaque).then_some(move |weights| {
            let mut alpha = paint.alpha;
            if !surface.colours.is_empty() {
                alpha *= mix(&surface.colours, corners, weights)[3];
            }
            if let Some(map) = &paint.map
                && let Some(uv) = map.uv(surface, corners, weights)
            {
                alpha *= map.texture.alpha_at(uv, map.wrap);
            }
            match paint.alpha_mode {
                AlphaMode::Mask(cutoff) => f32::from(alpha >= cutoff),
                // The clearest glass still shows its shape.
                _ if paint.map.is_none() => alpha.max(LEAST_OPACITY),
                _ => alpha,
            }
        })
    }

    fn outer_colour(&self, surface: &Surface, index: usize, weights: [f32; 3]) -> Vec3 {
        let corners = surface.triangles[index];
        let paint = surface.material_ids.get(index).and_then(|&id| self.materials.get(id as usize));
        let mut colour = paint.map_or(SLATE, |paint| paint.colour);
        if !surface.colours.is_empty() {
            let [red, green, blue, _] = mix(&surface.colours, corners, weights);
            colour =
                times(if paint.is_some() { colour } else { WHITE }, Vec3::new(red, green, blue));
        }
        if let Some(map) = paint.and_then(|paint| paint.map.as_ref())
            && let Some(uv) = map.uv(surface, corners, weights)
        {
            colour = times(colour, map.texture.at(uv, map.wrap));
        }
        colour
    }

    /// The colours, in sRGB, and the areas of some of the outer triangles.
    fn survey(&self, surfaces: &[&Surface]) -> Vec<(Vec3, f64)> {
        let count: usize = surfaces.iter().map(|surface| surface.triangles.len()).sum();
        let all = surfaces
            .iter()
            .flat_map(|&surface| (0..surface.triangles.len()).map(move |index| (surface, index)));
        let look = |(surface, index): (&Surface, usize)| {
            let corners =
                surface.triangles[index].map(|vertex| widen(surface.positions[vertex as usize]));
            let colour = || as_seen(self.outer_colour(surface, index, [1.0 / 3.0; 3]));
            (!is_cut(surface, index)).then(|| (colour(), triangle_vector(corners).length()))
        };
        all.step_by(count / 4000 + 1).filter_map(look).collect()
    }
}

/// The first choice that is `near` to little of the surveyed surface, or else to the least of it.
fn contrasting<const N: usize>(choices: [[f32; 3]; N], near: f32, survey: &[(Vec3, f64)]) -> Vec3 {
    let little = 0.12 * survey.iter().map(|(_, area)| area).sum::<f64>();
    let clash = |choice: Vec3| {
        let seen = as_seen(choice);
        let alike = survey.iter().filter(|&&(colour, _)| (colour - seen).length() < near);
        alike.map(|(_, area)| area).sum::<f64>().max(little)
    };
    let best = choices.map(Vec3::from).into_iter().min_by(|&a, &b| clash(a).total_cmp(&clash(b)));
    best.unwrap_or(WHITE)
}

fn as_seen(colour: Vec3) -> Vec3 {
    colour.to_array().map(encode_srgb).into()
}

pub(super) fn is_cut(surface: &Surface, triangle: usize) -> bool {
    surface.material_ids.get(triangle) == Some(&INTERIOR)
}

/// An attribute at these weights of three vertices.
pub(super) fn mix<const N: usize>(
    values: &[[f32; N]],
    corners: [u32; 3],
    weights: [f32; 3],
) -> [f32; N] {
    let [a, b, c] = corners.map(|vertex| values[vertex as usize]);
    std::array::from_fn(|k| a[k] * weights[0] + b[k] * weights[1] + c[k] * weights[2])
}

pub(super) fn times(a: Vec3, b: Vec3) -> Vec3 {
    Vec3::new(a.x * b.x, a.y * b.y, a.z * b.z)
}

fn wrap(mode: u64) -> Wrap {
    match mode {
        CLAMP_TO_EDGE => Wrap::Clamp,
        MIRRORED_REPEAT => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}
