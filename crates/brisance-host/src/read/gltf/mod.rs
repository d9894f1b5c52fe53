//! glTF 2 and GLB.
//!
//! The `gltf` crate gives the container and the schema. Its own accessor readers are not used,
//! because they take positions to be `f32` and trust every offset.

mod accessor;
mod buffers;
mod materials;
mod primitive;
mod scene;
mod transform;

use std::borrow::Cow;

use gltf::json;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::error::{one_line, quoted};
use super::faces::out_of_range;
use super::reading::Reading;
use super::{Error, ErrorKind, text};
use crate::model::{GENERATOR, Model};
use transform::{Placement, Transform};

/// These two bound the memory that the parsed JSON takes.
const MAX_JSON_OBJECTS: usize = 1_000_000;
const MAX_JSON_VALUES: usize = 10_000_000;

/// The parts of a file that matter here. Faults in its animations, cameras and lights do no harm.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Document {
    asset: Asset,
    extensions_required: Vec<String>,
    scene: Option<usize>,
    scenes: Vec<Scene>,
    nodes: Vec<json::Node>,
    meshes: Vec<json::Mesh>,
    skins: Vec<json::Skin>,
    accessors: Vec<json::Accessor>,
    buffer_views: Vec<json::buffer::View>,
    buffers: Vec<json::Buffer>,
    images: Vec<json::Image>,
    // These stay JSON, so that every extension on them survives.
    materials: Vec<Map<String, Value>>,
    textures: Vec<Map<String, Value>>,
    samplers: Vec<Map<String, Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Asset {
    version: Value,
    generator: Value,
    copyright: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Scene {
    nodes: Vec<usize>,
}

pub(super) fn parse(bytes: &[u8], reading: &mut Reading) -> Result<Model, Error> {
    let (json, binary) = split(bytes)?;
    let json = text::decode(&json);
    let json = text::unpadded(&json);
    let document = Document::parse(json)?;
    let transforms = document.transforms(json, reading.frame.is_precise())?;
    let instances = scene::instances(&document, &transforms, reading)?;
    let buffers = buffers::Buffers::load(&document, binary.as_deref(), reading)?;
    let mut builder = primitive::Builder::new(&document, &buffers, reading.frame);
    instances.build(&mut builder, &buffers, reading)?;

    let (mut surface, used_materials) = builder.finish();
    let mut model = Model::default();
    if used_materials.iter().any(Option::is_some) {
        model.palette = materials::palette(&document, &buffers, &used_materials, reading)?;
    } else {
        surface.material_ids = Vec::new();
    }
    if document.asset.generator == GENERATOR {
        model.palette.mark_interior();
    }
    for uri in document.images.iter().filter_map(|image| image.uri.as_deref()) {
        buffers::note_unread(uri, reading);
    }
    Ok(Model { surface, copyright: document.asset.copyright.clone(), ..model })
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

fn other_version(version: &str) -> Error {
    let message = format!(
        "this is glTF version {}, and only version 2 is supported; export the model again, or \
         convert it with gltf-pipeline",
        quoted(version)
    );
    Error::new(ErrorKind::Unsupported, message)
}

impl Document {
    fn parse(json: &str) -> Result<Self, Error> {
        let count = |mark: u8| json.bytes().filter(|&byte| byte == mark).count();
        if count(b'{') > MAX_JSON_OBJECTS || count(b',') + count(b'[') > MAX_JSON_VALUES {
            let message = format!(
                "its JSON passes the limit of {MAX_JSON_OBJECTS} objects or {MAX_JSON_VALUES} \
                 values; export only the part to be broken"
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let document: Self = serde_json::from_str(json).map_err(|error| {
            // Version 1 has objects where version 2 has arrays, so it fails here.
            #[derive(Deserialize)]
            struct Versioned {
                asset: Asset,
            }
            match serde_json::from_str(json).map(|file: Versioned| file.asset.check()) {
                Ok(Err(version)) => version,
                _ if error.is_eof() => Error::truncated("its JSON stops short"),
                _ => invalid_json(error),
            }
        })?;
        document.asset.check()?;
        document.extensions_required.iter().try_for_each(|name| check_required(name))?;
        Ok(document)
    }

    /// Each node's transform within its parent.
    fn transforms(&self, json: &str, is_precise: bool) -> Result<Vec<Transform>, Error> {
        #[derive(Deserialize)]
        struct Placements {
            #[serde(default)]
            nodes: Vec<Placement>,
        }
        let nodes = match is_precise {
            true => serde_json::from_str::<Placements>(json).map_err(invalid_json)?.nodes,
            false => self.nodes.iter().map(Placement::rounded).collect(),
        };
        Ok(nodes.iter().map(Transform::of_node).collect())
    }
}

fn invalid_json(error: serde_json::Error) -> Error {
    Error::damaged(format!("the JSON is not valid glTF: {}", one_line(error)))
}

impl Asset {
    fn check(&self) -> Result<(), Error> {
        let version = self.version.as_str().map_or_else(|| self.version.to_string(), str::to_owned);
        match version.split('.').next() {
            Some("2") => Ok(()),
            _ if self.version.is_null() => {
                Err(Error::damaged("this JSON has no glTF `asset.version`"))
            }
            _ => Err(other_version(&version)),
        }
    }
}

/// Refuses an extension that may change what the geometry means.
fn check_required(name: &str) -> Result<(), Error> {
    const UNDERSTOOD: [&str; 3] =
        ["KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "KHR_node_visibility"];
    const NOT_GEOMETRY: [&str; 8] =
        ["material", "texture", "light", "technique", "animation", "physics", "audio", "xmp"];
    if UNDERSTOOD.contains(&name) || NOT_GEOMETRY.iter().any(|topic| name.contains(topic)) {
        return Ok(());
    }
    Err(unsupported_extension(name))
}

fn unsupported_extension(name: &str) -> Error {
    let compression = [("draco", "Draco"), ("meshopt", "meshopt")];
    let message = match compression.iter().find(|(part, _)| name.contains(part)) {
        Some((_, method)) => format!(
            "its meshes have {method} compression ({}), which is not supported; export it without \
             compression, or run `npx @gltf-transform/cli copy IN.glb OUT.glb`",
            quoted(name)
        ),
        None => format!(
            "it requires the extension {}, which is not supported; export it without",
            quoted(name)
        ),
    };
    Error::new(ErrorKind::Unsupported, message)
}

/// An entry of one of the file's arrays.
fn entry<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T, Error> {
    list.get(index).ok_or_else(|| out_of_range(what, index, list.len()))
}
