//! The stretches of a cell's edges that lie inside the solid.
//!
//! Where shells overlap, the solid is taken as layers: the region of winding number one or more,
//! that of two or more, and so on, and likewise the negative ones, which are inside out. A corner
//! has a vertex for each layer that holds it.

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

pub struct Edges<'a> {
    pub shape: &'a Polyhedron<'a>,
    pub windings: &'a [i32],
    /// Each corner's vertex in its first layer. Those of its other layers follow.
    pub first_layers: &'a [u32],
    crossings: &'a [Crossing],
    /// For each side, where the crossings of its edge begin, or else past them all.
    first_crossings: &'a [u32],
    /// The most layers that can be open at once along an edge.
    pub most_layers: usize,
}

impl<'a> Edges<'a> {
    /// Orders the crossings, and makes the corners' vertices. `spare` has a word for each side.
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
        let (vertices, mut count) = (points.grow(layers)?, 0);
        for ((first, corner), winding) in
            first_layers.iter_mut().zip(shape.tetrahedra()).zip(windings)
        {
            let (centre, end) = (plan.centres.at(corner), count + winding.unsigned_abs() as usize);
            // The first layer is written either way, which is cheaper than a branch.
            vertices.get_mut(count).into_iter().for_each(|vertex| *vertex = centre);
            if most > 1 {
                vertices.get_mut(count..end).unwrap_or_default().fill(centre);
            }
            (*first, count) = (start + count as u32, end);
        }
        // Vertices are numbered in the order of their triangles, in every cell.
        sort::by(crossings, |a, b| match (a.side != b.side, a.progress != b.progress) {
            (true, _) => a.side < b.side,
            (_, true) => a.progress < b.progress,
            _ => a.vertex < b.vertex,
        });
        let first_crossings: &mut [u32] = bytemuck::try_cast_slice_mut(spare).unwrap_or_default();
        if !crossings.is_empty() {
            first_crossings.fill(NONE);
        }
        let mut start = 0;
        for on_edge in sort::runs(crossings, |crossing| crossing.side) {
            let side = on_edge.at(0).side;
            first_crossings.set(side, start);
            first_crossings.set(shape.twin(side), start);
            if on_edge.len() > 1 {
                settle_ties(on_edge, windings.at(side / 4));
            }
            start += on_edge.count();
        }
        let most_layers = most as usize + crossings.len();
        Ok(Self { shape, windings, first_layers, crossings, first_crossings, most_layers })
    }

    /// The vertices of a corner, outermost layer first.
    #[inline(always)]
    pub fn layers(&self, corner: u32) -> core::ops::Range<u32> {
        self.first_layers.at(corner)
            ..self.first_layers.at(corner) + self.windings.at(corner).unsigned_abs()
    }

    /// Calls `link` with the first and last vertex of each stretch of `side`, in the direction of
    /// the cap on its left. `open` is scratch.
    #[inline(always)]
    pub fn stretches(
        &self,
        side: u32,
        open: &mut Stack<'_, u32>,
        mut link: impl FnMut(Segment),
    ) -> Result<(), Full> {
        let crossings = self.crossings.get(self.first_crossings.at(side) as usize..);
        let (winding, end) = (self.windings.at(side / 4), self.shape.next(side) / 4);
        // Nearly every side has one layer at most, and leaves or enters it once at most.
        let corner = |corner| self.first_layers.at(corner);
        match (crossings.unwrap_or_default(), winding) {
            ([], 0) => {}
            ([], 1) => link([corner(side / 4), corner(end)]),
            ([only, rest @ ..], 0 | 1)
                if winding + self.windings.at(end) == 1
                    && rest.first().is_none_or(|next| next.side != only.side) =>
            {
                link(if winding == 1 {
                    [corner(side / 4), only.vertex]
                } else {
                    [only.vertex, corner(end)]
                });
            }
            (crossings, _) => return self.layered_stretches(side, crossings, open, &mut link),
        }
        Ok(())
    }

    #[inline(never)]
    fn layered_stretches(
        &self,
        side: u32,
        crossings: &[Crossing],
        open: &mut Stack<'_, u32>,
        link: &mut dyn FnMut(Segment),
    ) -> Result<(), Full> {
        let along = crossings.first().map_or(side, |crossing| crossing.side);
        let mut winding = self.windings.at(along / 4);
        let mut link = |from, to, winding: i32| {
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
        Ok(())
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
