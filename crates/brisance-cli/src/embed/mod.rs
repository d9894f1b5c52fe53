//! Stored bytes in the form that an output's name asks for.

use std::borrow::Cow;
use std::path::Path;

/// What to write to `path` so that it holds `bytes`: see [`brisance_host::write::embedded`].
pub fn contents<'a>(path: &Path, kind: &str, bytes: &'a [u8]) -> Cow<'a, [u8]> {
    let [stem, extension] =
        [path.file_stem(), path.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
    brisance_host::write::embedded(&stem, &extension, kind, bytes)
}

#[cfg(test)]
mod tests;
