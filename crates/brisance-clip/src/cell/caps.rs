//! Closes the cuts. A cap's boundary is the segments that triangles leave on a face, and the
//! stretches of that face's edges inside the solid.
//!
//! Both neighbours must get the same triangles, so the higher one works in the lower one's
//! direction, and both begin each loop at the same vertex: that of its first segment in the order
//! of the solid's triangles, or else that of its lowest tetrahedron.

use brisance_arena::{Arena, Full, NONE, Slots, Stack};
use brisance_voronoi::Bisector;
use bytemuck::{Pod, Zeroable};

use super::edges::Edges;
use super::surface::Segment;
use super::survey::Survey;
use super::{CUT, Draft, plane_axes};
use crate::triangulate::{Loops, Sink};

/// Set on a link that follows an edge of the cell.
const STRETCH: u32 = 1 << 31;

/// A connected part of a cap.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Patch {
    /// The face of a flat cell, or the neighbour of a rough one.
    pub face: u32,
    /// Its place among the face's patches, the same in both cells.
    pub number: u32,
}

/// The most triangles and patches that the caps of a cell can come to.
pub fn most(survey: &Survey<'_>, corner_vertices: usize) -> (usize, usize) {
    // A corner's vertex is in three caps, and a crossing in one besides that of its segment.
    let edges = corner_vertices
        .saturating_mul(3)
        .saturating_add((survey.segment_count + survey.crossings) as usize);
    // A hole has three segments or more, and its bridge adds two triangles.
    let has_holes = survey.segments.iter().filter(|&&segments| segments >= 3);
    let bridges: u32 = has_holes.map(|segments| segments / 3).sum();
    (edges.saturating_add(2 * bridges as usize), edges / 3)
}

/// Takes one face's triangles.
struct Writer<'a, 'b> {
    draft: &'a mut Draft<'b>,
    next: Patch,
    source: u32,
    /// The triangles before the face's first.
    earlier: usize,
    is_turned: bool,
}

impl Sink for Writer<'_, '_> {
    #[inline(always)]
    fn begin_patch(&mut self) -> Result<(), Full> {
        self.source = CUT | self.draft.patches.count();
        self.draft.patches.push(self.next)?;
        self.next.number += 1;
        Ok(())
    }

    fn restart(&mut self) {
        self.draft.triangles.truncate(self.earlier);
        self.draft.patches.truncate(self.draft.patches.len() - self.next.number as usize);
        self.next.number = 0;
    }

    #[inline(always)]
    fn triangle(&mut self, a: u32, b: u32, c: u32) -> Result<(), Full> {
        self.draft.add_triangle(if self.is_turned { [a, c, b] } else { [a, b, c] }, self.source)
    }
}

/// Caps every face. `segment_ends` tells where each face's segments end.
#[inline(never)]
pub fn close(
    edges: &Edges<'_>,
    segments: &[Segment],
    segment_ends: &[u32],
    own_vertices: u32,
    draft: &mut Draft<'_>,
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    let linked = if segments.is_empty() { 0 } else { draft.points.count() - own_vertices + 1 };
    let links = arena.filled(linked as usize, NONE)?;
    let mut tracer = Tracer { edges, links, own_vertices, open: arena.stack(edges.most_layers)? };
    let mut start = 0;
    for ((bisector, &end), face) in edges.shape.faces.iter().zip(segment_ends).zip(0..) {
        let segments = segments.get(start..end as usize).unwrap_or_default();
        start = end as usize;
        let writer = &mut Writer {
            earlier: draft.triangles.len(),
            draft,
            next: Patch { face, number: 0 },
            source: CUT,
            is_turned: false,
        };
        if segments.is_empty() {
            fill_whole_face(edges, bisector.first_side, writer)?;
        } else {
            arena.scope(|arena| tracer.fill_cut_face(bisector, segments, writer, arena))?;
        }
    }
    Ok(())
}

/// A face that no triangle touches is convex, and its fan is the same from either side.
#[cfg_attr(small, inline(never))]
fn fill_whole_face(edges: &Edges<'_>, first: u32, writer: &mut Writer<'_, '_>) -> Result<(), Full> {
    let (shape, winding) = (edges.shape, edges.windings.at(first / 4));
    writer.is_turned = winding < 0;
    for layer in 0..winding.unsigned_abs() {
        writer.begin_patch()?;
        let (vertex, second) =
            (|side: u32| edges.first_layers.at(side / 4) + layer, shape.next(first));
        let (apex, mut last, mut side) = (vertex(first), vertex(second), shape.next(second));
        while side != first {
            let next = vertex(side);
            writer.triangle(apex, last, next)?;
            (last, side) = (next, shape.next(side));
        }
    }
    Ok(())
}

struct Tracer<'a, 'b> {
    edges: &'a Edges<'a>,
    /// For each vertex on the face's loops, the next; otherwise [`NONE`]. The last place takes the
    /// links of sides that have no stretch, which is cheaper than a branch.
    links: &'b mut [u32],
    /// The solid's own vertices come first, and have no links.
    own_vertices: u32,
    open: Stack<'b, u32>,
}

impl Tracer<'_, '_> {
    #[inline(never)]
    fn fill_cut_face(
        &mut self,
        bisector: &Bisector,
        segments: &[Segment],
        writer: &mut Writer<'_, '_>,
        arena: &mut Arena<'_>,
    ) -> Result<(), Full> {
        let (edges, links, own) = (self.edges, &mut *self.links, self.own_vertices);
        let (is_higher, mut count) = (edges.shape.site > bisector.neighbour, segments.len());
        let link = move |links: &mut [u32], ends: &Segment, kind: u32| {
            let (from, to) = (ends[usize::from(is_higher)], ends[usize::from(!is_higher)]);
            let place = (from.wrapping_sub(own) as usize).min(links.len().wrapping_sub(1));
            links.get_mut(place).into_iter().for_each(|next| *next = to | kind);
        };
        segments.iter().for_each(|segment| link(links, segment, 0));
        for side in edges.shape.ring(bisector.first_side) {
            if let Some(stretch) = edges.only_stretch(side) {
                link(links, &stretch, STRETCH);
                count += usize::from(stretch[0] != NONE);
            } else {
                count += edges.stretches(side, &mut self.open, |it| link(links, &it, STRETCH))?;
            }
        }

        let [u, v] = plane_axes(bisector.normal);
        let (u, v) = if is_higher { (v.min(2), u.min(2)) } else { (u.min(2), v.min(2)) };
        let (mut loops, mut traced) = (Loops::new(count, segments.len() / 3, arena)?, 0);
        let starts = segments.iter().map(|&segment| segment[usize::from(is_higher)]);
        for first in starts.chain(self.edges.layers(bisector.first_side / 4)) {
            let (mut vertex, mut kinds, mut apex) = (first, 0, 0);
            while let Some(link) =
                links.get_mut((vertex - own) as usize).filter(|link| **link != NONE)
            {
                let point = writer.draft.points.get(vertex as usize).ok_or(Full)?;
                loops.add_vertex(vertex, [point.at(u), point.at(v)])?;
                // The apex is where the first stretch ends: a corner of the cell, if the loop has one.
                apex += u32::from(kinds & STRETCH == 0);
                (kinds, traced) = (kinds | *link, traced + 1);
                vertex = core::mem::replace(link, NONE) & !STRETCH;
            }
            debug_assert_eq!(vertex, first, "a cap's boundary is open");
            // A hole cannot reach the face's edge.
            loops.close(kinds & STRETCH == 0, apex)?;
            if traced == count {
                break;
            }
        }
        writer.is_turned = is_higher;
        loops.fill(writer, arena)
    }
}
