//! How the readers ask for the files that a model refers to, wherever those are kept.

use super::{Error, start_of};

/// A file that a [`Store`] has found.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct File {
    /// The same for every way to spell it.
    pub id: usize,
    /// Without any folder.
    pub name: String,
}

pub(super) enum Refusal {
    Missing,
    /// It is not in the model's folder tree.
    Outside,
}

/// Sees a file's start and length, and may refuse it before the rest is read.
pub(super) type Check<'a> = dyn FnMut(&[u8], u64) -> Result<(), Error> + 'a;

pub(super) trait Store {
    /// The file at a path with `/` in it, from the folder of `beside` or else of the model.
    fn find(&mut self, beside: Option<&File>, relative: &str) -> Result<File, Refusal>;

    fn load(&self, file: &File, check: &mut Check) -> Result<Vec<u8>, Error>;
}

/// The files that a caller has in memory.
pub(super) struct InMemory<'a, F> {
    pub lookup: F,
    /// Each path that was found, with its contents.
    pub found: Vec<(String, &'a [u8])>,
}

impl<'a, F: FnMut(&str) -> Option<&'a [u8]>> Store for InMemory<'a, F> {
    fn find(&mut self, beside: Option<&File>, relative: &str) -> Result<File, Refusal> {
        let mut steps: Vec<_> =
            beside.map_or("", |file| &self.found[file.id].0).split('/').collect();
        steps.pop();
        for step in relative.split('/') {
            match step {
                "" | "." => {}
                ".." => _ = steps.pop().ok_or(Refusal::Missing)?,
                _ => steps.push(step),
            }
        }
        let name = steps.last().ok_or(Refusal::Missing)?.to_string();
        let path = steps.join("/");
        if let Some(id) = self.found.iter().position(|(known, _)| *known == path) {
            return Ok(File { id, name });
        }
        let bytes = (self.lookup)(&path).ok_or(Refusal::Missing)?;
        self.found.push((path, bytes));
        Ok(File { id: self.found.len() - 1, name })
    }

    fn load(&self, file: &File, check: &mut Check) -> Result<Vec<u8>, Error> {
        let bytes = self.found[file.id].1;
        check(start_of(bytes)?, bytes.len() as u64)?;
        Ok(bytes.to_vec())
    }
}

/// A file's name before its last dot, and its extension in lower case.
pub(super) fn split_name(name: &str) -> (&str, String) {
    let parts = name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty());
    parts.map_or((name, String::new()), |(stem, extension)| (stem, extension.to_lowercase()))
}
