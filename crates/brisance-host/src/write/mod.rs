//! Output: [`Export`] writes pieces as a model, whose files appear whole or not at all.

mod destination;
mod export;
mod files;
mod gltf;
mod materials;
mod names;
mod obj;
mod report;
mod stl;

pub use export::{Engine, Export, Format};
#[doc(hidden)]
pub use files::{Files, abandon_files};
#[doc(hidden)]
pub use report::report;

use std::io;
use std::path::PathBuf;

use crate::model::GENERATOR;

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
