//! Copying the materials in use, with the textures, samplers and images that they need.

use std::collections::{BTreeSet, HashMap};

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::buffers::{self, Buffers};
use super::{Document, entry, losses};
use crate::model::{Image, Material, Palette};
use crate::read::error::one_line;
use crate::read::reading::Reading;
use crate::read::store::File;
use crate::read::{Error, ErrorKind, image, translate};

/// Extensions on materials that point into the file's other parts, which are not copied.
const NOT_PORTABLE: [&str; 5] =
    ["KHR_techniques_webgl", "KHR_technique_webgl", "KHR_xmp", "KHR_xmp_json_ld", "MSFT_lod"];

/// The palette of these materials of the file, in order. `None` is its default material.
pub(super) fn palette(
    document: &Document,
    buffers: &Buffers,
    used: &[Option<usize>],
    reading: &mut Reading,
) -> Result<Palette, Error> {
    let (palette, textures, samplers, images, files, used_names, required_names) =
        Default::default();
    let mut copier = Copier {
        document,
        buffers,
        reading,
        palette,
        textures,
        samplers,
        images,
        files,
        used_names,
        required_names,
    };
    for &index in used {
        let mut gltf = match index {
            Some(index) => entry(&document.materials, index, "material")?.clone(),
            None => translate::object(json!({ "name": "default" })),
        };
        if let Err(error) = gltf::json::Material::deserialize(Value::Object(gltf.clone())) {
            let cause = one_line(error);
            copier.reading.warn(format!("a material is not valid glTF ({cause}), so it is plain"));
            gltf.retain(|key, value| key == "name" && value.is_string());
        }
        copier.renumber(&mut gltf)?;
        let name = gltf.get("name").and_then(Value::as_str).unwrap_or_default().to_owned();
        let mtl = translate::to_mtl(&Value::Object(gltf.clone()), &copier.palette);
        copier.palette.materials.push(Material { name, gltf, mtl });
    }
    let required = |name: &&String| {
        copier.required_names.contains(*name) || document.extensions_required.contains(name)
    };
    Ok(Palette {
        extensions_required: copier.used_names.iter().filter(required).cloned().collect(),
        extensions_used: copier.used_names.into_iter().collect(),
        ..copier.palette
    })
}

/// The maps take the file's indices to the palette's. `None` marks what could not be had.
struct Copier<'a, 'b> {
    document: &'a Document,
    buffers: &'a Buffers<'a>,
    reading: &'a mut Reading<'b>,
    palette: Palette,
    textures: HashMap<usize, Option<usize>>,
    samplers: HashMap<usize, usize>,
    images: HashMap<usize, Option<usize>>,
    files: HashMap<File, usize>,
    used_names: BTreeSet<String>,
    required_names: BTreeSet<String>,
}

fn index_in(object: &Map<String, Value>, key: &str) -> Option<usize> {
    object.get(key)?.as_u64().and_then(|index| usize::try_from(index).ok())
}

/// Whether the object under a key names a texture by its `index`. In the core and in every ratified
/// extension, such keys end in `Texture`.
fn is_slot(key: &str) -> bool {
    key.ends_with("Texture") || key == "texture" || key == "MOZ_lightmap"
}

/// Whether a member has an index that is not a slot's, and so would point at something else in a
/// copy.
fn has_stray_index(key: &str, value: &Value) -> bool {
    match value {
        _ if key == "extras" => false,
        Value::Number(_) => key == "index" || is_slot(key),
        Value::Array(items) => items.iter().any(|item| has_stray_index("", item)),
        Value::Object(members) => (members.iter())
            .filter(|(inner, _)| !(is_slot(key) && *inner == "index"))
            .any(|(inner, value)| has_stray_index(inner, value)),
        _ => false,
    }
}

impl Copier<'_, '_> {
    /// Points each texture slot under `object` at the palette, or removes it.
    fn renumber(&mut self, object: &mut Map<String, Value>) -> Result<(), Error> {
        if let Some(Value::Object(extensions)) = object.get_mut("extensions") {
            extensions.retain(|name, extension| {
                let is_lost = NOT_PORTABLE.contains(&name.as_str())
                    || self.document.extensions.contains_key(name)
                    || has_stray_index(name, extension);
                if is_lost {
                    losses::note_extension(name, self.reading);
                }
                !is_lost
            });
        }
        let mut lost = Vec::new();
        for (key, value) in object.iter_mut().filter(|(key, _)| *key != "extras") {
            let Value::Object(inner) = value else { continue };
            if is_slot(key) {
                let index = index_in(inner, "index").map(|index| self.texture(index));
                let Some(index) = index.transpose()?.flatten() else {
                    lost.push(key.clone());
                    continue;
                };
                inner.insert("index".into(), index.into());
            }
            self.renumber(inner)?;
        }
        object.retain(|key, value| {
            !lost.contains(key) && (key != "extensions" || *value != json!({}))
        });
        if let Some(Value::Object(extensions)) = object.get("extensions") {
            self.used_names.extend(extensions.keys().cloned());
        }
        Ok(())
    }

    fn texture(&mut self, index: usize) -> Result<Option<usize>, Error> {
        if let Some(&known) = self.textures.get(&index) {
            return Ok(known);
        }
        let mut texture = entry(&self.document.textures, index, "texture")?.clone();
        let has_fallback = self.renumber_source(&mut texture)?;
        // An extension gives the same picture in another encoding.
        let mut encodings = Map::new();
        for (name, extension) in translate::object(texture.remove("extensions").unwrap_or_default())
        {
            let mut extension = translate::object(extension);
            if !extension.contains_key("source") {
                losses::note_extension(&name, self.reading);
            } else if self.renumber_source(&mut extension)? {
                self.used_names.insert(name.clone());
                self.required_names.extend((!has_fallback).then(|| name.clone()));
                encodings.insert(name, extension.into());
            }
        }
        let usable = has_fallback || !encodings.is_empty();
        if !encodings.is_empty() {
            texture.insert("extensions".into(), encodings.into());
        }
        if let Some(sampler) = index_in(&texture, "sampler").filter(|_| usable) {
            let original = entry(&self.document.samplers, sampler, "sampler")?;
            let sampler = *self.samplers.entry(sampler).or_insert_with(|| {
                let extensions = original.get("extensions").and_then(Value::as_object);
                self.used_names.extend(extensions.into_iter().flat_map(Map::keys).cloned());
                self.palette.samplers.push(original.clone());
                self.palette.samplers.len() - 1
            });
            texture.insert("sampler".into(), sampler.into());
        }
        let place = usable.then_some(self.palette.textures.len());
        self.palette.textures.extend(usable.then_some(texture));
        self.textures.insert(index, place);
        Ok(place)
    }

    /// Points `source` at the palette. Returns false, having removed it, if there is no image.
    fn renumber_source(&mut self, object: &mut Map<String, Value>) -> Result<bool, Error> {
        let Some(index) = index_in(object, "source") else {
            object.remove("source");
            return Ok(false);
        };
        if !self.images.contains_key(&index) {
            let place = match self.image(index) {
                Ok(place) => Some(place),
                Err(error) if error.kind() == ErrorKind::TooLarge => return Err(error),
                Err(error) => {
                    self.reading.warn_of("a texture is left out", &error);
                    None
                }
            };
            self.images.insert(index, place);
        }
        object.remove("source");
        object.extend(self.images[&index].map(|place| ("source".to_owned(), place.into())));
        Ok(self.images[&index].is_some())
    }

    fn image(&mut self, index: usize) -> Result<usize, Error> {
        let source = entry(&self.document.images, index, "image")?;
        let name = source.name.clone();
        let uri = source.uri.as_deref().unwrap_or_default();
        let bytes = match (source.buffer_view, buffers::embedded(uri)) {
            (_, Some(bytes)) => bytes?,
            (Some(view), None) => self.copy_of_view(view.value())?,
            (None, None) => {
                let file = buffers::locate(uri, self.reading)?;
                if let Some(&known) = self.files.get(&file) {
                    return Ok(known);
                }
                let image = image::load(&file, self.reading)?;
                let place = self.keep(Image { name: name.unwrap_or(image.name), ..image })?;
                return Ok(*self.files.entry(file).or_insert(place));
            }
        };
        let kind = image::signed_kind(&bytes).ok_or_else(image::not_an_image)?;
        self.keep(kind.with(name.unwrap_or_default(), bytes))
    }

    /// Many images may claim the same bytes, so each copy counts against the allowance.
    fn copy_of_view(&mut self, view: usize) -> Result<Vec<u8>, Error> {
        let bytes = self.buffers.view(view)?.0;
        image::signed_kind(bytes).ok_or_else(image::not_an_image)?;
        self.reading.allowance.spend(2 * bytes.len() as u64)?;
        Ok(bytes.to_vec())
    }

    fn keep(&mut self, image: Image) -> Result<usize, Error> {
        if !image.suits_gltf() {
            let message = format!("glTF cannot hold {}; save it as PNG or JPEG", image.media_type);
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        self.palette.images.push(image);
        Ok(self.palette.images.len() - 1)
    }
}
