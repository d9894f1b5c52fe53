//! The stretches of a cell's edges that lie inside the solid.
//!
//! Where shells overlap, the solid is taken as layers: the region of winding number one or more,
//! that of two or more, and so on, and likewise the negative ones, which are inside out. A corner
//! has a vertex for each layer that holds it.

use brisance_arena::{Arena, Full, NONE, Slots, Stack, sort};
use brisance_math::exact::{self, Point};
use brisance_voronoi::internal::Polyhedron;
use bytemuck::{Pod, Zeroable};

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

/// Of `side` and its twin, the one that leaves the lower tetrahedron.
#[inline(always)]
fn forward(shape: &Polyhedron<'_>, side: u32) -> u32 {
    let twin = shape.twin(side);
    if shape.corners.at(side / 3) < shape.corners.at(twin / 3) { side } else { twin }
}

impl Crossing {
    /// The crossing at `vertex`, where `leaving` runs out of the solid.
    pub fn new(shape: &Polyhedron<'_>, leaving: u32, vertex: u32, point: Point) -> Self {
        let side = forward(shape, leaving);
        let normal = |side| shape.faces.at(shape.sides.at(side).face).normal;
        let [x, y, z] = exact::cross(normal(side), normal(shape.twin(side)));
        let progress = x.signum() as i32 * point[0]
            + y.signum() as i32 * point[1]
            + z.signum() as i32 * point[2];
        Self { side, progress, vertex, rise: if side == leaving { -1 } else { 1 } }
    }
}

pub struct Edges<'a> {
    pub shape: &'a Polyhedron<'a>,
    pub windings: &'a [i32],
    /// Each corner's vertex in its first layer. Those of its other layers follow.
    pub first_layers: &'a [u32],
    crossings: &'a [Crossing],
    /// For each forward side, where its crossings begin, or [`NONE`].
    first_crossings: &'a [u32],
}

impl<'a> Edges<'a> {
    /// Orders the crossings, and makes the corners' vertices.
    pub fn new<'m: 'a>(
        plan: &Plan<'_>,
        shape: &'a Polyhedron<'a>,
        windings: &'a [i32],
        crossings: &'a mut [Crossing],
        points: &mut Stack<'_, Point>,
        arena: &mut Arena<'m>,
    ) -> Result<Self, Full> {
        let first_layers = arena.take::<u32>(shape.corners.len())?;
        for ((first, &corner), winding) in first_layers.iter_mut().zip(shape.corners).zip(windings)
        {
            *first = points.count();
            (0..winding.unsigned_abs()).try_for_each(|_| points.push(plan.centres.at(corner)))?;
        }
        // Vertices are numbered in the order of their triangles, in every cell.
        sort::by_key(crossings, |crossing| (crossing.side, crossing.progress, crossing.vertex));
        let first_crossings = arena.filled(shape.sides.len(), NONE)?;
        let mut start = 0;
        for on_edge in crossings.chunk_by_mut(|a, b| a.side == b.side) {
            let side = on_edge.at(0).side;
            first_crossings.set(side, start);
            settle_ties(on_edge, windings.at(side / 3));
            start += on_edge.count();
        }
        Ok(Self { shape, windings, first_layers, crossings, first_crossings })
    }

    /// The most layers that can be open at once along an edge.
    pub fn most_layers(&self) -> usize {
        self.windings.iter().map(|winding| winding.unsigned_abs() as usize).max().unwrap_or(0)
            + self.crossings.len()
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
        mut link: impl FnMut(u32, u32),
    ) -> Result<(), Full> {
        let along = forward(self.shape, side);
        let (start, end) = (along / 3, self.shape.sides.at(along).next / 3);
        let mut link = |from, to, winding: i32| {
            if (along == side) == (winding > 0) { link(from, to) } else { link(to, from) }
        };
        let mut winding = self.windings.at(start);
        open.truncate(0);
        self.layers(start).try_for_each(|vertex| open.push(vertex))?;
        let crossings =
            self.crossings.get(self.first_crossings.at(along) as usize..).unwrap_or_default();
        for crossing in crossings.iter().take_while(|crossing| crossing.side == along) {
            if winding * crossing.rise >= 0 {
                open.push(crossing.vertex)?;
            } else if let Some(from) = open.pop() {
                link(from, crossing.vertex, winding);
            }
            winding += crossing.rise;
        }
        open.iter().zip(self.layers(end)).for_each(|(&from, to)| link(from, to, winding));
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
            on_edge.set(index, on_edge.at(other));
            on_edge.set(other, here);
        }
        winding += on_edge.at(index).rise;
    }
}
