//! Reads an asset's file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use brisance::body::{Asset, Error};

/// Enough of a file to tell whether it is an asset, and how long.
const START_BYTES: u64 = 64;

/// Whether `path` has an asset's extension, or is an ordinary file that starts as one does.
pub fn is_asset(path: &Path) -> bool {
    let starts_as_one = || {
        let mut start = Vec::new();
        File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start)).is_ok()
            && start.starts_with(&brisance::body::format::MAGIC)
    };
    // What is read from a pipe would be lost to the model reader.
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("brisance"))
        || (path.is_file() && starts_as_one())
}

/// Opens the asset at `path`, keeping its bytes in `bytes`. No more is read than it claims to have,
/// so a huge or endless file of another kind is refused at once.
pub fn open<'a>(path: &Path, bytes: &'a mut Vec<u8>) -> Result<Asset<'a>> {
    read(path, bytes).with_context(|| format!("cannot read {}", path.display()))
}

fn read<'a>(path: &Path, bytes: &'a mut Vec<u8>) -> Result<Asset<'a>> {
    ensure!(!path.is_dir(), "this is a folder; name a file in it");
    let mut file = File::open(path)?.take(START_BYTES);
    file.read_to_end(bytes)?;
    ensure!(!bytes.is_empty(), "the file is empty; copy or bake it again");
    if let Err(Error::Truncated { needed, found, .. }) = Asset::open(bytes) {
        file.set_limit((needed - found) as u64);
        file.read_to_end(bytes)?;
    }
    Ok(Asset::open(bytes)?)
}
