//! Reading, on models made here.

mod exported;
mod far;
#[cfg(feature = "fbx")]
mod fbx;
mod formats;
mod from_mtl;
mod gltf;
mod hostile;
mod looks;
mod losses;
mod materials;
mod parts;
mod sites;
mod streaming;
mod to_obj;
mod vertices;

use std::path::{Path, PathBuf};

use brisance::math::MassProperties;
use brisance_host::model::{Model, Surface};
use brisance_host::read;

/// Enough of a PNG file to be known as one.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\npixels";

/// A temporary folder for models and the files that they refer to.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn save(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    fn read(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<Model, read::Error> {
        read::model(self.save(name, bytes))
    }
}

fn parse(name: &str, bytes: impl AsRef<[u8]>) -> Result<Model, read::Error> {
    Folder::new().read(name, bytes)
}

fn volume(surface: &Surface) -> f64 {
    MassProperties::of_triangles(surface.corners()).volume()
}

fn corners(model: &Model) -> Vec<[[f32; 3]; 3]> {
    model.surface.corners().collect()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= share * expected.abs(), "{found} is not {expected}");
}

/// The same text as different editors and systems save it.
fn as_people_save(text: &str) -> Vec<Vec<u8>> {
    let wide = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect::<Vec<u8>>()
    };
    let texts = [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \n\n  "),
        text.replace(' ', "\t"),
        text.replace(' ', "   "),
        text.trim_end().to_owned(),
        format!("{text}\x1a"),
    ];
    let wides = [wide(u16::to_le_bytes), wide(u16::to_be_bytes)];
    texts.into_iter().map(String::into_bytes).chain(wides).collect()
}
