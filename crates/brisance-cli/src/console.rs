//! What the command says. `println!` panics on a closed pipe, so nothing uses it.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, bail};
use brisance_host::write::Files;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::exit::Usage;

thread_local! {
    /// The progress that has the terminal's last line.
    static SHOWN: RefCell<Option<ProgressBar>> = const { RefCell::new(None) };
    /// While [`noting`] runs: what goes before each note, and the notes so far.
    static NOTED: RefCell<Option<(String, Vec<String>)>> = const { RefCell::new(None) };
}

/// Writes lines to standard output, ending the last. A reader that has gone is no failure.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    match above_progress(|| out.write_all(lines(text).as_bytes()).and_then(|()| out.flush())) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Writes lines to standard error, ending the last.
pub fn note(text: impl Display) {
    let mut text = text.to_string();
    NOTED.with_borrow_mut(|noted| {
        if let Some((prefix, notes)) = noted {
            notes.push(text.clone());
            text.insert_str(0, prefix);
        }
    });
    let _ = above_progress(|| io::stderr().write_all(lines(text).as_bytes()));
}

/// Also returns the notes that `work` makes. They are shown after the name of any `model`.
pub fn noting<T>(model: Option<&Path>, work: impl FnOnce() -> T) -> (T, Vec<String>) {
    let prefix = model.map(|model| format!("{}: ", model.display()));
    NOTED.set(Some((prefix.unwrap_or_default(), Vec::new())));
    let result = work();
    (result, NOTED.take().unwrap_or_default().1)
}

/// Tells of work that is done and kept, which a summary that cannot be printed does not fail.
pub fn summarise(summary: impl Display) {
    if print(&summary).is_err() {
        note(summary);
    }
}

fn above_progress<T>(write: impl FnOnce() -> T) -> T {
    SHOWN.with_borrow(|shown| match shown {
        Some(bar) => bar.suspend(write),
        None => write(),
    })
}

/// Puts the files in place, then prints the summary where it spoils none of them.
pub fn finish(files: Files, summary: impl Display) -> anyhow::Result<()> {
    let taken = files.uses_standard_output();
    files.commit()?;
    match taken {
        true => note(summary),
        false => summarise(summary),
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
pub struct Progress(Option<ProgressBar>);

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
        let style =
            || ProgressStyle::with_template(template).expect("the templates are well formed");
        let is_seen = io::stderr().is_terminal() && SHOWN.with_borrow(Option::is_none);
        Self(is_seen.then(|| ProgressBar::hidden().with_style(style()).with_message(label)))
    }

    pub fn set(&self, done: usize, total: usize) {
        if let Some(bar) = &self.0 {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
    }

    /// Shows the line while `work` runs, and then wipes it. Progress within that is not shown.
    pub fn during<T>(self, work: impl FnOnce(&Self) -> T) -> T {
        let Some(bar) = &self.0 else { return work(&self) };
        let (working, ended) = mpsc::channel::<()>();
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
            SHOWN.set(Some(bar.clone()));
            let result = work(&self);
            SHOWN.set(None);
            result
        })
    }
}
