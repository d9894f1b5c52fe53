//! Paths in the checkout, and running other programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// A path from the top of the checkout.
pub fn root(path: impl AsRef<Path>) -> PathBuf {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR"));
    manifest.ancestors().nth(2).unwrap_or(manifest).join(path)
}

/// A folder under `target/` for what we make or fetch. It exists on return.
pub fn scratch(name: impl AsRef<Path>) -> Result<PathBuf> {
    let folder = root("target").join(name);
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    Ok(folder)
}

/// A command from its words, separated by spaces, to run at the top of the checkout.
pub fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words).current_dir(root("")).stdin(Stdio::null());
    // `cargo run` describes xtask to us. Build scripts that watch these would run again.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}

/// Ways to run a command, with errors that quote it.
pub trait Run {
    /// Starts it.
    fn start(&mut self) -> Result<Child>;
    /// Runs it, and fails unless it succeeds.
    fn run(&mut self) -> Result<()>;
    /// Runs it for its standard output, and fails unless it succeeds.
    fn read(&mut self) -> Result<String>;
    /// As [`Run::read`], but stops it after `seconds`.
    fn read_within(&mut self, seconds: u64) -> Result<String>;
    /// Runs it, or stops it after `seconds` and fails.
    fn status_within(&mut self, seconds: u64) -> Result<ExitStatus>;
}

impl Run for Command {
    fn start(&mut self) -> Result<Child> {
        self.spawn().with_context(|| format!("cannot start {}", self.get_program().display()))
    }

    fn run(&mut self) -> Result<()> {
        let status = self.start()?.wait()?;
        ensure!(status.success(), "`{}` failed ({status})", quote(self));
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stdout(Stdio::piped()).start()?.wait_with_output()?;
        let text = String::from_utf8_lossy(&output.stdout).into_owned();
        ensure!(output.status.success(), "`{}` failed ({})\n{text}", quote(self), output.status);
        Ok(text)
    }

    fn read_within(&mut self, seconds: u64) -> Result<String> {
        // A pipe would fill while we wait.
        let output = tempfile::NamedTempFile::new()?;
        let status = self.stdout(output.reopen()?).status_within(seconds)?;
        let text = read_text(output.path())?;
        ensure!(status.success(), "`{}` failed ({status})\n{text}", quote(self));
        Ok(text)
    }

    fn status_within(&mut self, seconds: u64) -> Result<ExitStatus> {
        let mut child = self.start()?;
        let deadline = Instant::now() + Duration::from_secs(seconds);
        while Instant::now() < deadline {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        child.kill()?;
        child.wait()?;
        anyhow::bail!("`{}` was stopped after {seconds} s", quote(self))
    }
}

fn quote(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

/// Runs a `cargo build` or `cargo rustc`, and gives the first file of the last thing that it built.
pub fn artefact(cargo: &mut Command, rustc_arguments: &[String]) -> Result<PathBuf> {
    cargo.arg("--message-format=json-render-diagnostics");
    if !rustc_arguments.is_empty() {
        cargo.arg("--").args(rustc_arguments);
    }
    let output = cargo.stdout(Stdio::piped()).start()?.wait_with_output()?;
    ensure!(output.status.success(), "`{}` failed", quote(cargo));

    #[derive(serde::Deserialize)]
    struct Artefact {
        filenames: Vec<PathBuf>,
    }
    let mut lines = output.stdout.split(|&byte| byte == b'\n');
    let last = lines.by_ref().rev().find_map(|line| serde_json::from_slice::<Artefact>(line).ok());
    last.and_then(|last| last.filenames.into_iter().next()).context("cargo built nothing")
}

/// The text of a file, with its path in the error.
pub fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}
