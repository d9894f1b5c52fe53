//! Reading from paths. No other part of [`read`](super) touches a disk.

mod file;
mod folder;

use std::path::{Path, PathBuf};

use super::format::Format;
use super::{Error, Reader, text};
use crate::model::Model;
use folder::Folder;

/// Reads a model with the default options of [`Reader`].
///
/// # Errors
///
/// As [`Reader::read`].
pub fn model(path: impl AsRef<Path>) -> Result<Model, Error> {
    Reader::new().read(path)
}

/// Reads a list of points, three numbers a line.
///
/// Spaces, tabs, commas or semicolons may part the numbers, which may have decimal commas. Blank
/// lines, `#` comments, titles and a header are passed over. A header that names `x`, `y` and `z`
/// picks those columns from any number. Of an OBJ file, only the `v` lines are read.
///
/// # Errors
///
/// If the file cannot be read, lists no points or over [`MAX_SITES`](super::MAX_SITES), or has a
/// line that is not three finite numbers or can be taken in two ways. The error names that line.
pub fn sites(path: impl AsRef<Path>) -> Result<Vec<[f64; 3]>, Error> {
    let path = path.as_ref();
    file::read(path, |start, _| super::sites::check_start(start))
        .and_then(|((), bytes)| super::sites::parse(&name_of(path), &bytes))
        .map_err(|error| error.in_file(path.display()))
}

impl Reader {
    /// Reads a model. Its extension gives the format, in either case; with no known extension, its
    /// contents do. A missing material file or image is a warning in [`Model::warnings`].
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, is not what its name says, needs a decoder that is
    /// not here, has no triangles or no such node, or passes a limit. See
    /// [`ErrorKind`](super::ErrorKind).
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Model, Error> {
        let path = path.as_ref();
        let name = name_of(path);
        let mut folder = Folder::of(path, self.allow_outside_files);
        let model = file::read(path, |start, length| Format::of(&name, start, length))
            .and_then(|(format, bytes)| self.read_as(format, &name, &bytes, &mut folder))
            .map_err(|error| error.in_file(path.display()))?;
        let sources = [path.to_owned()].into_iter().chain(folder.into_referred()).collect();
        Ok(Model { sources, ..model })
    }

    /// The files that a model refers to, as far as it can be read. A pipe is left unread.
    pub fn sources(&self, path: impl AsRef<Path>) -> Vec<PathBuf> {
        let path = path.as_ref();
        let name = name_of(path);
        let mut folder = Folder::of(path, self.allow_outside_files);
        if path.is_file() {
            let _ = file::read(path, |start, length| Format::of(&name, start, length))
                .and_then(|(format, bytes)| self.read_as(format, &name, &bytes, &mut folder));
        }
        folder.into_referred().collect()
    }
}

fn name_of(path: &Path) -> String {
    text::plain(path.file_name().unwrap_or_default().as_encoded_bytes()).into()
}
