//! Naming what an FBX file holds and pieces cannot.

use ufbx::{Mesh, Node, PropFlags, Scene, WarningType};

use crate::model::Surface;
use crate::read::error::one_line;
use crate::read::reading::{Reading, loss};

/// Exporters mark these as the user's, though no user made them.
const EXPORTERS_PROPERTIES: [&str; 5] =
    ["currentUVSet", "MaxHandle", "UDP3DSMAX", "lockInfluenceWeights", "mr displacement"];

pub(super) fn note_in_file(scene: &Scene, reading: &mut Reading) {
    let held = [
        // Exporters write keys for what stands still, too.
        (
            scene.anim_curves.iter().any(|curve| curve.min_value != curve.max_value),
            loss::ANIMATIONS,
        ),
        (scene.cameras.iter().any(|camera| !is_viewport(camera)), loss::CAMERAS),
        (!scene.lights.is_empty(), "lights"),
        (!scene.nurbs_surfaces.is_empty(), "NURBS surfaces (convert them to polygons)"),
        (!scene.cache_deformers.is_empty(), "vertex caches"),
    ];
    for (_, what) in held.into_iter().filter(|&(is_held, _)| is_held) {
        reading.note_loss(what);
    }
    reading.warn_of_lines_and_points(scene.line_curves.len() + scene.nurbs_curves.len());
    for warning in &scene.metadata.warnings {
        use WarningType::*;
        if !matches!(
            warning.type_,
            DuplicateConnection | BadVertexWAttribute | BadUnicode | EmptyFaceRemoved
        ) {
            reading.warn(format!("the FBX data has a fault: {}", one_line(&warning.description)));
        }
    }
}

/// Older files hold the editor's own views as cameras.
fn is_viewport(camera: &ufbx::Camera) -> bool {
    camera.element.instances.iter().all(|node| node.element.name.starts_with("Producer "))
}

pub(super) fn note_in_node(node: &Node, mesh: &Mesh, reading: &mut Reading) {
    let is_custom = |property: &ufbx::Prop| {
        property.flags.has_any(PropFlags::USER_DEFINED)
            && !EXPORTERS_PROPERTIES.iter().any(|name| property.name.starts_with(name))
    };
    let held = [
        (!mesh.skin_deformers.is_empty(), loss::SKINS),
        (!mesh.blend_deformers.is_empty(), loss::MORPHS),
        (mesh.uv_sets.len() > Surface::MAX_UV_SETS, loss::UV_SETS),
        (mesh.color_sets.len() > 1, loss::COLOUR_SETS),
        (
            mesh.subdivision_display_mode != ufbx::SubdivisionDisplayMode::Disabled
                && mesh.subdivision_preview_levels > 0,
            "subdivision (the cage is taken)",
        ),
        (node.element.props.props.iter().any(is_custom), loss::PROPERTIES),
    ];
    for (_, what) in held.into_iter().filter(|&(is_held, _)| is_held) {
        reading.note_loss(what);
    }
    reading.warn_of_lines_and_points(mesh.num_line_faces + mesh.num_point_faces);
}
