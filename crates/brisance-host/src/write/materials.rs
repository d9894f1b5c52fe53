//! The materials of the output: the model's, or a plain one if it has none, and then `interior`.

use serde_json::{Map, Value, json};

use super::names::Names;
use crate::job::INTERIOR;
use crate::model::{Material, Model, MtlStatement};

const PLAIN_EXTERIOR: [f32; 3] = [0.6, 0.6, 0.6];
const PLAIN_INTERIOR: [f32; 3] = [0.72, 0.45, 0.27];

/// What cut faces look like.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Inside {
    pub colour: Option<[f32; 3]>,
    pub from_atlas: bool,
}

pub(super) struct Materials(Vec<Material>);

impl Materials {
    /// Names are passed through `spell`, and then made distinct.
    pub(super) fn new(model: &Model, inside: Inside, spell: fn(&str) -> String) -> Self {
        let mut names = Names::default();
        let ours = names.take("interior", "");
        let mut list = model.palette.materials.clone();
        if list.is_empty() {
            list.push(plain("exterior".into(), PLAIN_EXTERIOR));
        }
        for material in &mut list {
            material.name = names.take(&spell(&material.name), "material");
        }
        let atlas = if inside.from_atlas { main_textured(model) } else { None };
        let default = if atlas.is_some() { [1.0; 3] } else { PLAIN_INTERIOR };
        let mut interior = plain(ours, inside.colour.unwrap_or(default));
        if let Some(atlas) = atlas {
            borrow_texture(&mut interior, atlas);
        }
        list.push(interior);
        Self(list)
    }

    pub(super) fn list(&self) -> &[Material] {
        &self.0
    }

    /// The triangles of a piece by material, in the materials' order: an index in the list, and
    /// the triangles' own indices.
    pub(super) fn runs(&self, material_ids: &[u32]) -> Vec<(usize, Vec<usize>)> {
        let mut order: Vec<usize> = (0..material_ids.len()).collect();
        order.sort_by_key(|&triangle| material_ids[triangle]);
        let place = |id: u32| if id == INTERIOR { self.0.len() - 1 } else { id as usize };
        order
            .chunk_by(|&a, &b| material_ids[a] == material_ids[b])
            .map(|run| (place(material_ids[run[0]]), run.to_vec()))
            .collect()
    }

    pub(super) fn is_interior(&self, index: usize) -> bool {
        index + 1 == self.0.len()
    }
}

fn plain(name: String, [red, green, blue]: [f32; 3]) -> Material {
    let pbr = json!({
        "baseColorFactor": [red, green, blue, 1.0],
        "metallicFactor": 0.0,
        "roughnessFactor": 0.9,
    });
    let lines = [format!("Kd {red} {green} {blue}"), "Ks 0 0 0".into(), "illum 1".into()];
    Material {
        name,
        gltf: Map::from_iter([("pbrMetallicRoughness".into(), pbr)]),
        mtl: lines.map(|text| MtlStatement { text, image: None }).into(),
    }
}

fn colour_map(material: &Material) -> Option<&MtlStatement> {
    material.mtl.iter().find(|line| line.image.is_some() && line.text.starts_with("map_Kd"))
}

fn colour_slot(material: &Material) -> Option<&Value> {
    material.gltf.get("pbrMetallicRoughness")?.get("baseColorTexture")
}

/// Of the materials with a colour texture, the one on the most triangles.
fn main_textured(model: &Model) -> Option<&Material> {
    let mut uses = vec![0usize; model.palette.materials.len()];
    for &id in &model.surface.material_ids {
        uses[id as usize] += 1;
    }
    let textured = |material| colour_slot(material).is_some() || colour_map(material).is_some();
    let candidates = model.palette.materials.iter().zip(uses).filter(|(m, _)| textured(m));
    candidates.rev().max_by_key(|&(_, uses)| uses).map(|(material, _)| material)
}

/// Takes the image alone, without its transform, so that a UV names a point of the image.
fn borrow_texture(interior: &mut Material, atlas: &Material) {
    if let Some(slot) = colour_slot(atlas) {
        interior.gltf["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": slot["index"]});
    }
    let map = colour_map(atlas).map(|map| MtlStatement { text: "map_Kd".into(), image: map.image });
    interior.mtl.extend(map);
}
