//! glTF 2.0, as one file: a node for each piece, with its pivot at the centre of mass.

mod buffer;
mod engine;
mod pivot;

use std::io::{self, Write};

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;
use brisance::math::Vec3;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::materials::Materials;
use super::{Engine, Export};
use crate::job::{Piece, Pieces};
use crate::model::{Model, Surface};
use buffer::Buffer;
use pivot::Pivots;

/// The header of a GLB file, and those of its two chunks.
const GLB_FRAMING_BYTES: usize = 12 + 2 * 8;

/// A JSON array that is kept as text, which takes a tenth of the memory of values.
#[derive(Default)]
struct List {
    text: Vec<u8>,
    count: usize,
}

impl List {
    /// Returns the item's index.
    fn push(&mut self, item: impl Serialize) -> usize {
        self.text.push(if self.count == 0 { b'[' } else { b',' });
        serde_json::to_writer(&mut self.text, &item).expect("JSON values serialise into memory");
        self.count += 1;
        self.count - 1
    }
}

#[derive(Default)]
pub(super) struct Document {
    /// The members that are small.
    head: Map<String, Value>,
    roots: Vec<usize>,
    nodes: List,
    meshes: List,
    shapes: Vec<Value>,
    buffer: Buffer,
}

impl Document {
    pub(super) fn new(
        model: &Model,
        pieces: &Pieces,
        materials: &Materials,
        export: &Export,
    ) -> io::Result<Self> {
        let mut document = Self::default();
        let mut bonds = vec![Vec::new(); pieces.list().len()];
        for bond in pieces.bonds().iter().flat_map(|&bond| [bond, bond.reversed()]) {
            bonds[bond.fragments()[0] as usize].push(bond);
        }
        let uv_sets: Vec<usize> = materials.list().iter().map(|m| uv_sets_used(&m.gltf)).collect();
        let pivots = Pivots::new(model);
        let hulls = if export.engine.is_some() {
            engine::hulls(pieces, export.hull_vertices)?
        } else {
            Vec::new()
        };
        for (index, (piece, bonds)) in pieces.list().iter().zip(bonds).enumerate() {
            let mass = piece.mass_properties();
            let (pivot, translation) = pivots.near(mass.centroid());
            let mesh = document.mesh(piece, pivot, model, materials, &uv_sets);
            let bonds = bonds.iter().map(|bond| {
                let (area, normal) = (f64::from(bond.area()), bond.normal().map(f64::from));
                let centroid = model.placed(bond.centroid().map(f64::from));
                json!({"fragment": bond.fragments()[1], "area": area, "centroid": centroid, "normal": normal})
            });
            let mut node = json!({
                "name": piece.name(),
                "translation": translation.map(f64::from),
                "mesh": mesh,
                "extras": {
                    "fragment": index,
                    "cells": piece.cells(),
                    "volume": mass.volume(),
                    "inertia": mass.inertia(),
                    "bonds": Value::from_iter(bonds),
                },
            });
            match export.engine.zip(hulls.get(index)) {
                Some((Engine::Godot, hull)) => {
                    document.make_body(&mut node, piece, hull, pivot, export.density)?;
                }
                Some((Engine::Unreal, hull)) => {
                    document.add_named_hull(piece, hull, pivot, translation)
                }
                None => {}
            }
            document.roots.push(document.nodes.push(node));
        }
        if pivots.need_parent {
            let parent =
                json!({"name": "origin", "translation": model.origin, "children": document.roots});
            document.roots = vec![document.nodes.push(parent)];
        }
        document.describe(model, materials);
        Ok(document)
    }

    fn mesh(
        &mut self,
        piece: &Piece,
        pivot: Vec3,
        model: &Model,
        materials: &Materials,
        uv_sets: &[usize],
    ) -> usize {
        let surface = piece.surface();
        let mut primitives = Vec::new();
        for (material, triangles) in materials.runs(&surface.material_ids) {
            let (used, indices) = renumber(surface, &triangles);
            let buffer = &mut self.buffer;
            let positions = pick(&surface.positions, &used).map(|p| Vec3::from(p) - pivot);
            let mut attributes = json!({
                "POSITION": buffer.positions(positions),
                "NORMAL": buffer.floats(pick(&surface.normals, &used)),
            });
            let is_interior = materials.is_interior(material);
            let own_sets = model.surface.uvs.len().max(is_interior.into());
            for set in 0..own_sets.max(uv_sets[material]) {
                let uv = |&vertex: &usize| surface.uvs.get(set).map_or([0.0; 2], |uvs| uvs[vertex]);
                attributes[format!("TEXCOORD_{set}")] = buffer.floats(used.iter().map(uv)).into();
            }
            if !surface.tangents.is_empty() {
                attributes["TANGENT"] = buffer.floats(pick(&surface.tangents, &used)).into();
            }
            if !surface.colours.is_empty() && !is_interior {
                let colours = pick(&surface.colours, &used).map(|c| c.map(|x| x.clamp(0.0, 1.0)));
                attributes["COLOR_0"] = buffer.floats(colours).into();
            }
            let indices = buffer.indices(&indices, used.len());
            primitives
                .push(json!({"attributes": attributes, "indices": indices, "material": material}));
        }
        self.meshes.push(json!({"name": piece.name(), "primitives": primitives}))
    }

    /// Fills in all that does not grow with the meshes.
    fn describe(&mut self, model: &Model, materials: &Materials) {
        let palette = &model.palette;
        let mut asset = json!({"version": "2.0", "generator": super::GENERATOR});
        if let Some(copyright) = &model.copyright {
            asset["copyright"] = copyright.as_str().into();
        }
        let materials = materials.list().iter().map(|material| {
            let mut object = material.gltf.clone();
            object.insert("name".into(), material.name.as_str().into());
            object
        });
        let images = palette.gltf_images().iter().map(|image| {
            let view = self.buffer.image(&image.bytes);
            json!({"name": image.name, "mimeType": image.media_type, "bufferView": view})
        });
        let images = Value::from_iter(images);
        let mut extensions = palette.extensions_used.clone();
        if !self.shapes.is_empty() {
            extensions.extend([engine::BODY, engine::SHAPE].map(String::from));
            self.head.insert("extensions".into(), json!({engine::SHAPE: {"shapes": self.shapes}}));
        }
        let members = [
            ("asset", asset),
            ("scene", 0.into()),
            ("scenes", json!([{"name": model.name, "nodes": self.roots}])),
            ("materials", Value::from_iter(materials)),
            ("textures", json!(palette.textures)),
            ("samplers", json!(palette.samplers)),
            ("images", images),
            ("extensionsUsed", json!(extensions)),
            ("extensionsRequired", json!(palette.extensions_required)),
            ("bufferViews", self.buffer.views()),
        ];
        // glTF forbids empty arrays.
        let members = members.into_iter().filter(|(_, value)| *value != json!([]));
        self.head.extend(members.map(|(key, value)| (key.into(), value)));
    }

    /// Writes the JSON up to the buffer's length, and leaves the buffer's object open.
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(b"{")?;
        for (key, value) in &self.head {
            write!(out, "\"{key}\":{value},")?;
        }
        let accessors = self.buffer.accessors();
        for (key, list) in
            [("nodes", &self.nodes), ("meshes", &self.meshes), ("accessors", accessors)]
        {
            write!(out, "\"{key}\":")?;
            out.write_all(&list.text)?;
            out.write_all(b"],")?;
        }
        write!(out, "\"buffers\":[{{\"byteLength\":{}", self.buffer.len())
    }

    pub(super) fn write_text(self, out: &mut dyn Write) -> io::Result<()> {
        self.write_json(out)?;
        out.write_all(b",\"uri\":\"data:application/octet-stream;base64,")?;
        let mut encoder = EncoderWriter::new(out, &STANDARD);
        self.buffer.write(&mut encoder)?;
        encoder.finish()?.write_all(b"\"}]}\n")
    }

    pub(super) fn write_binary(self, out: &mut dyn Write) -> io::Result<()> {
        let mut json = Vec::new();
        self.write_json(&mut json)?;
        json.extend(b"}]}");
        let length = GLB_FRAMING_BYTES + json.len().next_multiple_of(4) + self.buffer.len();
        let length = u32::try_from(length).map_err(|_| {
            io::Error::other("a GLB file holds at most 4 GiB; use fewer cells, or write OBJ")
        })?;
        let mut binary = Vec::with_capacity(self.buffer.len());
        self.buffer.write(&mut binary)?;
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length };
        let glb = gltf::Glb { header, json: json.into(), bin: Some(binary.into()) };
        glb.to_writer(out).map_err(|error| match error {
            gltf::Error::Io(error) => error,
            error => io::Error::other(error),
        })
    }
}

/// The vertices that the triangles use, and the triangles as indices into those.
fn renumber(surface: &Surface, triangles: &[usize]) -> (Vec<usize>, Vec<u32>) {
    let (mut numbers, mut used) = (vec![None; surface.positions.len()], Vec::new());
    let number = |vertex: u32| {
        *numbers[vertex as usize].get_or_insert_with(|| {
            used.push(vertex as usize);
            used.len() as u32 - 1
        })
    };
    let indices =
        triangles.iter().flat_map(|&index| surface.triangles[index]).map(number).collect();
    (used, indices)
}

fn pick<'a, T: Copy>(values: &'a [T], used: &'a [usize]) -> impl Iterator<Item = T> + Clone + 'a {
    used.iter().map(|&vertex| values[vertex])
}

/// How many UV sets a primitive must have for the textures of this material, or of a part of it.
fn uv_sets_used(object: &Map<String, Value>) -> usize {
    let set = object.get("texCoord").and_then(Value::as_u64).or(object.get("index").map(|_| 0));
    let own = set.map_or(0, |set| set.min(Surface::MAX_UV_SETS as u64 - 1) as usize + 1);
    let parts = object.iter().filter(|(key, _)| *key != "extras");
    parts.filter_map(|(_, value)| value.as_object()).map(uv_sets_used).fold(own, usize::max)
}
