//! What the readers of all formats share while one model is read: the choice of node, the
//! warnings, and access to the files that the model refers to.

mod references;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::collision::is_collision;
use super::error::quoted;
use super::frame::Frame;
use super::{Error, ErrorKind, MAX_FILE_BYTES, Reader, text};
use crate::model::{Model, NodeRun};

const MAX_WARNINGS: usize = 12;
/// Longer names are not listed. One name may be noted for each of a million nodes.
const MAX_NAME_BYTES: usize = 1024;
const NAMES_IN_AN_ERROR: usize = 20;

pub(super) struct Reading<'a> {
    path: &'a Path,
    options: &'a Reader,
    pub frame: Frame,
    /// How far from the origin the nodes that place the model stand, at most.
    pub node_distance: f64,
    /// The model's folder, with links resolved.
    pub folder: PathBuf,
    /// The entries of each folder that was searched, by their names in lower case.
    listings: HashMap<PathBuf, HashMap<String, Option<PathBuf>>>,
    references: usize,
    /// The files that the model refers to, whether or not they are read.
    sources: BTreeSet<PathBuf>,
    unread_references: usize,
    takes_collisions: bool,
    /// The name of the first collision mesh that was left out, and whether there were others.
    skipped_collision: Option<(String, bool)>,
    bytes_left: u64,
    nodes: Vec<String>,
    /// The index of each name in `nodes`.
    known_nodes: HashMap<String, usize>,
    node_runs: Vec<NodeRun>,
    warnings: Vec<String>,
}

impl<'a> Reading<'a> {
    pub(super) fn new(path: &'a Path, options: &'a Reader, frame: Frame) -> Self {
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        Self {
            path,
            options,
            frame,
            node_distance: 0.0,
            folder: folder.canonicalize().unwrap_or_else(|_| folder.to_owned()),
            listings: HashMap::new(),
            references: 0,
            sources: BTreeSet::new(),
            unread_references: 0,
            takes_collisions: false,
            skipped_collision: None,
            bytes_left: MAX_FILE_BYTES,
            nodes: Vec::new(),
            known_nodes: HashMap::new(),
            node_runs: Vec::new(),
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
        if (1..=MAX_NAME_BYTES).contains(&name.len()) && !self.known_nodes.contains_key(name) {
            self.known_nodes.insert(name.to_owned(), self.nodes.len());
            self.nodes.push(name.to_owned());
        }
    }

    /// The index of a name that was noted.
    pub(super) fn node_index(&self, name: &str) -> Option<usize> {
        self.known_nodes.get(name).copied()
    }

    /// Records that the triangles added since the last call, up to `end`, belong to this node.
    pub(super) fn note_triangles(&mut self, node: Option<usize>, end: usize) {
        match self.node_runs.last_mut() {
            Some(last) if last.node == node => last.end = end,
            _ => self.node_runs.push(NodeRun { end, node }),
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

    /// Completes a model that a format's reader made.
    pub(super) fn finish(mut self, mut model: Model) -> Result<Model, Error> {
        if self.nodes.is_empty() && model.surface.triangles.is_empty() {
            let message = "the model is empty: it has no triangles (points and lines do not count); \
                           export it with its faces";
            return Err(Error::new(ErrorKind::Empty, message));
        }
        if let Some(wanted) =
            self.wanted_nodes().iter().find(|&name| !self.known_nodes.contains_key(name))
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
            _ => text::plain(stem).into(),
        };
        if let Some((name, has_others)) = self.skipped_collision.take() {
            let others = if has_others { " and others" } else { "" };
            let name = quoted(&name);
            self.warn(format!("collision meshes are left out ({name}{others}); --node takes one"));
        }
        model.surface.tidy_attributes();
        let sources = [self.path.to_owned()].into_iter().chain(self.sources).collect();
        model.node_runs = self.node_runs;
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
