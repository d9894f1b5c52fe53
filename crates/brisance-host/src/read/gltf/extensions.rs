//! Which glTF extensions are applied, which can be passed over, and which stop the reading.

use gltf::json;
use serde_json::Value;

use crate::read::error::quoted;
use crate::read::{Error, ErrorKind};

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const MESHOPT: [&str; 2] = ["KHR_meshopt_compression", "EXT_meshopt_compression"];
pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(super) const VISIBILITY: &str = "KHR_node_visibility";

/// Words in the names of extensions that leave the triangles as they are.
const NOT_GEOMETRY: &str = "material texture light technique animation physics shape collider \
                            collision audio xmp interactivity hoverability selectability camera \
                            metadata features manifold outline lod vrm";

/// Whether all that an extension says is in the surface that is read.
pub(super) fn is_applied(name: &str) -> bool {
    [DRACO, INSTANCING, VISIBILITY, "KHR_mesh_quantization"].contains(&name)
        || MESHOPT.contains(&name)
}

/// Refuses an extension that may change what the geometry means.
pub(super) fn check_required(name: &str) -> Result<(), Error> {
    const EXPORT: &str = "export the model without compression";
    if name == DRACO && !cfg!(feature = "draco") {
        return Err(Error::needs_feature("Draco compression", "draco", EXPORT));
    }
    if MESHOPT.contains(&name) && !cfg!(feature = "meshopt") {
        return Err(Error::needs_feature("meshopt compression", "meshopt", EXPORT));
    }
    let lower = name.to_ascii_lowercase();
    if is_applied(name) || NOT_GEOMETRY.split(' ').any(|topic| lower.contains(topic)) {
        return Ok(());
    }
    let name = quoted(name);
    let message =
        format!("it requires the extension {name}, which is not supported; export it without");
    Err(Error::new(ErrorKind::Unsupported, message))
}

/// A node's extension, or null.
pub(super) fn on_node<'a>(node: &'a json::Node, name: &str) -> &'a Value {
    let found = node.extensions.as_ref().and_then(|extensions| extensions.others.get(name));
    found.unwrap_or(&Value::Null)
}
