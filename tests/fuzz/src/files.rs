//! Handing the fuzzer's bytes to the readers as files.

use std::path::PathBuf;
use std::sync::LazyLock;

use brisance_host::read;

/// A model's own folder, with an image for it to refer to. Readers keep within it.
static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.png"), b"\x89PNG\r\n\x1a\n").unwrap();
    folder
});

pub fn save(name: &str, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.path().join(name);
    // Some file systems flush a file that is written over.
    let _ = std::fs::remove_file(&path);
    std::fs::write(&path, bytes).unwrap();
    path
}

/// Reads a model, and holds the result to what `Model` and `Error` promise.
pub fn read_model(name: &str, bytes: &[u8]) {
    let model = match read::model(save(name, bytes)) {
        Ok(model) => model,
        Err(error) => return assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    };
    let (surface, palette) = (&model.surface, &model.palette);
    let vertices = surface.positions.len();
    assert!(!surface.triangles.is_empty());
    assert_eq!(surface.corners().count(), surface.triangles.len());
    for length in [surface.normals.len(), surface.colours.len(), surface.tangents.len()] {
        assert!(length == 0 || length == vertices);
    }
    assert!(surface.uvs.iter().all(|set| set.len() == vertices));
    assert!(surface.positions.iter().flatten().all(|value| value.is_finite()));
    assert!(surface.uvs.iter().flatten().flatten().all(|value| value.is_finite()));
    assert!(surface.colours.iter().flatten().all(|value| (0.0..=1.0).contains(value)));
    let is_unit = |v: &[f32]| (v[0] * v[0] + v[1] * v[1] + v[2] * v[2] - 1.0).abs() < 1e-4;
    assert!(surface.normals.iter().all(|normal| is_unit(normal)));
    assert!(surface.tangents.iter().all(|tangent| is_unit(tangent)));

    let ids = if palette.materials.is_empty() { 0 } else { surface.triangles.len() };
    assert_eq!(surface.material_ids.len(), ids);
    assert!(surface.material_ids.iter().all(|&id| (id as usize) < palette.materials.len()));
    for line in palette.materials.iter().flat_map(|material| &material.mtl) {
        assert!(!line.text.contains(char::is_control));
        assert!(line.image.is_none_or(|image| image < palette.images.len()));
    }
}
