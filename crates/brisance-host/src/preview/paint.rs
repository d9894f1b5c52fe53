//! The colour of a point of a surface, before it is lit.

use std::collections::HashMap;
use std::sync::Arc;

use brisance::math::Vec3;
use serde_json::Value;

use super::Preview;
use super::scene::Scene;
use super::texture::{Texture, Wrap};
use crate::job::INTERIOR;
use crate::model::srgb::encode_srgb;
use crate::model::{Image, Material, Palette, Surface, triangle_vector, widen};

const WHITE: Vec3 = Vec3::new(1.0, 1.0, 1.0);
/// For a model with no colour of its own.
const SLATE: Vec3 = Vec3::new(0.2, 0.29, 0.42);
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
    map: Option<Map>,
}

struct Map {
    texture: Arc<Texture>,
    uv_set: usize,
    wrap: [Wrap; 2],
    /// `KHR_texture_transform`, as the rows that give u and v.
    transform: [Vec3; 2],
}

impl Paints {
    pub(super) fn new(scene: &Scene<'_>, palette: &Palette, preview: &Preview<'_>) -> Self {
        let mut textures = HashMap::<*const Image, _>::new();
        let mut map = |material: &Material| {
            let (image, uv_set) = palette.base_colour_image(material)?;
            let decode = || Texture::decode(image).map(Arc::new);
            let texture = textures.entry(image).or_insert_with(decode).clone()?;
            let slot = material.colour_slot()?;
            Some(Map { texture, uv_set, wrap: wrap(palette, slot), transform: transform(slot) })
        };
        let paint = |material: &Material| {
            let [red, green, blue, _] = material.base_colour();
            Paint { colour: Vec3::new(red, green, blue), map: map(material) }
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
            && let Some(uvs) = surface.uvs.get(map.uv_set)
        {
            let [u, v] = mix(uvs, corners, weights);
            let uv = map.transform.map(|row| row.dot(Vec3::new(u, v, 1.0)));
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

fn wrap(palette: &Palette, slot: &Value) -> [Wrap; 2] {
    let sampler = || {
        let texture = palette.textures.get(slot["index"].as_u64()? as usize)?;
        palette.samplers.get(texture.get("sampler")?.as_u64()? as usize)
    };
    ["wrapS", "wrapT"].map(|key| match sampler().and_then(|sampler| sampler.get(key)?.as_u64()) {
        Some(33071) => Wrap::Clamp,
        Some(33648) => Wrap::Mirror,
        _ => Wrap::Repeat,
    })
}

fn transform(slot: &Value) -> [Vec3; 2] {
    let given = &slot["extensions"]["KHR_texture_transform"];
    let pair = |key: &str, usual| [0, 1].map(|k| given[key][k].as_f64().unwrap_or(usual) as f32);
    let ([x, y], [wide, high]) = (pair("offset", 0.0), pair("scale", 1.0));
    let (sin, cos) = (given["rotation"].as_f64().unwrap_or(0.0) as f32).sin_cos();
    [Vec3::new(cos * wide, sin * high, x), Vec3::new(-sin * wide, cos * high, y)]
}
