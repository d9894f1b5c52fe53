//! What the readers of all formats share while one model is read: the choice of node, the
//! warnings, and access to the files that the model refers to.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::collision::is_collision;
use super::error::quoted;
use super::{Error, ErrorKind, MAX_FILE_BYTES, Reader, file, text};
use crate::model::Model;

const MAX_WARNINGS: usize = 12;
const MAX_REFERENCES: usize = 10_000;
/// Longer names are not listed. One name may be noted for each of a million nodes.
const MAX_NAME_BYTES: usize = 1024;
const NAMES_IN_AN_ERROR: usize = 20;

pub(super) struct Reading<'a> {
    path: &'a Path,
    options: &'a Reader,
    /// The model's folder, with links resolved.
    pub folder: PathBuf,
    /// The entries of each folder that was searched, by their names in lower case.
    listings: HashMap<PathBuf, HashMap<String, PathBuf>>,
    references: usize,
    /// The files that the model refers to, whether or not they are read.
    sources: BTreeSet<PathBuf>,
    unread_references: usize,
    takes_collisions: bool,
    /// The name of the first collision mesh that was left out, and whether there were others.
    skipped_collision: Option<(String, bool)>,
    bytes_left: u64,
    nodes: Vec<String>,
    known_nodes: HashSet<String>,
    warnings: Vec<String>,
}

impl<'a> Reading<'a> {
    pub(super) fn new(path: &'a Path, options: &'a Reader) -> Self {
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        Self {
            path,
            options,
            folder: folder.canonicalize().unwrap_or_else(|_| folder.to_owned()),
            listings: HashMap::new(),
            references: 0,
            sources: BTreeSet::new(),
            unread_references: 0,
            takes_collisions: false,
            skipped_collision: None,
            bytes_left: MAX_FILE_BYTES,
            nodes: Vec::new(),
            known_nodes: HashSet::new(),
            warnings: Vec::new(),
        }
    }

    pub(super) fn model_path(&self) -> &'a Path {
        self.path
    }

    /// The names of the only nodes to take. With none, all are taken.
    pub(super) fn wanted_nodes(&self) -> &'a [String] {
        &self.options.nodes
    }

    pub(super) fn is_wanted(&self, name: &str) -> bool {
        self.wanted_nodes().iter().any(|wanted| wanted == name)
    }

    pub(super) fn with_collisions(self) -> Self {
        Self { takes_collisions: true, ..self }
    }

    /// Whether triangles under this name are a collision mesh to leave out, which is then noted.
    pub(super) fn skips_collision(&mut self, name: &str) -> bool {
        let skips = !self.takes_collisions && is_collision(name) && !self.is_wanted(name);
        if skips {
            let (first, has_others) =
                self.skipped_collision.get_or_insert_with(|| (name.into(), false));
            *has_others |= first != name;
        }
        skips
    }

    pub(super) fn has_skipped_collisions(&self) -> bool {
        self.skipped_collision.is_some()
    }

    /// Records that a node of this name holds triangles.
    pub(super) fn note_node(&mut self, name: &str) {
        if (1..=MAX_NAME_BYTES).contains(&name.len()) && !self.known_nodes.contains(name) {
            self.known_nodes.insert(name.to_owned());
            self.nodes.push(name.to_owned());
        }
    }

    pub(super) fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if self.warnings.len() <= MAX_WARNINGS && !self.warnings.contains(&warning) {
            let last = self.warnings.len() == MAX_WARNINGS;
            self.warnings.push(if last {
                "further warnings are not shown".into()
            } else {
                warning
            });
        }
    }

    pub(super) fn warn_of_lines_and_points(&mut self, count: usize) {
        if count > 0 {
            self.warn("lines and points are left out: only faces make a solid");
        }
    }

    /// Finds the file that a reference in a file in `base` means.
    ///
    /// Models travel between machines, so backslashes part folders, case is ignored where the exact
    /// name is missing, and a path that leads nowhere is tried as a bare name beside the model and
    /// in its `textures` folder.
    pub(super) fn locate(&mut self, base: &Path, reference: &str) -> Result<PathBuf, Error> {
        self.references += 1;
        if self.references > MAX_REFERENCES {
            return Err(refusal(
                reference,
                &format!("is past the limit of {MAX_REFERENCES} files"),
            ));
        }
        self.search(base, reference)
    }

    /// Notes a file that the model refers to but that is not needed, so that no output replaces it.
    pub(super) fn note_unread(&mut self, base: &Path, reference: &str) {
        self.unread_references += 1;
        if self.unread_references <= MAX_REFERENCES {
            _ = self.search(base, reference);
        }
    }

    fn search(&mut self, base: &Path, reference: &str) -> Result<PathBuf, Error> {
        let path = reference.trim_matches('"').replace('\\', "/");
        let path = path.strip_prefix("file://").unwrap_or(&path);
        let name = path.rsplit('/').next().unwrap_or_default();
        // Only looking at a Windows network path would already contact its host.
        let remote = path.starts_with("//") || path.contains("://");
        let candidates = [path, name, &format!("textures/{name}")];
        let mut outside = false;
        for candidate in &candidates[usize::from(remote)..] {
            let found = self.find(base, candidate);
            self.sources.extend(found.clone());
            match found {
                Some(found) if self.options.allow_outside_files => return Ok(found),
                Some(found) if found.starts_with(&self.folder) => return Ok(found),
                found => outside |= found.is_some(),
            }
        }
        let cause = if outside {
            "is outside the model's folder; pass --allow-outside-files if you trust the model"
        } else if path.contains("://") {
            "is a web address, and nothing is downloaded; put the file beside the model"
        } else {
            "is missing; put the file beside the model"
        };
        Err(refusal(reference, cause))
    }

    /// The regular file at a relative path, with links resolved. Devices and pipes could block.
    fn find(&mut self, base: &Path, relative: &str) -> Option<PathBuf> {
        let mut path = base.join(relative);
        if !path.exists() {
            path = base.to_owned();
            for step in relative.split('/') {
                path = match step {
                    "" | "." => continue,
                    ".." => path.parent()?.to_owned(),
                    _ => self.listing(path).get(&step.to_lowercase())?.clone(),
                };
            }
        }
        path.canonicalize().ok().filter(|path| path.is_file())
    }

    fn listing(&mut self, folder: PathBuf) -> &HashMap<String, PathBuf> {
        self.listings.entry(folder).or_insert_with_key(|folder| {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
            paths.sort();
            let key = |path: &Path| {
                text::decode(path.file_name().unwrap_or_default().as_encoded_bytes()).to_lowercase()
            };
            paths.into_iter().map(|path| (key(&path), path)).collect()
        })
    }

    /// Reads a file that [`Self::locate`] found, if `check` accepts how it starts.
    pub(super) fn load<T>(
        &mut self,
        path: &Path,
        check: impl FnOnce(&[u8]) -> Result<T, Error>,
    ) -> Result<(T, Vec<u8>), Error> {
        file::read(path, |start, length| {
            let verdict = check(start)?;
            self.spend(length.unwrap_or(0))?;
            Ok(verdict)
        })
        .map_err(|error| {
            let name = quoted(&path.file_name().unwrap_or_default().to_string_lossy());
            Error::new(error.kind(), format!("{name}: {}", error.message()))
        })
    }

    /// Counts bytes against the allowance for all that the model refers to.
    pub(super) fn spend(&mut self, bytes: u64) -> Result<(), Error> {
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or_else(|| {
            let message = format!(
                "the model's buffers and images pass the limit of {MAX_FILE_BYTES} bytes; use \
                 smaller textures"
            );
            Error::new(ErrorKind::TooLarge, message)
        })?;
        Ok(())
    }

    /// Completes a model that a format's reader made.
    pub(super) fn finish(mut self, mut model: Model) -> Result<Model, Error> {
        if self.nodes.is_empty() && model.surface.triangles.is_empty() {
            let message = "the model is empty: it has no triangles (points and lines do not count); \
                           export it with its faces";
            return Err(Error::new(ErrorKind::Empty, message));
        }
        if let Some(wanted) =
            self.wanted_nodes().iter().find(|&name| !self.known_nodes.contains(name))
        {
            return Err(self.no_such_node(wanted));
        }
        if model.surface.triangles.is_empty() {
            let message = format!("the scene has no triangles; {}", self.choice_of_nodes());
            return Err(Error::new(ErrorKind::Empty, message));
        }
        let stem = self.path.file_stem().unwrap_or_default().as_encoded_bytes();
        model.name = match self.wanted_nodes() {
            [only] => only.clone(),
            _ => text::decode(stem).into(),
        };
        if let Some((name, has_others)) = self.skipped_collision.take() {
            let others = if has_others { " and others" } else { "" };
            let name = quoted(&name);
            self.warn(format!("collision meshes are left out ({name}{others}); --node takes one"));
        }
        model.surface.tidy_attributes();
        let sources = [self.path.to_owned()].into_iter().chain(self.sources).collect();
        Ok(Model { nodes: self.nodes, sources, warnings: self.warnings, ..model })
    }

    fn no_such_node(&self, wanted: &str) -> Error {
        let message =
            format!("no node named {} has triangles; {}", quoted(wanted), self.choice_of_nodes());
        Error::new(ErrorKind::NoSuchNode, message)
    }

    fn choice_of_nodes(&self) -> String {
        let names: Vec<_> = self.nodes.iter().take(NAMES_IN_AN_ERROR).map(|n| quoted(n)).collect();
        match self.nodes.len() - names.len() {
            _ if names.is_empty() => "the model has no named parts, so leave out --node".into(),
            0 => format!("give --node one of {}", names.join(", ")),
            more => format!("give --node one of {} and {more} more", names.join(", ")),
        }
    }
}

fn refusal(reference: &str, cause: &str) -> Error {
    Error::new(ErrorKind::Inaccessible, format!("{} {cause}", quoted(reference)))
}
