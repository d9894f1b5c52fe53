//! Triangulates polygons with holes, and islands in those holes, by ear clipping. Its stages for
//! bad input are after Held, "FIST: Fast Industrial-Strength Triangulation of Polygons" (2001).
//!
//! Whatever rounding has done to the loops, the triangles' boundary is exactly those loops: holes
//! are joined on by bridges, which cancel, and corners are cut off until none is left. If the
//! loops do not cross, no triangle is turned over.

mod bridge;
mod buckets;
mod ears;
pub mod flip;
mod index;

use brisance_arena::{Arena, Full, Slots, Stack, sets};
use brisance_math::multiply::product;
use bytemuck::{Pod, Zeroable};

use index::Index;

/// How many steps a point may be on the wrong side of a line. Rounding makes up to two; where two
/// hollows touch at a vertex, the inset pushes them up to fourteen into each other.
const MARGIN: i32 = 24;

pub type Flat = [i32; 2];

/// Where the triangles go.
pub trait Sink {
    /// The triangles that follow are a new connected patch.
    fn begin_patch(&mut self) -> Result<(), Full>;
    /// Takes back every patch.
    fn restart(&mut self);
    /// An anticlockwise triangle.
    fn triangle(&mut self, a: u32, b: u32, c: u32) -> Result<(), Full>;
}

/// A run of three or more nodes, with the inside on their left.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Loop {
    start: u32,
    /// Where a scan is best begun.
    apex: u32,
    may_be_hole: u32,
}

/// A corner of a ring.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Node {
    point: Flat,
    vertex: u32,
    before: u32,
    after: u32,
    /// Scratch for a scan, and then for bridging.
    note: u32,
}

/// Twice the signed area of a triangle: positive if `c` is left of the way from `a` to `b`.
#[cfg_attr(not(small), inline)]
#[cfg_attr(small, inline(never))]
pub fn area(a: Flat, b: Flat, c: Flat) -> i64 {
    product(b[0] - a[0], c[1] - a[1]) - product(b[1] - a[1], c[0] - a[0])
}

/// The longer of the two extents: the length, or up to 30% under it.
#[cfg_attr(small, inline(never))]
fn length(a: Flat, b: Flat) -> i32 {
    (a[0] - b[0]).abs().max((a[1] - b[1]).abs())
}

/// Twice the area of a triangle this high on a base this long.
#[inline(always)]
fn strip(height: i32, length: i32) -> i64 {
    product(height, length)
}

/// Whether the way from `a` through `b` to `c` turns left by more than rounding could make it.
fn turns_clearly_left(a: Flat, b: Flat, c: Flat) -> bool {
    let area = area(a, b, c);
    // No length reaches 2^25, so most corners pass at once.
    area > i64::from(MARGIN) << 26 || area > strip(MARGIN, length(a, b) + length(b, c))
}

/// The loops of one plane, as they are gathered.
pub struct Loops<'a> {
    nodes: Stack<'a, Node>,
    loops: Stack<'a, Loop>,
    /// Where the open loop starts.
    start: u32,
    holes: usize,
}

impl<'a> Loops<'a> {
    /// Room for this many vertices in all, and this many holes.
    pub fn new(vertices: usize, holes: usize, arena: &mut Arena<'a>) -> Result<Self, Full> {
        Ok(Self {
            nodes: arena.stack(vertices + 2 * holes)?,
            loops: arena.stack(vertices / 3)?,
            start: 0,
            holes: 0,
        })
    }

    /// Adds a vertex to the open loop.
    pub fn add_vertex(&mut self, vertex: u32, point: Flat) -> Result<(), Full> {
        let name = self.nodes.count();
        self.nodes.push(Node {
            point,
            vertex,
            before: name.wrapping_sub(1),
            after: name + 1,
            note: 0,
        })
    }

    /// Ends the open loop. One of under three vertices encloses nothing, and goes.
    /// `apex` counts round it to a vertex that is likely to see most of the others.
    pub fn close(&mut self, may_be_hole: bool, apex: u32) -> Result<(), Full> {
        let (start, end) = (self.start, self.nodes.count());
        if end < start + 3 {
            self.nodes.truncate(start as usize);
            return Ok(());
        }
        self.nodes.update(start, |node| node.before = end - 1);
        self.nodes.update(end - 1, |node| node.after = start);
        (self.start, self.holes) = (end, self.holes + usize::from(may_be_hole));
        let apex = if start + apex < end { start + apex } else { start };
        self.loops.push(Loop { start, apex, may_be_hole: may_be_hole.into() })
    }

    /// Triangulates what the loops enclose.
    #[inline(never)]
    pub fn fill(&mut self, sink: &mut impl Sink, arena: &mut Arena<'_>) -> Result<(), Full> {
        // A hole fails its scan, so if all pass, all are outlines.
        let mut is_filled = true;
        for each in self.loops.iter() {
            is_filled = is_filled && scan(&mut self.nodes, each.apex, sink)?;
        }
        if is_filled {
            return Ok(());
        }
        sink.restart();
        let holes = if self.loops.len() > 1 { self.holes } else { 0 };
        let mut index = Index::new(self.nodes.len() + 2 * holes, arena)?;
        let rings = arena.take::<u32>(self.loops.len())?;
        sets::separate(rings);
        if holes > 0 {
            arena.scope(|arena| {
                bridge::join_holes(&mut self.nodes, &self.loops, rings, &mut index, arena)
            })?;
        }
        index.rebuild(&self.nodes);
        let mut clipper = ears::Clipper::new(&mut self.nodes, index, arena)?;
        for ((each, &ring), name) in self.loops.iter().zip(rings.iter()).zip(0..) {
            if ring == name {
                sink.begin_patch()?;
                clipper.clip_ring(each.start, sink)?;
            }
        }
        Ok(())
    }
}

/// Goes once round a loop from `apex`, cuts off every corner that turns left, and tells whether
/// that used the loop up. It nearly always does. No ear is tested, and none need be: triangles that
/// all face up, and whose boundary is the loop, cannot overlap.
fn scan(nodes: &mut [Node], apex: u32, sink: &mut impl Sink) -> Result<bool, Full> {
    sink.begin_patch()?;
    // The corners that are left form a stack, each noting the one below it.
    let (mut top, mut name) = (apex, nodes.at(apex).after);
    while name != apex {
        let Some(&Node { point, vertex, after, .. }) = nodes.get(name as usize) else { break };
        while top != apex
            && let Some(tip) = nodes.get(top as usize)
            && let Some(base) = nodes.get(tip.note as usize)
            && turns_clearly_left(base.point, tip.point, point)
        {
            sink.triangle(base.vertex, tip.vertex, vertex)?;
            top = tip.note;
        }
        nodes.update(name, |node| node.note = top);
        (top, name) = (name, after);
    }
    Ok(nodes.at(top).note == apex)
}
