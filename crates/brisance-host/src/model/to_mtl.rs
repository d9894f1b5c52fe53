//! The nearest MTL material to a glTF one, and what that lacks.
//!
//! Each part of the glTF object is taken out as it is translated, so whatever is left at the end is
//! a loss, known to us or not. Shininess is Blender's: `Ns = 1000 (1 - roughness)²`.

use std::f64::consts::TAU;

use serde_json::{Map, Value};

use super::mapping::{CLAMP_TO_EDGE, Mapping, REPEAT, flip};
use super::{MtlStatement, Palette};

const NEAREST: u64 = 9728;
/// A gain under which one level of 255 is the whole way from clear to opaque.
const STEP_GAIN: f64 = 1e6;

pub(crate) struct Translation {
    pub statements: Vec<MtlStatement>,
    /// What gives the one UV set that OBJ has.
    pub uvs: Mapping,
    /// What is left out, in a few words each.
    pub losses: Vec<String>,
}

/// The material's texture indices must refer to `palette`.
pub(crate) fn translate(material: &Map<String, Value>, palette: &Palette) -> Translation {
    let mut rest = Value::Object(material.clone());
    let mut lines = Lines { palette, statements: Vec::new(), uvs: None, losses: Vec::new() };
    let glossy = take(&mut rest["extensions"], "KHR_materials_pbrSpecularGlossiness");
    let pbr = take(&mut rest, "pbrMetallicRoughness");
    lines.base(&mut rest, pbr, glossy);
    lines.emission(&mut rest);
    let normals = take(&mut rest, "normalTexture");
    let strength = normals["scale"].as_f64().filter(|&scale| scale != 1.0);
    let option = strength.map(|scale| format!(" -bm {scale}")).unwrap_or_default();
    lines.map("map_Bump", &option, &normals, "normalTexture");
    lines.extensions(&mut rest["extensions"]);
    // MTL has no culling, so it has no one-sided material either.
    for key in ["name", "doubleSided", "extensions"] {
        take(&mut rest, key);
    }
    lines.lose_all(&rest);
    let Lines { statements, uvs, losses, .. } = lines;
    Translation { statements, uvs: uvs.unwrap_or(Mapping::PLAIN), losses }
}

fn take(object: &mut Value, key: &str) -> Value {
    object.as_object_mut().and_then(|members| members.remove(key)).unwrap_or_default()
}

fn share(value: &Value, default: f64) -> f64 {
    value.as_f64().unwrap_or(default).clamp(0.0, 1.0)
}

fn colour(value: &Value, default: f64) -> [f64; 3] {
    [0, 1, 2].map(|k| value[k].as_f64().unwrap_or(default).max(0.0))
}

struct Lines<'a> {
    palette: &'a Palette,
    statements: Vec<MtlStatement>,
    /// Settled by the first map.
    uvs: Option<Mapping>,
    losses: Vec<String>,
}

impl Lines<'_> {
    fn add(&mut self, keyword: &str, values: &[f64]) {
        let values = values.iter().map(|&value| format!(" {}", value as f32));
        self.statements.push(MtlStatement::new(keyword.to_owned() + &values.collect::<String>()));
    }

    fn lose_all(&mut self, object: &Value) {
        self.losses.extend(object.as_object().into_iter().flat_map(Map::keys).cloned());
    }

    fn base(&mut self, material: &mut Value, mut pbr: Value, mut glossy: Value) {
        let is_glossy = !glossy.is_null() && pbr.is_null();
        let (base, slot) = match is_glossy {
            true => (take(&mut glossy, "diffuseFactor"), take(&mut glossy, "diffuseTexture")),
            false => (take(&mut pbr, "baseColorFactor"), take(&mut pbr, "baseColorTexture")),
        };
        self.add("Kd", &colour(&base, 1.0));
        let has_map = self.map("map_Kd", "", &slot, "baseColorTexture");
        self.opacity(material, share(&base[3], 1.0), if has_map { &slot } else { &Value::Null });

        let (roughness, metalness) = match is_glossy {
            true => (1.0 - share(&take(&mut glossy, "glossinessFactor"), 1.0), 0.0),
            false => (
                share(&take(&mut pbr, "roughnessFactor"), 1.0),
                // Nobody means the default material to be metal.
                share(&take(&mut pbr, "metallicFactor"), if pbr.is_null() { 0.0 } else { 1.0 }),
            ),
        };
        self.add("Ns", &[1000.0 * (1.0 - roughness) * (1.0 - roughness)]);
        let packed = take(&mut pbr, "metallicRoughnessTexture");
        for (keyword, channel, factor) in [("Pr", 'g', roughness), ("Pm", 'b', metalness)] {
            // Some programs multiply a map by the number and some do not, so the map has it all.
            let options = format!(" -imfchan {channel} -mm 0 {factor}");
            let is_mapped = factor > 0.0
                && self.map(
                    &format!("map_{keyword}"),
                    &options,
                    &packed,
                    "metallicRoughnessTexture",
                );
            self.add(keyword, &[if is_mapped { 1.0 } else { factor }]);
        }
        let mut specular = take(&mut material["extensions"], "KHR_materials_specular");
        if is_glossy {
            self.add("Ks", &colour(&take(&mut glossy, "specularFactor"), 1.0));
        } else {
            // Blender's usual level of 0.5 is glTF's factor of 1.
            let level = 0.5 * share(&take(&mut specular, "specularFactor"), 1.0);
            let tint = colour(&take(&mut specular, "specularColorFactor"), 1.0);
            self.add("Ks", &tint.map(|part| level * part));
        }
        self.map(
            "map_Ks",
            "",
            &take(&mut specular, "specularColorTexture"),
            "specularColorTexture",
        );
        self.add("illum", &[2.0]);
        [&pbr, &glossy, &specular].into_iter().for_each(|rest| self.lose_all(rest));
    }

    fn opacity(&mut self, material: &mut Value, alpha: f64, slot: &Value) {
        let cutoff = take(material, "alphaCutoff").as_f64().unwrap_or(0.5);
        let (dissolve, options) = match take(material, "alphaMode").as_str() {
            Some("BLEND") => (alpha, Some(String::new())),
            Some("MASK") if slot.is_null() => (f64::from(alpha >= cutoff), None),
            Some("MASK") => {
                (1.0, Some(format!(" -mm {} {}", 1.0 - STEP_GAIN * cutoff, STEP_GAIN * alpha)))
            }
            _ => (1.0, None),
        };
        self.add("d", &[dissolve]);
        if let Some(options) = options {
            self.map("map_d", &format!(" -imfchan m{options}"), slot, "baseColorTexture");
        }
    }

    fn emission(&mut self, material: &mut Value) {
        let strength = take(&mut material["extensions"], "KHR_materials_emissive_strength");
        let strength = strength["emissiveStrength"].as_f64().unwrap_or(1.0);
        let glow = colour(&take(material, "emissiveFactor"), 0.0).map(|part| part * strength);
        self.add("Ke", &glow);
        let slot = take(material, "emissiveTexture");
        if glow != [0.0; 3] {
            self.map("map_Ke", "", &slot, "emissiveTexture");
        }
    }

    fn extensions(&mut self, extensions: &mut Value) {
        for (name, extension) in extensions.as_object_mut().into_iter().flatten() {
            let mut number = |key, default| take(extension, key).as_f64().unwrap_or(default);
            match name.as_str() {
                "KHR_materials_ior" => self.add("Ni", &[number("ior", 1.5)]),
                "KHR_materials_transmission" => {
                    self.add("Tf", &[number("transmissionFactor", 0.0); 3]);
                }
                "KHR_materials_clearcoat" => {
                    self.add("Pc", &[number("clearcoatFactor", 0.0)]);
                    self.add("Pcr", &[number("clearcoatRoughnessFactor", 0.0)]);
                }
                "KHR_materials_anisotropy" => {
                    self.add("aniso", &[number("anisotropyStrength", 0.0)]);
                    self.add("anisor", &[number("anisotropyRotation", 0.0) / TAU]);
                }
                "KHR_materials_sheen" => self.sheen(extension),
                _ => {
                    self.losses.push(name.clone());
                    continue;
                }
            }
            self.lose_all(extension);
        }
    }

    /// MTL's sheen is one number.
    fn sheen(&mut self, sheen: &mut Value) {
        let [red, green, blue] = colour(&take(sheen, "sheenColorFactor"), 0.0);
        self.add("Ps", &[red.max(green).max(blue)]);
        self.map("map_Ps", "", &take(sheen, "sheenColorTexture"), "sheenColorTexture");
        let roughness = take(sheen, "sheenRoughnessFactor").as_f64().unwrap_or(0.0);
        self.losses.extend((red != green || green != blue).then(|| "the colour of sheen".into()));
        self.losses.extend((roughness != SHEEN_ROUGHNESS).then(|| "sheenRoughnessFactor".into()));
    }

    /// Whether the slot is there and could be kept.
    fn map(&mut self, keyword: &str, options: &str, slot: &Value, name: &str) -> bool {
        let Some(image) = self.palette.image_of(slot) else { return false };
        let own = Mapping::of(slot);
        // MTL cannot turn a map, so then the UVs are turned instead.
        let uvs = *self.uvs.get_or_insert(if own.is_turned() { own } else { own.untransformed() });
        let mut text = format!("{keyword}{options}");
        if own != uvs {
            if own.is_turned() || own.untransformed() != uvs {
                self.losses.push(format!("{name} (its UVs differ from the other textures')"));
                return false;
            }
            let ([wide, high], [right, up]) = (own.scale, flip(own.offset, own.scale));
            text += &format!(" -s {wide} {high} 1 -o {right} {up} 0");
        }
        match self.palette.wraps_of(slot) {
            [REPEAT, REPEAT] => {}
            [CLAMP_TO_EDGE, CLAMP_TO_EDGE] => text += " -clamp on",
            _ => self.losses.push("mirrored or one-way wrapping of textures".into()),
        }
        if self.palette.sampler_setting(slot, "magFilter") == Some(NEAREST) {
            self.losses.push("nearest filtering of textures".into());
        }
        self.statements.push(MtlStatement { text, image: Some(image) });
        true
    }
}

/// What MTL's sheen has, being Blender's default.
pub(crate) const SHEEN_ROUGHNESS: f64 = 0.5;
