//! The fragments of a job, from which its graph is built whenever it is wanted.

use brisance::{Bond, Fragment, Graph, Interior};

use super::prepared::Prepared;
use crate::cut::Kept;

/// One fracture, of the whole subject or of a part.
#[derive(Clone, Debug)]
pub(super) struct Batch {
    pub solid: Prepared,
    /// Its cells are numbered from `first_cell`, which is even, so that pairs stay pairs.
    pub kept: Kept,
    pub first_cell: u32,
    /// Where its sites start among the plan's, and its triangles in the subject's surface.
    pub first_site: usize,
    pub first_triangle: usize,
}

/// A graph borrows its fragments and their solids, so this stands in for it.
#[derive(Clone, Debug)]
pub(super) struct Source {
    pub solid: Prepared,
    pub batches: Vec<Batch>,
    pub sites: Vec<[f64; 3]>,
    pub gaps: Vec<Bond>,
    /// Pairs of fragments that are in one piece.
    pub merges: Vec<[u32; 2]>,
    pub interior: Interior,
    /// The material that pieces know as [`INTERIOR`](super::INTERIOR), if the palette has it.
    pub main_cut_material: Option<u32>,
    pub lists_surfaces: bool,
    pub threads: usize,
}

/// Shows `read` the fragments of all the batches, in the order of their cells.
pub(super) fn with_fragments<T>(batches: &[Batch], read: impl FnOnce(&[Fragment<'_>]) -> T) -> T {
    let each = batches.iter().map(|batch| batch.kept.fragments(batch.solid.solid()));
    let mut fragments = Vec::with_capacity(each.clone().map(|batch| batch.len()).sum());
    fragments.extend(each.flatten());
    read(&fragments)
}

/// The batch that has this cell.
pub(super) fn batch_of(batches: &[Batch], cell: u32) -> &Batch {
    &batches[batches.partition_point(|batch| batch.first_cell <= cell) - 1]
}

impl Source {
    pub fn with_graph<T>(&self, read: impl FnOnce(&Graph<'_>) -> T) -> Result<T, brisance::Error> {
        with_fragments(&self.batches, |fragments| {
            let mut buffer = vec![0; Graph::bytes_for(fragments, self.gaps.len())];
            let mut graph =
                Graph::of_parts(self.solid.solid(), fragments, &self.gaps, &mut buffer)?;
            if !self.merges.is_empty() {
                graph.merge(self.merges.iter().copied());
            }
            Ok(read(&graph))
        })
    }

    pub fn with_pieces<T>(&self, read: impl FnOnce(&[brisance::Piece<'_>]) -> T) -> T {
        self.with_graph(|graph| read(&graph.pieces().collect::<Vec<_>>()))
            .expect("the job made the same graph")
    }
}
