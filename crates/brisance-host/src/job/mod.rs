//! From a model to pieces: the pipeline behind `brisance fracture`.
//!
//! A [`Subject`] is a model that has been repaired and prepared. A [`Job`] cuts it at some sites,
//! makes their [`Graph`](brisance::Graph), with bonds between parts that only come near each other,
//! and merges its specks. It gives [`Pieces`], which [`write`](crate::write),
//! [`preview`](crate::preview) and [`bake`](crate::bake) take.
//!
//! [`Cracks`] make a [`Plan`] of sites that suit each [`Part`] and what it is [made of](crate::makeup).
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

mod assembly;
mod body;
mod cracks;
mod draft;
mod name;
mod outline;
mod part;
mod piece;
mod pieces;
mod plan;
mod prepared;
mod shares;
mod source;
mod subject;

pub use assembly::CRUMB;
pub use brisance::Bond;
use brisance::{Interior, Rough};
pub use cracks::{Cracks, Grain, Style};
pub(crate) use name::has_godot_hint;
pub use outline::Outline;
pub use part::Part;
pub use piece::{INTERIOR, Piece};
pub use pieces::Pieces;
pub use plan::Plan;
pub use subject::Subject;

use crate::cut::Cutter;
use crate::makeup::UnknownName;
use crate::model::TooFar;
use crate::repair;
use crate::workspace::Workspace;
use assembly::{Assembled, Assembly};
use plan::Portion;
use source::{Batch, Source, with_fragments};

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
    /// The makeup names something that the model lacks.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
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
    min_size: Option<f64>,
    usual_min_size: f64,
    rough: Option<Rough>,
    threads: usize,
    interior: Interior,
    surfaces: bool,
    progress: &'a (dyn Fn(usize, usize) + Sync),
    on_stage: &'a (dyn Fn(Stage) + Sync),
}

impl Default for Job<'_> {
    fn default() -> Self {
        Self {
            min_size: None,
            usual_min_size: 0.0,
            rough: None,
            threads: 0,
            interior: Interior::planar(1.0),
            surfaces: true,
            progress: &|_, _| (),
            on_stage: &|_| (),
        }
    }
}

impl<'a> Job<'a> {
    /// A job that merges only what kinds ask for, uses every core, and repeats a texture once a unit on cut faces.
    pub fn new() -> Self {
        Self::default()
    }

    /// Merges each fragment under this share of the mean volume into the neighbour with which it
    /// has the largest bond, the smallest first. One with no bond stays as it is. The mean
    /// and the neighbour are those of its own part. The default is that of the part's kind.
    pub fn min_size(self, share: f64) -> Self {
        Self { min_size: Some(share), ..self }
    }

    /// The default of [`min_size`](Self::min_size) for a part that has no kind, which is otherwise 0.
    pub fn usual_min_size(self, share: f64) -> Self {
        Self { usual_min_size: share, ..self }
    }

    /// Makes all the cuts rough or splintered, whatever a plan says. They chip off crumbs, so
    /// [`min_size`](Self::min_size) is then at least 0.01 by default.
    pub fn rough(self, rough: Rough) -> Self {
        Self { rough: Some(rough), ..self }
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

    /// Cuts the whole subject into the cells of `sites`, as a device cuts its solid.
    ///
    /// # Errors
    /// If there is no site, one is not finite or is absurdly far away, or no fragment results. If
    /// [`min_size`](Self::min_size) is negative or not finite.
    pub fn run(&self, subject: &Subject, sites: &[[f32; 3]]) -> Result<Pieces, Error> {
        self.cut(subject, sites, &[Portion { sites: 0..sites.len(), ..Portion::default() }])
    }

    /// Cuts the subject as a plan that was made for it says.
    ///
    /// # Errors
    /// Those of [`Job::run`], and if the plan is for another number of parts.
    pub fn follow(&self, subject: &Subject, plan: &Plan) -> Result<Pieces, Error> {
        if ![1, subject.parts.len()].contains(&plan.portions.len()) {
            return Err(brisance::Error::invalid_argument("plan", "one for this subject").into());
        }
        self.cut(subject, &plan.sites, &plan.portions)
    }

    fn cut(
        &self,
        subject: &Subject,
        sites: &[[f32; 3]],
        portions: &[Portion],
    ) -> Result<Pieces, Error> {
        let is_share = |share: f64| share.is_finite() && share >= 0.0;
        if !(self.min_size.is_none_or(is_share) && is_share(self.usual_min_size)) {
            return Err(Error::MinSize);
        }
        let solid = subject.solid();
        (self.on_stage)(Stage::Fracture);
        let most = portions.iter().map(|portion| portion.sites.len()).max().unwrap_or(0);
        let mut memory = Workspace::for_points(most).or(Err(Error::OutOfMemory))?;
        let mut batches = self.batches(subject, sites, portions, &mut memory)?;

        let assembled = with_fragments(&batches, |fragments| {
            if fragments.is_empty() {
                return Err(Error::NoFragments);
            }
            let assembly = Assembly {
                job: self,
                subject,
                solid: &solid,
                portions,
                batches: &batches,
                fragments,
            };
            assembly.run(&mut memory, || (self.on_stage)(Stage::Assemble))
        });
        let Assembled { outlines, bonds, gaps, merges } = assembled?;
        // Parts that share their sites have rounded them alike, to within their grids.
        let mut rounded = Vec::new();
        for batch in &mut batches {
            let own = std::mem::take(&mut batch.kept.sites);
            rounded.extend(own.into_iter().skip(rounded.len() - batch.first_site));
        }
        let source = Source {
            solid: subject.prepared.clone(),
            batches,
            sites: rounded,
            gaps,
            merges,
            interior: self.interior,
            main_cut_material: subject.model().palette.main_lining(),
            lists_surfaces: self.surfaces,
            threads: self.threads,
        };
        Ok(Pieces::new(outlines, bonds, source))
    }

    fn rough_of(&self, portion: &Portion) -> Rough {
        let rough = self.rough.unwrap_or(portion.rough);
        // One cell has no cut, but numbers that are out of range are refused all the same.
        if portion.sites.len() == 1 && rough.check().is_ok() { Rough::default() } else { rough }
    }

    fn batches(
        &self,
        subject: &Subject,
        sites: &[[f32; 3]],
        portions: &[Portion],
        memory: &mut Workspace,
    ) -> Result<Vec<Batch>, Error> {
        let total = portions.iter().map(|portion| portion.sites.len()).sum();
        let (mut batches, mut done, mut first_cell) = (Vec::new(), 0, 0u32);
        for (portion, part) in portions.iter().zip(subject.parts()) {
            let (prepared, first_triangle) = match portions.len() {
                1 => (&subject.prepared, 0),
                _ => (&part.prepared, part.triangles.start),
            };
            let progress = |cut, _| (self.progress)(done + cut, total);
            let cutter = Cutter::new().threads(self.threads).progress(&progress);
            let own = &sites[portion.sites.clone()];
            let cutter = cutter.rough(self.rough_of(portion));
            let mut kept =
                cutter.keep_fragments(prepared.solid(), own, memory).map_err(of_cutting)?;
            if portion.is_paired {
                let half_bricks =
                    own.as_chunks().0.iter().filter(|[first, second]| first == second);
                kept.lost_cells = kept.lost_cells.saturating_sub(half_bricks.count());
            }
            let next_cell = first_cell.checked_add(own.len().next_multiple_of(2) as u32);
            if first_cell > 0 {
                kept.number_cells_from(first_cell);
            }
            let (solid, first_site) = (prepared.clone(), portion.sites.start);
            batches.push(Batch { solid, kept, first_cell, first_site, first_triangle });
            done += own.len();
            first_cell = next_cell.filter(|&cell| cell < MOST_CELLS).ok_or(Error::OutOfMemory)?;
        }
        Ok(batches)
    }
}

/// Of all the parts together. The graph sorts by 32 times a cell's number.
const MOST_CELLS: u32 = 1 << 26;

/// The workspace is ours and grows, so it is too small only if the system gives no more.
fn of_cutting(error: brisance::Error) -> Error {
    if error == brisance::Error::WorkspaceTooSmall { Error::OutOfMemory } else { error.into() }
}
