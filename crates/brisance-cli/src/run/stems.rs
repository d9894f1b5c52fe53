//! Names for the outputs of a pack.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};

/// The stem of each model's output: its own, unless another model shares that. Both then take
/// what tells them apart, so that neither's name depends on their order: the folder's name, the
/// extension, or both. Failing that, the later takes a number.
pub fn distinct(models: &[PathBuf]) -> Vec<OsString> {
    let choices: Vec<_> = models.iter().map(|model| choices(model)).collect();
    let mut stems = vec![None; models.len()];
    let mut taken = HashSet::new();
    for rank in 0..4 {
        let mut claims = HashMap::<_, usize>::new();
        choices.iter().for_each(|choice| *claims.entry(key(&choice[rank])).or_default() += 1);
        for (stem, choice) in stems.iter_mut().zip(&choices).filter(|(stem, _)| stem.is_none()) {
            let key = key(&choice[rank]);
            if claims[&key] == 1 && taken.insert(key) {
                *stem = Some(choice[rank].clone());
            }
        }
    }
    let or_numbered = |(stem, [own, ..]): (Option<OsString>, [OsString; 4])| {
        let numbered = (2..).map(|number: usize| joined(&[&own, number.to_string().as_ref()]));
        let mut tries = [own.clone()].into_iter().chain(numbered);
        stem.or_else(|| tries.find(|stem| taken.insert(key(stem))))
    };
    stems.into_iter().zip(choices).filter_map(or_numbered).collect()
}

fn choices(model: &Path) -> [OsString; 4] {
    let model = path::absolute(model).unwrap_or(model.into());
    let folder = model.parent().and_then(Path::file_name).unwrap_or_default();
    let stem = model.file_stem().unwrap_or("model".as_ref());
    let extension = model.extension().unwrap_or_default();
    [&[stem][..], &[folder, stem], &[stem, extension], &[folder, stem, extension]].map(joined)
}

fn joined(parts: &[&OsStr]) -> OsString {
    parts.join("_".as_ref())
}

/// Many disks ignore case, and an MTL file's name has `_` for a space.
fn key(stem: &OsStr) -> String {
    stem.to_string_lossy().to_lowercase().replace(char::is_whitespace, "_")
}
