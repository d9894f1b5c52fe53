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

mod body;
mod name;
mod outline;
mod piece;
mod pieces;
mod subject;

pub use brisance::Bond;
pub(crate) use name::has_godot_hint;
pub use outline::Outline;
pub use piece::{INTERIOR, Piece};
pub use pieces::Pieces;
pub use subject::Subject;

use brisance::{Digest, Fragment, Graph, Interior};

use crate::cut::Cutter;
use crate::model::TooFar;
use crate::repair;
use crate::workspace::Workspace;
use pieces::{Source, map_indices};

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
    /// The system gave no more memory.
    #[error("there is not enough memory for this cut; use fewer cells")]
    OutOfMemory,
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
    /// Bonding parts that nearly touch, merging, and weighing the pieces.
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

    /// Whether the pieces of [`Pieces::list`] get a [`Piece::surface`], as they do by default.
    /// Pictures need it.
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
        let mut memory = Workspace::for_points(sites.len()).or(Err(Error::OutOfMemory))?;
        let kept = cutter.keep_fragments(&solid, sites, &mut memory).map_err(of_cutting)?;
        let fragments: Vec<Fragment<'_>> = kept.fragments(&solid).collect();
        if fragments.is_empty() {
            return Err(Error::NoFragments);
        }
        let mut graph = graph_of(&fragments, &[], &mut memory)?;

        (self.on_stage)(Stage::Assemble);
        let mut gaps = Vec::new();
        // A clean model has an account too if its parts nearly touch.
        if subject.repair().is_some() {
            let size = solid.bounds().size().cast::<f64>().length();
            gaps = crate::gaps::bonds(&fragments, graph.bonds().map(|bond| bond.fragments()), size);
        }
        if !gaps.is_empty() {
            graph = graph_of(&fragments, &gaps, &mut memory)?;
        }
        merge_specks(&mut graph, self.min_size)?;
        let mut digest = Digest::new();
        fragments.iter().for_each(|fragment| digest.add(fragment));
        let mut bonds: Vec<_> = graph.bonds().collect();
        bonds.shrink_to_fit();
        let outlines = self.outlines(&graph, &subject.model().name);
        let source = Source {
            solid: subject.solid_bytes(),
            solid_checksum: solid.checksum(),
            attributes: solid.attributes(),
            kept,
            gaps,
            min_size: self.min_size,
            digest: digest.value(),
            interior: self.interior,
            lists_surfaces: self.surfaces,
            threads: self.threads,
        };
        Ok(Pieces::new(outlines, bonds, source))
    }

    fn outlines(&self, graph: &Graph<'_>, model_name: &str) -> Vec<Outline> {
        let pieces: Vec<_> = graph.pieces().collect();
        let name = name::namer(model_name, pieces.len());
        map_indices(pieces.len(), self.threads, |index| Outline::new(name(index), pieces[index]))
    }
}

/// The workspace is ours and grows, so it is too small only if the system gives no more.
fn of_cutting(error: brisance::Error) -> Error {
    if error == brisance::Error::WorkspaceTooSmall { Error::OutOfMemory } else { error.into() }
}

fn graph_of<'a>(
    fragments: &'a [Fragment<'a>],
    gaps: &[Bond],
    memory: &'a mut Workspace,
) -> Result<Graph<'a>, Error> {
    let buffer = memory.at_least(Graph::bytes_for(fragments, gaps.len()));
    Ok(Graph::new(fragments, gaps, buffer.or(Err(Error::OutOfMemory))?)?)
}

fn merge_specks(graph: &mut Graph<'_>, share: f64) -> Result<(), brisance::Error> {
    if share == 0.0 { Ok(()) } else { graph.merge_specks(share, &mut vec![0; graph.merge_bytes()]) }
}
