//! Makes the vertices and outer triangles of a cell's mesh from the survey's names.
//!
//! A vertex is its exact rational point rounded half up, so every cell that has it gets the same.

use core::hint::select_unpredictable;

use brisance_arena::le::U32;
use brisance_arena::sets::members;
use brisance_arena::{Arena, Full, Map, NONE, Slots, Stack, sort};
use brisance_math::exact::{self, Point};
use brisance_math::{meet, ratio};
use brisance_voronoi::{Bisector, Polyhedron};

use super::Draft;
use super::edges::Crossing;
use super::own::OwnVertices;
use super::polygon::{after, values, weights};
use super::survey::{CLIPPED, ClipVertex, Survey, Trimmed};
use crate::plan::Plan;
use crate::solid::format::FIRST_USE;

/// An edge of a cap that lies on the solid's surface, as its first and last vertex.
pub type Segment = [u32; 2];

/// Fills `segments` face by face, and leaves in `survey.segments` where each face's end.
/// `table` is that of [`OwnVertices::new`].
#[inline(never)]
pub fn build(
    plan: &Plan<'_>,
    shape: &Polyhedron<'_>,
    survey: &mut Survey<'_>,
    draft: &mut Draft<'_>,
    (segments, crossings): (&mut [Segment], &mut [Crossing]),
    table: &mut [u8],
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    sort::counts_to_starts(survey.segments);
    let points = draft.points.grow(draft.outer_vertices as usize)?;
    let (own, made) = points.split_at_mut_checked(survey.own_vertices as usize).ok_or(Full)?;
    let mut builder = SurfaceBuilder {
        plan,
        shape,
        own: OwnVertices::new(own, table, arena)?,
        on_edges: Map::new(arena, survey.edge_points)?,
        made,
        first_made: survey.own_vertices,
        next_made: survey.own_vertices,
        triangles: draft.triangles.grow(draft.outer_triangles)?,
        sources: draft.sources,
        triangle_count: 0,
        crossings: Stack::new(crossings),
        segments,
        segment_ends: survey.segments,
    };
    let mut records = survey.records;
    while let &[record, word, ref rest @ ..] = records {
        records = rest;
        if record & CLIPPED == 0 {
            builder.whole(record, word).ok_or(Full)?;
        } else if let Some(trimmed) = Trimmed::unpack(word) {
            builder.trimmed(record & !CLIPPED, trimmed);
        } else {
            let names;
            (names, records) = rest.split_at_checked(word as usize).unwrap_or_default();
            builder.polygon(record & !CLIPPED, names)?;
        }
    }
    builder.own.place(plan);
    Ok(())
}

/// The survey has counted all that it writes.
struct SurfaceBuilder<'a, 'b> {
    plan: &'a Plan<'a>,
    shape: &'a Polyhedron<'a>,
    own: OwnVertices<'a, 'b>,
    on_edges: Map<'b>,
    /// The points on edges and the crossings, which are numbered after the solid's own.
    made: &'a mut [Point],
    first_made: u32,
    next_made: u32,
    triangles: &'a mut [[u32; 3]],
    sources: &'a mut [u32],
    triangle_count: u32,
    crossings: Stack<'a, Crossing>,
    segments: &'a mut [Segment],
    segment_ends: &'a mut [u32],
}

impl SurfaceBuilder<'_, '_> {
    #[inline(always)]
    fn whole(&mut self, first: u32, end: u32) -> Option<()> {
        let stored = self.plan.solid.sections.corners.get(first as usize..end as usize)?;
        let triangles = self.triangles.get_mut(self.triangle_count as usize..)?;
        let sources = self.sources.get_mut(self.triangle_count as usize..)?;
        self.own.of_triangles(stored, triangles);
        sources.iter_mut().zip(first..end).for_each(|(source, triangle)| *source = triangle);
        self.triangle_count += stored.count();
        Some(())
    }

    #[cfg_attr(not(small), inline(always))]
    #[cfg_attr(small, inline(never))]
    fn own(&mut self, corner: U32) -> u32 {
        self.own.at(corner)
    }

    #[inline(always)]
    fn add_triangle(&mut self, corners: [u32; 3], source: u32) {
        self.triangles.set(self.triangle_count, corners);
        self.sources.set(self.triangle_count, source);
        self.triangle_count += 1;
    }

    #[inline(never)]
    fn trimmed(&mut self, triangle: u32, Trimmed { face, leaving, entering }: Trimmed) {
        let stored = self.plan.solid.sections.corners.at(triangle);
        let (first, last) = (after(entering), leaving);
        let (apex, end) =
            (self.entering(triangle, entering), self.leaving(triangle, leaving, face));
        self.add_segment(face, end, apex);
        if first == last {
            let only = self.own(stored.at(last));
            return self.add_triangle([apex, only, end], triangle);
        }
        // In the order of the triangle's corners, which is that of their first uses.
        let (lower, higher) =
            (self.own(stored.at(first.min(last))), self.own(stored.at(first.max(last))));
        let (first, last) = if first < last { (lower, higher) } else { (higher, lower) };
        self.add_triangle([apex, first, last], triangle);
        self.add_triangle([apex, last, end], triangle);
    }

    /// Fans a clipped triangle from its lowest name, and notes its edges on the cell's faces.
    #[inline(never)]
    fn polygon(&mut self, triangle: u32, names: &[u32]) -> Result<(), Full> {
        let (mut first, mut last, mut last_face) = (0, 0, NONE);
        let mut own = [0; 3];
        // In the order of the triangle's corners, which is that of their first uses.
        let (mut inside, mut least, mut place) = (0, NONE, 0);
        for (index, &name) in names.iter().enumerate() {
            if let ClipVertex::Corner(corner) = ClipVertex::unpack(name) {
                inside |= 1 << corner;
            }
            (least, place) = select_unpredictable(name < least, (name, index), (least, place));
        }
        for corner in members(inside) {
            own.set(corner, self.own(self.plan.solid.sections.corners.at(triangle).at(corner)));
        }
        for index in 0..names.len() {
            let name = names.at(place as u32);
            place = select_unpredictable(place + 1 < names.len(), place + 1, 0);
            let (vertex, face) = match ClipVertex::unpack(name) {
                ClipVertex::Corner(corner) => (own.at(corner), NONE),
                ClipVertex::Edge { edge, face, leaves: true } => {
                    (self.leaving(triangle, edge, face), face)
                }
                ClipVertex::Edge { edge, .. } => (self.entering(triangle, edge), NONE),
                ClipVertex::Crossing { side } => self.crossing(triangle, side)?,
            };
            match index {
                0 => first = vertex,
                1 => {}
                _ => self.add_triangle([first, last, vertex], triangle),
            }
            self.add_segment(last_face, last, vertex);
            (last, last_face) = (vertex, face);
        }
        self.add_segment(last_face, last, first);
        Ok(())
    }

    /// Notes a polygon's edge if it lies on a face. The cap runs against it.
    #[inline(always)]
    fn add_segment(&mut self, face: u32, from: u32, to: u32) {
        if let Some(end) = self.segment_ends.get_mut(face as usize) {
            self.segments.set(*end, [to, from]);
            *end += 1;
        }
    }

    /// The vertex at which an edge leaves the cell. That happens once to a convex cell, so the
    /// direction that leaves names the point.
    #[cfg_attr(not(small), inline(always))]
    #[cfg_attr(small, inline(never))]
    fn on_edge(&mut self, edge: u32) -> u32 {
        let index = self.on_edges.get_or_insert(edge, self.next_made);
        self.next_made += u32::from(index == self.next_made);
        index
    }

    /// The vertex at which a triangle's edge comes into the cell. The triangle beyond places it.
    #[inline(always)]
    fn entering(&mut self, triangle: u32, edge: u32) -> u32 {
        self.on_edge(
            self.plan.solid.sections.opposites.as_flattened().at(3 * triangle + edge).get(),
        )
    }

    /// The vertex at which a triangle's edge leaves the cell through `face`.
    #[cfg_attr(not(small), inline(always))]
    #[cfg_attr(small, inline(never))]
    fn leaving(&mut self, triangle: u32, edge: u32, face: u32) -> u32 {
        let (plan, index) = (self.plan, self.on_edge(4 * triangle + edge));
        let corners = plan.solid.sections.corners.as_flattened();
        let vertex = |corner: u32| corners.at(3 * triangle + corner).get() & !FIRST_USE;
        let (start, end) = (plan.point(vertex(edge)), plan.point(vertex(after(edge))));
        let Some(bisector) = self.shape.faces.get(face as usize) else { return index };
        let (inside, outside) = (bisector.value(start), bisector.value(end));
        self.made
            .set(index - self.first_made, ratio::between(start, end, -inside, outside - inside));
        index
    }

    /// The vertex at which a triangle's polygon turns from the face of `side` to the other face of
    /// that edge, and that other face.
    #[inline(never)]
    fn crossing(&mut self, triangle: u32, side: u32) -> Result<(u32, u32), Full> {
        let (shape, corners) = (self.shape, self.plan.points(triangle));
        let (face, other) = (shape.face(side), shape.face(shape.twin(side)));
        let (first, second) = (shape.faces.get(face as usize), shape.faces.get(other as usize));
        let (Some(first), Some(second)) = (first, second) else { return Ok((0, NONE)) };
        let estimate = estimate_crossing(&corners, first, second);
        debug_assert!(estimate.is_none_or(|it| it == exact_crossing(&corners, first, second)));
        let [x, y, z] = estimate.unwrap_or_else(|| exact_crossing(&corners, first, second));
        let (vertex, origin) = (self.next_made, corners[0]);
        let point = [origin[0] + x, origin[1] + y, origin[2] + z];
        let direction = exact::cross(first.normal, second.normal);
        self.crossings.push(Crossing::new(shape, side, direction, vertex, point))?;
        self.made.set(vertex - self.first_made, point);
        self.next_made += 1;
        Ok((vertex, other))
    }
}

/// The way from a triangle's first corner to where it meets two bisectors, rounded.
#[inline(never)]
fn exact_crossing(corners: &[Point; 3], first: &Bisector, second: &Bisector) -> Point {
    // None is negative, and they sum to under 2^100, so the numerators are under 2^125.
    let weights = weights(values(first, corners), values(second, corners));
    let mut numerators = [0; 3];
    for (weight, &corner) in weights.iter().zip(corners).skip(1) {
        for (sum, along) in numerators.iter_mut().zip(exact::difference(corner, corners[0])) {
            *sum += ratio::times(*weight, along);
        }
    }
    ratio::round(numerators, weights[0] + weights[1] + weights[2])
}

/// The same, if floats leave no doubt of it.
#[cfg_attr(not(small), inline(always))]
#[cfg_attr(small, inline(never))]
fn estimate_crossing(corners: &[Point; 3], first: &Bisector, second: &Bisector) -> Option<Point> {
    exact::HAS_FPU.then_some(())?;
    let (normal, levels) =
        (exact::normal(*corners), [first.value(corners[0]), second.value(corners[0])]);
    let normals = [
        meet::long_direction(normal),
        meet::direction(first.normal),
        meet::direction(second.normal),
    ];
    meet::rounded(normals, [0, levels[0], levels[1]], |offset| {
        let height = exact::triple(normal, offset);
        (height.unsigned_abs() < 1 << 62).then_some(())?;
        let (to_first, to_second) =
            (exact::dot(first.normal, offset), exact::dot(second.normal, offset));
        Some([height as i64, to_first + levels[0], to_second + levels[1]])
    })
}
