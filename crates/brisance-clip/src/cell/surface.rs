//! Makes the vertices and outer triangles of a cell's mesh from the survey's names.
//!
//! A vertex is its exact rational point rounded half up, so every cell that has it gets the same.

use brisance_arena::{Arena, Full, Map, NONE, Slots, Stack, sort};
use brisance_math::{exact, ratio};
use brisance_voronoi::Polyhedron;

use super::Draft;
use super::edges::Crossing;
use super::polygon::{after, values, weights};
use super::survey::{CLIPPED, ClipVertex, Survey, Trimmed};
use crate::plan::Plan;

/// Tells the keys of points on edges from those of the solid's vertices.
const ON_EDGE: u32 = 1 << 31;

/// An edge of a cap that lies on the solid's surface, as its first and last vertex.
pub type Segment = [u32; 2];

/// Fills `segments` face by face, and leaves in `survey.segments` where each face's end.
#[inline(never)]
pub fn build(
    plan: &Plan<'_>,
    shape: &Polyhedron<'_>,
    survey: &mut Survey<'_>,
    draft: &mut Draft<'_>,
    segments: &mut [Segment],
    crossings: &mut [Crossing],
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    sort::counts_to_starts(survey.segments);
    let known = Map::new(arena, survey.shared_vertices)?;
    let mut builder = SurfaceBuilder {
        plan,
        shape,
        draft,
        known,
        crossings: Stack::new(crossings),
        segments,
        segment_ends: survey.segments,
    };
    let mut records = survey.records;
    while let [record, rest @ ..] = records {
        if record & CLIPPED == 0 {
            let mut corners = plan.solid.vertices(*record);
            for corner in &mut corners {
                *corner = builder.own(*corner)?;
            }
            builder.draft.add_triangle(corners, *record)?;
            records = rest;
        } else if let [word, rest @ ..] = rest
            && let Some(trimmed) = Trimmed::unpack(*word)
        {
            builder.trimmed(record & !CLIPPED, trimmed)?;
            records = rest;
        } else {
            let parts =
                rest.split_first().and_then(|(&count, rest)| rest.split_at_checked(count as usize));
            let (names, rest) = parts.unwrap_or_default();
            builder.polygon(record & !CLIPPED, names)?;
            records = rest;
        }
    }
    Ok(())
}

struct SurfaceBuilder<'a, 'b, 'c> {
    plan: &'a Plan<'a>,
    shape: &'a Polyhedron<'a>,
    draft: &'a mut Draft<'b>,
    known: Map<'c>,
    crossings: Stack<'a, Crossing>,
    segments: &'a mut [Segment],
    segment_ends: &'a mut [u32],
}

impl SurfaceBuilder<'_, '_, '_> {
    /// The cell's copy of one of the solid's vertices.
    #[cfg_attr(not(small), inline(always))]
    fn own(&mut self, vertex: u32) -> Result<u32, Full> {
        let fresh = self.draft.points.count();
        let index = self.known.get_or_insert(vertex, fresh);
        self.draft.points.push_if(index == fresh, || self.plan.point(vertex))?;
        Ok(index)
    }

    #[inline(never)]
    fn trimmed(
        &mut self,
        triangle: u32,
        Trimmed { face, leaving, entering }: Trimmed,
    ) -> Result<(), Full> {
        let vertices = self.plan.solid.vertices(triangle);
        let (first, last) = (vertices.at(after(entering)), vertices.at(leaving % 3));
        let apex = self.on_edge(triangle, entering, face, false)?;
        let (first, last) = (self.own(first)?, self.own(last)?);
        let end = self.on_edge(triangle, leaving, face, true)?;
        if first != last {
            self.draft.add_triangle([apex, first, last], triangle)?;
        }
        self.add_segment(face, end, apex);
        self.draft.add_triangle([apex, last, end], triangle)
    }

    /// Fans a clipped triangle, and notes its edges on the cell's faces.
    #[inline(never)]
    fn polygon(&mut self, triangle: u32, names: &[u32]) -> Result<(), Full> {
        let (mut first, mut last, mut last_face) = (0, 0, NONE);
        let vertices = self.plan.solid.vertices(triangle);
        for (index, &name) in names.iter().enumerate() {
            let (vertex, face) = match ClipVertex::unpack(name) {
                ClipVertex::Corner(corner) => (self.own(vertices.at(corner))?, NONE),
                ClipVertex::Edge { edge, face, leaves } => {
                    (self.on_edge(triangle, edge, face, leaves)?, if leaves { face } else { NONE })
                }
                ClipVertex::Crossing { side } => self.crossing(triangle, side)?,
            };
            match index {
                0 => first = vertex,
                1 => {}
                _ => self.draft.add_triangle([first, last, vertex], triangle)?,
            }
            self.add_segment(last_face, last, vertex);
            (last, last_face) = (vertex, face);
        }
        self.add_segment(last_face, last, first);
        Ok(())
    }

    /// Notes a polygon's edge if it lies on a face. The cap runs against it.
    fn add_segment(&mut self, face: u32, from: u32, to: u32) {
        if let Some(end) = self.segment_ends.get_mut(face as usize) {
            self.segments.set(*end, [to, from]);
            *end += 1;
        }
    }

    /// The vertex at which a triangle's edge `leaves` the cell through `face`, or comes into it.
    #[cfg_attr(not(small), inline(always))]
    fn on_edge(&mut self, triangle: u32, edge: u32, face: u32, leaves: bool) -> Result<u32, Full> {
        // An edge leaves a convex cell once, so the direction that leaves names the point.
        let opposites = self.plan.solid.sections.opposites.as_flattened();
        let key =
            if leaves { 4 * triangle + edge } else { opposites.at(3 * triangle + edge).get() };
        let fresh = self.draft.points.count();
        let index = self.known.get_or_insert(key | ON_EDGE, fresh);
        if index == fresh {
            let (vertices, bisector) =
                (self.plan.solid.vertices(triangle), self.shape.faces.at(face));
            let (start, end) = (vertices.at(edge % 3), vertices.at(after(edge)));
            let (start, end) = (self.plan.point(start), self.plan.point(end));
            let (before, after) = (bisector.value(start).abs(), bisector.value(end).abs());
            self.draft.points.push(ratio::between(start, end, before, before + after))?;
        }
        Ok(index)
    }

    /// The vertex at which a triangle's polygon turns from the face of `side` to the other face of
    /// that edge, and that other face.
    #[inline(never)]
    fn crossing(&mut self, triangle: u32, side: u32) -> Result<(u32, u32), Full> {
        let (shape, corners) = (self.shape, self.plan.points(triangle));
        let (face, other) = (shape.sides.at(side).face, shape.sides.at(shape.twin(side)).face);
        let (first, second) = (shape.faces.get(face as usize), shape.faces.get(other as usize));
        let (Some(first), Some(second)) = (first, second) else { return Ok((0, NONE)) };
        // None is negative, and they sum to under 2^100, so the numerators are under 2^125.
        let weights = weights(values(first, &corners), values(second, &corners));
        let (mut numerators, origin) = ([0; 3], corners[0]);
        for (weight, &corner) in weights.iter().zip(&corners).skip(1) {
            for (sum, along) in numerators.iter_mut().zip(exact::difference(corner, origin)) {
                *sum += ratio::times(*weight, along);
            }
        }
        let [x, y, z] = ratio::round(numerators, weights[0] + weights[1] + weights[2]);
        let (vertex, point) =
            (self.draft.points.count(), [origin[0] + x, origin[1] + y, origin[2] + z]);
        let direction = exact::cross(first.normal, second.normal);
        self.crossings.push(Crossing::new(shape, side, direction, vertex, point))?;
        self.draft.points.push(point)?;
        Ok((vertex, other))
    }
}
