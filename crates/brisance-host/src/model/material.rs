//! Materials, and the textures, samplers and images that they use.

use serde_json::{Map, Value};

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
    /// The material of earlier cuts, if the model is our own output.
    pub(crate) interior: Option<usize>,
}

impl Palette {
    /// For a file that we wrote, where no other material can have the name of cut faces.
    pub(crate) fn mark_interior(&mut self) {
        self.interior =
            self.materials.iter().position(|material| material.name == super::INTERIOR_NAME);
    }

    /// The image that gives a material its base colour, and the UV set that it is mapped by.
    pub fn base_colour_image(&self, material: &Material) -> Option<(&Image, usize)> {
        let slot = material.colour_slot()?;
        let texture = self.textures.get(slot.get("index")?.as_u64()? as usize)?;
        let image = self.images.get(texture.get("source")?.as_u64()? as usize)?;
        Some((image, slot.get("texCoord").and_then(Value::as_u64).unwrap_or(0) as usize))
    }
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
    pub(crate) fn colour_map(&self) -> Option<&MtlStatement> {
        self.mtl.iter().find(|line| line.image.is_some() && line.text.starts_with("map_Kd"))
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

/// One line of an MTL file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MtlStatement {
    /// The line without any file name, such as `Kd 1 0 0` or `map_Kd -s 2 2 1`. It has no control
    /// characters.
    pub text: String,
    /// The index in [`Palette::images`] of the image whose file name ends the line.
    pub image: Option<usize>,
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
