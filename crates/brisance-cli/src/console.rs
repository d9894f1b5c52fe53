//! What the command says. `println!` panics on a closed pipe, so nothing uses it.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, bail};
use brisance_host::write::Files;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::exit::Usage;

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

/// Puts the files in place, then prints JSON, which must have standard output to itself.
pub fn finish_with_json(files: Files, json: impl Display) -> anyhow::Result<()> {
    if files.uses_standard_output() {
        bail!(Usage(
            "--json needs standard output to itself; name a file for the other output".into()
        ));
    }
    files.commit()?;
    print(json)
}

/// `count` and `noun`, which takes an s unless the count is one.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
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

/// A line on a terminal that shows work going on. Short work shows nothing, nor does a pipe.
pub struct Progress(ProgressBar);

impl Progress {
    const DELAY: Duration = Duration::from_millis(250);
    const FRAME: Duration = Duration::from_millis(100);

    /// For work of unknown length.
    pub fn spinner(label: &'static str) -> Self {
        Self::new(label, "{msg} {spinner} {elapsed}")
    }

    /// For work that reports through [`set`](Self::set).
    pub fn bar(label: &'static str) -> Self {
        Self::new(label, "{msg} {wide_bar} {pos}/{len} {elapsed}")
    }

    fn new(label: &'static str, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the templates are well formed");
        Self(ProgressBar::hidden().with_style(style).with_message(label))
    }

    pub fn set(&self, done: usize, total: usize) {
        self.0.set_length(total as u64);
        self.0.set_position(done as u64);
    }

    /// Shows the line while `work` runs, and then wipes it.
    pub fn during<T>(self, work: impl FnOnce(&Self) -> T) -> T {
        if !io::stderr().is_terminal() {
            return work(&self);
        }
        let (working, ended) = mpsc::channel::<()>();
        let bar = &self.0;
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let goes_on = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
                if goes_on(Self::DELAY) {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                }
                while goes_on(Self::FRAME) {
                    bar.tick();
                }
                bar.finish_and_clear();
            });
            let _working = working;
            work(&self)
        })
    }
}
