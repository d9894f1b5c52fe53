//! Reads a prepared solid's file.

use std::fs;
use std::io::Read;
use std::path::Path;

use brisance::{Error, Solid};
use brisance_host::read::MAX_FILE_BYTES;

/// Enough of a file to tell whether it is a solid.
const START_BYTES: u64 = 64;

/// The file's bytes if it is a prepared solid. A pipe is not looked into, lest that use it up.
pub fn solid_bytes(path: &Path) -> anyhow::Result<Option<Vec<u8>>> {
    let mut start = Vec::new();
    let opened = path.is_file()
        && fs::File::open(path)
            .and_then(|file| file.take(START_BYTES).read_to_end(&mut start))
            .is_ok();
    if !opened || matches!(Solid::open(&start), Err(Error::NotASolid)) {
        return Ok(None);
    }
    let is_in_limit = fs::metadata(path)?.len() <= MAX_FILE_BYTES;
    anyhow::ensure!(is_in_limit, "the file is over the limit of {MAX_FILE_BYTES} bytes");
    Ok(Some(fs::read(path)?))
}
