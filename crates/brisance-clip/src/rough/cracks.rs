//! Where the facets cross the solid's surface. Each pair of triangles that cross gives a segment,
//! and each end of that is where an edge of one passes through the other.

use core::ops::Range;

use brisance_arena::{Arena, Full, Slots, Stack, sort};
use brisance_math::exact::Point;
use bytemuck::{Pod, Zeroable};

use super::border::Border;
use super::predicates::Triangle;
use crate::Solid;
use crate::solid::tree::{self, Meeting};

/// Edges 0 to 2 leave the facet's corners, and from this one on the solid's triangle's.
pub const SOLID_EDGES: u32 = 3;

/// It runs with the solid on its left, seen from the front of the facet.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Segment {
    pub facet: u32,
    pub triangle: u32,
    /// The edge that each end lies on.
    pub edges: [u16; 2],
    /// The number of each end, which it shares with the segments that meet it there.
    pub ends: [u32; 2],
}

pub struct Cracks<'a> {
    /// In the order of their facets, and then of their triangles.
    pub segments: &'a [Segment],
    /// Where each quad's segments start.
    quad_starts: &'a [u32],
    /// The indices of the segments, in the order of their triangles.
    pub by_triangle: &'a [u32],
    /// How many different ends there are.
    pub ends: u32,
}

impl<'a> Cracks<'a> {
    #[inline(never)]
    pub fn new(
        solid: &Solid<'_>,
        border: &Border<'_>,
        arena: &mut Arena<'a>,
    ) -> Result<Self, Full> {
        let quad_starts = arena.filled(border.quads.len(), 0)?;
        let segments = arena.collect(|segments| {
            let mut first = 0;
            while let Some(rest @ [quad, ..]) = border.quads.get(first as usize..) {
                let count = rest.iter().take_while(|other| other.node == quad.node).count() as u32;
                cross_quads(solid, border, first..first + count, segments)?;
                first += count;
            }
            Ok(())
        })?;
        segments
            .iter()
            .for_each(|it: &Segment| quad_starts.update(it.facet / 4, |count| *count += 1));
        sort::counts_to_starts(quad_starts);
        let ends = arena.scope(|arena| number_ends(solid, border, segments, arena))?;
        let by_triangle = arena.take::<u32>(segments.len())?;
        by_triangle.iter_mut().zip(0..).for_each(|(slot, index)| *slot = index);
        sort::by_key(by_triangle, |&index| (segments.at(index).triangle, index));
        Ok(Self { segments, quad_starts, by_triangle, ends })
    }

    pub fn of_quad(&self, quad: u32) -> &'a [Segment] {
        let end =
            self.quad_starts.get(quad as usize + 1).map_or(self.segments.len(), |&it| it as usize);
        self.segments.get(self.quad_starts.at(quad) as usize..end).unwrap_or_default()
    }

    pub fn of_facet(&self, facet: u32) -> &'a [Segment] {
        let segments = self.of_quad(facet / 4);
        let start = |facet| segments.partition_point(|segment| segment.facet < facet);
        segments.get(start(facet)..start(facet + 1)).unwrap_or_default()
    }

    pub fn of_triangle(&self, triangle: u32) -> impl ExactSizeIterator<Item = Segment> + Clone {
        let segment = |index: &u32| self.segments.at(*index);
        let start = self.by_triangle.partition_point(|index| segment(index).triangle < triangle);
        let rest = self.by_triangle.iter().skip(start).map(segment);
        let count = rest.clone().take_while(|segment| segment.triangle == triangle).count();
        rest.take(count)
    }

    /// Writes each end's point at its number.
    #[inline(never)]
    pub fn place_ends(&self, solid: &Solid<'_>, border: &Border<'_>, points: &mut [Point]) {
        for segment in self.segments {
            // The cracks are closed loops, so each end begins a segment as the cell sees it.
            let end: u32 = border.quad(segment.facet).is_turned().into();
            let facet = border.triangle(segment.facet);
            let triangle = Triangle::of_solid(solid.points(segment.triangle));
            let edge = u32::from(segment.edges.at(end));
            let (own, other) =
                if edge < SOLID_EDGES { (facet, triangle) } else { (triangle, facet) };
            let [from, to] = ends_of(edge, own.points);
            points.set(segment.ends.at(end), other.crossing(from, to));
        }
    }
}

/// The two corners of a triangle's edge.
pub fn ends_of<T: Copy + Zeroable>(edge: u32, corners: [T; 3]) -> [T; 2] {
    [corners.at(edge % 3), corners.at((edge + 1) % 3)]
}

/// The quads are those of one node, and share a search of the solid.
fn cross_quads(
    solid: &Solid<'_>,
    border: &Border<'_>,
    quads: Range<u32>,
    segments: &mut Stack<'_, Segment>,
) -> Result<(), Full> {
    let (mut each, mut all, first) = ([tree::EMPTY; 6], tree::EMPTY, segments.len());
    for (bounds, quad) in each.iter_mut().zip(quads.clone()) {
        *bounds = border.bounds(quad);
        bounds.iter().for_each(|corner| tree::include(&mut all, corner));
    }
    let mut search = solid.search(1);
    let cull = Meeting::new(all);
    while let Some((run, _)) = search.next(&cull) {
        for triangle in run {
            let points = solid.points(triangle);
            let around = tree::around(points);
            if !tree::overlap(around, all) {
                continue;
            }
            let surface = Triangle::of_solid(points);
            for (quad, _) in quads.clone().zip(&each).filter(|(_, it)| tree::overlap(around, **it))
            {
                for facet in border.quads.at(quad).facets(quad) {
                    if let Some(edges) = cross(border.corners(facet), &surface) {
                        segments.push(Segment { facet, triangle, edges, ends: [0; 2] })?;
                    }
                }
            }
        }
    }
    sort::by_key(segments.get_mut(first..).unwrap_or_default(), |it| (it.facet, it.triangle));
    Ok(())
}

/// The edges on which the segment of two triangles starts and ends, if they cross.
fn cross(facet: [Point; 3], surface: &Triangle) -> Option<[u16; 2]> {
    let in_solid = surface.are_behind(facet);
    // With no area it is never pierced, but its edges may still pierce the facet.
    if in_solid == [true; 3] || in_solid == [false; 3] && surface.normal != [0; 3] {
        return None;
    }
    let facet = &Triangle::of_facet(facet);
    let behind_facet = facet.are_behind(surface.points);
    if behind_facet == [true; 3] || behind_facet == [false; 3] {
        return None;
    }
    let mut edges = [None; 2];
    for edge in 0..2 * SOLID_EDGES {
        let is_facets = edge < SOLID_EDGES;
        let (own, other, sides) =
            if is_facets { (facet, surface, in_solid) } else { (surface, facet, behind_facet) };
        let ([from, to], [is_behind, will_be]) = (ends_of(edge, own.points), ends_of(edge, sides));
        if is_behind != will_be && other.is_pierced_by([from, to], will_be) {
            // It ends where the facet's edge enters the solid, or the solid's comes out in front.
            edges.set(u32::from(will_be == is_facets), core::num::NonZero::new(edge + 1));
        }
    }
    let [start, end] = edges.map(|edge| edge.map(|edge| edge.get() as u16 - 1));
    Some([start?, end?])
}

/// Gives one number to the ends that name the same edge and triangle, and counts the numbers.
#[inline(never)]
fn number_ends(
    solid: &Solid<'_>,
    border: &Border<'_>,
    segments: &mut [Segment],
    arena: &mut Arena<'_>,
) -> Result<u32, Full> {
    let names = arena.take::<[u32; 4]>(2 * segments.len())?;
    for (name, index) in names.iter_mut().zip(0..) {
        let Segment { facet, triangle, edges, .. } = segments.at(index / 2);
        let edge = u32::from(edges.at(index % 2));
        let (vertices, pierced) = match edge {
            ..SOLID_EDGES => (border.vertices(facet), triangle),
            _ => (solid.vertices(triangle), !facet),
        };
        let [from, to] = ends_of(edge, vertices);
        *name = [pierced, from.min(to), from.max(to), index];
    }
    let key = |&[a, b, c, _]: &[u32; 4]| u128::from(a) << 64 | u128::from(b) << 32 | u128::from(c);
    sort::by_key(names, key);
    let mut count = 0;
    for run in sort::runs(names, key) {
        for &[.., index] in run.iter() {
            segments.update(index / 2, |segment| segment.ends.set(index % 2, count));
        }
        count += 1;
    }
    Ok(count)
}
