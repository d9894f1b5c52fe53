//! Finding and loading the files that a model refers to, within its allowance.

use super::Reading;
use crate::model::Remedy;
use crate::read::error::quoted;
use crate::read::store::{File, Refusal};
use crate::read::{Error, ErrorKind, MAX_FILE_BYTES};

const MAX_REFERENCES: usize = 10_000;
/// How many folders from the end of a stale path are looked for beside the model.
const KEPT_FOLDERS: usize = 4;

impl Reading<'_> {
    /// Finds the file that a reference means, in the file `within` or else in the model.
    ///
    /// Models travel between machines, so backslashes part folders, and a path that leads nowhere
    /// is tried without its first folders, and as a bare name in the folders where programs put
    /// textures.
    pub(in crate::read) fn locate(
        &mut self,
        within: Option<&File>,
        reference: &str,
    ) -> Result<File, Error> {
        self.references += 1;
        if self.references > MAX_REFERENCES {
            let cause = format!("is past the limit of {MAX_REFERENCES} files");
            return Err(refusal(reference, &cause));
        }
        self.search(within, reference)
    }

    /// Shows the store a file that is referred to but not needed, so that no output replaces it.
    pub(in crate::read) fn note_unread(&mut self, within: Option<&File>, reference: &str) {
        self.unread_references += 1;
        if self.unread_references <= MAX_REFERENCES {
            _ = self.search(within, reference);
        }
    }

    fn search(&mut self, within: Option<&File>, reference: &str) -> Result<File, Error> {
        let path = reference.trim_matches('"').replace('\\', "/");
        let path = path.strip_prefix("file://").unwrap_or(&path);
        let name = path.rsplit('/').next().unwrap_or_default();
        let is_plain = |step: &&str| !["", ".."].contains(step) && !step.contains(':');
        let mut folders: Vec<_> =
            path.rsplit('/').skip(1).take_while(is_plain).take(KEPT_FOLDERS).collect();
        folders.reverse();
        let tails =
            (0..=folders.len()).map(|first| [&folders[first..], &[name]].concat().join("/"));
        let usual = [format!("textures/{name}"), format!("{}.fbm/{name}", self.stem)];
        // Only looking at a Windows network path would already contact its host.
        let remote = path.starts_with("//") || path.contains("://");
        let whole = (!remote).then(|| path.to_owned());
        let mut outside = false;
        for candidate in whole.into_iter().chain(tails).chain(usual) {
            match self.store.find(within, &candidate) {
                Ok(file) => return Ok(file),
                Err(Refusal::Outside) => outside = true,
                Err(Refusal::Missing) => {}
            }
        }
        if outside {
            let error = refusal(reference, "is outside the model's folder");
            return Err(error.with_remedy(Remedy::AllowOutsideFiles));
        }
        let cause = if path.contains("://") {
            "is a web address, and nothing is downloaded; put the file beside the model"
        } else if path.contains('\u{fffd}') {
            "is not UTF-8, and matches no single file; save the file that names it as UTF-8"
        } else {
            "is missing; put the file beside the model"
        };
        Err(refusal(reference, cause))
    }

    /// Reads a file that [`Self::locate`] found.
    pub(in crate::read) fn load(&mut self, file: &File) -> Result<Vec<u8>, Error> {
        self.load_if(file, |_| Ok(()))
    }

    /// The same, if `check` accepts how it starts.
    pub(in crate::read) fn load_if(
        &mut self,
        file: &File,
        check: impl Fn(&[u8]) -> Result<(), Error>,
    ) -> Result<Vec<u8>, Error> {
        let mut check =
            |start: &[u8], length| check(start).and_then(|()| self.allowance.spend(length));
        let bytes = self.store.load(file, &mut check);
        bytes.map_err(|error| error.after(&format!("{}: ", quoted(&file.name))))
    }
}

/// How many more bytes all that the model refers to may take.
pub(in crate::read) struct Allowance(pub(super) u64);

impl Allowance {
    pub(in crate::read) fn spend(&mut self, bytes: u64) -> Result<(), Error> {
        self.0 = self.0.checked_sub(bytes).ok_or_else(|| {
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
