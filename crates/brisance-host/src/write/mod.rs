//! Output: [`Export`] writes pieces as a model, to any writer or to files that appear whole or not
//! at all.

mod disk;
mod embed;
mod export;
mod gltf;
mod losses;
mod materials;
mod mtl;
mod names;
mod obj;
mod spool;
mod stl;

pub use disk::{Error, Files, abandon_files};
pub use embed::embedded;
pub use export::{Companion, Engine, Export, Format};

use crate::model::GENERATOR;
