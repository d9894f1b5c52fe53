//! The result of a job.
//!
//! Meshes to draw take three times the memory of the fragments that they come from. So only the
//! fragments and an [`Outline`] of each piece are kept, and a [`Piece`] is built when it is wanted.

use std::sync::OnceLock;

use brisance::bake::{Shape, Substance};
use brisance::{Bond, Digest, Graph, Interior, Solid};
use rayon::prelude::*;

use super::source::{Source, with_fragments};
use super::{INTERIOR, Outline, Part, Piece, name};
use crate::makeup::Kind;
use crate::model::Surface;

/// [`Pieces::try_for_each`] builds about this many triangles at a time.
const BATCH_TRIANGLES: usize = 1 << 14;

/// A broken model. There is at least one piece.
#[derive(Clone, Debug)]
pub struct Pieces {
    outlines: Vec<Outline>,
    bonds: Vec<Bond>,
    list: OnceLock<Vec<Piece>>,
    /// `None` if the list was given.
    source: Option<Source>,
}

impl Pieces {
    pub(super) fn new(outlines: Vec<Outline>, bonds: Vec<Bond>, source: Source) -> Self {
        Self { outlines, bonds, list: OnceLock::new(), source: Some(source) }
    }

    /// Pieces that no job cut, to be [written](crate::write::Export), named after `model_name`.
    /// They have no sites or cells, their digest and workspace are 0, and they cannot be baked.
    ///
    /// `None` unless there is a surface, each has triangles and all that [`Piece::surface`]
    /// promises, and each bond joins two of them.
    pub fn from_surfaces(
        model_name: &str,
        surfaces: Vec<Surface>,
        bonds: Vec<Bond>,
    ) -> Option<Self> {
        Self::from_lined(model_name, surfaces.into_iter().map(|it| (it, INTERIOR)).collect(), bonds)
    }

    /// As [`Pieces::from_surfaces`], with the material of each one's cuts.
    pub(super) fn from_lined(
        model_name: &str,
        surfaces: Vec<(Surface, u32)>,
        bonds: Vec<Bond>,
    ) -> Option<Self> {
        let count = surfaces.len();
        let name = name::namer(model_name, count);
        let piece = |(index, (surface, cuts))| Piece::from_surface(name(index), surface, cuts);
        let list: Vec<_> = surfaces.into_iter().enumerate().map(piece).collect::<Option<_>>()?;
        let outlines = list.iter().map(|piece| piece.outline().clone()).collect();
        let joins_two = |bond: &Bond| bond.fragments().iter().all(|&end| (end as usize) < count);
        let is_sound = count > 0 && bonds.iter().all(joins_two);
        is_sound.then(|| Self { outlines, bonds, list: list.into(), source: None })
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.outlines.len()
    }

    /// The pieces without their meshes, in the order of [`list`](Self::list).
    pub fn outlines(&self) -> &[Outline] {
        &self.outlines
    }

    /// The pieces, in the order of their lowest cells. The first call builds and keeps them all.
    pub fn list(&self) -> &[Piece] {
        self.list.get_or_init(|| {
            let source = self.source.as_ref().expect("pieces without a list have a source");
            source.with_pieces(|parts| source.build(parts, &self.outlines, source.lists_surfaces))
        })
    }

    /// Shows `visit` each piece in order, with its surface, and keeps only a few in memory.
    ///
    /// # Errors
    /// The first of `visit`.
    pub fn try_for_each<E>(&self, mut visit: impl FnMut(&Piece) -> Result<(), E>) -> Result<(), E> {
        let is_listed = |source: &Source| source.lists_surfaces && self.list.get().is_some();
        let Some(source) = self.source.as_ref().filter(|source| !is_listed(source)) else {
            return self.list().iter().try_for_each(visit);
        };
        source.with_pieces(|mut parts| {
            let mut outlines = &self.outlines[..];
            let mut ready = Vec::new();
            while !(outlines.is_empty() && ready.is_empty()) {
                let batch = ..source.batch_length(outlines);
                let build = || source.build(&parts[batch], &outlines[batch], true);
                let mut next = Vec::new();
                if source.threads == 1 {
                    ready.iter().try_for_each(&mut visit)?;
                    next = build();
                } else {
                    rayon::in_place_scope(|scope| {
                        scope.spawn(|_| next = build());
                        ready.iter().try_for_each(&mut visit)
                    })?;
                }
                ready = next;
                parts = &parts[batch.end..];
                outlines = &outlines[batch.end..];
            }
            Ok(())
        })
    }

    /// One bond for each pair of pieces that share a cut or nearly touch, in the order of the pairs.
    pub fn bonds(&self) -> &[Bond] {
        &self.bonds
    }

    /// Every site in the caller's order, as rounded to the grid.
    pub fn sites(&self) -> &[[f64; 3]] {
        self.source.as_ref().map_or(&[], |source| &source.sites)
    }

    /// The [`Digest`](brisance::Digest) of the fragments as cut, before any merging: what a device
    /// gets from the same solid and sites, unless parts were cut one by one. Each call reads
    /// them all.
    pub fn digest(&self) -> u64 {
        let mut digest = Digest::new();
        if let Some(source) = &self.source {
            with_fragments(&source.batches, |all| all.iter().for_each(|each| digest.add(each)));
        }
        digest.value()
    }

    /// The smallest workspace in which a device makes the same cut.
    pub fn workspace_bytes(&self) -> usize {
        let batches = self.source.iter().flat_map(|source| &source.batches);
        batches.map(|batch| batch.kept.workspace_bytes).max().unwrap_or(0)
    }

    /// How many rough cells gave no fragment, being smaller than a facet. Their neighbours have their
    /// volume.
    pub fn lost_cells(&self) -> usize {
        let batches = self.source.iter().flat_map(|source| &source.batches);
        batches.map(|batch| batch.kept.lost_cells).sum()
    }

    /// What each piece is made of, for an asset.
    pub(crate) fn substances(&self) -> Vec<Substance> {
        let main = self.source.as_ref().and_then(|source| source.main_cut_material);
        let substance = |outline: &Outline| {
            let (mut substance, part) = (Substance::default(), outline.part());
            substance.density = part.and_then(Part::density).map(|density| density as f32);
            substance.strength = part.and_then(Part::strength).map(|pascals| pascals as f32);
            substance.is_unbreakable = part.and_then(Part::kind) == Some(Kind::Unbreakable);
            substance.cut_material =
                Some(outline.cut_material).filter(|&id| id != INTERIOR).or(main);
            substance
        };
        self.outlines.iter().map(substance).collect()
    }

    pub(crate) fn interior(&self) -> Interior {
        self.source.as_ref().map_or(Interior::planar(1.0), |source| source.interior)
    }

    /// Builds again, for `read`, the graph that the list and the bonds came from.
    pub(crate) fn read_graph<T>(
        &self,
        solid: &Solid<'_>,
        read: impl FnOnce(&Graph<'_>) -> Result<T, brisance::Error>,
    ) -> Result<T, brisance::Error> {
        match self
            .source
            .as_ref()
            .filter(|source| source.solid.solid().checksum() == solid.checksum())
        {
            Some(source) => source.with_graph(read)?,
            None => Err(brisance::Error::invalid_argument("solid", "the one that was cut")),
        }
    }

    /// Shows `read` all the pieces at once, to fit hulls to.
    pub(crate) fn read_shapes<T>(&self, read: impl FnOnce(&[Shape<'_>]) -> T) -> T {
        let Some(source) = &self.source else {
            let list = self.list().iter();
            return read(
                &list.map(|it| Shape::new(it.positions(), it.triangles())).collect::<Vec<_>>(),
            );
        };
        source
            .with_pieces(|parts| read(&parts.iter().copied().map(Shape::from).collect::<Vec<_>>()))
    }
}

impl Source {
    fn build(
        &self,
        parts: &[brisance::Piece<'_>],
        outlines: &[Outline],
        surfaces: bool,
    ) -> Vec<Piece> {
        let interior = surfaces.then_some(&self.interior);
        let attributes = self.solid.solid().attributes();
        let build =
            |index: usize| Piece::new(outlines[index].clone(), parts[index], attributes, interior);
        map_indices(parts.len(), self.threads, build)
    }

    /// However large they are, there is a piece for each thread.
    fn batch_length(&self, outlines: &[Outline]) -> usize {
        let mut triangles = 0;
        let full = outlines.iter().position(|outline| {
            triangles += outline.triangle_count();
            triangles > BATCH_TRIANGLES
        });
        let least = if self.threads == 1 { 1 } else { rayon::current_num_threads() };
        full.unwrap_or(usize::MAX).max(least).min(outlines.len())
    }
}

/// One thread is the caller's, so that the pool is not started.
pub(super) fn map_indices<T: Send>(
    count: usize,
    threads: usize,
    make: impl Fn(usize) -> T + Send + Sync,
) -> Vec<T> {
    match threads {
        1 => (0..count).map(make).collect(),
        _ => (0..count).into_par_iter().map(make).collect(),
    }
}
