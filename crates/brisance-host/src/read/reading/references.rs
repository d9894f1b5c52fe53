//! Finding and loading the files that a model refers to, within its folder tree and its allowance.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Reading;
use crate::read::error::quoted;
use crate::read::{Error, ErrorKind, MAX_FILE_BYTES, file, text};

const MAX_REFERENCES: usize = 10_000;

impl Reading<'_> {
    /// Finds the file that a reference in a file in `base` means.
    ///
    /// Models travel between machines, so backslashes part folders, case is ignored where the exact
    /// name is missing, and a path that leads nowhere is tried as a bare name beside the model and
    /// in its `textures` folder.
    pub(in crate::read) fn locate(
        &mut self,
        base: &Path,
        reference: &str,
    ) -> Result<PathBuf, Error> {
        self.references += 1;
        if self.references > MAX_REFERENCES {
            return Err(refusal(
                reference,
                &format!("is past the limit of {MAX_REFERENCES} files"),
            ));
        }
        self.search(base, reference)
    }

    /// Notes a file that the model refers to but that is not needed, so that no output replaces it.
    pub(in crate::read) fn note_unread(&mut self, base: &Path, reference: &str) {
        self.unread_references += 1;
        if self.unread_references <= MAX_REFERENCES {
            _ = self.search(base, reference);
        }
    }

    fn search(&mut self, base: &Path, reference: &str) -> Result<PathBuf, Error> {
        let path = reference.trim_matches('"').replace('\\', "/");
        let path = path.strip_prefix("file://").unwrap_or(&path);
        let name = path.rsplit('/').next().unwrap_or_default();
        // Only looking at a Windows network path would already contact its host.
        let remote = path.starts_with("//") || path.contains("://");
        let candidates = [path, name, &format!("textures/{name}")];
        let mut outside = false;
        for candidate in &candidates[usize::from(remote)..] {
            let found = self.find(base, candidate);
            self.sources.extend(found.clone());
            match found {
                Some(found) if self.options.allow_outside_files => return Ok(found),
                Some(found) if found.starts_with(&self.folder) => return Ok(found),
                found => outside |= found.is_some(),
            }
        }
        let cause = if outside {
            "is outside the model's folder; pass --allow-outside-files if you trust the model"
        } else if path.contains("://") {
            "is a web address, and nothing is downloaded; put the file beside the model"
        } else if path.contains('\u{fffd}') {
            "is not UTF-8, and matches no single file; save the file that names it as UTF-8"
        } else {
            "is missing; put the file beside the model"
        };
        Err(refusal(reference, cause))
    }

    /// The regular file at a relative path, with links resolved. Devices and pipes could block.
    fn find(&mut self, base: &Path, relative: &str) -> Option<PathBuf> {
        let mut path = base.join(relative);
        if !path.exists() {
            path = base.to_owned();
            for step in relative.split('/') {
                path = match step {
                    "" | "." => continue,
                    ".." => path.parent()?.to_owned(),
                    _ => self.listing(path).get(&step.to_lowercase())?.clone()?,
                };
            }
        }
        path.canonicalize().ok().filter(|path| path.is_file())
    }

    fn listing(&mut self, folder: PathBuf) -> &HashMap<String, Option<PathBuf>> {
        self.listings.entry(folder).or_insert_with_key(|folder| {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
            paths.sort();
            let mut listing = HashMap::new();
            for path in paths {
                let name = path.file_name().unwrap_or_default().as_encoded_bytes();
                let name = text::plain(name).to_lowercase();
                // What a reference in Latin-1 or the like decodes to, which must mean one file.
                let undecoded = name.replace(|c: char| !c.is_ascii(), "\u{fffd}");
                if !name.is_ascii() {
                    let entry = listing.entry(undecoded);
                    entry.and_modify(|known| *known = None).or_insert(Some(path.clone()));
                }
                if !name.contains('\u{fffd}') {
                    listing.insert(name, Some(path));
                }
            }
            listing
        })
    }

    /// Reads a file that [`Self::locate`] found, if `check` accepts how it starts.
    pub(in crate::read) fn load<T>(
        &mut self,
        path: &Path,
        check: impl FnOnce(&[u8]) -> Result<T, Error>,
    ) -> Result<(T, Vec<u8>), Error> {
        file::read(path, |start, length| {
            let verdict = check(start)?;
            self.spend(length.unwrap_or(0))?;
            Ok(verdict)
        })
        .map_err(|error| {
            let name = quoted(&path.file_name().unwrap_or_default().to_string_lossy());
            Error::new(error.kind(), format!("{name}: {}", error.message()))
        })
    }

    /// Counts bytes against the allowance for all that the model refers to.
    pub(in crate::read) fn spend(&mut self, bytes: u64) -> Result<(), Error> {
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or_else(|| {
            let message = format!(
                "the model's buffers and images pass the limit of {MAX_FILE_BYTES} bytes; use \
                 smaller textures"
            );
            Error::new(ErrorKind::TooLarge, message)
        })?;
        Ok(())
    }
}

fn refusal(reference: &str, cause: &str) -> Error {
    Error::new(ErrorKind::Inaccessible, format!("{} {cause}", quoted(reference)))
}
