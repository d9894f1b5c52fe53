//! What the readers of all formats share while one model is read: the choice of node, the
//! warnings, and access to the files that the model refers to.

mod references;

use std::collections::HashMap;

use super::collision::is_collision;
use super::error::quoted;
use super::frame::Frame;
use super::store::Store;
use super::{Error, ErrorKind, MAX_FILE_BYTES, Reader};
use crate::model::{Model, NodeRun, Remedy};
use references::Allowance;

const MAX_WARNINGS: usize = 12;
/// Longer names are not listed. One name may be noted for each of a million nodes.
const MAX_NAME_BYTES: usize = 1024;
const NAMES_IN_AN_ERROR: usize = 20;

pub(super) struct Reading<'a> {
    /// The name of the model's file, without its extension.
    pub stem: &'a str,
    options: &'a Reader,
    store: &'a mut dyn Store,
    pub frame: Frame,
    /// How far from the origin the nodes that place the model stand, at most.
    pub node_distance: f64,
    references: usize,
    unread_references: usize,
    takes_collisions: bool,
    /// The name of the first collision mesh that was left out, and whether there were others.
    skipped_collision: Option<(String, bool)>,
    pub allowance: Allowance,
    nodes: Vec<String>,
    /// The index of each name in `nodes`.
    known_nodes: HashMap<String, usize>,
    node_runs: Vec<NodeRun>,
    warnings: Vec<String>,
    remedies: Vec<Remedy>,
}

impl<'a> Reading<'a> {
    pub(super) fn new(
        stem: &'a str,
        options: &'a Reader,
        frame: Frame,
        store: &'a mut dyn Store,
    ) -> Self {
        Self {
            stem,
            options,
            store,
            frame,
            node_distance: 0.0,
            references: 0,
            unread_references: 0,
            takes_collisions: false,
            skipped_collision: None,
            allowance: Allowance(MAX_FILE_BYTES),
            nodes: Vec::new(),
            known_nodes: HashMap::new(),
            node_runs: Vec::new(),
            warnings: Vec::new(),
            remedies: Vec::new(),
        }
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

    /// Warns of what is lost to an error that does not stop the reading.
    pub(super) fn warn_of(&mut self, loss: &str, error: &Error) {
        self.warn(format!("{loss}: {}", error.message()));
        self.remedies.extend(error.remedy().filter(|remedy| !self.remedies.contains(remedy)));
    }

    pub(super) fn warn_of_lines_and_points(&mut self, count: usize) {
        if count > 0 {
            self.warn("lines and points are left out: only faces make a solid");
        }
    }

    /// Completes a model that a format's reader made.
    pub(super) fn finish(mut self, mut model: Model) -> Result<Model, Error> {
        let takes_all = self.wanted_nodes().is_empty();
        if takes_all && self.nodes.is_empty() && model.surface.triangles.is_empty() {
            let message = "the model is empty: it has no triangles (points and lines do not count); \
                           export it with its faces";
            return Err(Error::new(ErrorKind::Empty, message));
        }
        if let Some(wanted) =
            self.wanted_nodes().iter().find(|&name| !self.known_nodes.contains_key(name))
        {
            let cause = format!("no node named {} has triangles", quoted(wanted));
            return Err(self.offer_nodes(ErrorKind::NoSuchNode, &cause));
        }
        if model.surface.triangles.is_empty() {
            return Err(self.offer_nodes(ErrorKind::Empty, "the scene has no triangles"));
        }
        model.name = match self.wanted_nodes() {
            [only] => only.clone(),
            _ => self.stem.into(),
        };
        if let Some((name, has_others)) = self.skipped_collision.take() {
            let others = if has_others { " and others" } else { "" };
            let name = quoted(&name);
            self.warn(format!("collision meshes are left out ({name}{others})"));
            self.remedies.push(Remedy::NameCollisionNode);
        }
        model.surface.tidy_attributes();
        let Self { nodes, node_runs, warnings, remedies, .. } = self;
        Ok(Model { nodes, node_runs, warnings, remedies, ..model })
    }

    fn offer_nodes(&self, kind: ErrorKind, cause: &str) -> Error {
        let names: Vec<_> = self.nodes.iter().take(NAMES_IN_AN_ERROR).map(|n| quoted(n)).collect();
        let choice = match self.nodes.len() - names.len() {
            _ if names.is_empty() => "no named parts".into(),
            0 => names.join(", "),
            more => format!("{} and {more} more", names.join(", ")),
        };
        let remedy = if names.is_empty() { Remedy::NameNoNode } else { Remedy::NameListedNode };
        Error::new(kind, format!("{cause}; the model has {choice}")).with_remedy(remedy)
    }
}
