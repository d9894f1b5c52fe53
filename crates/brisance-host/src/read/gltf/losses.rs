//! Naming what a glTF file holds and pieces cannot.

use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::{Invalid, Valid};
use gltf::json::{self, Extras};
use serde_json::{Map, Value};

use super::Document;
use super::extensions::{INSTANCING, is_applied, on_node};
use super::primitive::MAX_TARGETS;
use crate::model::Surface;
use crate::read::error::quoted;
use crate::read::nodes::Tree;
use crate::read::reading::{Reading, loss};

pub(super) fn note_in_file(document: &Document, reading: &mut Reading) {
    if document.has_animations {
        reading.note_loss(loss::ANIMATIONS);
    }
    if document.has_cameras {
        reading.note_loss(loss::CAMERAS);
    }
    if !document.is_ours() {
        note_extensions(Some(&document.extensions), reading);
    }
}

/// Looks at the nodes that are taken, their ancestors and their meshes, each once.
pub(super) fn note_in_nodes(
    document: &Document,
    tree: &Tree,
    taken: impl Iterator<Item = usize>,
    reading: &mut Reading,
) {
    // Our own volumes, bonds and bodies are made again for the new pieces.
    if document.is_ours() {
        return;
    }
    let mut is_node_seen = vec![false; document.nodes.len()];
    let mut is_mesh_seen = vec![false; document.meshes.len()];
    for index in taken {
        let line = std::iter::successors(Some(index), |&node| tree.nodes[node].parent);
        for node in line.take_while(|&node| !std::mem::replace(&mut is_node_seen[node], true)) {
            note_in_node(&document.nodes[node], reading);
        }
        if let Some(mesh) = document.nodes[index].mesh.map(|mesh| mesh.value())
            && !std::mem::replace(&mut is_mesh_seen[mesh], true)
        {
            note_in_mesh(&document.meshes[mesh], reading);
        }
    }
}

fn note_in_node(node: &json::Node, reading: &mut Reading) {
    if node.skin.is_some() {
        reading.note_loss(loss::SKINS);
    }
    let per_copy = on_node(node, INSTANCING)["attributes"].as_object();
    for name in per_copy.into_iter().flat_map(Map::keys).filter(|name| name.starts_with('_')) {
        note_attribute(name, reading);
    }
    note_extras(&node.extras, reading);
    note_extensions(node.extensions.as_ref().map(|all| &all.others), reading);
}

fn note_in_mesh(mesh: &json::Mesh, reading: &mut Reading) {
    note_extras(&mesh.extras, reading);
    note_extensions(mesh.extensions.as_ref().map(|all| &all.others), reading);
    mesh.primitives.iter().for_each(|primitive| note_in_primitive(primitive, reading));
}

fn note_in_primitive(primitive: &Primitive, reading: &mut Reading) {
    let targets = primitive.targets.as_ref().map_or(0, Vec::len);
    if targets > 0 {
        reading.note_loss(loss::MORPHS);
    }
    if targets > MAX_TARGETS {
        reading.warn(format!("only the first {MAX_TARGETS} morph targets shape the model"));
    }
    for semantic in primitive.attributes.keys() {
        match semantic {
            Valid(Semantic::TexCoords(set)) if *set as usize >= Surface::MAX_UV_SETS => {
                reading.note_loss(loss::UV_SETS);
            }
            Valid(Semantic::Colors(1..)) => reading.note_loss(loss::COLOUR_SETS),
            Valid(Semantic::Joints(_)) => reading.note_loss(loss::SKINS),
            Valid(custom @ Semantic::Extras(_)) => note_attribute(&custom.to_string(), reading),
            Invalid => reading.note_loss("vertex attributes of unknown kinds"),
            Valid(_) => {}
        }
    }
    note_extras(&primitive.extras, reading);
    note_extensions(primitive.extensions.as_ref().map(|all| &all.others), reading);
}

fn note_attribute(name: &str, reading: &mut Reading) {
    reading.note_loss(&format!("the attribute {}", quoted(name)));
}

fn note_extras(extras: &Extras, reading: &mut Reading) {
    let members = extras.as_ref().and_then(|raw| serde_json::from_str(raw.get()).ok());
    let members: Map<String, Value> = members.unwrap_or_default();
    // That one names the morph targets, which have their own note.
    if members.keys().any(|key| key != "targetNames") {
        reading.note_loss(loss::PROPERTIES);
    }
}

fn note_extensions(extensions: Option<&Map<String, Value>>, reading: &mut Reading) {
    for name in extensions.into_iter().flat_map(Map::keys).filter(|name| !is_applied(name)) {
        note_extension(name, reading);
    }
}

pub(super) fn note_extension(name: &str, reading: &mut Reading) {
    reading.note_loss(&format!("the extension {}", quoted(name)));
}
