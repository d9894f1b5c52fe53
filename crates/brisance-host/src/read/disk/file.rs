//! Getting bytes from files, within the size limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::read::error::check_length;
use crate::read::{Error, ErrorKind, MAX_FILE_BYTES, START_BYTES};

/// Reads a file that is not empty. `check` first sees its start and, unless it is a pipe, its
/// length, so that a huge file of the wrong kind is refused without being read.
pub(super) fn read<T>(
    path: &Path,
    check: impl FnOnce(&[u8], Option<u64>) -> Result<T, Error>,
) -> Result<(T, Vec<u8>), Error> {
    if path.is_dir() {
        return Err(Error::new(ErrorKind::Inaccessible, "this is a folder; name a file in it"));
    }
    let mut file = File::open(path).map_err(inaccessible)?;
    let length = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
    check_length(length.unwrap_or(0))?;

    let mut bytes = Vec::new();
    (&mut file).take(START_BYTES as u64).read_to_end(&mut bytes).map_err(inaccessible)?;
    if bytes.is_empty() {
        return Err(Error::empty_file());
    }
    let verdict = check(&bytes, length)?;

    let rest = length.unwrap_or(0).saturating_sub(bytes.len() as u64);
    bytes.try_reserve_exact(rest as usize).map_err(|error| inaccessible(error.into()))?;
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).map_err(inaccessible)?;
    check_length(bytes.len() as u64)?;
    Ok((verdict, bytes))
}

fn inaccessible(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => {
            Error::new(ErrorKind::Inaccessible, "no such file; check the path")
        }
        io::ErrorKind::OutOfMemory => Error::new(
            ErrorKind::TooLarge,
            "the file is too large for the memory that is free; split it, or use a binary format",
        ),
        _ => Error::new(ErrorKind::Inaccessible, format!("cannot read the file: {error}")),
    }
}
