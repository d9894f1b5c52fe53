//! From a model to pieces: the pipeline behind `brisance fracture`.
//!
//! A [`Subject`] is a model that has been repaired and prepared. A [`Job`] cuts it at some sites,
//! bonds parts that only come near each other, merges small fragments, and gives [`Pieces`], which
//! [`write`](crate::write) and [`preview`](crate::preview) take.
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

mod bond;
mod merge;
mod piece;
mod subject;

pub use bond::Bond;
pub use piece::{INTERIOR, Piece};
pub use subject::Subject;

use std::time::{Duration, Instant};

use brisance::{Fragment, Interior};
use rayon::prelude::*;

use crate::cut::Cutter;
use crate::model::TooFar;
use crate::repair;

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

/// How to turn a [`Subject`] into [`Pieces`].
#[derive(Clone, Copy)]
#[must_use]
pub struct Job<'a> {
    min_size: f64,
    threads: usize,
    interior: Interior,
    progress: &'a (dyn Fn(usize, usize) + Sync),
}

impl Default for Job<'_> {
    fn default() -> Self {
        Self { min_size: 0.0, threads: 0, interior: Interior::planar(1.0), progress: &|_, _| () }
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

    /// Is told, from any thread, how many cells are cut and how many there are.
    pub fn progress(self, progress: &'a (dyn Fn(usize, usize) + Sync)) -> Self {
        Self { progress, ..self }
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
        let started = Instant::now();
        let cut = Cutter::new().threads(self.threads).progress(self.progress).cut(&solid, sites)?;
        let time = started.elapsed();

        let fragments: Vec<Fragment<'_>> = cut.fragments().collect();
        if fragments.is_empty() {
            return Err(Error::NoFragments);
        }
        let mut bonds: Vec<Bond> = cut.bonds().iter().map(Bond::of_cut).collect();
        if subject.repair().is_some() {
            let meshes: Vec<_> = fragments.iter().map(|f| (f.positions(), f.triangles())).collect();
            let bonded = bonds.iter().map(|bond| bond.fragments);
            let size = solid.bounds().size().cast::<f64>().length();
            let near = repair::near_bonds(&meshes, bonded, size);
            bonds.extend(near);
        }
        let volumes: Vec<f64> = fragments.iter().map(Fragment::volume).collect();
        let owners = merge::owners(&volumes, &bonds, self.min_size);
        let (groups, bonds) = (merge::groups(&owners), bond::between_owners(bonds, &owners));

        let stem = piece::plain_name(&subject.model().name, "piece");
        let digits = (groups.len() - 1).to_string().len().max(3);
        let build = |(index, group): (usize, &Vec<u32>)| {
            let parts: Vec<_> = group.iter().map(|&part| &fragments[part as usize]).collect();
            let name = format!("{stem}_{index:0digits$}");
            Piece::new(name, &parts, solid.attributes(), &self.interior)
        };
        let list = match self.threads {
            1 => groups.iter().enumerate().map(build).collect(),
            _ => groups.par_iter().enumerate().map(build).collect(),
        };
        Ok(Pieces {
            list,
            bonds,
            sites: cut.sites().to_vec(),
            digest: cut.digest().value(),
            workspace_bytes: cut.workspace_bytes(),
            time,
        })
    }
}

/// A broken model. There is at least one piece.
#[derive(Clone, Debug)]
pub struct Pieces {
    list: Vec<Piece>,
    bonds: Vec<Bond>,
    sites: Vec<[f64; 3]>,
    digest: u64,
    workspace_bytes: usize,
    time: Duration,
}

impl Pieces {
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
        &self.sites
    }

    /// The [`Digest`](brisance::Digest) of the fragments as cut, before any merging: what a device
    /// gets from the same solid and sites.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// The smallest workspace in which a device makes the same cut.
    pub fn workspace_bytes(&self) -> usize {
        self.workspace_bytes
    }

    /// How long the cut took, from a solid and sites to fragments and bonds in memory.
    #[doc(hidden)]
    pub fn cut_time(&self) -> Duration {
        self.time
    }
}
