//! What a model has that OBJ or STL cannot hold.

use std::collections::{BTreeSet, HashMap};

use super::names::one_line;
use crate::model::{Model, Surface, to_mtl, triangle_vector, widen};

/// How many losses of materials are named. Their names come from the file.
const MOST_NAMED: usize = 12;
/// The cosine of the angle from its triangle's at which a normal shows.
const FLAT: f64 = 0.999;

pub(super) fn of_stl(model: &Model) -> Vec<String> {
    let Model { surface, palette, .. } = model;
    let losses = [
        (!palette.materials.is_empty(), "materials"),
        (!palette.images.is_empty(), "textures"),
        (!surface.uvs.is_empty(), "UVs"),
        (!surface.colours.is_empty(), "colours"),
        (is_smooth(surface), "smooth normals"),
        (model.copyright.is_some(), "the copyright notice"),
    ];
    sentence("STL holds triangles alone", those_that_hold(losses)).into_iter().collect()
}

/// `has_library` tells whether an MTL file is written.
pub(super) fn of_obj(model: &Model, has_library: bool) -> Vec<String> {
    let Model { surface, palette, .. } = model;
    let mut of_materials = BTreeSet::new();
    for material in &palette.materials {
        let translation = to_mtl::translate(&material.gltf, palette);
        of_materials.extend(translation.losses.iter().map(|loss| one_line(loss)));
    }
    let of_surface = those_that_hold([
        (surface.uvs.len() > 1, "all but one UV set of each face"),
        (!surface.tangents.is_empty(), "tangents"),
        (surface.colours.iter().any(|colour| colour[3] < 1.0), "the alpha of vertex colours"),
        (has_hard_colours(surface), "hard edges between vertex colours"),
    ]);
    let mut warnings = Vec::from_iter(sentence("OBJ has no place for them", of_surface));
    if !has_library {
        let losses = those_that_hold([(!palette.materials.is_empty(), "materials and textures")]);
        warnings.extend(sentence("a stream has no MTL file beside it", losses));
        return warnings;
    }
    let mut named: Vec<_> = of_materials.iter().map(String::as_str).take(MOST_NAMED).collect();
    named.extend((of_materials.len() > MOST_NAMED).then_some("more"));
    warnings.extend(sentence("MTL has no place for them", named));
    let lines = palette.materials.iter().flat_map(|material| &material.mtl);
    let mut images = lines.filter_map(|line| palette.images.get(line.image?));
    if images.any(|image| matches!(image.extension, "ktx2" | "avif")) {
        let warning = "KTX2 and AVIF textures are copied as they are, and few programs show them \
                       with OBJ; write GLB instead";
        warnings.push(warning.into());
    }
    warnings
}

fn those_that_hold<const N: usize>(losses: [(bool, &str); N]) -> Vec<&str> {
    losses.into_iter().filter_map(|(holds, loss)| holds.then_some(loss)).collect()
}

fn sentence(cause: &str, losses: Vec<&str>) -> Option<String> {
    let list = losses.join(", ");
    (!losses.is_empty()).then(|| format!("left out, as {cause}: {list}; GLB keeps them"))
}

fn is_smooth(surface: &Surface) -> bool {
    let is_curved = |(triangle, corners): (&[u32; 3], [[f32; 3]; 3])| {
        let Some(facing) = triangle_vector(corners.map(widen)).normalized() else { return false };
        triangle.iter().any(|&vertex| widen(surface.normals[vertex as usize]).dot(facing) < FLAT)
    };
    !surface.normals.is_empty() && surface.triangles.iter().zip(surface.corners()).any(is_curved)
}

/// Whether faces that meet differ in colour there, where OBJ has one colour for the position.
fn has_hard_colours(surface: &Surface) -> bool {
    let mut known = HashMap::new();
    surface.positions.iter().zip(&surface.colours).any(|(position, colour)| {
        let first = known.entry(position.map(f32::to_bits)).or_insert(colour);
        first.iter().zip(colour).take(3).any(|(a, b)| (a - b).abs() > 1.0 / 255.0)
    })
}
