//! The materials of cut faces, which are added to the model's own.

use std::collections::BTreeMap;

use brisance::math::Vec3;

use super::Kind;
use crate::model::colours::{AlphaMode, MIDDLE, Paint, WHITE};
use crate::model::srgb::{decode_srgb, encode_srgb};
use crate::model::{INTERIOR_NAME, Material, Model, Palette};

/// A point is translucent if its alpha is in this range. Below it, a texture cuts out a shape.
const TRANSLUCENT: std::ops::Range<f32> = 0.02..0.95;
const MOST_SWATCHES: usize = 24;
/// Colours within this distance in sRGB share a swatch.
const ALIKE: f32 = 0.08;

/// What cut faces look like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lining {
    Of(Kind),
    Glass { colour: Vec3, alpha: f32 },
    Swatch(Vec3),
}

/// For each material, the look of its cuts if light passes through most of its area.
pub(crate) fn of_transparent(model: &Model) -> Vec<Option<Lining>> {
    let Model { surface, palette, .. } = model;
    let is_blended = |material: &Material| AlphaMode::of(material) == AlphaMode::Blend;
    let may_be = |material: &Material| is_blended(material) || material.transmission() > 0.0;
    let paints = Paint::of_palette(palette, may_be);
    let clearness =
        |material: &Material| may_be(material).then(|| 1.0 - 0.75 * material.transmission());
    let clearness: Vec<_> = palette.materials.iter().map(clearness).collect();

    #[derive(Clone, Copy, Default)]
    struct Sums {
        area: f64,
        translucent: f64,
        colour: Vec3<f64>,
        alpha: f64,
    }
    let mut sums = vec![Sums::default(); paints.len()];
    for (triangle, id) in surface.material_ids.iter().map(|&id| id as usize).enumerate() {
        let Some(mut alpha) = clearness.get(id).copied().flatten() else { continue };
        let (paint, area, sums) = (&paints[id], surface.area_of(triangle), &mut sums[id]);
        if paint.alpha_mode == AlphaMode::Blend {
            alpha *= paint.alpha_at(surface, triangle, MIDDLE);
        }
        sums.area += area;
        if TRANSLUCENT.contains(&alpha) || alpha < TRANSLUCENT.end && !paint.has_texture() {
            sums.translucent += area;
            sums.colour += paint.colour_at(surface, triangle, MIDDLE).cast() * area;
            sums.alpha += f64::from(alpha) * area;
        }
    }
    let lining = |Sums { area, translucent, colour, alpha }| {
        // An edge is seen through more glass than a face is.
        let clear = 1.0 - (alpha / translucent).max(0.2) as f32;
        let glass =
            Lining::Glass { colour: (colour / translucent).cast(), alpha: 1.0 - clear * clear };
        (translucent > 0.5 * area).then_some(glass)
    };
    sums.into_iter().map(lining).collect()
}

/// The model's commonest colours, and for each triangle the index of the one nearest to its own.
pub(crate) fn swatches(model: &Model) -> (Vec<Lining>, Vec<u8>) {
    let surface = &model.surface;
    let (paints, bare) = (Paint::of_palette(&model.palette, |_| true), Paint::plain(WHITE));
    let colour = |triangle: usize| {
        let paint = surface.material_ids.get(triangle).and_then(|&id| paints.get(id as usize));
        paint.unwrap_or(&bare).colour_at(surface, triangle, MIDDLE)
    };
    let colours: Vec<Vec3> = (0..surface.triangles.len()).map(colour).collect();
    let seen = |colour: Vec3| Vec3::from(colour.to_array().map(encode_srgb));

    let mut bins = BTreeMap::<[u8; 3], (Vec3, f64)>::new();
    for (triangle, &colour) in colours.iter().enumerate() {
        let bin = seen(colour).to_array().map(|level| (level / ALIKE) as u8);
        bins.entry(bin).or_insert((colour, 0.0)).1 += surface.area_of(triangle);
    }
    let mut bins: Vec<_> = bins.into_values().collect();
    bins.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut chosen: Vec<(Vec3, Vec3)> = Vec::new();
    for (colour, _) in bins {
        let is_new = chosen.iter().all(|&(_, other)| (other - seen(colour)).length() >= ALIKE);
        if is_new && chosen.len() < MOST_SWATCHES {
            chosen.push((colour, seen(colour)));
        }
    }
    let nearest = |colour: Vec3| {
        let own = seen(colour);
        let distance = |&index: &usize| (chosen[index].1 - own).length_squared();
        (0..chosen.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0) as u8
    };
    let indices = colours.into_iter().map(nearest).collect();
    (chosen.into_iter().map(|(colour, _)| Lining::Swatch(colour)).collect(), indices)
}

impl Lining {
    /// Its id in the palette, to which it is added if it is new. The `main` one is named `interior`.
    pub(crate) fn add_to(self, palette: &mut Palette, is_main: bool) -> u32 {
        let material = self.material();
        let mut added = palette.linings.clone();
        if let Some(id) = added.find(|&id| palette.materials[id].gltf == material.gltf) {
            return id as u32;
        }
        let id = palette.materials.len();
        let start = if palette.linings.is_empty() { id } else { palette.linings.start };
        palette.linings = start..id + 1;
        palette.materials.push(material);
        if is_main {
            palette.materials[id].name = INTERIOR_NAME.into();
            palette.interior = Some(id);
        }
        id as u32
    }

    /// The look that a material of this name was made from, as far as the name tells.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let word = name.strip_prefix(INTERIOR_NAME)?.strip_prefix('_')?;
        let swatch = || {
            let [_, levels @ ..] =
                u32::from_str_radix(word, 16).ok().filter(|_| word.len() == 6)?.to_be_bytes();
            Some(Self::Swatch(levels.map(|level| decode_srgb(f32::from(level) / 255.0)).into()))
        };
        Kind::from_name(word).map(Self::Of).or_else(swatch)
    }

    pub(crate) fn material(self) -> Material {
        let name = |word: &str| format!("{INTERIOR_NAME}_{word}");
        match self {
            Self::Of(Kind::Glass) => {
                Material::glassy(name("glass"), Kind::Glass.traits().colour, 0.7)
            }
            Self::Of(kind) => Material::plain(name(kind.name()), kind.traits().colour),
            Self::Glass { colour, alpha } => Material::glassy(name("glass"), colour.into(), alpha),
            Self::Swatch(colour) => {
                let level = |linear: f32| (encode_srgb(linear) * 255.0 + 0.5) as u8;
                let [red, green, blue] = colour.to_array().map(level);
                Material::plain(name(&format!("{red:02x}{green:02x}{blue:02x}")), colour.into())
            }
        }
    }
}
