//! From a model to pieces: the pipeline behind `brisance fracture`.
//!
//! A [`Subject`] is a model that has been repaired and prepared. A [`Job`] cuts it at some sites,
//! makes their [`Graph`], with bonds between parts that only come near each other, and merges its
//! specks. It gives [`Pieces`], which [`write`](crate::write), [`preview`](crate::preview) and
//! [`bake`](crate::bake) take.
//!
//! Points here are measured from [`Model::origin`](crate::model::Model::origin). That is zero, and
//! they are in the model's coordinates, unless the model was read with
//! [`full_precision`](crate::read::Reader::full_precision).
//!
//! ```
//! use brisance::Pattern;
//! use brisance_host::job::{Job, Subject};
//! use brisance_host::model::{Model, Surface};
//! use brisance_host::repair::Repair;
//! use brisance_host::write::{Export, Format};
//!
//! // A tetrahedron with a face missing.
//! let corners = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
//! let model = Model::new("tent", Surface::new(corners, vec![[0, 2, 1], [0, 3, 2], [1, 2, 3]]));
//! let subject = Subject::new(model, Some(&Repair::new()))?;
//!
//! let mut sites = [[0.0; 3]; 5];
//! let sites = Pattern::even().scatter(&subject.solid(), &mut sites)?;
//! let pieces = Job::new().run(&subject, sites)?;
//! assert_eq!(pieces.list().len(), 5);
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("tent.glb");
//! Export::new(Format::Glb).write(&path, &subject, &pieces)?;
//! # assert!(std::fs::read(path)?.starts_with(b"glTF"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod piece;
mod subject;

pub use brisance::Bond;
pub use piece::{INTERIOR, Piece};
pub use subject::Subject;

use brisance::{Digest, Fragment, Graph, Interior, Solid};
use rayon::prelude::*;

use crate::cut::{Cutter, Kept};
use crate::model::TooFar;
use crate::repair;
use crate::workspace::Workspace;

/// Why a model was not fractured.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The model is no solid, and repair failed or was not allowed.
    #[error(transparent)]
    Repair(#[from] repair::Error),
    /// The mesh or the sites were refused.
    #[error(transparent)]
    Fracture(#[from] brisance::Error),
    /// The model cannot be [`placed`](Subject::placed).
    #[error(transparent)]
    TooFar(#[from] TooFar),
    /// Every fragment was too thin to keep.
    #[error("the model is too thin to hold a fragment")]
    NoFragments,
    /// [`Job::min_size`] is negative or not finite.
    #[error("the least size of a piece must be a finite number, 0 or more")]
    MinSize,
}

/// A part of the work, for a caller that shows or times them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Examining and repairing the model.
    Repair,
    /// Making a solid of it.
    Prepare,
    /// From a solid and sites to fragments and bonds in memory.
    Fracture,
    /// Bonding parts that nearly touch, merging, and building the pieces' surfaces.
    Assemble,
}

/// How to turn a [`Subject`] into [`Pieces`].
#[derive(Clone, Copy)]
#[must_use]
pub struct Job<'a> {
    min_size: f64,
    threads: usize,
    interior: Interior,
    surfaces: bool,
    progress: &'a (dyn Fn(usize, usize) + Sync),
    on_stage: &'a (dyn Fn(Stage) + Sync),
}

impl Default for Job<'_> {
    fn default() -> Self {
        Self {
            min_size: 0.0,
            threads: 0,
            interior: Interior::planar(1.0),
            surfaces: true,
            progress: &|_, _| (),
            on_stage: &|_| (),
        }
    }
}

impl<'a> Job<'a> {
    /// A job that merges nothing, uses every core, and repeats a texture once a unit on cut faces.
    pub fn new() -> Self {
        Self::default()
    }

    /// Merges each fragment under this share of the mean volume into the neighbour with which it
    /// has the largest bond, the smallest first. One with no bond stays as it is.
    pub fn min_size(self, share: f64) -> Self {
        Self { min_size: share, ..self }
    }

    /// How many threads cut; 0 means one a core. The result does not depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// How cut faces get their UVs.
    pub fn interior(self, interior: Interior) -> Self {
        Self { interior, ..self }
    }

    /// Whether pieces get a [`Piece::surface`], as they do by default. Files and pictures need it;
    /// an [asset](crate::bake::asset) does not, and is made sooner without.
    pub fn surfaces(self, surfaces: bool) -> Self {
        Self { surfaces, ..self }
    }

    /// Is told, from any thread, how many cells are cut and how many there are.
    pub fn progress(self, progress: &'a (dyn Fn(usize, usize) + Sync)) -> Self {
        Self { progress, ..self }
    }

    /// Is told as [`Stage::Fracture`] and [`Stage::Assemble`] begin.
    pub fn on_stage(self, on_stage: &'a (dyn Fn(Stage) + Sync)) -> Self {
        Self { on_stage, ..self }
    }

    /// Cuts the subject into the cells of `sites`.
    ///
    /// # Errors
    /// If there is no site, one is not finite or is absurdly far away, or no fragment results. If
    /// [`min_size`](Self::min_size) is negative or not finite.
    pub fn run(&self, subject: &Subject, sites: &[[f32; 3]]) -> Result<Pieces, Error> {
        if !(self.min_size.is_finite() && self.min_size >= 0.0) {
            return Err(Error::MinSize);
        }
        let solid = subject.solid();
        (self.on_stage)(Stage::Fracture);
        let cutter = Cutter::new().threads(self.threads).progress(self.progress);
        let mut memory = Workspace::for_points(sites.len()).map_err(brisance::Error::from)?;
        let kept = cutter.keep_fragments(&solid, sites, &mut memory)?;
        let fragments: Vec<Fragment<'_>> = kept.fragments(&solid).collect();
        if fragments.is_empty() {
            return Err(Error::NoFragments);
        }
        let mut graph = graph_of(&fragments, &[], &mut memory)?;

        (self.on_stage)(Stage::Assemble);
        let mut gaps = Vec::new();
        // A clean model has an account too if its parts nearly touch.
        if subject.repair().is_some() {
            let meshes: Vec<_> = fragments.iter().map(|f| (f.positions(), f.triangles())).collect();
            let size = solid.bounds().size().cast::<f64>().length();
            gaps = repair::near_bonds(&meshes, graph.bonds().map(|bond| bond.fragments()), size);
        }
        if !gaps.is_empty() {
            graph = graph_of(&fragments, &gaps, &mut memory)?;
        }
        merge_specks(&mut graph, self.min_size)?;
        let mut digest = Digest::new();
        fragments.iter().for_each(|fragment| digest.add(fragment));
        Ok(Pieces {
            list: self.pieces(&graph, &subject.model().name, &solid),
            bonds: graph.bonds().collect(),
            digest: digest.value(),
            solid_checksum: solid.checksum(),
            min_size: self.min_size,
            interior: self.interior,
            gaps,
            kept,
        })
    }

    fn pieces(&self, graph: &Graph<'_>, model_name: &str, solid: &Solid<'_>) -> Vec<Piece> {
        let pieces: Vec<_> = graph.pieces().collect();
        let stem = piece::plain_name(model_name, "piece");
        let digits = (pieces.len() - 1).to_string().len().max(3);
        let build = |(index, piece)| {
            let name = format!("{stem}_{index:0digits$}");
            Piece::new(name, piece, solid.attributes(), self.surfaces.then_some(&self.interior))
        };
        match self.threads {
            1 => pieces.into_iter().enumerate().map(build).collect(),
            _ => pieces.into_par_iter().enumerate().map(build).collect(),
        }
    }
}

fn graph_of<'a>(
    fragments: &'a [Fragment<'a>],
    gaps: &[Bond],
    memory: &'a mut Workspace,
) -> Result<Graph<'a>, brisance::Error> {
    Graph::new(fragments, gaps, memory.at_least(Graph::bytes_for(fragments, gaps.len()))?)
}

fn merge_specks(graph: &mut Graph<'_>, share: f64) -> Result<(), brisance::Error> {
    if share == 0.0 { Ok(()) } else { graph.merge_specks(share, &mut vec![0; graph.merge_bytes()]) }
}

/// A broken model. There is at least one piece.
#[derive(Clone, Debug)]
pub struct Pieces {
    list: Vec<Piece>,
    bonds: Vec<Bond>,
    digest: u64,
    interior: Interior,
    // A graph borrows its fragments and their solid, so these stand in for it.
    kept: Kept,
    solid_checksum: u32,
    gaps: Vec<Bond>,
    min_size: f64,
}

impl Pieces {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.list.len()
    }

    /// The pieces, in the order of their lowest cells.
    pub fn list(&self) -> &[Piece] {
        &self.list
    }

    /// One bond for each pair of pieces that share a cut or nearly touch, in the order of the pairs.
    pub fn bonds(&self) -> &[Bond] {
        &self.bonds
    }

    /// Every site in the caller's order, as rounded to the grid.
    pub fn sites(&self) -> &[[f64; 3]] {
        &self.kept.sites
    }

    /// The [`Digest`] of the fragments as cut, before any merging: what a device
    /// gets from the same solid and sites.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// The smallest workspace in which a device makes the same cut.
    pub fn workspace_bytes(&self) -> usize {
        self.kept.workspace_bytes
    }

    pub(crate) fn interior(&self) -> Interior {
        self.interior
    }

    /// Builds again, for `read`, the graph that the list and the bonds came from.
    pub(crate) fn read_graph<T>(
        &self,
        solid: &Solid<'_>,
        read: impl FnOnce(&Graph<'_>) -> Result<T, brisance::Error>,
    ) -> Result<T, brisance::Error> {
        if solid.checksum() != self.solid_checksum {
            return Err(brisance::Error::invalid_argument("solid", "the one that was cut"));
        }
        let fragments: Vec<_> = self.kept.fragments(solid).collect();
        let mut buffer = vec![0; Graph::bytes_for(&fragments, self.gaps.len())];
        let mut graph = Graph::new(&fragments, &self.gaps, &mut buffer)?;
        merge_specks(&mut graph, self.min_size)?;
        read(&graph)
    }
}
