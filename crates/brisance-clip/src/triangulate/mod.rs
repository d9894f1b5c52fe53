//! Triangulates polygons with holes, and islands in those holes.
//!
//! Whatever rounding has done to the loops, the triangles' boundary is exactly those loops: holes
//! are joined on by bridges, which cancel, and corners are cut off until none is left. If the
//! loops do not cross, no triangle is turned over.

mod bridge;
mod ears;
mod index;
#[cfg(test)]
mod tests;

use brisance_arena::{Arena, Full, NONE, Slots, sets};
use bytemuck::{Pod, Zeroable};

use index::Index;

/// How many steps a point may be on the wrong side of a line. Rounding makes up to two; where two
/// hollows touch at a vertex, the inset pushes them up to fourteen into each other.
const MARGIN: i64 = 24;

type Flat = [i32; 2];

/// Where the triangles go.
pub trait Sink {
    /// The triangles that follow are a new connected patch.
    fn begin_patch(&mut self) -> Result<(), Full>;
    /// An anticlockwise triangle.
    fn triangle(&mut self, vertices: [u32; 3]) -> Result<(), Full>;
}

/// Three or more vertices of a chain, from where the loop before it ends, with the inside on their left.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Loop {
    end: u32,
    may_be_hole: u32,
}

impl Loop {
    pub fn new(end: u32, may_be_hole: bool) -> Self {
        Self { end, may_be_hole: may_be_hole.into() }
    }
}

/// A corner of a ring.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Node {
    point: Flat,
    vertex: u32,
    before: u32,
    after: u32,
    /// For whichever stage is at work.
    note: u32,
}

/// Twice the signed area of a triangle: positive if `c` is left of the way from `a` to `b`.
#[inline(always)]
fn area(a: Flat, b: Flat, c: Flat) -> i64 {
    i64::from(b[0] - a[0]) * i64::from(c[1] - a[1])
        - i64::from(b[1] - a[1]) * i64::from(c[0] - a[0])
}

/// The longer of the two extents: the length, or up to 30% under it.
#[inline(always)]
fn length(a: Flat, b: Flat) -> i64 {
    (a[0] - b[0]).abs().max((a[1] - b[1]).abs()).into()
}

/// Whether the way from `a` through `b` to `c` turns left by more than rounding could make it.
#[inline(always)]
fn turns_clearly_left(a: Flat, b: Flat, c: Flat) -> bool {
    area(a, b, c) > MARGIN * (length(a, b) + length(b, c))
}

/// Triangulates a convex loop.
#[inline(always)]
pub fn fan(chain: &[u32], sink: &mut impl Sink) -> Result<(), Full> {
    let [first, rest @ ..] = chain else { return Ok(()) };
    sink.begin_patch()?;
    rest.iter().zip(rest.iter().skip(1)).try_for_each(|(&b, &c)| sink.triangle([*first, b, c]))
}

/// Triangulates the loops of `chain`, whose vertices `project` places in the plane.
pub fn fill(
    chain: &[u32],
    loops: &mut [Loop],
    project: impl Fn(u32) -> Flat,
    sink: &mut impl Sink,
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    if let ([_], [.., last_but_one, last]) = (&*loops, chain) {
        let (mut a, mut b) = (project(*last_but_one), project(*last));
        let is_convex = chain.iter().all(|&vertex| {
            let corner = (a, b, project(vertex));
            (a, b) = (corner.1, corner.2);
            turns_clearly_left(corner.0, corner.1, corner.2)
        });
        if is_convex || chain.len() == 3 {
            return fan(chain, sink);
        }
    }

    let holes =
        if loops.len() > 1 { loops.iter().filter(|each| each.may_be_hole != 0).count() } else { 0 };
    let mut nodes = arena.stack::<Node>(chain.len() + 2 * holes)?;
    let mut start = 0;
    for (each, name) in loops.iter().zip(0..) {
        for index in start..each.end {
            let before = if index == start { each.end - 1 } else { index - 1 };
            let after = if index + 1 == each.end { start } else { index + 1 };
            let vertex = chain.at(index);
            nodes.push(Node { point: project(vertex), vertex, before, after, note: name })?;
        }
        start = each.end;
    }
    let mut index = Index::new(chain.len() + 2 * holes, arena)?;
    let rings = arena.take::<u32>(loops.len())?;
    sets::separate(rings);
    if holes > 0 {
        arena.scope(|arena| bridge::join_holes(&mut nodes, loops, rings, &mut index, arena))?;
    }
    index.rebuild(&nodes);

    let mut clipper = ears::Clipper::new(&mut nodes, index, arena)?;
    let mut start = 0;
    for (each, name) in loops.iter().zip(0..) {
        if rings.get(name as usize).unwrap_or(&NONE) == &name {
            sink.begin_patch()?;
            clipper.clip_ring(start, sink)?;
        }
        start = each.end;
    }
    Ok(())
}
