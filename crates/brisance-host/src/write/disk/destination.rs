//! What an output path really leads to.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::SpooledTempFile;

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Destination {
    /// An ordinary file, present or not, by a path with no link in it.
    File(PathBuf),
    StandardOutput,
    /// A device, a pipe or an open descriptor, which cannot be replaced, only written to.
    Stream(PathBuf),
}

impl Destination {
    /// Follows links one at a time: the last may dangle, and one in `/proc` is a descriptor.
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::StandardOutput);
        }
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let (folder, name) = split(&path)?;
            let here = folder.join(name);
            if holds_descriptors(&folder) {
                return Ok(if name == "1" { Self::StandardOutput } else { Self::Stream(here) });
            }
            match fs::symlink_metadata(&here) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::File(here)),
                Err(error) => return Err(error),
                Ok(found) if found.is_symlink() => path = folder.join(fs::read_link(&here)?),
                Ok(found) if found.is_dir() => return Err(is_a_folder()),
                Ok(found) if !found.is_file() => return Ok(Self::Stream(here)),
                Ok(found) if found.permissions().readonly() => {
                    return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
                }
                Ok(_) => return Ok(Self::File(here)),
            }
        }
        Err(io::Error::other("its symbolic links form a loop"))
    }
}

/// The real folder and the file's name.
fn split(path: &Path) -> io::Result<(PathBuf, &Path)> {
    let ends_as_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    let name = path.file_name().filter(|_| !ends_as_folder).ok_or_else(is_a_folder)?;
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    let real = folder.canonicalize().map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            let cause = format!("the folder {} does not exist; create it first", folder.display());
            io::Error::new(ErrorKind::NotFound, cause)
        }
        _ => error,
    })?;
    Ok((real, Path::new(name)))
}

fn holds_descriptors(folder: &Path) -> bool {
    folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
}

fn is_a_folder() -> io::Error {
    io::Error::new(ErrorKind::IsADirectory, "it is a folder; name a file in it")
}

/// Whether `file`, a path with no link in it, is one of `others` under any name.
pub(super) fn is_among(file: &Path, others: &[PathBuf]) -> bool {
    let length = |path: &Path| Some(path.metadata().ok().filter(fs::Metadata::is_file)?.len());
    let Some(wanted) = length(file) else { return false };
    // The library opens both, which would wait on a pipe and fails where reading is forbidden.
    others.iter().filter(|other| length(other) == Some(wanted)).any(|other| {
        same_file::is_same_file(other, file)
            .unwrap_or_else(|_| other.canonicalize().is_ok_and(|real| real == file))
    })
}

/// Room for bytes on their way to `path`: memory at first, and then a file with no name, which
/// nothing can leave behind. It is on the output's disk, since the system's may be in memory.
pub(super) fn scratch_beside(path: &Path, bytes_in_memory: usize) -> SpooledTempFile {
    match Destination::of(path) {
        Ok(Destination::File(file)) => {
            tempfile::spooled_tempfile_in(bytes_in_memory, file.with_file_name(""))
        }
        _ => tempfile::spooled_tempfile(bytes_in_memory),
    }
}

/// Whether the path leads to a pipe, a device or standard output.
pub(super) fn is_stream(path: &Path) -> bool {
    matches!(Destination::of(path), Ok(Destination::StandardOutput | Destination::Stream(_)))
}
