//! glTF 2 and GLB.
//!
//! The `gltf` crate gives the container and the schema. Its own accessor readers are not used,
//! because they take positions to be `f32` and trust every offset.

mod accessor;
mod buffers;
#[cfg(any(feature = "draco", feature = "meshopt"))]
mod decoded;
mod document;
#[cfg(feature = "draco")]
mod draco;
mod extensions;
mod losses;
mod materials;
#[cfg(feature = "meshopt")]
mod meshopt;
mod primitive;
mod scene;

use std::borrow::Cow;

use super::reading::Reading;
use super::{Error, text};
use crate::model::Model;
use document::{Document, entry, other_version};

pub(super) fn parse(bytes: &[u8], reading: &mut Reading) -> Result<Model, Error> {
    let (json, binary) = split(bytes)?;
    let document = Document::parse(text::unpadded(&text::decode(&json)))?;
    let instances = scene::instances(&document, reading)?;
    losses::note_in_file(&document, reading);
    let buffers = buffers::Buffers::load(&document, binary.as_deref(), reading)?;
    let mut builder = primitive::Builder::new(&document, &buffers, reading.frame);
    instances.build(&mut builder, &buffers, reading)?;

    let (surface, used_materials) = builder.assembly.finish();
    let mut palette = materials::palette(&document, &buffers, &used_materials, reading)?;
    if document.is_ours() {
        palette.mark_interior();
    }
    for uri in document.images.iter().filter_map(|image| image.uri.as_deref()) {
        buffers::note_unread(uri, reading);
    }
    Ok(Model { surface, palette, copyright: document.asset.copyright.clone(), ..Model::default() })
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

/// The JSON, and a GLB's binary chunk.
fn split(bytes: &[u8]) -> Result<Chunks<'_>, Error> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    let &[_, version, length, ..] = bytes.as_chunks().0 else {
        return Err(Error::truncated("it ends in its header"));
    };
    let (version, length) = (u32::from_le_bytes(version), u32::from_le_bytes(length) as usize);
    if version != 2 {
        return Err(other_version(&version.to_string()));
    }
    // The library subtracts the header's 12 bytes from the length without a check.
    let whole = bytes.get(..length).filter(|_| length >= 12).ok_or_else(|| {
        Error::truncated(format!("its header claims {length} bytes, but it has {}", bytes.len()))
    })?;
    let glb = gltf::Glb::from_slice(whole)
        .map_err(|error| Error::damaged(format!("the GLB chunks are not valid ({error})")))?;
    Ok((glb.json, glb.bin))
}
