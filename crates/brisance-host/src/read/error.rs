//! Why a file could not be read.

use std::fmt;

use super::{MAX_FILE_BYTES, MAX_TRIANGLES, MAX_VERTICES};
use crate::model::Remedy;

/// Why a file could not be read. It displays as the file, the line if there is one, the cause and
/// the cure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    file: String,
    line: Option<usize>,
    message: String,
    remedy: Option<Remedy>,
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

    /// What the caller could do about it, beside what the message asks of the file.
    pub fn remedy(&self) -> Option<Remedy> {
        self.0.remedy
    }

    pub(super) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            file: String::new(),
            line: None,
            message: message.into(),
            remedy: None,
        }))
    }

    /// A fault that only a new export can cure.
    pub(super) fn damaged(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Malformed, format!("{cause}; export the model again"))
    }

    /// The file needs a decoder that this build leaves out.
    pub(super) fn needs_feature(what: &str, feature: &str, other_cure: &str) -> Self {
        let message = format!(
            "{what} is not read without the `{feature}` feature of brisance-host; turn that on, or \
             {other_cure}"
        );
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(super) fn empty_file() -> Self {
        Self::new(ErrorKind::Empty, "the file is empty; copy or save it again")
    }

    pub(super) fn truncated(cause: impl fmt::Display) -> Self {
        let message = format!("the file is truncated: {cause}; copy or export it again");
        Self::new(ErrorKind::Malformed, message)
    }

    pub(super) fn at_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    pub(super) fn in_file(mut self, name: impl fmt::Display) -> Self {
        self.0.file = name.to_string();
        self
    }

    pub(super) fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.0.remedy = Some(remedy);
        self
    }

    /// Puts words before the message, to say what it is about.
    pub(super) fn after(mut self, words: &str) -> Self {
        self.0.message.insert_str(0, words);
        self
    }

    pub(super) fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.file)?;
        if let Some(line) = self.0.line {
            write!(out, ", line {line}")?;
        }
        write!(out, ": {}", self.0.message)
    }
}

impl std::error::Error for Error {}

pub(super) fn check_length(length: u64) -> Result<(), Error> {
    if length <= MAX_FILE_BYTES {
        return Ok(());
    }
    let message = format!(
        "the file is too large: {length} bytes, and the limit is {MAX_FILE_BYTES}; split it, or \
         use a binary format"
    );
    Err(Error::new(ErrorKind::TooLarge, message))
}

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
