//! What the readers of all formats share while one model is read: the choice of node, the
//! warnings, and access to the files that the model refers to.

pub(super) mod loss;
mod references;

use std::collections::HashMap;

use super::error::quoted;
use super::frame::Frame;
use super::store::Store;
use super::undrawn::Undrawn;
use super::{Error, ErrorKind, MAX_FILE_BYTES, Reader};
use crate::model::{Branch, Model, NodeRun, Remedy};
use references::Allowance;

const MAX_WARNINGS: usize = 12;
/// Longer names are not listed. One name may be noted for each of a million nodes.
const MAX_NAME_BYTES: usize = 1024;
const NAMES_IN_AN_ERROR: usize = 20;
const MAX_LOSSES: usize = 20;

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
    takes_undrawn: bool,
    skipped: Vec<Skipped>,
    /// What the file holds and a [`Model`] cannot.
    losses: Vec<String>,
    pub allowance: Allowance,
    nodes: Vec<String>,
    /// The index of each name in `nodes`.
    known_nodes: HashMap<String, usize>,
    node_runs: Vec<NodeRun>,
    branches: Vec<Branch>,
    warnings: Vec<String>,
    remedies: Vec<Remedy>,
}

/// The meshes that were left out for one reason.
struct Skipped {
    why: Undrawn,
    first_name: String,
    has_others: bool,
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
            takes_undrawn: false,
            skipped: Vec::new(),
            losses: Vec::new(),
            allowance: Allowance(MAX_FILE_BYTES),
            nodes: Vec::new(),
            known_nodes: HashMap::new(),
            node_runs: Vec::new(),
            branches: Vec::new(),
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

    pub(super) fn with_undrawn(self) -> Self {
        Self { takes_undrawn: true, ..self }
    }

    /// Whether this name marks triangles to leave out, which is then noted.
    pub(super) fn skips_by_name(&mut self, name: &str) -> bool {
        !self.is_wanted(name) && Undrawn::by_name(name).is_some_and(|why| self.skips(name, why))
    }

    /// Whether a mesh that is not drawn is left out, which is then noted.
    pub(super) fn skips(&mut self, name: &str, why: Undrawn) -> bool {
        if self.takes_undrawn {
            return false;
        }
        match self.skipped.iter_mut().find(|skipped| skipped.why == why) {
            Some(skipped) => skipped.has_others |= skipped.first_name != name,
            None => self.skipped.push(Skipped { why, first_name: name.into(), has_others: false }),
        }
        true
    }

    pub(super) fn has_skipped_undrawn(&self) -> bool {
        !self.skipped.is_empty()
    }

    /// Adds to the one warning that lists what the file holds and pieces cannot.
    pub(super) fn note_loss(&mut self, what: &str) {
        if self.losses.len() <= MAX_LOSSES && !self.losses.iter().any(|known| known == what) {
            self.losses.push(if self.losses.len() < MAX_LOSSES { what } else { "more" }.into());
        }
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
        self.note_run(NodeRun { end, node, branch: None });
    }

    /// Records where a named node is in the tree, and gives the index of that place.
    pub(super) fn note_branch(&mut self, branch: Branch) -> usize {
        self.branches.push(branch);
        self.branches.len() - 1
    }

    /// As [`Self::note_triangles`], for a node of the tree.
    pub(super) fn note_triangles_in(&mut self, branch: Option<usize>, end: usize) {
        self.note_run(NodeRun { end, node: branch.map(|at| self.branches[at].node), branch });
    }

    fn note_run(&mut self, run: NodeRun) {
        match self.node_runs.last_mut() {
            Some(last) if (last.node, last.branch) == (run.node, run.branch) => last.end = run.end,
            _ => self.node_runs.push(run),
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
        self.warn_of_omissions();
        model.surface.tidy_attributes();
        let Self { nodes, node_runs, branches, warnings, remedies, .. } = self;
        Ok(Model { nodes, node_runs, branches, warnings, remedies, ..model })
    }

    /// These warnings are few, and are given however many others there were.
    fn warn_of_omissions(&mut self) {
        for Skipped { why, first_name, has_others } in &self.skipped {
            let others = if *has_others { " and others" } else { "" };
            let name = quoted(first_name);
            self.warnings.push(format!("{} are left out ({name}{others})", why.plural()));
        }
        if self.has_skipped_undrawn() {
            self.remedies.push(Remedy::NameCollisionNode);
        }
        if !self.losses.is_empty() {
            self.warnings.push(format!("the pieces do not keep: {}", self.losses.join(", ")));
        }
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
