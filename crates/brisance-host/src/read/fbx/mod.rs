//! FBX, binary or text, parsed by the `ufbx` library and turned into metres with Y up.
//!
//! FBX has no public specification. Where exporters differ, the meaning is the one that Blender's
//! importer gives.

mod losses;
mod materials;
mod mesh;
mod textures;

use ufbx::{AllocatorOpts, CoordinateAxis, ErrorType, LoadOpts, Scene};

use super::error::check_counts;
use super::format::FBX_SIGNATURE;
use super::nodes::{Mesh, Node, Tree, too_deep};
use super::reading::Reading;
use super::undrawn::Undrawn;
use super::{Error, ErrorKind, MAX_FILE_BYTES, MAX_NODE_DEPTH, text};
use crate::model::Model;

/// The library may take this much memory for any file,
const BASE_MEMORY: usize = 64_000_000;
/// and this much more for each byte of it, once for parsing and once for the result.
const MEMORY_PER_BYTE: usize = 256;

pub(super) fn parse(bytes: &[u8], reading: &mut Reading) -> Result<Model, Error> {
    let scene = load(bytes)?;
    let taken = tree(&scene).take(reading);
    let nodes = taken.iter().map(|taken| &scene.nodes[taken.node]);
    let triangles = nodes.filter_map(|node| Some(node.mesh.as_ref()?.num_triangles as u64));
    check_counts(0, triangles.sum())?;

    let mut builder = mesh::Builder::new(reading.frame);
    for taken in taken {
        let node = &scene.nodes[taken.node];
        let Some(mesh) = &node.mesh else { continue };
        builder.add(node, mesh, reading)?;
        losses::note_in_node(node, mesh, reading);
        reading.note_triangles_in(taken.branch, builder.assembly.triangle_count());
    }
    losses::note_in_file(&scene, reading);
    let (surface, used_materials) = builder.assembly.finish();
    let mut model = Model { surface, ..Model::default() };
    materials::dress(&mut model, &scene, &used_materials, reading)?;
    Ok(model)
}

fn load(bytes: &[u8]) -> Result<ufbx::SceneRoot, Error> {
    let decoded;
    let bytes = if let Some(rest) = bytes.strip_prefix(FBX_SIGNATURE) {
        if rest.get(2).is_some_and(|&byte| byte != 0) {
            return Err(Error::damaged("this binary FBX file has been saved or copied as text"));
        }
        bytes
    } else {
        decoded = whole_text(bytes)?;
        decoded.as_bytes()
    };
    let memory = bytes.len().saturating_mul(MEMORY_PER_BYTE).saturating_add(BASE_MEMORY);
    let memory_limit = memory.min(MAX_FILE_BYTES as usize);
    let options = LoadOpts {
        temp_allocator: AllocatorOpts { memory_limit, ..Default::default() },
        result_allocator: AllocatorOpts { memory_limit, ..Default::default() },
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: MAX_NODE_DEPTH as u32,
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        target_axes: ufbx::CoordinateAxes {
            right: CoordinateAxis::PositiveX,
            up: CoordinateAxis::PositiveY,
            front: CoordinateAxis::PositiveZ,
        },
        target_unit_meters: 1.0,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        clean_skin_weights: true,
        skip_mesh_parts: true,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| refusal(&error, memory_limit))?;
    Ok(scene)
}

/// The library takes only UTF-8 with no byte order mark, ends comments only at line feeds, and does
/// not notice a cut among the connections, which would lose meshes or materials.
fn whole_text(bytes: &[u8]) -> Result<String, Error> {
    let text = text::plain(bytes).replace('\r', "\n");
    if text.contains('\0') {
        return Err(Error::damaged("its FBX text has a zero byte, which would end it early"));
    }
    let mut code = text.lines().rev().map(|line| line.split(';').next().unwrap_or_default().trim());
    match code.find(|line| !line.is_empty()) {
        Some(last) if last.ends_with('}') => Ok(text),
        _ => Err(Error::truncated("FBX text ends with `}`, and this does not")),
    }
}

fn refusal(error: &ufbx::Error, memory_limit: usize) -> Error {
    match error.type_ {
        ErrorType::TruncatedFile => Error::truncated("its FBX data stops short"),
        ErrorType::NodeDepthLimit => too_deep(),
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => {
            let message = format!(
                "it claims more memory than is free, or than the limit of {memory_limit} bytes for \
                 a file of its size; if it is not damaged, export only the part to be broken"
            );
            Error::new(ErrorKind::TooLarge, message)
        }
        ErrorType::UnsupportedVersion => Error::new(
            ErrorKind::Unsupported,
            "its version of FBX is not known; export it as FBX 2020, or as GLB",
        ),
        _ => Error::damaged(
            "the FBX data is cut short, or has a value or an index that is not valid",
        ),
    }
}

fn tree(scene: &Scene) -> Tree<'_> {
    fn name(element: &ufbx::Element) -> Option<&str> {
        Some(&*element.name).filter(|name| !name.is_empty())
    }
    let nodes = scene.nodes.iter().map(|node| Node {
        name: name(&node.element),
        parent: node.parent.as_ref().map(|parent| parent.element.typed_id as usize),
        mesh: (node.mesh.as_ref())
            .map(|mesh| Mesh { name: name(&mesh.element), has_triangles: mesh.num_triangles > 0 }),
        is_in_scene: true,
        undrawn: undrawn(node),
    });
    let mut order: Vec<usize> = (0..scene.nodes.len()).collect();
    order.sort_by_key(|&node| scene.nodes[node].node_depth);
    Tree { nodes: nodes.collect(), order }
}

fn undrawn(node: &ufbx::Node) -> Option<Undrawn> {
    // A group of levels shows one of its children, and the first is the finest.
    match node.parent.as_ref().filter(|parent| parent.attrib_type == ufbx::ElementType::LodGroup) {
        Some(group) => (!std::ptr::eq(&group.children[0], node)).then_some(Undrawn::LowerDetail),
        None => (!node.visible).then_some(Undrawn::Hidden),
    }
}
