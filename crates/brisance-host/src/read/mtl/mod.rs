//! MTL material libraries.

pub(super) mod compose;
mod dialect;
mod paint;
mod to_gltf;

use std::collections::{HashMap, HashSet};

use super::error::quoted;
use super::reading::Reading;
use super::store::File;
use super::{Error, ErrorKind, image, text};
use crate::model::{Model, MtlStatement};
use compose::Composer;
use dialect::Dialect;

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

/// Gives the model the materials that its ids count, from the libraries that it names. `None`
/// stands for faces with no material.
pub(super) fn dress(
    model: &mut Model,
    libraries: &[String],
    names: &[Option<String>],
    reading: &mut Reading,
) -> Result<(), Error> {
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
    loader.finish(model, materials, reading);
    Ok(())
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
        reading.note_unread(Some(library), split_map(name(rest)).1);
    }
}

fn is_map(keyword: &str) -> bool {
    let lower = keyword.to_ascii_lowercase();
    (lower.starts_with("map_") && lower != "map_aat")
        || ["bump", "norm", "disp", "decal", "refl"].contains(&lower.as_str())
}

/// Gives the model a material for each texture that its triangles use, as a PLY file has them. A
/// number that is no index in `references` stands for none.
pub(super) fn dress_in_textures(
    model: &mut Model,
    references: &[&str],
    numbers: &[i32],
    reading: &mut Reading,
) -> Result<(), Error> {
    let mut loader = Loader::default();
    let (mut ids, mut used) = (HashMap::new(), Vec::new());
    for &number in numbers {
        let reference = usize::try_from(number).ok().and_then(|index| references.get(index));
        model.surface.material_ids.push(*ids.entry(reference).or_insert_with(|| {
            used.push(reference);
            used.len() as u32 - 1
        }));
    }
    check_material_count(used.len())?;
    let mut materials = Vec::new();
    for reference in references.iter().filter(|reference| !ids.contains_key(&Some(reference))) {
        reading.note_unread(None, reference);
    }
    for reference in used {
        let line = reference.map(|reference| format!("map_Kd {reference}"));
        let map = line.map(|line| loader.statement(&line, None, reading)).transpose()?.flatten();
        materials
            .push(("default", Definition { lines: Vec::from_iter(map), ..Definition::default() }));
    }
    loader.finish(model, materials, reading);
    Ok(())
}

/// Gives the model the materials that its ids count, from statements that refer to the composer's
/// images.
#[cfg(feature = "fbx")]
pub(super) fn dress_in_statements(
    model: &mut Model,
    materials: Vec<(&str, Vec<MtlStatement>)>,
    composer: Composer,
    reading: &mut Reading,
) {
    let define = |(name, lines)| (name, Definition { lines, ..Definition::default() });
    let materials = materials.into_iter().map(define).collect();
    Loader { composer, ..Loader::default() }.finish(model, materials, reading);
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

/// What follows a `newmtl`.
#[derive(Default)]
struct Definition {
    lines: Vec<MtlStatement>,
    dialect: Dialect,
}

#[derive(Default)]
struct Loader<'a> {
    wanted: HashMap<&'a str, Option<Definition>>,
    composer: Composer,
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
        let dialect = Dialect::of(&text);
        let mut current = "";
        for (number, line) in text::statements(&text) {
            let (keyword, rest) = text::keyword(line);
            if keyword.eq_ignore_ascii_case("newmtl") {
                let rest = names.at(number, rest);
                current = "";
                if let Some(slot @ None) = self.wanted.get_mut(name(rest)) {
                    (current, *slot) =
                        (name(rest), Some(Definition { lines: Vec::new(), dialect }));
                }
            } else if current.is_empty() {
                note_unread_map(line, library, reading);
            } else {
                let statement = self.statement(line, Some(library), reading)?;
                if let Some(Some(Definition { lines, .. })) = self.wanted.get_mut(current) {
                    lines.extend(statement.filter(|_| lines.len() < MAX_STATEMENTS));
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
        let (options, reference) = split_map(name(rest));
        match self.image(library, reference, reading) {
            Ok(image) => {
                let words = [keyword]
                    .into_iter()
                    .chain(options.into_iter().flat_map(str::split_ascii_whitespace));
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
        self.composer.images.push(image::load(&file, reading)?);
        Ok(*self.image_of_file.entry(file).or_insert(self.composer.images.len() - 1))
    }

    fn finish(
        mut self,
        model: &mut Model,
        materials: Vec<(&str, Definition)>,
        reading: &mut Reading,
    ) {
        let surface = &mut model.surface;
        let painted = paint::painted_vertices(surface, materials.len());
        let (mut settled, mut are_copies) = (Vec::new(), Vec::new());
        for ((name, Definition { mut lines, dialect }), vertices) in
            materials.into_iter().zip(painted)
        {
            let map = MtlStatement::find(&lines, "map_Kd").filter(|_| dialect != Dialect::Ours);
            let is_copy = |map| paint::repeats_map(surface, &vertices, map, &mut self.composer);
            are_copies.push(map.and_then(is_copy).unwrap_or(false));
            dialect.settle(&mut lines, !vertices.is_empty());
            settled.push((name, lines));
        }
        if are_copies.contains(&true) {
            paint::strip(surface, &are_copies);
            reading.warn("vertex colours that repeat a texture are left out: they would darken it");
        }
        model.palette = to_gltf::palette(settled, self.composer, reading);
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

/// A map's options, before and after its file's name, and that name. Maya ends a line in `-bm 0.5`.
fn split_map(line: &str) -> ([&str; 2], &str) {
    let (before, rest) = split_options(line);
    let starts = rest.rmatch_indices('-').map(|(at, _)| at).take(MAX_STATEMENTS);
    let ends_in_options = |&at: &usize| {
        rest[..at].ends_with([' ', '\t']) && split_options(&format!("{} .", &rest[at..])).1 == "."
    };
    let (name, after) = rest.split_at(starts.filter(ends_in_options).last().unwrap_or(rest.len()));
    ([before, after], name.trim_ascii_end())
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
            | "-texres" | "-type" | "-colorspace" => 1,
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
