//! Keeps an output from a name that promises something else.

use std::path::Path;

use crate::exit::Usage;

pub const MODEL: &str = "a model";
pub const SOLID: &str = "a solid";
pub const ASSET: &str = "an asset";

/// What a file of this name is taken to hold, if we can tell.
pub fn promised(path: &Path) -> Option<&'static str> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "glb" | "gltf" | "obj" | "stl" | "ply" | "off" | "fbx" => Some(MODEL),
        "solid" => Some(SOLID),
        "brisance" => Some(ASSET),
        "png" => Some("a picture"),
        _ => None,
    }
}

/// Refuses `path` for `contents` if its extension stands for another kind of file.
pub fn check(path: &Path, contents: &str, cure: &str) -> Result<(), Usage> {
    match promised(path).filter(|&promised| promised != contents) {
        Some(promised) => {
            Err(Usage(format!("{} would hold {contents}, not {promised}: {cure}", path.display())))
        }
        None => Ok(()),
    }
}

pub fn check_report(path: Option<&Path>) -> Result<(), Usage> {
    path.map_or(Ok(()), |path| check(path, "a report", "end it in .json"))
}
