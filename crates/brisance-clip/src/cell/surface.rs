//! Makes the vertices and outer triangles of a cell's mesh from the survey's names.
//!
//! A vertex is its exact rational point rounded half up, so every cell that has it gets the same.

use brisance_arena::{Arena, Full, Map, Slots, Stack, sort};
use brisance_math::exact::{self, Point};
use brisance_math::ratio;
use brisance_voronoi::internal::{Bisector, Polyhedron};

use super::Draft;
use super::edges::Crossing;
use super::polygon::{following, weights};
use super::survey::{CLIPPED, Name, Survey};
use crate::plan::Plan;

/// Tells the keys of points on edges from those of the solid's vertices.
const ON_EDGE: u32 = 1 << 31;

/// An edge of a cap that lies on the solid's surface, as its first and last vertex.
pub type Segment = [u32; 2];

/// Fills `segments` face by face, and leaves in `survey.segments` where each face's end.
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
    arena.scope(|arena| {
        let known = Map::new(arena, survey.shared_vertices)?;
        let mut maker = Maker { plan, shape, known, crossings: Stack::new(crossings) };
        let mut records = survey.records;
        while let [record, rest @ ..] = records {
            records = rest;
            if record & CLIPPED == 0 {
                let [a, b, c] = plan.solid.vertices(*record);
                let points = &mut draft.points;
                let corners = [maker.own(a, points)?, maker.own(b, points)?, maker.own(c, points)?];
                draft.add_triangle(corners, *record)?;
                continue;
            }
            let Some((names, rest)) =
                rest.split_first().and_then(|(&count, rest)| rest.split_at_checked(count as usize))
            else {
                break;
            };
            records = rest;
            let triangle = record & !CLIPPED;
            // The cap runs against the polygon.
            let mut add_segment = |face: Option<u32>, segment| {
                if let Some(face) = face {
                    segments.set(survey.segments.at(face), segment);
                    survey.segments.update(face, |end| *end += 1);
                }
            };
            let (mut first, mut last, mut last_face) = (0, 0, None);
            for (index, &name) in names.iter().enumerate() {
                let (vertex, face) =
                    maker.vertex(triangle, Name::unpack(name), &mut draft.points)?;
                match index {
                    0 => first = vertex,
                    1 => {}
                    _ => draft.add_triangle([first, last, vertex], triangle)?,
                }
                add_segment(last_face, [vertex, last]);
                (last, last_face) = (vertex, face);
            }
            add_segment(last_face, [first, last]);
        }
        Ok(())
    })
}

struct Maker<'a, 'b, 'c> {
    plan: &'a Plan<'a>,
    shape: &'a Polyhedron<'a>,
    known: Map<'b>,
    crossings: Stack<'c, Crossing>,
}

impl Maker<'_, '_, '_> {
    /// The cell's copy of one of the solid's vertices.
    #[inline(always)]
    fn own(&mut self, vertex: u32, points: &mut Stack<'_, Point>) -> Result<u32, Full> {
        let fresh = points.count();
        let index = self.known.get_or_insert(vertex, fresh);
        if index == fresh {
            points.push(self.plan.snap.point(self.plan.solid.sections.vertices.at(vertex)))?;
        }
        Ok(index)
    }

    /// The vertex, and the face that the polygon follows from there, if it follows one.
    #[inline(always)]
    fn vertex(
        &mut self,
        triangle: u32,
        name: Name,
        points: &mut Stack<'_, Point>,
    ) -> Result<(u32, Option<u32>), Full> {
        let (plan, shape, fresh) = (self.plan, self.shape, points.count());
        // An edge leaves a convex cell once, so the direction that leaves names the point.
        let (leaving, edge, face, follows) = match name {
            Name::Corner(corner) => {
                return Ok((self.own(plan.solid.vertices(triangle).at(corner), points)?, None));
            }
            Name::Entry { edge, face } => {
                (plan.solid.sections.opposites.at(triangle).at(edge).get(), edge, face, None)
            }
            Name::Exit { edge, face } => (4 * triangle + edge, edge, face, Some(face)),
            Name::Crossing { side } => {
                let (face, other) =
                    (shape.sides.at(side).face, shape.sides.at(shape.twin(side)).face);
                let point =
                    on_both(plan.points(triangle), &shape.faces.at(face), &shape.faces.at(other));
                self.crossings.push(Crossing::new(shape, side, fresh, point))?;
                points.push(point)?;
                return Ok((fresh, Some(other)));
            }
        };
        let index = self.known.get_or_insert(leaving | ON_EDGE, fresh);
        if index == fresh {
            let (vertices, bisector) = (plan.solid.vertices(triangle), shape.faces.at(face));
            let point =
                |corner| plan.snap.point(plan.solid.sections.vertices.at(vertices.at(corner)));
            let (start, end) = (point(edge), point(following(edge)));
            let (before, after) = (bisector.value(start).abs(), bisector.value(end).abs());
            points.push(ratio::between(start, end, before, before + after))?;
        }
        Ok((index, follows))
    }
}

/// The point of a triangle at which its polygon turns from one bisector to the other.
#[inline(never)]
fn on_both(corners: [Point; 3], first: &Bisector, second: &Bisector) -> Point {
    let [a, b, c] = corners;
    let values = |bisector: &Bisector| [bisector.value(a), bisector.value(b), bisector.value(c)];
    // None is negative, and they sum to under 2^100, so the numerators are under 2^125.
    let [at_a, at_b, at_c] = weights(values(first), values(second));
    let (to_b, to_c) = (exact::difference(b, a), exact::difference(c, a));
    let mut numerators = [0; 3];
    for ((numerator, to_b), to_c) in numerators.iter_mut().zip(to_b).zip(to_c) {
        *numerator = at_b * i128::from(to_b) + at_c * i128::from(to_c);
    }
    let [x, y, z] = ratio::round(numerators, at_a + at_b + at_c);
    [a[0] + x, a[1] + y, a[2] + z]
}
