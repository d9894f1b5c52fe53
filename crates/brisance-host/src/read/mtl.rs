//! MTL material libraries.

use std::collections::{HashMap, HashSet};

use super::error::quoted;
use super::reading::Reading;
use super::store::File;
use super::{Error, ErrorKind, image, text};
use crate::model::{Material, MtlStatement, Palette};

pub(super) const MAX_MATERIALS: usize = 65_536;
/// Far more lines than the format has keywords.
const MAX_STATEMENTS: usize = 64;

pub(super) fn check_material_count(count: usize) -> Result<(), Error> {
    if count <= MAX_MATERIALS {
        return Ok(());
    }
    let message = format!("it uses more materials than the limit of {MAX_MATERIALS}; merge some");
    Err(Error::new(ErrorKind::TooLarge, message))
}

/// A name at the end of a line. It may hold spaces and `#`, but ` # ` begins a comment.
pub(super) fn name(rest: &str) -> &str {
    let comment = [" # ", "\t# "].iter().filter_map(|mark| rest.find(mark)).min();
    rest[..comment.unwrap_or(rest.len())].trim_ascii()
}

/// The palette of these materials in order, from the libraries that the model names. `None`
/// stands for faces with no material.
pub(super) fn palette(
    libraries: &[String],
    names: &[Option<String>],
    reading: &mut Reading,
) -> Result<Palette, Error> {
    let mut loader = Loader {
        wanted: names.iter().flatten().map(|name| (name.as_str(), None)).collect(),
        ..Loader::default()
    };
    let files = locate_libraries(libraries, reading);
    for file in &files {
        match reading.load(file) {
            Ok(bytes) => loader.library(&bytes, file, reading)?,
            Err(error) => reading.warn_of("materials are left plain", &error),
        }
    }
    let mut materials = Vec::new();
    for name in names {
        let found = name.as_deref().map(|name| loader.wanted.remove(name).flatten());
        if let (Some(name), Some(None), false) = (name, &found, files.is_empty()) {
            reading.warn(format!("material {} is in no MTL file, so it is plain", quoted(name)));
        }
        materials.push((name.as_deref().unwrap_or("default"), found.flatten().unwrap_or_default()));
    }
    Ok(loader.finish(materials, reading))
}

/// Notes the libraries of a model that uses no material, and their images.
pub(super) fn note_unread(libraries: &[String], reading: &mut Reading) {
    for line in libraries {
        let Ok(file) = reading.locate(None, line) else { continue };
        let Ok(bytes) = reading.load(&file) else { continue };
        for (_, line) in text::statements(&text::plain(&bytes)) {
            note_unread_map(line, &file, reading);
        }
    }
}

fn note_unread_map(line: &str, library: &File, reading: &mut Reading) {
    let (keyword, rest) = text::keyword(line);
    if is_map(keyword) {
        reading.note_unread(Some(library), split_options(name(rest)).1);
    }
}

fn is_map(keyword: &str) -> bool {
    let lower = keyword.to_ascii_lowercase();
    (lower.starts_with("map_") && lower != "map_aat")
        || ["bump", "norm", "disp", "decal", "refl"].contains(&lower.as_str())
}

/// The palette of a model that has one texture and no more, as a PLY file may.
pub(super) fn palette_of_texture(reference: &str, reading: &mut Reading) -> Result<Palette, Error> {
    let mut loader = Loader::default();
    let map = loader.statement(&format!("map_Kd {reference}"), None, reading)?;
    Ok(loader.finish(vec![("default", map.into_iter().collect())], reading))
}

fn locate_libraries(lines: &[String], reading: &mut Reading) -> Vec<File> {
    let (mut files, mut failures) = (Vec::new(), Vec::new());
    for line in lines {
        // The line is one name with spaces, or several names.
        match reading.locate(None, line) {
            Ok(file) => files.push(file),
            Err(error) => {
                let before = files.len();
                let names = line.split_ascii_whitespace().take(MAX_STATEMENTS);
                files.extend(names.filter_map(|name| reading.locate(None, name).ok()));
                failures.extend((files.len() == before).then_some(error));
            }
        }
    }
    // A model that was renamed together with its library still names the old one.
    let twin = format!("{}.mtl", reading.stem);
    if let (true, Ok(file)) = (files.is_empty(), reading.locate(None, &twin)) {
        return vec![file];
    }
    for error in failures {
        reading.warn_of("materials are left plain", &error);
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.clone()));
    files
}

#[derive(Default)]
struct Loader<'a> {
    wanted: HashMap<&'a str, Option<Vec<MtlStatement>>>,
    palette: Palette,
    image_of_file: HashMap<File, usize>,
}

impl Loader<'_> {
    fn library(
        &mut self,
        bytes: &[u8],
        library: &File,
        reading: &mut Reading,
    ) -> Result<(), Error> {
        let text = text::plain(bytes);
        let names = text::Names::of(bytes);
        let mut current = "";
        for (number, line) in text::statements(&text) {
            let (keyword, rest) = text::keyword(line);
            if keyword.eq_ignore_ascii_case("newmtl") {
                let rest = names.at(number, rest);
                current = "";
                if let Some(slot @ None) = self.wanted.get_mut(name(rest)) {
                    (current, *slot) = (name(rest), Some(Vec::new()));
                }
            } else if current.is_empty() {
                note_unread_map(line, library, reading);
            } else {
                let statement = self.statement(line, Some(library), reading)?;
                if let Some(Some(statements)) = self.wanted.get_mut(current) {
                    statements.extend(statement.filter(|_| statements.len() < MAX_STATEMENTS));
                }
            }
        }
        Ok(())
    }

    /// `None` for a map whose image cannot be had.
    fn statement(
        &mut self,
        line: &str,
        library: Option<&File>,
        reading: &mut Reading,
    ) -> Result<Option<MtlStatement>, Error> {
        let (keyword, rest) = text::keyword(line);
        if !is_map(keyword) {
            return Ok(Some(MtlStatement { text: plain(text::words(line)), image: None }));
        }
        let (options, reference) = split_options(name(rest));
        match self.image(library, reference, reading) {
            Ok(image) => {
                let words = [keyword].into_iter().chain(options.split_ascii_whitespace());
                Ok(Some(MtlStatement { text: plain(words), image: Some(image) }))
            }
            Err(error) if error.kind() == ErrorKind::TooLarge => Err(error),
            Err(error) => {
                reading.warn_of("a texture is left out", &error);
                Ok(None)
            }
        }
    }

    fn image(
        &mut self,
        library: Option<&File>,
        reference: &str,
        reading: &mut Reading,
    ) -> Result<usize, Error> {
        let file = reading.locate(library, reference)?;
        if let Some(&index) = self.image_of_file.get(&file) {
            return Ok(index);
        }
        self.palette.images.push(image::load(&file, reading)?);
        Ok(*self.image_of_file.entry(file).or_insert(self.palette.images.len() - 1))
    }

    fn finish(self, materials: Vec<(&str, Vec<MtlStatement>)>, reading: &mut Reading) -> Palette {
        // Images that glTF cannot hold go last, so that its writer can stop short of them.
        let mut images: Vec<_> = self.palette.images.into_iter().enumerate().collect();
        images.sort_by_key(|(_, image)| !image.suits_core_gltf());
        let places: HashMap<usize, usize> =
            images.iter().enumerate().map(|(new, &(old, _))| (old, new)).collect();
        let images = images.into_iter().map(|(_, image)| image).collect();
        let mut palette = Palette { images, ..Palette::default() };
        for image in palette.images.iter().filter(|image| !image.suits_core_gltf()) {
            let name = quoted(&format!("{}.{}", image.name, image.extension));
            reading.warn(format!("{name} is kept in OBJ output only: glTF needs PNG or JPEG"));
        }
        for (name, mut mtl) in materials {
            mtl.iter_mut().for_each(|line| line.image = line.image.map(|old| places[&old]));
            let gltf = super::translate::to_gltf(name, &mtl, &mut palette);
            palette.materials.push(Material { name: name.to_owned(), gltf, mtl });
        }
        palette
    }
}

/// The words as a line that is safe to write out again, with decimal points.
fn plain<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let tidy = |word: &str| match text::number::<f32>(word) {
        Some(value) if value.is_finite() => word.trim_end_matches(',').replace(',', "."),
        _ => word.replace(|c: char| c.is_control() || c == '\\', ""),
    };
    words.take(MAX_STATEMENTS).map(tidy).collect::<Vec<_>>().join(" ")
}

/// Parts a map's options, such as `-s 2 2 -clamp on`, from its file name, which may hold spaces.
fn split_options(line: &str) -> (&str, &str) {
    let mut rest = line;
    loop {
        let (option, mut after) = text::keyword(rest);
        let most = match option {
            "-o" | "-s" | "-t" => 3,
            "-mm" => 2,
            "-blendu" | "-blendv" | "-bm" | "-boost" | "-cc" | "-clamp" | "-imfchan"
            | "-texres" | "-type" => 1,
            _ => return (&line[..line.len() - rest.len()], rest),
        };
        for taken in 0..most {
            let (value, tail) = text::keyword(after);
            if !tail.is_empty() && (taken == 0 || text::number::<f32>(value).is_some()) {
                after = tail;
            }
        }
        rest = after;
    }
}
