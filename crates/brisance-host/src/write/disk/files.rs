//! Files that appear together and whole, or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::SpooledTempFile;

use super::Error;
use super::destination::{Destination, is_among, scratch_beside};

const BUFFER_BYTES: usize = 1 << 16;
/// Most outputs to a stream are smaller, and never wait on a disk.
const MOST_BYTES_IN_MEMORY: usize = 4 << 20;

/// Every draft of this process that is on a disk. Drafts are made, moved and removed under this
/// lock, so an interruption comes before a commit or after it, never within.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes whatever any [`Files`] has written and not committed, for a Ctrl-C handler that then
/// ends the process. From here on, every `Files` waits for ever.
pub fn abandon_files() {
    let drafts = drafts();
    for draft in drafts.iter() {
        let _ = fs::remove_file(draft);
    }
    std::mem::forget(drafts);
}

/// The outputs of one run. Nothing changes at their paths until [`commit`](Self::commit), and
/// dropping the set before then leaves no trace.
///
/// A symbolic link is written through, and a file that is replaced keeps its permissions. A pipe,
/// a device or `-` (standard output) gets its bytes at the commit, before any file is replaced.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("note.txt");
/// let mut files = brisance_host::write::Files::new();
/// files.add(&path, |out| writeln!(out, "whole"))?;
/// assert!(!path.exists());
/// files.commit()?;
/// assert_eq!(std::fs::read(&path)?, b"whole\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Files {
    inputs: Vec<PathBuf>,
    earlier: Vec<PathBuf>,
    outputs: Vec<Output>,
}

#[derive(Debug)]
struct Output {
    named: PathBuf,
    destination: Destination,
    content: Content,
}

#[derive(Debug)]
enum Content {
    OnDisk(Draft),
    ForStream(SpooledTempFile),
}

impl Files {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names files that the run reads, which no later output may replace.
    pub fn protect(&mut self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) {
        self.inputs.extend(inputs.into_iter().map(|input| input.as_ref().to_owned()));
    }

    /// Names files that the run has put in place already, which no later output may replace.
    pub fn follow(&mut self, earlier: impl IntoIterator<Item = impl AsRef<Path>>) {
        self.earlier.extend(earlier.into_iter().map(|path| path.as_ref().to_owned()));
    }

    /// Finds, before long work and without writing, most of what [`add`](Self::add) would refuse.
    pub fn check(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.destination(path.as_ref()).map(drop)
    }

    /// Adds a file whose bytes `fill` writes. The writer is buffered.
    ///
    /// # Errors
    /// If the path is an input, an earlier output, a folder, read-only or in no folder, or if
    /// `fill` or the disk fails. The set is then as it was.
    pub fn add(
        &mut self,
        path: impl AsRef<Path>,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let named = path.as_ref();
        let destination = self.destination(named)?;
        let content = match &destination {
            Destination::File(file) => Draft::write(file, fill).map(Content::OnDisk),
            Destination::Stream(device) if device == Path::new("/dev/null") => {
                fill(&mut io::sink()).map(|()| Content::ForStream(scratch_beside(named, 0)))
            }
            _ => {
                let mut scratch = scratch_beside(named, MOST_BYTES_IN_MEMORY);
                fill_buffered(&mut scratch, fill).map(|()| Content::ForStream(scratch))
            }
        };
        let content = content.map_err(failure(named))?;
        self.outputs.push(Output { named: named.to_owned(), destination, content });
        Ok(())
    }

    /// The outputs so far, as the caller named them.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.outputs.iter().map(|output| output.named.as_path())
    }

    /// Whether an output goes to standard output, where a message would spoil it.
    pub fn uses_standard_output(&self) -> bool {
        self.outputs.iter().any(|output| output.destination == Destination::StandardOutput)
    }

    /// Puts every output in place.
    ///
    /// # Errors
    /// If a stream or a rename fails. Every file is then as it was before.
    pub fn commit(mut self) -> Result<(), Error> {
        let mut moves = Vec::new();
        for Output { named, destination, content } in &mut self.outputs {
            match (content, &*destination) {
                (Content::OnDisk(draft), _) => moves.push((&*named, &*draft)),
                (Content::ForStream(bytes), Destination::Stream(path)) => {
                    let stream = OpenOptions::new().append(true).open(path);
                    stream.and_then(|stream| send(stream, bytes)).map_err(failure(named))?;
                }
                (Content::ForStream(bytes), _) => {
                    send(io::stdout().lock(), bytes).map_err(failure(named))?;
                }
            }
        }
        let _uninterrupted = drafts();
        let mut done: Vec<Replacement> = Vec::new();
        for (named, draft) in moves {
            match Replacement::make(draft) {
                Ok(replacement) => done.push(replacement),
                Err(cause) => {
                    done.into_iter().rev().for_each(Replacement::undo);
                    return Err(failure(named)(cause));
                }
            }
        }
        done.into_iter().for_each(Replacement::keep);
        Ok(())
    }

    fn destination(&self, path: &Path) -> Result<Destination, Error> {
        let destination = Destination::of(path).map_err(failure(path))?;
        let shared = match &destination {
            Destination::File(file) if is_among(file, &self.inputs) => {
                return Err(Error::IsInput { path: path.to_owned() });
            }
            Destination::File(file) if is_among(file, &self.earlier) => true,
            Destination::Stream(_) => false,
            _ => self.outputs.iter().any(|output| output.destination == destination),
        };
        if shared { Err(Error::Repeated { path: path.to_owned() }) } else { Ok(destination) }
    }
}

fn failure(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Io { path: path.to_owned(), cause }
}

fn send(mut stream: impl Write, bytes: &mut SpooledTempFile) -> io::Result<()> {
    bytes.rewind()?;
    io::copy(&mut io::BufReader::with_capacity(BUFFER_BYTES, bytes), &mut stream)?;
    stream.flush()
}

fn fill_buffered(
    out: impl Write,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
    fill(&mut out)?;
    out.flush()
}

/// A whole file beside its target, on the same disk so that a rename can move it there.
#[derive(Debug)]
struct Draft {
    path: PathBuf,
    target: PathBuf,
}

impl Draft {
    fn write(
        target: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let (draft, file) = Self::create(target)?;
        if let Ok(earlier) = fs::metadata(target) {
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(earlier.permissions());
        }
        fill_buffered(&file, fill)?;
        // Some file systems tell of a full disk only now.
        file.sync_data()?;
        Ok(draft)
    }

    fn create(target: &Path) -> io::Result<(Self, File)> {
        let mut drafts = drafts();
        let (file, path) = tempfile::Builder::new()
            .prefix(".brisance-")
            .disable_cleanup(true)
            .make_in(target.with_file_name(""), |path| File::create_new(path))?
            .into_parts();
        drafts.push(path.to_path_buf());
        Ok((Self { path: path.to_path_buf(), target: target.to_owned() }, file))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut drafts = drafts();
        let _ = fs::remove_file(&self.path);
        drafts.retain(|path| *path != self.path);
    }
}

/// A draft that has been moved into place, and the file that it displaced.
struct Replacement<'a> {
    target: &'a Path,
    earlier: Option<PathBuf>,
}

impl<'a> Replacement<'a> {
    fn make(draft: &'a Draft) -> io::Result<Self> {
        let (target, aside) = (&draft.target, draft.path.with_extension("old"));
        if target.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        // With a second link there is no moment at which the target is missing.
        let earlier = match fs::hard_link(target, &aside).or_else(|_| fs::rename(target, &aside)) {
            Ok(()) => Some(aside),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let replacement = Self { target, earlier };
        match fs::rename(&draft.path, target) {
            Ok(()) => Ok(replacement),
            Err(error) => {
                replacement.undo();
                Err(error)
            }
        }
    }

    fn undo(self) {
        let Some(earlier) = &self.earlier else {
            let _ = fs::remove_file(self.target);
            return;
        };
        // Renaming one link of a file over another leaves both.
        if fs::rename(earlier, self.target).is_ok() {
            self.keep();
        }
    }

    fn keep(self) {
        if let Some(earlier) = self.earlier {
            let _ = fs::remove_file(earlier);
        }
    }
}
