//! Reads a prepared solid's file.

use std::fs;
use std::io::Read;
use std::path::Path;

use brisance_host::read::MAX_FILE_BYTES;

const SOLID_MAGIC: &[u8] = b"BRISOLID";

/// The file's bytes if it is a prepared solid. A pipe is not looked into, lest that use it up.
pub fn solid_bytes(path: &Path) -> anyhow::Result<Option<Vec<u8>>> {
    let mut magic = [0; SOLID_MAGIC.len()];
    let opened = path.is_file()
        && fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok();
    if !opened || magic != SOLID_MAGIC {
        return Ok(None);
    }
    let is_in_limit = fs::metadata(path)?.len() <= MAX_FILE_BYTES;
    anyhow::ensure!(is_in_limit, "the file is over the limit of {MAX_FILE_BYTES} bytes");
    Ok(Some(fs::read(path)?))
}
