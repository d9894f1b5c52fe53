//! The nearest glTF material to an MTL one, with the PBR extension's statements.
//!
//! Where the format is silent this follows Blender's importer: `Ns = 1000 (1 - roughness)²`, a `Ks`
//! of 0.5 is the usual highlight, and a mirror's `Ka` is its metalness.

use std::collections::HashMap;
use std::f64::consts::TAU;

use serde_json::{Map, Value, json};

use super::compose::{Composer, Layer, Placement};
use crate::model::mapping::{CLAMP_TO_EDGE, TEXTURE_TRANSFORM, flip};
use crate::model::to_mtl::SHEEN_ROUGHNESS;
use crate::model::{Channel, Image, Material, MtlStatement, Palette};
use crate::read::error::quoted;
use crate::read::reading::Reading;
use crate::read::translate::object;

const COLOURS: [Channel; 3] = [Channel::Red, Channel::Green, Channel::Blue];
const NORMAL_MAPS: [&str; 3] = ["norm", "map_Kn", "map_normal"];
const BUMP_MAPS: [&str; 2] = ["map_Bump", "bump"];
/// Statements that are translated whenever they are there, or that only tune a ray tracer.
const UNDERSTOOD: [&str; 20] = [
    "Ka",
    "Kd",
    "Ks",
    "Ke",
    "Ns",
    "Ni",
    "d",
    "Tr",
    "Tf",
    "illum",
    "Pr",
    "Pm",
    "Ps",
    "Pc",
    "Pcr",
    "aniso",
    "anisor",
    "sharpness",
    "map_aat",
    "Km",
];

/// The palette of materials whose statements refer to the composer's images.
pub(super) fn palette(
    materials: Vec<(&str, Vec<MtlStatement>)>,
    composer: Composer,
    reading: &mut Reading,
) -> Palette {
    let mut shared = Shared { composer, ..Shared::default() };
    for (name, mtl) in materials {
        let translator = Translator {
            lines: &mtl,
            shared: &mut shared,
            reading,
            gltf: json!({ "name": name }),
            kept_images: Vec::new(),
        };
        let gltf = translator.run();
        shared.palette.materials.push(Material { name: name.to_owned(), gltf, mtl });
    }
    shared.finish()
}

#[derive(Default)]
struct Shared {
    composer: Composer,
    palette: Palette,
    /// The composer's images that glTF uses, in the order that they will have in the palette.
    sources: Vec<usize>,
    /// The index of the texture of an image, clamped or not.
    textures: HashMap<(usize, bool), usize>,
}

impl Shared {
    fn slot(&mut self, image: usize, placement: Placement) -> Value {
        let Placement { scale, offset, is_clamped } = placement;
        let Self { palette, sources, textures, .. } = self;
        let index = *textures.entry((image, is_clamped)).or_insert_with(|| {
            let source = sources.iter().position(|&known| known == image).unwrap_or_else(|| {
                sources.push(image);
                sources.len() - 1
            });
            let mut texture = json!({ "source": source });
            if is_clamped {
                let sampler = json!({ "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE });
                palette.samplers = vec![object(sampler)];
                texture["sampler"] = json!(0);
            }
            palette.textures.push(object(texture));
            palette.textures.len() - 1
        });
        let mut slot = json!({ "index": index });
        if (scale, offset) != ([1.0; 2], [0.0; 2]) {
            let transform = json!({ "scale": scale, "offset": flip(offset, scale) });
            slot["extensions"][TEXTURE_TRANSFORM] = transform;
            self.note_extension(TEXTURE_TRANSFORM);
        }
        slot
    }

    fn note_extension(&mut self, name: &str) {
        let used = &mut self.palette.extensions_used;
        used.extend((!used.iter().any(|known| known == name)).then(|| name.to_owned()));
    }

    /// Images that only MTL uses go last, so that glTF's writer can stop short of them.
    fn finish(self) -> Palette {
        let Self { composer, mut palette, mut sources, .. } = self;
        let mut places: HashMap<usize, usize> = sources.iter().copied().zip(0..).collect();
        let lines = palette.materials.iter_mut().flat_map(|material| &mut material.mtl);
        for image in lines.filter_map(|line| line.image.as_mut()) {
            *image = *places.entry(*image).or_insert_with(|| {
                sources.push(*image);
                sources.len() - 1
            });
        }
        let mut images = composer.images;
        palette.images = sources.iter().map(|&old| std::mem::take(&mut images[old])).collect();
        palette
    }
}

struct Translator<'a, 'b> {
    lines: &'a [MtlStatement],
    shared: &'a mut Shared,
    reading: &'a mut Reading<'b>,
    gltf: Value,
    /// The images that reach glTF in some form, or whose loss has been told.
    kept_images: Vec<usize>,
}

impl<'a> Translator<'a, '_> {
    fn run(mut self) -> Map<String, Value> {
        self.base_colour();
        self.metal_and_roughness();
        self.emission();
        self.normals();
        self.occlusion();
        self.specular();
        self.layers();
        self.transmission();
        self.warn_of_the_rest();
        object(self.gltf)
    }

    fn find(&self, keyword: &str) -> Option<&'a MtlStatement> {
        MtlStatement::find(self.lines, keyword)
    }

    fn number(&self, keyword: &str) -> Option<f64> {
        self.find(keyword)?.number()
    }

    fn share(&self, keyword: &str) -> Option<f64> {
        self.number(keyword).map(|value| value.clamp(0.0, 1.0))
    }

    fn colour(&self, keyword: &str) -> Option<[f64; 3]> {
        Some(self.find(keyword)?.colour()?.map(|part| part.max(0.0)))
    }

    fn extension(&mut self, name: &str) -> &mut Value {
        self.shared.note_extension(name);
        &mut self.gltf["extensions"][name]
    }

    fn lose(&mut self, what: &str, why: &str) {
        self.reading.warn(format!("{} is kept in OBJ output only: {why}", quoted(what)));
    }

    fn base_colour(&mut self) {
        let [red, green, blue] = self.colour("Kd").unwrap_or([0.8; 3]).map(|part| part.min(1.0));
        let alpha = self.share("d").or(self.share("Tr").map(|clear| 1.0 - clear)).unwrap_or(1.0);
        if alpha == 0.0 {
            let name = quoted(self.gltf["name"].as_str().unwrap_or_default());
            self.reading.warn(format!("material {name} is invisible: its opacity, `d`, is 0"));
        }
        let map = self.find("map_Kd");
        let opacity = self.find("map_d").and_then(|line| self.opacity_layer(line, map));
        let [r, g, b] = colour_layers(map);
        let with_opacity = opacity
            .and_then(|opacity| self.slot([r.clone(), g.clone(), b.clone(), Some(opacity)], false));
        if alpha < 1.0 || with_opacity.is_some() {
            self.gltf["alphaMode"] = json!("BLEND");
        }
        let mut pbr = json!({ "baseColorFactor": [red, green, blue, alpha] });
        if let Some(slot) = with_opacity.or_else(|| self.slot([r, g, b, None], false)) {
            pbr["baseColorTexture"] = slot;
        }
        self.gltf["pbrMetallicRoughness"] = pbr;
    }

    /// The format takes an image's luminance, and Blender its alpha: so the alpha, if it has any.
    /// `None` for the colour map itself when it has none.
    fn opacity_layer(&mut self, line: &MtlStatement, map: Option<&MtlStatement>) -> Option<Layer> {
        let is_colour_map = map.is_some_and(|map| map.image == line.image);
        let traits = self.shared.composer.traits(line.image?);
        let channel = match line.channel() {
            Some(channel) => channel,
            None if !traits.is_some_and(|traits| traits.is_opaque) => Channel::Alpha,
            None if is_colour_map => return None,
            None => Channel::Luminance,
        };
        layer(line, channel, |value| value)
    }

    fn metal_and_roughness(&mut self) {
        let roughness_of = |shininess: f64| 1.0 - (shininess / 1000.0).clamp(0.0, 1.0).sqrt();
        let shininess = self.number("Ns");
        let roughness = self.share("Pr").or(shininess.map(roughness_of)).unwrap_or(1.0);
        // The other models that reflect are glass, and Maya's and Cinema 4D's defaults.
        let is_mirror =
            self.number("illum").is_some_and(|model| [3.0, 5.0, 6.0, 8.0].contains(&model));
        let ambient = self.colour("Ka").map_or(1.0, |parts| mean(parts).min(1.0));
        let metalness = self.share("Pm").unwrap_or(if is_mirror { ambient } else { 0.0 });

        let scalar = |keyword, curve: &dyn Fn(f64) -> f64| {
            let line = self.find(keyword)?;
            layer(line, line.channel().unwrap_or(Channel::Luminance), curve)
        };
        let rough = scalar("map_Pr", &|value| value).or_else(|| {
            scalar("map_Ns", &|value| roughness_of(value * shininess.unwrap_or(1000.0)))
        });
        let metal = scalar("map_Pm", &|value| value);
        let is_mapped = [rough.is_some(), metal.is_some()];
        let slot = self.slot([None, rough, metal, None], false);
        let pbr = &mut self.gltf["pbrMetallicRoughness"];
        // A map replaces its number.
        let factor = |k: usize, own| json!(if is_mapped[k] && slot.is_some() { 1.0 } else { own });
        pbr["roughnessFactor"] = factor(0, roughness);
        pbr["metallicFactor"] = factor(1, metalness);
        if let Some(slot) = slot {
            pbr["metallicRoughnessTexture"] = slot;
        }
    }

    fn emission(&mut self) {
        let mut glow = self.colour("Ke").filter(|&glow| glow != [0.0; 3]);
        if let Some(slot) = self.colour_slot(self.find("map_Ke")) {
            self.gltf["emissiveTexture"] = slot;
            glow = glow.or(Some([1.0; 3]));
        }
        let Some(glow) = glow else { return };
        let strength = glow.into_iter().fold(1.0, f64::max);
        self.gltf["emissiveFactor"] = json!(glow.map(|part| part / strength));
        if strength > 1.0 {
            self.extension("KHR_materials_emissive_strength")["emissiveStrength"] = json!(strength);
        }
    }

    /// `bump` is a height map by the format, but many programs put a normal map there.
    fn normals(&mut self) {
        let first_of = |keywords: &[&str]| keywords.iter().find_map(|keyword| self.find(keyword));
        let (normals, bumps) = (first_of(&NORMAL_MAPS), first_of(&BUMP_MAPS));
        let Some(line @ &MtlStatement { image: Some(image), .. }) = normals.or(bumps) else {
            return;
        };
        let is_colour_map = self.find("map_Kd").is_some_and(|map| map.image == line.image);
        let is_height =
            normals.is_none()
                && self.shared.composer.traits(image).is_some_and(|traits| {
                    traits.is_grey || is_colour_map || line.channel().is_some()
                });
        let slot = if is_height {
            let heights = layer(line, line.channel().unwrap_or(Channel::Luminance), |value| value);
            self.slot([heights, None, None, None], true)
        } else {
            self.colour_slot(Some(line))
        };
        let Some(mut slot) = slot else { return };
        let [strength] = line.option("-bm", [1.0]);
        if strength != 1.0 {
            slot["scale"] = json!(strength);
        }
        self.gltf["normalTexture"] = slot;
    }

    fn occlusion(&mut self) {
        let Some(line) = self.find("map_ao") else { return };
        let shade = layer(line, line.channel().unwrap_or(Channel::Red), |value| value);
        if let Some(slot) = self.slot([shade, None, None, None], false) {
            self.gltf["occlusionTexture"] = slot;
        }
    }

    fn specular(&mut self) {
        const SPECULAR: &str = "KHR_materials_specular";
        let mut level = self.colour("Ks").unwrap_or([0.5; 3]);
        if let Some(slot) = self.colour_slot(self.find("map_Ks")) {
            self.extension(SPECULAR)["specularColorTexture"] = slot;
            level = if level == [0.0; 3] { [0.5; 3] } else { level };
        }
        if level == [0.0; 3] {
            self.extension(SPECULAR)["specularFactor"] = json!(0.0);
        } else if level != [0.5; 3] {
            self.extension(SPECULAR)["specularColorFactor"] = json!(level.map(|part| 2.0 * part));
        }
        // `Ni 1` is how exporters say "no refraction". In glTF it would put out the highlight.
        if let Some(index) = self.number("Ni").filter(|&index| index > 1.0 && index != 1.5) {
            self.extension("KHR_materials_ior")["ior"] = json!(index);
        }
    }

    /// Clear coat, sheen and anisotropy.
    fn layers(&mut self) {
        if let Some(coat) = self.share("Pc").filter(|&coat| coat > 0.0) {
            let roughness = self.share("Pcr").unwrap_or(0.0);
            *self.extension("KHR_materials_clearcoat") =
                json!({ "clearcoatFactor": coat, "clearcoatRoughnessFactor": roughness });
        }
        let slot = self.colour_slot(self.find("map_Ps"));
        let level = self.share("Ps").filter(|&level| level > 0.0);
        if let Some(level) = level.or(slot.as_ref().map(|_| 1.0)) {
            let sheen = self.extension("KHR_materials_sheen");
            sheen["sheenColorFactor"] = json!([level, level, level]);
            sheen["sheenRoughnessFactor"] = json!(SHEEN_ROUGHNESS);
            slot.into_iter().for_each(|slot| sheen["sheenColorTexture"] = slot);
        }
        let Some(strength) = self.share("aniso").filter(|&strength| strength > 0.0) else { return };
        if self.gltf.get("normalTexture").is_none() {
            return self.lose("aniso", "glTF needs a normal map to give it a direction");
        }
        let rotation = TAU * self.number("anisor").unwrap_or(0.0);
        *self.extension("KHR_materials_anisotropy") =
            json!({ "anisotropyStrength": strength, "anisotropyRotation": rotation });
    }

    /// Among PBR statements `Tf` is transmission. Maya, and 3ds Max beside its `Tr`, write
    /// `Tf 1 1 1` for what is opaque.
    fn transmission(&mut self) {
        let Some(filter) = self.colour("Tf").filter(|&filter| filter != [0.0; 3]) else { return };
        let has = |keyword| self.find(keyword).is_some();
        if ["Pr", "Pm", "Ps", "Pc", "map_Pr", "map_Pm"].into_iter().any(has) && !has("Tr") {
            let factor = json!(mean(filter).min(1.0));
            self.extension("KHR_materials_transmission")["transmissionFactor"] = factor;
        } else if filter != [1.0; 3] && Some(filter) != self.share("d").map(|alpha| [alpha; 3]) {
            self.lose("Tf", "programs disagree on what it means; use `d` for opacity");
        }
    }

    fn warn_of_the_rest(&mut self) {
        for line in self.lines {
            let is_understood = match line.image {
                Some(image) => self.kept_images.contains(&image),
                None => UNDERSTOOD.iter().any(|keyword| line.is(keyword)),
            };
            if !is_understood {
                self.lose(line.keyword(), "glTF has no place for it");
            } else if line.option("-t", [0.0; 3]) != [0.0; 3] {
                self.lose("-t", "glTF has no turbulence");
            } else if line.image.is_none() && line.number().is_none() && !line.is("map_aat") {
                self.lose(&line.text, "glTF needs plain numbers");
            }
        }
    }

    fn colour_slot(&mut self, line: Option<&MtlStatement>) -> Option<Value> {
        let [red, green, blue] = colour_layers(line);
        self.slot([red, green, blue, None], false)
    }

    /// A texture of these channels: the file's own image if that will do.
    fn slot(&mut self, layers: [Option<Layer>; 4], is_height: bool) -> Option<Value> {
        let given = || layers.iter().flatten();
        self.kept_images.extend(given().map(|layer| layer.image));
        let size = |placement: &Placement| (placement.scale[0] * placement.scale[1]).abs();
        let frame =
            given().map(|layer| layer.placement).min_by(|a, b| size(a).total_cmp(&size(b)))?;
        let own = given().next()?.image;
        let composer = &mut self.shared.composer;
        let image = if !is_height && is_whole_image(&layers, &composer.images[own]) {
            Some(own)
        } else {
            composer.compose(&layers, frame, is_height)
        };
        let last = &composer.images[given().next_back()?.image];
        let name = format!("{}.{}", last.name, last.extension);
        if image.is_none() {
            self.lose(
                &name,
                "converting it for glTF takes a sound PNG, JPEG, TGA, BMP, TIFF, GIF or \
                              WebP image of up to 8192 pixels a side",
            );
        } else if !given().all(|layer| layer.placement.fits(frame)) {
            self.reading.warn(format!(
                "in glTF, {} shares an image with a map that is tiled otherwise, so it is right \
                 in the first tile only",
                quoted(&name)
            ));
        }
        Some(self.shared.slot(image?, frame))
    }
}

fn layer(line: &MtlStatement, channel: Channel, curve: impl Fn(f64) -> f64) -> Option<Layer> {
    let (levels, placement) = (line.levels(curve), Placement::of(line));
    Some(Layer { image: line.image?, channel, levels, placement })
}

fn colour_layers(line: Option<&MtlStatement>) -> [Option<Layer>; 3] {
    COLOURS.map(|channel| layer(line?, channel, |value| value))
}

/// Whether the layers are the channels of this one image, unchanged, and glTF can hold it.
fn is_whole_image(layers: &[Option<Layer>; 4], image: &Image) -> bool {
    let Some(first) = &layers[0] else { return false };
    let is_own = |(layer, channel): (&Option<Layer>, Channel)| {
        layer.as_ref().is_none_or(|layer| {
            (layer.image, layer.channel, layer.placement) == (first.image, channel, first.placement)
                && layer.levels.into_iter().eq(0..=u8::MAX)
        })
    };
    let channels = COLOURS.into_iter().chain([Channel::Alpha]);
    image.suits_core_gltf() && layers.iter().zip(channels).all(is_own)
}

fn mean(parts: [f64; 3]) -> f64 {
    parts.iter().sum::<f64>() / 3.0
}
