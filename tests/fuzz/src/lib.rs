//! What the fuzz targets share. `docs/limits.md` tells how to run them.

pub mod caller;
#[cfg(feature = "host")]
pub mod files;
pub mod game;
pub mod stored;
