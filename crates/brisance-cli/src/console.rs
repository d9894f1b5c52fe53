//! What the command says. `println!` panics on a closed pipe, so nothing uses it.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anyhow::Context;
use brisance_host::write::Files;

/// Writes lines to standard output, ending the last. A reader that has gone is no failure.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(lines(text).as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Writes lines to standard error, ending the last.
pub fn note(text: impl Display) {
    let _ = io::stderr().write_all(lines(text).as_bytes());
}

/// Puts the files in place, then prints the summary where it spoils none of them.
pub fn finish(files: Files, summary: impl Display) -> anyhow::Result<()> {
    let taken = files.uses_standard_output();
    files.commit()?;
    // The work is done and kept, so a summary that cannot be printed does not fail it.
    if taken || print(&summary).is_err() {
        note(summary);
    }
    Ok(())
}

/// Names come from files, so any control character that could drive a terminal is replaced.
fn lines(text: impl Display) -> String {
    let is_command = |c: char| c < ' ' && c != '\n' && c != '\t';
    let mut text = text.to_string().replace(is_command, "\u{fffd}");
    if !text.ends_with('\n') {
        text.push('\n');
    }
    text
}
