//! Closes the cuts. A cap's boundary is the segments that triangles leave on a face, and the
//! stretches of that face's edges inside the solid.
//!
//! Both neighbours must get the same triangles, so the higher one works in the lower one's
//! direction, and both begin each loop at the same vertex: that of its first segment in the order
//! of the solid's triangles, or else that of its lowest tetrahedron.

use brisance_arena::{Arena, Full, NONE, Slots, Stack};
use brisance_math::exact::Point;
use bytemuck::{Pod, Zeroable};

use super::edges::Edges;
use super::islands::Same;
use super::surface::Segment;
use super::survey::Survey;
use super::{CUT, Draft, main_axis};
use crate::triangulate::{self, Loop, Sink};

/// Set on a link that follows an edge of the cell.
const STRETCH: u32 = 1 << 31;

/// A connected part of a cap.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Patch {
    pub face: u32,
    /// Its place among the face's patches, the same in both cells.
    pub number: u32,
}

/// The most that the caps of a cell can come to.
pub struct Size {
    pub triangles: usize,
    pub patches: usize,
}

impl Size {
    pub fn new(survey: &Survey<'_>, corner_vertices: usize) -> Self {
        // A corner's vertex is in three caps, and a crossing in one besides that of its segment.
        let edges = corner_vertices
            .saturating_mul(3)
            .saturating_add((survey.segment_count + survey.crossings) as usize);
        // A hole has three segments or more, and its bridge adds two triangles.
        let bridges: u32 = survey.segments.iter().map(|segments| segments / 3).sum();
        Self { triangles: edges.saturating_add(2 * bridges as usize), patches: edges / 3 }
    }
}

pub struct Caps<'a> {
    pub edges: Edges<'a>,
    pub segments: &'a [Segment],
    pub segment_ends: &'a [u32],
}

/// Takes one face's triangles, in the lower cell's direction.
struct Writer<'a, 'b> {
    triangles: &'a mut Stack<'b, [u32; 3]>,
    sources: &'a mut Stack<'b, u32>,
    patches: &'a mut Stack<'b, Patch>,
    next: Patch,
    is_higher: bool,
}

impl Sink for Writer<'_, '_> {
    #[inline(always)]
    fn begin_patch(&mut self) -> Result<(), Full> {
        self.patches.push(self.next)?;
        self.next.number += 1;
        Ok(())
    }

    #[inline(always)]
    fn triangle(&mut self, [a, b, c]: [u32; 3]) -> Result<(), Full> {
        self.triangles.push(if self.is_higher { [a, c, b] } else { [a, b, c] })?;
        self.sources.push(CUT | (self.patches.count() - 1))
    }
}

impl Caps<'_> {
    pub fn close<'b>(
        &self,
        draft: &mut Draft<'b>,
        patches: &mut Stack<'b, Patch>,
        same: &mut Same<'_>,
        arena: &mut Arena<'_>,
    ) -> Result<(), Full> {
        let (shape, points) = (self.edges.shape, &*draft.points);
        let links = arena.filled(points.len(), NONE)?;
        let mut open = arena.stack(self.edges.most_layers())?;
        let mut start = 0;
        for ((bisector, &end), face) in shape.faces.iter().zip(self.segment_ends).zip(0..) {
            let segments = self.segments.get(start..end as usize).unwrap_or_default();
            start = end as usize;
            if segments.is_empty() && self.edges.windings.at(bisector.first_side / 3) == 0 {
                continue;
            }
            let is_higher = shape.site > bisector.neighbour;
            let (triangles, sources) = (&mut draft.triangles, &mut draft.sources);
            let mut writer =
                Writer { triangles, sources, patches, next: Patch { face, number: 0 }, is_higher };
            let sides = || shape.ring(bisector.first_side);
            let lowest = sides().min_by_key(|side| shape.corners.at(side / 3)).unwrap_or_default();
            if segments.is_empty() {
                arena.scope(|arena| {
                    self.fill_whole_face(lowest, points, same, &mut writer, arena)
                })?;
                continue;
            }

            segments.iter().for_each(|&[from, to]| links.set(from, to));
            for side in sides() {
                self.edges.stretches(side, &mut open, |from, to| links.set(from, to | STRETCH))?;
            }
            let starts = segments.iter().map(|&[from, to]| if is_higher { to } else { from });
            let layers = self.edges.layers(lowest / 3);
            arena.scope(|arena| {
                let mut loops = arena.stack(segments.len() + layers.len())?;
                let chain = arena.collect(|chain| {
                    for first in starts.chain(layers) {
                        if links.at(first) != NONE {
                            let start = chain.len();
                            let may_be_hole = trace(first, links, chain)?;
                            if tidy(chain, start, is_higher, points, same) {
                                loops.push(Loop::new(chain.count(), may_be_hole))?;
                            }
                        }
                    }
                    Ok::<(), Full>(())
                })?;
                let axis = main_axis(bisector.normal);
                let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
                let (u, v) =
                    if ({ bisector.normal }.at(axis) < 0) == is_higher { (u, v) } else { (v, u) };
                let project = |vertex| [points.at(vertex).at(u), points.at(vertex).at(v)];
                triangulate::fill(chain, &mut loops, project, &mut writer, arena)
            })?;
        }
        Ok(())
    }

    /// A face that no triangle touches is convex, in each layer that holds it.
    fn fill_whole_face(
        &self,
        lowest: u32,
        points: &[Point],
        same: &mut Same<'_>,
        writer: &mut Writer<'_, '_>,
        arena: &mut Arena<'_>,
    ) -> Result<(), Full> {
        let winding = self.edges.windings.at(lowest / 3);
        arena.collect(|chain| {
            for layer in 0..winding.unsigned_abs() {
                chain.truncate(0);
                for side in self.edges.shape.ring(lowest) {
                    chain.push(self.edges.first_layers.at(side / 3) + layer)?;
                }
                if tidy(chain, 0, writer.is_higher != (winding < 0), points, same) {
                    triangulate::fan(chain, writer)?;
                }
            }
            Ok::<(), Full>(())
        })?;
        Ok(())
    }
}

/// Appends the loop through `first`, and clears its links. Tells whether it is all segments, as a
/// hole is.
fn trace(first: u32, links: &mut [u32], chain: &mut Stack<'_, u32>) -> Result<bool, Full> {
    let (mut vertex, mut kinds) = (first, 0);
    while let Some(link) = links.get_mut(vertex as usize).filter(|link| **link != NONE) {
        chain.push(vertex)?;
        kinds |= *link;
        vertex = core::mem::replace(link, NONE) & !STRETCH;
    }
    debug_assert_eq!(vertex, first, "a cap's boundary is open");
    Ok(kinds & STRETCH == 0)
}

/// Turns the loop that stands from `start` on if asked, and merges the ends of its edges of no
/// length. Tells whether three vertices are left; if not, it goes.
#[inline(always)]
fn tidy(
    chain: &mut Stack<'_, u32>,
    start: usize,
    turn: bool,
    points: &[Point],
    same: &mut Same<'_>,
) -> bool {
    let Some([first, rest @ ..]) = chain.get_mut(start..) else { return false };
    if turn {
        rest.reverse();
    }
    let (mut last, mut kept) = (*first, 0);
    for index in 0..rest.count() {
        let vertex = rest.at(index);
        if !same.merges(last, vertex, points) {
            rest.set(kept, vertex);
            (last, kept) = (vertex, kept + 1);
        }
    }
    if kept > 0 && same.merges(last, *first, points) {
        kept -= 1;
    }
    chain.truncate(if kept >= 2 { start + 1 + kept as usize } else { start });
    kept >= 2
}
