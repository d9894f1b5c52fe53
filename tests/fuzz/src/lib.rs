//! What the fuzz targets share. `docs/limits.md` tells how to run them.

pub mod files;
pub mod stored;
