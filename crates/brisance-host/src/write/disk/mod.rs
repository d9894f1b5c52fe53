//! Writing to paths. No other part of [`write`](super) touches a disk.

mod destination;
mod files;

use std::io;
use std::path::{Path, PathBuf};

pub use files::{Files, abandon_files};

use super::spool::Stores;
use super::{Export, Format};
use crate::job::Pieces;
use crate::model::Model;
use destination::{is_stream, scratch_beside};

/// Why output was not written. Whatever was at the paths before is still there.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused, or the path cannot hold a file.
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The output, as the caller named it.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// The output would replace a file that the run reads.
    #[error("cannot write {}: it is an input; choose another name or folder", path.display())]
    #[non_exhaustive]
    IsInput {
        /// The output, as the caller named it.
        path: PathBuf,
    },
    /// Two outputs are one file.
    #[error("cannot write {} twice: give each output its own name", path.display())]
    #[non_exhaustive]
    Repeated {
        /// The later output, as the caller named it.
        path: PathBuf,
    },
}

impl Format {
    /// The format that the path's extension names, in any case. A pipe or device with none takes OBJ.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        let path = path.as_ref();
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("glb") => Some(Self::Glb),
            Some("gltf") => Some(Self::Gltf),
            Some("obj") => Some(Self::Obj),
            Some("stl") => Some(Self::Stl),
            _ => is_stream(path).then_some(Self::Obj),
        }
    }
}

impl Export {
    /// Writes the model file at `path`, and any that belong beside it. `pieces` must be `subject`'s.
    ///
    /// # Errors
    /// If a file cannot be written or would replace one that the model was read from, and if the
    /// pieces are more than the format can hold.
    pub fn write(
        &self,
        path: impl AsRef<Path>,
        subject: &impl AsRef<Model>,
        pieces: &Pieces,
    ) -> Result<(), Error> {
        let mut files = Files::new();
        files.protect(&subject.as_ref().sources);
        self.add_to(&mut files, path, subject, pieces)?;
        files.commit()
    }

    /// The [`losses`](Self::losses) of the model file at `path`.
    pub fn losses_at(&self, path: impl AsRef<Path>, subject: &impl AsRef<Model>) -> Vec<String> {
        self.losses((!is_stream(path.as_ref())).then_some(""), subject)
    }

    /// Adds the model file at `path`, and any that belong beside it. `pieces` must be `subject`'s.
    ///
    /// # Errors
    /// As [`Files::add`], and if the pieces are more than the format can hold. Drop `files` then.
    pub fn add_to(
        &self,
        files: &mut Files,
        path: impl AsRef<Path>,
        subject: &impl AsRef<Model>,
        pieces: &Pieces,
    ) -> Result<(), Error> {
        let path = path.as_ref();
        files.check(path)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let stem = (!is_stream(path)).then_some(&*stem);
        for companion in stem.into_iter().flat_map(|stem| self.companions(stem, subject)) {
            files
                .add(path.with_file_name(companion.name), |out| out.write_all(&companion.bytes))?;
        }
        let stores: Stores<'_> = &|| Box::new(scratch_beside(path, 0));
        files.add(path, |out| self.write_through(stores, out, stem, subject, pieces))
    }
}
