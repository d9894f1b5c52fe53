//! The MTL file and the textures that stand beside an OBJ file.

use std::collections::BTreeMap;

use super::Companion;
use super::materials::Materials;
use super::names::{Names, one_line, word};
use crate::model::Model;

pub(super) fn library_name(stem: &str) -> String {
    format!("{}.mtl", word(stem))
}

/// The images that the MTL file names, and then that file.
pub(super) fn companions<'a>(
    stem: &str,
    model: &'a Model,
    materials: &Materials,
) -> Vec<Companion<'a>> {
    let prefix = word(stem);
    let (mut names, mut images) = (Names::default(), BTreeMap::new());
    for index in materials.list().iter().flat_map(|m| &m.mtl).filter_map(|line| line.image) {
        let image = &model.palette.images[index];
        images.entry(index).or_insert_with(|| {
            format!("{prefix}_{}.{}", names.take(&word(&image.name), "texture"), image.extension)
        });
    }
    let mut library = String::new();
    for material in materials.list() {
        library += &format!("newmtl {}\n", material.name);
        for line in &material.mtl {
            library += &match line.image {
                Some(index) => format!("{} {}\n", line.text, images[&index]),
                None => one_line(&line.text) + "\n",
            };
        }
        library.push('\n');
    }
    let image = |(index, name): (usize, String)| Companion {
        name,
        bytes: model.palette.images[index].bytes.as_slice().into(),
    };
    let library = Companion { name: library_name(stem), bytes: library.into_bytes().into() };
    images.into_iter().map(image).chain([library]).collect()
}
