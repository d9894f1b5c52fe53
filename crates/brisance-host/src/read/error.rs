//! Why a file could not be read.

use std::fmt;
use std::path::{Path, PathBuf};

use super::{MAX_TRIANGLES, MAX_VERTICES};

/// Why a file could not be read. It displays as the file, the line if there is one, the cause and
/// the cure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    path: PathBuf,
    line: Option<usize>,
    message: String,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file, or a buffer that it needs, is missing, forbidden or unreadable.
    Inaccessible,
    /// It is damaged, cut short, ambiguous, or not what its name says.
    Malformed,
    /// It is in a format, or uses a compression, that is not read.
    Unsupported,
    /// It passes one of the stated limits, or does not fit in memory.
    TooLarge,
    /// It holds no triangles, or no sites.
    Empty,
    /// It has no node of the name that was asked for.
    NoSuchNode,
}

impl Error {
    /// The kind of fault.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The line at fault, counted from one, if the file is text and one line is to blame.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    pub(super) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, path: PathBuf::new(), line: None, message: message.into() }))
    }

    /// A fault that only a new export can cure.
    pub(super) fn damaged(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Malformed, format!("{cause}; export the model again"))
    }

    pub(super) fn truncated(cause: impl fmt::Display) -> Self {
        let message = format!("the file is truncated: {cause}; copy or export it again");
        Self::new(ErrorKind::Malformed, message)
    }

    pub(super) fn at_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    pub(super) fn in_file(mut self, path: &Path) -> Self {
        path.clone_into(&mut self.0.path);
        self
    }

    pub(super) fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.0.path.display())?;
        if let Some(line) = self.0.line {
            write!(out, ", line {line}")?;
        }
        write!(out, ": {}", self.0.message)
    }
}

impl std::error::Error for Error {}

/// Refuses counts that pass the limits, before any memory is taken for them.
pub(super) fn check_counts(vertices: u64, triangles: u64) -> Result<(), Error> {
    let counts = [(triangles, MAX_TRIANGLES, "triangles"), (vertices, MAX_VERTICES, "vertices")];
    match counts.into_iter().find(|&(count, limit, _)| count > limit as u64) {
        None => Ok(()),
        Some((count, limit, things)) => Err(Error::new(
            ErrorKind::TooLarge,
            format!(
                "it claims at least {count} {things}, and the limit is {limit}; if the file is \
                 not damaged, decimate the model or split it"
            ),
        )),
    }
}

/// Text from a file as it may be shown: quoted, escaped, and cut to a readable length.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// A library's message, which may quote the file, as one short line with no control characters.
pub(super) fn one_line(message: impl fmt::Display) -> String {
    let message: String = message.to_string().chars().take(200).collect();
    let words = message.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
