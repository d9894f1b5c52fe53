//! Vertex colours beside materials, which glTF multiplies together.

use super::compose::Composer;
use crate::model::srgb::encode_srgb;
use crate::model::{MtlStatement, Surface};

const WHITE: [f32; 4] = [1.0; 4];
const SAMPLES: usize = 1000;
/// The mean difference, in sRGB from 0 to 1, under which colours are a copy of a texture.
const ALIKE: f32 = 0.06;

/// For each material, some of its vertices that have a colour other than white.
pub(super) fn painted_vertices(surface: &Surface, materials: usize) -> Vec<Vec<usize>> {
    let mut painted = vec![Vec::new(); materials];
    let is_painted = |&vertex: &usize| {
        surface.colours.get(vertex).is_some_and(|colour| colour[..3].iter().any(|&part| part < 1.0))
    };
    for (triangle, &id) in surface.triangles.iter().zip(&surface.material_ids) {
        painted[id as usize]
            .extend(triangle.iter().map(|&vertex| vertex as usize).find(is_painted));
    }
    let thinned = |all: Vec<usize>| all.iter().copied().step_by(all.len() / SAMPLES + 1).collect();
    painted.into_iter().map(thinned).collect()
}

/// Whether the colours of these vertices are those of the map, as scanners write both.
pub(super) fn repeats_map(
    surface: &Surface,
    vertices: &[usize],
    map: &MtlStatement,
    composer: &mut Composer,
) -> Option<bool> {
    let uvs = surface.uvs.first().filter(|_| !vertices.is_empty())?;
    let pixels = composer.pixels(map.image?)?;
    let difference = |&vertex: &usize| {
        let place = |share: f32, count: u32| ((share * count as f32) as u32).min(count - 1);
        let [u, v] = uvs[vertex];
        let texel = pixels[(place(u, pixels.width()), place(v, pixels.height()))];
        let colour = surface.colours[vertex].map(encode_srgb);
        (0..3).map(|k| (f32::from(texel[k]) / 255.0 - colour[k]).abs()).sum::<f32>() / 3.0
    };
    Some(vertices.iter().map(difference).sum::<f32>() < ALIKE * vertices.len() as f32)
}

/// Takes the colours off the faces of the materials that are marked.
pub(super) fn strip(surface: &mut Surface, marked: &[bool]) {
    for (triangle, &id) in surface.triangles.iter().zip(&surface.material_ids) {
        if marked[id as usize] {
            triangle.iter().for_each(|&vertex| surface.colours[vertex as usize] = WHITE);
        }
    }
    if surface.colours.iter().all(|&colour| colour == WHITE) {
        surface.colours = Vec::new();
    }
}
