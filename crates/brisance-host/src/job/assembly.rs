//! From fragments to pieces: which part each is of, what bonds the parts, and what is merged.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use brisance::{Bond, Fragment, Graph, Solid};

use super::part::CutMaterial;
use super::pieces::map_indices;
use super::plan::Portion;
use super::source::{Batch, batch_of};
use super::{Error, INTERIOR, Job, Outline, Part, Subject, name};
use crate::makeup::Kind;
use crate::model::{triangle_vector, widen};
use crate::workspace::Workspace;

/// What rough cuts chip off is under this share of the mean volume.
pub const CRUMB: f64 = 0.01;

pub(super) struct Assembly<'a> {
    pub job: &'a Job<'a>,
    pub subject: &'a Subject,
    pub solid: &'a Solid<'a>,
    pub portions: &'a [Portion],
    pub batches: &'a [Batch],
    pub fragments: &'a [Fragment<'a>],
}

pub(super) struct Assembled {
    pub outlines: Vec<Outline>,
    pub bonds: Vec<Bond>,
    pub gaps: Vec<Bond>,
    pub merges: Vec<[u32; 2]>,
}

impl Assembly<'_> {
    /// `on_bonded` is told once the cuts have their bonds.
    pub fn run(
        &self,
        memory: &mut Workspace,
        on_bonded: impl FnOnce(),
    ) -> Result<Assembled, Error> {
        let Self { subject, solid, fragments, .. } = *self;
        let mut graph = Graph::of_parts(solid, fragments, &[], room(fragments, &[], memory)?)?;
        on_bonded();

        let pairs = || graph.bonds().map(|bond| bond.fragments());
        let mut part_of = vec![0; fragments.len()];
        if subject.parts.len() > 1 {
            part_of = spread(fragments.iter().map(|it| self.part_of(it)).collect(), pairs());
        }
        let mut gaps = Vec::new();
        // A clean model has an account too if its parts nearly touch.
        if subject.repair().is_some() || subject.parts.len() > 1 {
            let size = solid.bounds().size().cast::<f64>().length();
            gaps = crate::gaps::bonds(fragments, pairs(), size);
        }
        let mut merges = Vec::new();
        if !gaps.is_empty() || subject.parts().any(|part| self.may_merge(part)) {
            merges = self.merges(&part_of, &gaps, memory)?;
            graph = Graph::of_parts(solid, fragments, &gaps, room(fragments, &gaps, memory)?)?;
            graph.merge(merges.iter().copied());
        }
        let mut bonds: Vec<_> = graph.bonds().collect();
        bonds.shrink_to_fit();
        let outlines = self.outlines(&graph, &part_of, &bonds);
        Ok(Assembled { outlines, bonds, gaps, merges })
    }

    /// Where a triangle of a fragment lies in the subject's surface, unless it is a cut.
    fn source(&self, fragment: &Fragment<'_>, triangle: usize) -> Option<usize> {
        let brisance::Source::Surface { triangle, .. } = fragment.source(triangle)? else {
            return None;
        };
        Some(batch_of(self.batches, fragment.cell()).first_triangle + triangle as usize)
    }

    /// `None` if only its neighbours can tell.
    fn part_of(&self, fragment: &Fragment<'_>) -> Option<u32> {
        let triangle = match self.batches {
            [_] => self.source(fragment, 0)?,
            _ => batch_of(self.batches, fragment.cell()).first_triangle,
        };
        Some(self.subject.parts.partition_point(|part| part.triangles.end <= triangle) as u32)
    }

    fn portion(&self, part: &Part) -> &Portion {
        self.portions.get(part.index).unwrap_or(&self.portions[0])
    }

    fn is_uncut(&self, part: &Part) -> bool {
        part.is_apart && self.portion(part).sites.len() == 1
    }

    fn min_size(&self, part: &Part) -> f64 {
        let of_kind = part.kind.map(|kind| kind.traits().min_size);
        let of_crumbs = if self.job.rough_of(self.portion(part)).is_flat() { 0.0 } else { CRUMB };
        self.job.min_size.or(of_kind).unwrap_or(self.job.usual_min_size.max(of_crumbs))
    }

    fn may_merge(&self, part: &Part) -> bool {
        let is_one = self.is_uncut(part) || part.kind == Some(Kind::Unbreakable);
        is_one || self.portion(part).is_paired || self.min_size(part) > 0.0
    }

    /// Each part is merged in a graph of its own, so that no piece spans two, and a speck is one
    /// beside its own part's pieces.
    fn merges(
        &self,
        part_of: &[u32],
        gaps: &[Bond],
        memory: &mut Workspace,
    ) -> Result<Vec<[u32; 2]>, Error> {
        let mut members = vec![Vec::new(); self.subject.parts.len()];
        part_of.iter().zip(0..).for_each(|(&part, index)| members[part as usize].push(index));
        let mut inner_gaps = vec![Vec::new(); members.len()];
        for gap in gaps {
            let part = part_of[gap.fragments()[0] as usize] as usize;
            if let [Ok(first), Ok(second)] =
                gap.fragments().map(|end| members[part].binary_search(&end))
            {
                let ends = [first as u32, second as u32];
                inner_gaps[part].push(Bond::new(ends, gap.area(), gap.centroid(), gap.normal()));
            }
        }
        let mut merges = Vec::new();
        for ((part, members), gaps) in self.subject.parts().zip(members).zip(inner_gaps) {
            if members.len() < 2 || !self.may_merge(part) {
                continue;
            }
            let own: Vec<_> = members.iter().map(|&index| self.fragments[index as usize]).collect();
            let mut graph = Graph::new(&own, &gaps, room(&own, &gaps, memory)?)?;
            self.merge_part(part, &mut graph)?;
            // Pieces are in the order of their first fragments.
            let mut firsts = Vec::new();
            for (&owner, &fragment) in graph.owners().iter().zip(&members) {
                match firsts.get(owner as usize) {
                    Some(&first) => merges.push([first, fragment]),
                    None => firsts.push(fragment),
                }
            }
        }
        Ok(merges)
    }

    fn merge_part(&self, part: &Part, graph: &mut Graph<'_>) -> Result<(), Error> {
        if self.is_uncut(part) {
            graph.merge((1..graph.owners().len() as u32).map(|fragment| [0, fragment]));
        } else if part.kind == Some(Kind::Unbreakable) {
            let bonds: Vec<_> = graph.bonds().collect();
            graph.merge(bonds.iter().map(Bond::fragments));
        } else if self.portion(part).is_paired {
            graph.merge_pairs();
        }
        if self.min_size(part) > 0.0 {
            graph.merge_specks(self.min_size(part), &mut vec![0; graph.merge_bytes()])?;
        }
        Ok(())
    }

    fn outlines(&self, graph: &Graph<'_>, part_of: &[u32], bonds: &[Bond]) -> Vec<Outline> {
        let pieces: Vec<_> = graph.pieces().collect();
        let mut parts = vec![0; pieces.len()];
        graph.owners().iter().zip(part_of).for_each(|(&piece, &part)| parts[piece as usize] = part);
        let mut swatches = Vec::new();
        if !self.subject.swatches.is_empty() {
            let own = pieces.iter().map(|&piece| self.main_swatch(piece)).collect();
            swatches = spread(own, bonds.iter().map(Bond::fragments));
        }
        let main = self.subject.model().palette.interior.map(|id| id as u32);
        let name = name::namer(&self.subject.model().name, pieces.len());
        let site = |cell: u32| {
            let batch = batch_of(self.batches, cell);
            batch.first_site as u32 + (cell - batch.first_cell)
        };
        map_indices(pieces.len(), self.job.threads, |index| {
            let part = &self.subject.parts[parts[index] as usize];
            let id = match part.cut_material {
                CutMaterial::Id(id) => id,
                CutMaterial::OfSurface => swatches[index],
            };
            let cut_material = if Some(id) == main { INTERIOR } else { id };
            Outline::new(name(index), pieces[index], site, (Arc::clone(part), cut_material))
        })
    }

    /// That of the largest area of its surface, if it has any.
    fn main_swatch(&self, piece: brisance::Piece<'_>) -> Option<u32> {
        let mut areas = BTreeMap::<u32, f64>::new();
        for (fragment, triangle) in piece.triangles() {
            let Some(source) = self.source(fragment, triangle) else { continue };
            let corners =
                fragment.triangles()[triangle].map(|at| widen(fragment.positions()[at as usize]));
            *areas.entry(self.subject.swatches[source]).or_default() +=
                triangle_vector(corners).length();
        }
        areas.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(swatch, _)| swatch)
    }
}

fn room<'m>(
    fragments: &[Fragment<'_>],
    gaps: &[Bond],
    memory: &'m mut Workspace,
) -> Result<&'m mut [u8], Error> {
    memory.at_least(Graph::bytes_for(fragments, gaps.len())).or(Err(Error::OutOfMemory))
}

/// Gives each that has no value that of the fewest bonds away, or failing that the first there is.
fn spread(mut values: Vec<Option<u32>>, bonded: impl Iterator<Item = [u32; 2]>) -> Vec<u32> {
    let mut links: Vec<[u32; 2]> = bonded
        .flat_map(|[a, b]| [[a, b], [b, a]])
        .filter(|&[_, to]| values[to as usize].is_none())
        .collect();
    links.sort_unstable();
    let mut pending: VecDeque<u32> =
        (0..values.len() as u32).filter(|&at| values[at as usize].is_some()).collect();
    let first = values.iter().flatten().next().copied().unwrap_or_default();
    while let Some(from) = pending.pop_front() {
        let own = links[links.partition_point(|link| link[0] < from)..].iter();
        for &[_, to] in own.take_while(|link| link[0] == from) {
            if values[to as usize].is_none() {
                values[to as usize] = values[from as usize];
                pending.push_back(to);
            }
        }
    }
    values.into_iter().map(|value| value.unwrap_or(first)).collect()
}
