//! Where the facets cross the solid's surface. Each pair of triangles that cross gives a segment,
//! and each end of that is where an edge of one passes through the other.

use brisance_arena::{Arena, Full, Slots, Stack, sort};
use brisance_math::exact::Point;
use bytemuck::{Pod, Zeroable};

use super::border::Border;
use super::predicates::Triangle;
use crate::Solid;
use crate::solid::tree::{self, Bounds};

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
    /// The indices of those, in the order of their triangles.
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
        let segments = arena.collect(|segments| {
            (0..border.quads.count()).try_for_each(|quad| cross_quad(solid, border, quad, segments))
        })?;
        let ends = arena.scope(|arena| number_ends(solid, border, segments, arena))?;
        let by_triangle = arena.take::<u32>(segments.len())?;
        by_triangle.iter_mut().zip(0..).for_each(|(slot, index)| *slot = index);
        sort::by_key(by_triangle, |&index| (segments.at(index).triangle, index));
        Ok(Self { segments, by_triangle, ends })
    }

    pub fn of_facet(&self, facet: u32) -> impl ExactSizeIterator<Item = Segment> + Clone {
        let start = self.segments.partition_point(|segment| segment.facet < facet);
        let rest = self.segments.iter().skip(start);
        let count = rest.clone().take_while(|segment| segment.facet == facet).count();
        rest.take(count).copied()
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
            let end = border.quad(segment.facet).is_turned.min(1);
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

fn cross_quad(
    solid: &Solid<'_>,
    border: &Border<'_>,
    quad: u32,
    segments: &mut Stack<'_, Segment>,
) -> Result<(), Full> {
    let (facets, first) = (border.quads.at(quad).facets(quad), segments.len());
    let corners = facets.clone().flat_map(|facet| border.vertices(facet));
    let bounds = tree::around(corners.map(|vertex| border.points.at(vertex)));
    let mut search = solid.search(1);
    let cull = |other: Bounds, open| tree::overlap(other, bounds).then_some(open);
    while let Some((run, _)) = search.next(&cull) {
        for triangle in run {
            let points = solid.points(triangle);
            if !tree::overlap(tree::around(points), bounds) {
                continue;
            }
            let surface = Triangle::of_solid(points);
            for facet in facets.clone() {
                if let Some(edges) = cross(&border.triangle(facet), &surface) {
                    segments.push(Segment { facet, triangle, edges, ends: [0; 2] })?;
                }
            }
        }
    }
    sort::by_key(segments.get_mut(first..).unwrap_or_default(), |it| (it.facet, it.triangle));
    Ok(())
}

/// The edges on which the segment of two triangles starts and ends, if they cross.
fn cross(facet: &Triangle, surface: &Triangle) -> Option<[u16; 2]> {
    let behind_facet = surface.points.map(|point| facet.is_behind(point));
    if behind_facet == [true; 3] || behind_facet == [false; 3] {
        return None;
    }
    let in_solid = facet.points.map(|point| surface.is_behind(point));
    // With no area it is never pierced, but its edges may still pierce the facet.
    if in_solid == [true; 3] || in_solid == [false; 3] && surface.normal != [0; 3] {
        return None;
    }
    let mut edges = [None; 2];
    for edge in 0..2 * SOLID_EDGES {
        let is_facets = edge < SOLID_EDGES;
        let (own, other, sides) =
            if is_facets { (facet, surface, in_solid) } else { (surface, facet, behind_facet) };
        let ([from, to], [is_behind, will_be]) = (ends_of(edge, own.points), ends_of(edge, sides));
        if is_behind != will_be && other.is_pierced_by(from, to) {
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
