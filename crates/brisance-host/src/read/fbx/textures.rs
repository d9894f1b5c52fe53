//! The images of FBX textures, and how they lie on a surface.

use std::collections::HashMap;

use serde_json::{Value, json};
use ufbx::{Scene, Texture, WrapMode};

use crate::model::mapping::{CLAMP_TO_EDGE, REPEAT, TEXTURE_TRANSFORM};
use crate::model::{Image, Palette};
use crate::read::error::quoted;
use crate::read::mtl::compose::Composer;
use crate::read::reading::Reading;
use crate::read::store::File;
use crate::read::translate::object;
use crate::read::{Error, ErrorKind, image};

/// The texture with an image that stands for this one: itself, or the lowest of its layers.
pub(super) fn file_of(texture: &Texture) -> Option<&Texture> {
    texture.file_textures.iter().next().map(|file| &**file)
}

#[derive(PartialEq, Eq, Hash)]
enum Source {
    /// By the library's number for the image's path.
    Embedded(u32),
    File(File),
}

#[derive(Default)]
pub(super) struct Images {
    pub composer: Composer,
    places: HashMap<Source, usize>,
}

impl Images {
    /// The index of a texture's image, and the options of an MTL map that lies as it does. `None`,
    /// with a warning, if it cannot be had.
    pub(super) fn load(
        &mut self,
        texture: &Texture,
        reading: &mut Reading,
    ) -> Result<Option<(usize, String)>, Error> {
        if texture.file_textures.len() != 1 {
            reading.note_loss("procedural textures, and the upper layers of others");
        }
        let Some(texture) = file_of(texture) else { return Ok(None) };
        if swaps_uvs(texture) {
            reading.note_loss("the transforms of textures that swap U and V");
        }
        match self.image(texture, reading) {
            Ok(image) => Ok(Some((image, options(texture)))),
            Err(error) if error.kind() == ErrorKind::TooLarge => Err(error),
            Err(error) => {
                reading.warn_of("a texture is left out", &error);
                Ok(None)
            }
        }
    }

    fn image(&mut self, texture: &Texture, reading: &mut Reading) -> Result<usize, Error> {
        let source = match texture.content.is_empty() {
            true => Source::File(locate(texture, reading)?),
            false => Source::Embedded(texture.file_index),
        };
        let place = match self.places.get(&source) {
            Some(&place) => place,
            None => {
                self.composer.images.push(match &source {
                    Source::File(file) => image::load(file, reading)?,
                    Source::Embedded(_) => embedded(texture, reading)?,
                });
                *self.places.entry(source).or_insert(self.composer.images.len() - 1)
            }
        };
        if !self.composer.images[place].suits_core_gltf() && self.composer.traits(place).is_none() {
            let name = quoted(paths(texture).next().unwrap_or_default());
            let message = format!("{name} cannot be converted; save it as PNG or JPEG");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Ok(place)
    }
}

/// Either may be stale.
fn paths(texture: &Texture) -> impl Iterator<Item = &str> {
    [&*texture.relative_filename, &texture.absolute_filename]
        .into_iter()
        .filter(|path| !path.is_empty())
}

fn locate(texture: &Texture, reading: &mut Reading) -> Result<File, Error> {
    let mut paths = paths(texture);
    reading
        .locate(None, paths.next().unwrap_or(&texture.element.name))
        .or_else(|error| paths.next().and_then(|path| reading.locate(None, path).ok()).ok_or(error))
}

fn embedded(texture: &Texture, reading: &mut Reading) -> Result<Image, Error> {
    let path = paths(texture).next().unwrap_or_default();
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    // Many textures may claim the same bytes, so each copy counts.
    reading.allowance.spend(2 * texture.content.len() as u64)?;
    image::named(name, texture.content.to_vec())
        .map_err(|error| error.after(&format!("{}: ", quoted(name))))
}

/// Shows the store every image file, so that no output replaces one.
pub(super) fn note_unread(scene: &Scene, reading: &mut Reading) {
    for path in scene.textures.iter().flat_map(|texture| paths(texture)) {
        reading.note_unread(None, path);
    }
}

fn swaps_uvs(texture: &Texture) -> bool {
    ufbx::find_prop(&texture.element.props, "UVSwap").is_some_and(|swap| swap.value_int != 0)
}

fn transform(texture: &Texture) -> Option<&ufbx::Transform> {
    let ufbx::Matrix { m00, m10, m01, m11, m03, m13, .. } = texture.texture_to_uv;
    let is_finite = [m00, m10, m01, m11, m03, m13].iter().all(|&value| (value as f32).is_finite());
    (texture.has_uv_transform && is_finite && !swaps_uvs(texture)).then_some(&texture.uv_transform)
}

fn options(texture: &Texture) -> String {
    transform(texture).map_or_else(String::new, |ufbx::Transform { scale, translation, .. }| {
        format!(" -s {} {} -o {} {}", scale.x, scale.y, translation.x, translation.y)
    })
}

/// Gives a glTF slot the texture's UV set, rotation and wrapping.
pub(super) fn place(slot: &mut Value, texture: &Texture, uv_set: usize, palette: &mut Palette) {
    if uv_set > 0 {
        slot["texCoord"] = uv_set.into();
    }
    if let Some(ufbx::Transform { scale, rotation, .. }) =
        transform(texture).filter(|own| own.rotation.z != 0.0)
    {
        // glTF's origin is the top left corner, which FBX calls (0, 1).
        let matrix = texture.texture_to_uv;
        slot["extensions"][TEXTURE_TRANSFORM] = json!({
            "scale": [scale.x, scale.y],
            "rotation": 2.0 * libm::atan2(rotation.z, rotation.w),
            "offset": [matrix.m01 + matrix.m03, 1.0 - matrix.m11 - matrix.m13],
        });
        index_of(TEXTURE_TRANSFORM.to_owned(), &mut palette.extensions_used);
    }
    let wraps = [texture.wrap_u, texture.wrap_v]
        .map(|wrap| if wrap == WrapMode::Clamp { CLAMP_TO_EDGE } else { REPEAT });
    if wraps != [REPEAT; 2] {
        let sampler = index_of(
            object(json!({ "wrapS": wraps[0], "wrapT": wraps[1] })),
            &mut palette.samplers,
        );
        let clamped = json!({ "source": palette.image_of(slot), "sampler": sampler });
        slot["index"] = palette.textures.len().into();
        palette.textures.push(object(clamped));
    }
}

/// Adds an item to a short list, unless it is there.
fn index_of<T: PartialEq>(item: T, list: &mut Vec<T>) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
