//! Materials, and the textures, samplers and images that they use.

use serde_json::{Map, Value, json};

use super::MtlStatement;
use super::mapping::{Mapping, REPEAT};

/// A model's materials and all that they refer to, and nothing that is unused.
///
/// The lists are glTF's top-level arrays of the same names, and the indices inside them refer to
/// each other, so a glTF writer copies them in order and adds its own entries at the end.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Palette {
    /// The materials. Empty if the model names none.
    pub materials: Vec<Material>,
    /// glTF texture objects.
    pub textures: Vec<Map<String, Value>>,
    /// glTF sampler objects.
    pub samplers: Vec<Map<String, Value>>,
    /// The images, still encoded.
    pub images: Vec<Image>,
    /// The glTF extensions that the materials and textures use.
    pub extensions_used: Vec<String>,
    /// Those of `extensions_used` that a reader must support.
    pub extensions_required: Vec<String>,
    /// The material of cut faces, if the model is our own output or is made of something.
    pub(crate) interior: Option<usize>,
    /// The materials that only cut faces have, which were added after the model's own.
    pub(crate) linings: std::ops::Range<usize>,
}

impl Palette {
    /// For a file that we wrote, where no other material can have the name of cut faces.
    pub(crate) fn mark_interior(&mut self) {
        self.interior =
            self.materials.iter().position(|material| material.name == super::INTERIOR_NAME);
    }

    /// The material of cut faces, if it was added as a lining.
    pub(crate) fn main_lining(&self) -> Option<u32> {
        self.interior.filter(|id| self.linings.contains(id)).map(|id| id as u32)
    }

    /// The image that gives a material its base colour, and the UV set that it is mapped by.
    pub fn base_colour_image(&self, material: &Material) -> Option<(&Image, usize)> {
        let slot = material.colour_slot()?;
        Some((self.images.get(self.image_of(slot)?)?, Mapping::of(slot).uv_set))
    }

    /// The images that glTF's textures use. Those that only MTL statements use follow them.
    pub(crate) fn gltf_images(&self) -> &[Image] {
        let count = self.textures.iter().flat_map(sources).max().map_or(0, |last| last + 1);
        &self.images[..count.min(self.images.len())]
    }

    /// The index of a texture slot's image: of several encodings, the one that most programs read.
    pub(crate) fn image_of(&self, slot: &Value) -> Option<usize> {
        let known = sources(self.texture_of(slot)?).filter(|&index| index < self.images.len());
        known.min_by_key(|&index| matches!(self.images[index].extension, "ktx2" | "avif"))
    }

    /// What lies past the edges of a texture slot's image, across and down.
    pub(crate) fn wraps_of(&self, slot: &Value) -> [u64; 2] {
        ["wrapS", "wrapT"].map(|key| self.sampler_setting(slot, key).unwrap_or(REPEAT))
    }

    pub(crate) fn sampler_setting(&self, slot: &Value, key: &str) -> Option<u64> {
        let sampler = self.texture_of(slot)?.get("sampler")?.as_u64()?;
        self.samplers.get(sampler as usize)?.get(key)?.as_u64()
    }

    fn texture_of(&self, slot: &Value) -> Option<&Map<String, Value>> {
        self.textures.get(slot.get("index")?.as_u64()? as usize)
    }
}

/// A texture's own image, and then those that its extensions offer.
fn sources(texture: &Map<String, Value>) -> impl Iterator<Item = usize> {
    let extensions = texture.get("extensions").and_then(Value::as_object);
    let others = extensions.into_iter().flat_map(Map::values).map(|extension| &extension["source"]);
    let all = texture.get("source").into_iter().chain(others);
    all.filter_map(|source| Some(source.as_u64()? as usize))
}

/// One material in two spellings: the one that the file had, kept whole, and its nearest
/// translation.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The name in the file. It may be empty, repeated, or hold any character.
    pub name: String,
    /// The glTF material object, extensions and extras included.
    pub gltf: Map<String, Value>,
    /// The lines that follow `newmtl` in an MTL file.
    pub mtl: Vec<MtlStatement>,
}

impl Material {
    /// A matt material of one linear colour.
    pub(crate) fn plain(name: String, [red, green, blue]: [f32; 3]) -> Material {
        let pbr = json!({
            "baseColorFactor": [red, green, blue, 1.0],
            "metallicFactor": 0.0,
            "roughnessFactor": 0.9,
        });
        let lines = [format!("Kd {red} {green} {blue}"), "Ks 0 0 0".into(), "illum 1".into()];
        Material {
            name,
            gltf: Map::from_iter([("pbrMetallicRoughness".into(), pbr)]),
            mtl: lines.map(MtlStatement::new).into(),
        }
    }

    /// A glossy material of one linear colour, which light passes through if `alpha` is under one.
    pub(crate) fn glassy(name: String, [red, green, blue]: [f32; 3], alpha: f32) -> Material {
        let pbr = json!({
            "baseColorFactor": [red, green, blue, alpha],
            "metallicFactor": 0.0,
            "roughnessFactor": 0.15,
        });
        let mut gltf = Map::from_iter([("pbrMetallicRoughness".into(), pbr)]);
        gltf.extend((alpha < 1.0).then(|| ("alphaMode".into(), "BLEND".into())));
        let lines = [
            format!("Kd {red} {green} {blue}"),
            format!("d {alpha}"),
            "Ks 0.5 0.5 0.5".into(),
            "Ns 720".into(),
            "illum 2".into(),
        ];
        Material { name, gltf, mtl: lines.map(MtlStatement::new).into() }
    }

    /// For a model that names no material.
    pub(crate) fn exterior(has_vertex_colours: bool) -> Material {
        // Vertex colours are multiplied by it.
        Self::plain("exterior".into(), [if has_vertex_colours { 1.0 } else { 0.6 }; 3])
    }

    /// The share of light that `KHR_materials_transmission` lets through.
    pub(crate) fn transmission(&self) -> f32 {
        let extension = self.gltf.get("extensions").map(|all| &all["KHR_materials_transmission"]);
        extension.and_then(|it| it["transmissionFactor"].as_f64()).unwrap_or(0.0) as f32
    }

    pub(crate) fn colour_map(&self) -> Option<&MtlStatement> {
        MtlStatement::find(&self.mtl, "map_Kd")
    }

    pub(crate) fn colour_slot(&self) -> Option<&Value> {
        self.gltf.get("pbrMetallicRoughness")?.get("baseColorTexture")
    }

    pub(crate) fn has_colour_texture(&self) -> bool {
        self.colour_slot().is_some() || self.colour_map().is_some()
    }

    /// The linear RGBA factor on the base colour: white unless the material says otherwise.
    pub fn base_colour(&self) -> [f32; 4] {
        let factor = self.gltf.get("pbrMetallicRoughness").map(|pbr| &pbr["baseColorFactor"]);
        [0, 1, 2, 3].map(|k| factor.and_then(|factor| factor[k].as_f64()).unwrap_or(1.0) as f32)
    }
}

/// An image file's contents.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Image {
    /// Its name in the model, or its file's name without the extension. It may be empty, repeated,
    /// or hold any character.
    pub name: String,
    /// Its type, such as `image/png`, told from the bytes.
    pub media_type: &'static str,
    /// The usual file extension of that type, such as `png`.
    pub extension: &'static str,
    /// The encoded image.
    pub bytes: Vec<u8>,
}

impl Image {
    /// Whether glTF can hold it with no extension.
    pub(crate) fn suits_core_gltf(&self) -> bool {
        matches!(self.extension, "png" | "jpg")
    }

    /// Whether glTF can hold it, with an extension if need be.
    pub(crate) fn suits_gltf(&self) -> bool {
        self.suits_core_gltf() || matches!(self.extension, "webp" | "ktx2" | "avif")
    }
}
