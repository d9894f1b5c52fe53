//! The materials of the output: the model's, or a plain one if it has none, and then `interior`.

use serde_json::{Map, json};

use super::names::Names;
use crate::job::INTERIOR;
use crate::model::{INTERIOR_NAME, Material, Model, MtlStatement};

const PLAIN_EXTERIOR: [f32; 3] = [0.6, 0.6, 0.6];
const PLAIN_INTERIOR: [f32; 3] = [0.72, 0.45, 0.27];

/// What cut faces look like.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Inside {
    pub colour: Option<[f32; 3]>,
    pub from_atlas: bool,
}

pub(super) struct Materials {
    list: Vec<Material>,
    interior: usize,
}

impl Materials {
    /// Names are passed through `spell`, and then made distinct.
    pub(super) fn new(model: &Model, inside: Inside, spell: fn(&str) -> String) -> Self {
        let mut names = Names::default();
        let ours = names.take(INTERIOR_NAME, "");
        let mut list = model.palette.materials.clone();
        if list.is_empty() {
            list.push(plain("exterior".into(), PLAIN_EXTERIOR));
        }
        let atlas = model.main_textured().filter(|_| inside.from_atlas);
        let atlas = atlas.map(|index| &model.palette.materials[index]);
        // Cuts that show a point of a texture cannot share a material with cuts that tile one.
        let earlier = model.palette.interior.filter(|&index| {
            list.get(index).is_some_and(|earlier| earlier.has_colour_texture() == atlas.is_some())
        });
        for (_, material) in
            list.iter_mut().enumerate().filter(|&(index, _)| Some(index) != earlier)
        {
            material.name = names.take(&spell(&material.name), "material");
        }
        let default = if atlas.is_some() { [1.0; 3] } else { PLAIN_INTERIOR };
        let mut interior = plain(ours, inside.colour.unwrap_or(default));
        if let Some(atlas) = atlas {
            borrow_texture(&mut interior, atlas);
        }
        match earlier {
            None => list.push(interior),
            Some(index) if inside.colour.is_some() => list[index] = interior,
            Some(_) => {}
        }
        Self { interior: earlier.unwrap_or(list.len() - 1), list }
    }

    pub(super) fn list(&self) -> &[Material] {
        &self.list
    }

    /// The triangles of a piece by material, in the materials' order: an index in the list, and
    /// the triangles' own indices.
    pub(super) fn runs(&self, material_ids: &[u32]) -> Vec<(usize, Vec<usize>)> {
        let mut order: Vec<usize> = (0..material_ids.len()).collect();
        let place = |triangle: usize| match material_ids[triangle] {
            INTERIOR => self.interior,
            id => id as usize,
        };
        order.sort_by_key(|&triangle| place(triangle));
        order
            .chunk_by(|&a, &b| place(a) == place(b))
            .map(|run| (place(run[0]), run.to_vec()))
            .collect()
    }

    pub(super) fn is_interior(&self, index: usize) -> bool {
        index == self.interior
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

/// Takes the image alone, without its transform, so that a UV names a point of the image.
fn borrow_texture(interior: &mut Material, atlas: &Material) {
    if let Some(slot) = atlas.colour_slot() {
        interior.gltf["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": slot["index"]});
    }
    let map =
        atlas.colour_map().map(|map| MtlStatement { text: "map_Kd".into(), image: map.image });
    interior.mtl.extend(map);
}
