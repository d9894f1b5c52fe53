//! The stretches of a cell's edges that lie inside the solid.
//!
//! Where shells overlap, the solid is taken as layers: the region of winding number one or more,
//! that of two or more, and so on, and likewise the negative ones, which are inside out. A corner
//! has a vertex for each layer that holds it.

use core::hint::select_unpredictable;

use brisance_arena::{Arena, Full, NONE, Slots, Stack, sort};
use brisance_math::exact::Point;
use brisance_voronoi::Polyhedron;
use bytemuck::{Pod, Zeroable};

use super::surface::Segment;
use super::winding::Windings;
use crate::plan::Plan;

/// Where a triangle crosses an edge of the cell. Three cells have that edge; so that they agree,
/// all look along it from its lower tetrahedron.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Crossing {
    side: u32,
    /// Grows along the side, and is equal only for equal rounded points.
    progress: i32,
    vertex: u32,
    rise: i32,
}

impl Crossing {
    /// The crossing at `vertex`, where `leaving` runs out of the solid along `direction`.
    pub fn new(
        shape: &Polyhedron<'_>,
        leaving: u32,
        direction: [i64; 3],
        vertex: u32,
        point: Point,
    ) -> Self {
        let term = |axis: usize| direction[axis].signum() as i32 * point[axis];
        let along = term(0) + term(1) + term(2);
        let twin = shape.twin(leaving);
        let (side, rise) = if leaving < twin { (leaving, -1) } else { (twin, 1) };
        Self { side, progress: -rise * along, vertex, rise }
    }
}

/// In place of the start of a side that has several layers or crossings.
const LAYERED: u32 = NONE - 1;

pub struct Edges<'a> {
    pub shape: &'a Polyhedron<'a>,
    pub windings: &'a [i32],
    /// Each corner's vertex in its first layer. Those of its other layers follow.
    pub first_layers: &'a [u32],
    /// In order, if any side is [`LAYERED`].
    crossings: &'a [Crossing],
    /// For each side, the first vertex of its stretch, or [`NONE`] if it has none.
    starts: &'a [u32],
    /// The most layers that can be open at once along an edge.
    pub most_layers: usize,
}

impl<'a> Edges<'a> {
    /// Makes the corners' vertices, and finds where each stretch starts.
    /// `spare` has a word for each side.
    #[inline(never)]
    pub fn new<'m: 'a>(
        plan: &Plan<'_>,
        shape: &'a Polyhedron<'a>,
        &Windings { at_corners: windings, most, layers, .. }: &Windings<'a>,
        crossings: &'a mut [Crossing],
        spare: &'a mut [i32],
        points: &mut Stack<'_, Point>,
        arena: &mut Arena<'m>,
    ) -> Result<Self, Full> {
        let (first_layers, start) = (arena.take::<u32>(shape.corner_count())?, points.count());
        let (vertices, mut count, mut has_layers) = (points.grow(layers)?, 0, false);
        let starts: &mut [u32] = bytemuck::try_cast_slice_mut(spare).unwrap_or_default();
        let corners = shape.tetrahedra().zip(windings).zip(starts.as_chunks_mut::<4>().0);
        for (first, ((corner, &winding), starts)) in first_layers.iter_mut().zip(corners) {
            let (centre, end) = (plan.centres.at(corner), count + winding.unsigned_abs() as usize);
            // The first layer is written either way, which is cheaper than a branch.
            vertices.get_mut(count).into_iter().for_each(|vertex| *vertex = centre);
            *first = start + count as u32;
            *starts = [select_unpredictable(winding == 0, NONE, *first); 4];
            if !(0..=1).contains(&winding) {
                vertices.get_mut(count..end).unwrap_or_default().fill(centre);
                (*starts, has_layers) = ([LAYERED; 4], true);
            }
            count = end;
        }
        for crossing in crossings.iter() {
            let (side, twin) = (crossing.side, shape.twin(crossing.side));
            let entering = select_unpredictable(crossing.rise > 0, side, twin);
            let leaving = side ^ twin ^ entering;
            if starts.at(entering) == NONE && windings.at(leaving / 4) == 1 {
                starts.set(entering, crossing.vertex);
            } else {
                starts.set(side, LAYERED);
                starts.set(twin, LAYERED);
                has_layers = true;
            }
        }
        if has_layers {
            // Vertices are numbered in the order of their triangles, in every cell.
            sort::by(crossings, |a, b| match (a.side != b.side, a.progress != b.progress) {
                (true, _) => a.side < b.side,
                (_, true) => a.progress < b.progress,
                _ => a.vertex < b.vertex,
            });
            for on_edge in sort::runs(crossings, |crossing| crossing.side) {
                if on_edge.len() > 1 {
                    settle_ties(on_edge, windings.at(on_edge.at(0).side / 4));
                }
            }
        }
        let most_layers = most as usize + crossings.len();
        Ok(Self { shape, windings, first_layers, crossings, starts, most_layers })
    }

    /// The vertices of a corner, outermost layer first.
    #[inline(always)]
    pub fn layers(&self, corner: u32) -> core::ops::Range<u32> {
        self.first_layers.at(corner)
            ..self.first_layers.at(corner) + self.windings.at(corner).unsigned_abs()
    }

    /// The first and last vertex of the stretch of a side that has one layer at most, and leaves or
    /// enters it once at most, as nearly all do. They are [`NONE`] if it is outside.
    #[inline(always)]
    pub fn only_stretch(&self, side: u32) -> Option<Segment> {
        let start = self.starts.at(side);
        (start != LAYERED).then(|| [start, self.starts.at(self.shape.twin(side))])
    }

    /// Calls `link` with the first and last vertex of each stretch of `side`, in the direction of
    /// the cap on its left, and counts them. `open` is scratch.
    #[cold]
    #[inline(never)]
    pub fn stretches(
        &self,
        side: u32,
        open: &mut Stack<'_, u32>,
        mut link: impl FnMut(Segment),
    ) -> Result<usize, Full> {
        let along = side.min(self.shape.twin(side));
        let first = self.crossings.partition_point(|crossing| crossing.side < along);
        let crossings = self.crossings.get(first..).unwrap_or_default();
        let (mut winding, mut count) = (self.windings.at(along / 4), 0);
        let mut link = |from, to, winding: i32| {
            count += 1;
            link(if (along == side) == (winding > 0) { [from, to] } else { [to, from] })
        };
        open.truncate(0);
        self.layers(along / 4).try_for_each(|vertex| open.push(vertex))?;
        for crossing in crossings.iter().take_while(|crossing| crossing.side == along) {
            if winding * crossing.rise >= 0 {
                open.push(crossing.vertex)?;
            } else if let Some(from) = open.pop() {
                link(from, crossing.vertex, winding);
            }
            winding += crossing.rise;
        }
        let first = self.first_layers.at(self.shape.next(along) / 4);
        open.iter().zip(first..).for_each(|(&from, to)| link(from, to, winding));
        Ok(count)
    }
}

/// Among crossings that round to one point, leaves first when inside and enters first when outside.
fn settle_ties(on_edge: &mut [Crossing], mut winding: i32) {
    for index in 0..on_edge.count() {
        let (here, wanted) = (on_edge.at(index), if winding > 0 { -1 } else { 1 });
        let mut tied = (index..on_edge.count())
            .take_while(|&other| on_edge.at(other).progress == here.progress);
        if let Some(other) = tied.find(|&other| on_edge.at(other).rise == wanted) {
            on_edge.exchange(index, other);
        }
        winding += on_edge.at(index).rise;
    }
}
