//! glTF 2.0, as one file: a node for each piece, with its pivot at the centre of mass.
//!
//! Each piece adds to several arrays and views, and a GLB file starts with their lengths. So pieces
//! pass by once, each array and view grows in a spool of its own, and the `file` joins the spools.

mod buffer;
mod engine;
mod file;
mod list;
mod node;
mod pivot;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use brisance::math::Vec3;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::materials::Materials;
use super::spool::Stores;
use super::{Engine, Export, Format};
use crate::bake;
use crate::job::{Piece, Pieces};
use crate::model::{Model, Surface};
use buffer::Buffer;
use file::{File, Part};
use list::List;
use node::{Neighbours, Node};
use pivot::Pivots;

pub(super) fn write(
    out: &mut dyn Write,
    model: &Model,
    pieces: &Pieces,
    materials: &Materials,
    export: &Export,
    stores: Stores<'_>,
) -> io::Result<()> {
    let mut document = Document {
        model,
        materials,
        uv_sets: materials.list().iter().map(|material| uv_sets_used(&material.gltf)).collect(),
        roots: Vec::new(),
        nodes: List::new(stores),
        meshes: List::new(stores),
        shapes: List::new(stores),
        buffer: Buffer::new(stores),
    };
    document.add(pieces, export)?;
    match export.format {
        Format::Glb => document.finish().write_binary(out),
        _ => document.finish().write_text(out),
    }
}

struct Document<'a> {
    model: &'a Model,
    materials: &'a Materials,
    /// How many each material's textures need.
    uv_sets: Vec<usize>,
    roots: Vec<usize>,
    nodes: List,
    meshes: List,
    shapes: List,
    buffer: Buffer<'a>,
}

#[derive(Serialize)]
struct Mesh<'a> {
    name: &'a str,
    primitives: Vec<Primitive>,
}

#[derive(Serialize)]
struct Primitive {
    attributes: BTreeMap<String, usize>,
    indices: usize,
    material: usize,
}

impl<'a> Document<'a> {
    fn add(&mut self, pieces: &Pieces, export: &Export) -> io::Result<()> {
        let pivots = Pivots::new(self.model);
        let neighbours = Neighbours::new(pieces.bonds());
        let fit = |_| pieces.read_shapes(|shapes| bake::fitted(shapes, &export.hulls));
        let mut hulls =
            export.engine.map(fit).transpose().map_err(io::Error::other)?.into_iter().flatten();
        let mut index = 0;
        pieces.try_for_each(|piece| {
            let (pivot, translation) = pivots.near(piece.mass_properties().centroid());
            let mut node = Node {
                translation: Some(translation.map(f64::from)),
                mesh: Some(self.mesh(piece, pivot)?),
                extras: Some(neighbours.extras(index, piece, self.model)),
                ..Node::named(piece.name())
            };
            match export.engine.zip(hulls.next()) {
                Some((Engine::Godot, hulls)) => {
                    self.make_body(&mut node, piece, &hulls, pivot, export.density)?;
                }
                Some((Engine::Unreal, hulls)) => self.add_named_hulls(&node, &hulls, pivot)?,
                None => {}
            }
            self.roots.push(self.nodes.push(node)?);
            index += 1;
            if export.format == Format::Glb {
                file::glb_length(self.buffer.spooled() + self.nodes.text.len())?;
            }
            io::Result::Ok(())
        })?;
        if pivots.need_parent {
            let children = std::mem::take(&mut self.roots);
            let parent =
                Node { translation: Some(self.model.origin), children, ..Node::named("origin") };
            self.roots = vec![self.nodes.push(parent)?];
        }
        Ok(())
    }

    fn mesh(&mut self, piece: &Piece, pivot: Vec3) -> io::Result<usize> {
        let Self { model, materials, uv_sets, buffer, .. } = self;
        let surface = piece.surface();
        let mut primitives = Vec::new();
        for (material, triangles) in materials.runs(&surface.material_ids) {
            let (used, indices) = renumber(surface, &triangles);
            let positions = pick(&surface.positions, &used).map(|p| Vec3::from(p) - pivot);
            let mut attributes = BTreeMap::new();
            attributes.insert("POSITION".into(), buffer.positions(positions)?);
            attributes.insert("NORMAL".into(), buffer.floats(pick(&surface.normals, &used))?);
            let is_interior = materials.is_interior(material);
            let own_sets = model.surface.uvs.len().max(is_interior.into());
            for set in 0..own_sets.max(uv_sets[material]) {
                let uv = |&vertex: &usize| surface.uvs.get(set).map_or([0.0; 2], |uvs| uvs[vertex]);
                attributes.insert(format!("TEXCOORD_{set}"), buffer.floats(used.iter().map(uv))?);
            }
            if !surface.tangents.is_empty() {
                attributes.insert("TANGENT".into(), buffer.floats(pick(&surface.tangents, &used))?);
            }
            if !surface.colours.is_empty() && !is_interior {
                let colours = pick(&surface.colours, &used).map(|c| c.map(|x| x.clamp(0.0, 1.0)));
                attributes.insert("COLOR_0".into(), buffer.floats(colours)?);
            }
            let indices = buffer.indices(&indices, used.len())?;
            primitives.push(Primitive { attributes, indices, material });
        }
        self.meshes.push(Mesh { name: piece.name(), primitives })
    }

    fn finish(mut self) -> File<'a> {
        let members = self.small_members().map(|(key, value)| format!("\"{key}\":{value},"));
        let mut json = vec![Part::from(format!("{{{}", members.collect::<String>()))];
        let (accessors, buffer) = self.buffer.finish();
        let shapes = format!(r#""extensions":{{"{}":{{"shapes":["#, engine::SHAPE);
        for (start, list, end) in [
            (&*shapes, self.shapes, "]}},"),
            (r#""nodes":["#, self.nodes, "],"),
            (r#""meshes":["#, self.meshes, "],"),
            (r#""accessors":["#, accessors, "],"),
        ] {
            if !list.is_empty() {
                json.extend([
                    start.to_owned().into(),
                    Part::Spooled(list.text),
                    end.as_bytes().into(),
                ]);
            }
        }
        File { json, buffer }
    }

    /// All that does not grow with the meshes. It adds the images to the buffer.
    fn small_members(&mut self) -> impl Iterator<Item = (&'static str, Value)> + use<> {
        let (model, materials) = (self.model, self.materials);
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
        let mut extensions = BTreeSet::from_iter(palette.extensions_used.clone());
        if !self.shapes.is_empty() {
            extensions.extend([engine::BODY, engine::SHAPE].map(String::from));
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
        members.into_iter().filter(|(_, value)| *value != json!([]))
    }
}

/// The vertices that the triangles use, and the triangles as indices into those.
fn renumber(surface: &Surface, triangles: &[usize]) -> (Vec<usize>, Vec<u32>) {
    let mut numbers = vec![u32::MAX; surface.positions.len()];
    let mut indices: Vec<u32> = triangles
        .iter()
        .map(|&index| surface.triangles[index])
        .collect::<Vec<_>>()
        .into_flattened();
    let (mut used, mut count) = (vec![0; indices.len().min(numbers.len()) + 1], 0);
    // With no branch on whether a vertex is new, which cannot be predicted.
    for index in &mut indices {
        let number = &mut numbers[*index as usize];
        used[count as usize] = *index as usize;
        *number = count.min(*number);
        *index = *number;
        count += u32::from(*number == count);
    }
    used.truncate(count as usize);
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
