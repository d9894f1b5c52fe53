//! The colour of a point of a surface, before it is lit.

use brisance::math::Vec3;

use super::Preview;
use super::scene::Scene;
use crate::job::INTERIOR;
use crate::model::colours::{AlphaMode, MIDDLE, Paint, WHITE, times};
use crate::model::srgb::encode_srgb;
use crate::model::{Palette, Surface, triangle_vector, widen};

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
    interior: Paint,
    pub backdrop: Vec3,
}

impl Paints {
    pub(super) fn new(scene: &Scene<'_>, palette: &Palette, preview: &Preview<'_>) -> Self {
        let materials = Paint::of_palette(palette, |_| true);
        let mut paints = Self { materials, interior: Paint::plain(WHITE), backdrop: WHITE };
        let surfaces = match preview.model {
            Some(model) => vec![&model.surface],
            None => scene.parts.iter().map(|part| part.surface).collect(),
        };
        let survey = paints.survey(&surfaces);
        let given = preview.interior_colour.map(Vec3::from);
        let texel =
            paints.interior_texel(preview).map(|texel| times(texel, given.unwrap_or(WHITE)));
        let own = palette.interior.and_then(|id| paints.materials.get(id));
        paints.interior = match (texel.or(given), own.filter(|own| !own.has_texture())) {
            (Some(colour), _) => Paint::plain(colour),
            (None, Some(own)) => own.clone(),
            (None, None) => Paint::plain(contrasting(CUTS, 0.42, &survey)),
        };
        paints.backdrop = contrasting(BACKDROPS, 0.3, &survey);
        paints
    }

    fn interior_texel(&self, preview: &Preview<'_>) -> Option<Vec3> {
        let uv = preview.interior_uv?;
        self.materials.get(preview.model?.main_textured()?)?.texel(uv)
    }

    /// The linear colour at these weights of a triangle's corners.
    pub(super) fn colour(&self, scene: &Scene<'_>, triangle: usize, weights: [f32; 3]) -> Vec3 {
        let (part, index) = scene.owner(triangle);
        if let Some(plain) = part.plain {
            return plain;
        }
        if is_cut(part.surface, index) {
            return self.interior.colour;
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
        let paint = match *part.surface.material_ids.get(index)? {
            INTERIOR => &self.interior,
            id => self.materials.get(id as usize)?,
        };
        (paint.alpha_mode != AlphaMode::Opaque).then_some(move |weights| {
            let alpha = paint.alpha_at(part.surface, index, weights);
            match paint.alpha_mode {
                AlphaMode::Mask(cutoff) => f32::from(alpha >= cutoff),
                // The clearest glass still shows its shape.
                _ if !paint.has_texture() => alpha.max(LEAST_OPACITY),
                _ => alpha,
            }
        })
    }

    fn outer_colour(&self, surface: &Surface, index: usize, weights: [f32; 3]) -> Vec3 {
        let paint = surface.material_ids.get(index).and_then(|&id| self.materials.get(id as usize));
        let bare = Paint::plain(if surface.colours.is_empty() { SLATE } else { WHITE });
        paint.unwrap_or(&bare).colour_at(surface, index, weights)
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
            let colour = || as_seen(self.outer_colour(surface, index, MIDDLE));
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
