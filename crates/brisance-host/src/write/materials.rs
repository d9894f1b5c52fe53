//! The materials of the output: the model's, or a plain one if it has none, and then `interior`.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::json;

use super::names::Names;
use crate::job::INTERIOR;
use crate::model::mapping::Mapping;
use crate::model::{INTERIOR_NAME, Material, Model, MtlStatement, Surface, to_mtl};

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
    linings: Range<usize>,
    /// For each material, what gives the one UV set that OBJ has.
    obj_mappings: Vec<Mapping>,
}

impl Materials {
    /// Names are passed through `spell`, and then made distinct.
    pub(super) fn new(model: &Model, inside: Inside, spell: fn(&str) -> String) -> Self {
        let mut names = Names::default();
        let ours = names.take(INTERIOR_NAME, "");
        let mut list = model.palette.materials.clone();
        if list.is_empty() {
            list.push(Material::exterior(!model.surface.colours.is_empty()));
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
        let mut interior = Material::plain(ours, inside.colour.unwrap_or(default));
        if let Some(atlas) = atlas {
            borrow_texture(&mut interior, atlas);
        }
        match earlier {
            None => list.push(interior),
            Some(index) if inside.colour.is_some() => list[index] = interior,
            Some(_) => {}
        }
        let mapping = |material: &Material| to_mtl::translate(&material.gltf, &model.palette).uvs;
        let obj_mappings = list.iter().map(mapping).collect();
        let linings = model.palette.linings.clone();
        Self { interior: earlier.unwrap_or(list.len() - 1), linings, list, obj_mappings }
    }

    pub(super) fn list(&self) -> &[Material] {
        &self.list
    }

    /// The triangles of a piece by material, in the materials' order: an index in the list, and
    /// the triangles' own indices.
    pub(super) fn runs(&self, material_ids: &[u32]) -> Vec<(usize, Vec<usize>)> {
        let mut order: Vec<usize> = (0..material_ids.len()).collect();
        let place = |triangle: usize| self.index_of(material_ids[triangle]);
        order.sort_by_key(|&triangle| place(triangle));
        order
            .chunk_by(|&a, &b| place(a) == place(b))
            .map(|run| (place(run[0]), run.to_vec()))
            .collect()
    }

    fn index_of(&self, id: u32) -> usize {
        if id == INTERIOR { self.interior } else { id as usize }
    }

    /// The surface with the UVs that its materials' MTL maps need as its first set. Only its
    /// triangles, material ids, normals and that set are to be read.
    pub(super) fn mapped_for_obj<'a>(&self, surface: &'a Surface) -> Cow<'a, Surface> {
        let mapping = |id: u32| self.obj_mappings[self.index_of(id)];
        if surface.material_ids.iter().all(|&id| mapping(id) == Mapping::PLAIN) {
            return Cow::Borrowed(surface);
        }
        let mut mapped =
            Surface { material_ids: surface.material_ids.clone(), ..Surface::default() };
        let mut uvs = Vec::new();
        for (triangle, &id) in surface.triangles.iter().zip(&surface.material_ids) {
            let set = surface.uvs.get(mapping(id).uv_set);
            mapped.triangles.push([0, 1, 2].map(|corner| uvs.len() as u32 + corner));
            for vertex in triangle.map(|vertex| vertex as usize) {
                uvs.push(mapping(id).apply(set.map_or([0.0; 2], |set| set[vertex])));
                mapped.normals.push(surface.normals[vertex]);
            }
        }
        Cow::Owned(Surface { uvs: vec![uvs], ..mapped })
    }

    pub(super) fn is_interior(&self, index: usize) -> bool {
        index == self.interior || self.linings.contains(&index)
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
