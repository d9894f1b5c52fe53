//! The command, run as a user runs it and read back by other people's libraries.

mod arguments;
mod asset;
mod cures;
mod device;
mod diagram;
mod engines;
mod far;
#[cfg(target_os = "linux")]
mod files;
mod formats;
mod inspect;
mod load;
mod pack;
mod parts;
mod pictures;
mod pieces;
mod texels;
mod written;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

const BRISANCE: &str = env!("CARGO_BIN_EXE_brisance");
const VASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/models/vase.obj");

/// From -1 to 1 each way.
const CUBE_CORNERS: &str =
    "v -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1\n";
const CUBE_FACES: [[usize; 4]; 6] =
    [[1, 3, 4, 2], [5, 6, 8, 7], [1, 2, 6, 5], [3, 7, 8, 4], [1, 5, 7, 3], [2, 4, 8, 6]];

/// A scratch folder that holds `cube.obj`, in which the command runs.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let faces = CUBE_FACES.map(|[a, b, c, d]| format!("f {a} {b} {c} {d}\n"));
        folder.write("cube.obj", CUBE_CORNERS.to_owned() + &faces.concat());
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `brisance` with these words, of which `VASE` stands for the example.
    fn brisance(&self, words: &str) -> Command {
        let mut command = Command::new(BRISANCE);
        let words = words.split(' ').map(|word| if word == "VASE" { VASE } else { word });
        command.current_dir(self.0.path()).args(words);
        command
    }

    fn run(&self, line: &str) -> Output {
        self.brisance(line).output().unwrap()
    }

    /// Expects success, and returns standard output and standard error.
    fn outputs(&self, line: &str) -> (Vec<u8>, String) {
        let Output { status, stdout, stderr } = self.run(line);
        let notes = String::from_utf8(stderr).unwrap();
        assert!(status.success(), "{line}: {notes}");
        (stdout, notes)
    }

    fn printed(&self, line: &str) -> String {
        String::from_utf8(self.outputs(line).0).unwrap()
    }

    /// What it prints with `--json`.
    fn told(&self, line: &str) -> Value {
        serde_json::from_str(&self.printed(&format!("{line} --json"))).unwrap()
    }

    /// Expects this status, this in the message, and no new file.
    fn refuses(&self, line: &str, status: i32, cause: &str) {
        let (before, output) = (self.names(), self.run(line));
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{line}: {message}");
        assert!(message.contains(cause), "{line}: {message}");
        assert_eq!(self.names(), before, "{line}");
    }
}

/// The same for the words that follow `brisance fracture`.
impl Folder {
    fn command(&self, words: &str) -> Command {
        self.brisance(&format!("fracture {words}"))
    }

    fn succeed(&self, words: &str) -> String {
        self.printed(&format!("fracture {words}"))
    }

    fn notes(&self, words: &str) -> String {
        self.outputs(&format!("fracture {words}")).1
    }

    fn fail(&self, words: &str, status: i32, cause: &str) {
        self.refuses(&format!("fracture {words}"), status, cause);
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no array"))
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-4 * expected.abs().max(0.1), "{found}, not {expected}");
}
