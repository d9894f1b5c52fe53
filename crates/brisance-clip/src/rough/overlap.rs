//! The mesh of what the solid and a rough cell have in common.

use brisance_arena::{Arena, Full, NONE, Slots, sets, sort};
use brisance_math::Aabb;
use bytemuck::Zeroable;

use super::border::Border;
use super::cracks::{Cracks, SOLID_EDGES, Segment, ends_of};
use super::fill::{self, Crack, Face, Layers};
use super::lattice::{self, FINE, Lattice};
use super::predicates::Triangle;
use super::set::sorted_set;
use crate::Solid;
use crate::cell::{CUT, Draft, Islands};
use crate::solid::tree::{self, Meeting};

/// The draft's vertices are the cracks' ends, then the solid's, and then the border's.
pub struct Overlap<'a> {
    solid: &'a Solid<'a>,
    border: &'a Border<'a>,
    cracks: Cracks<'a>,
    /// The solid's triangles that are in the cell, wholly or in part.
    triangles: &'a [u32],
    /// Their vertices that are in it, sorted.
    vertices: &'a [u32],
    /// For each of the border's vertices.
    layers: &'a [Layers],
}

impl<'a> Overlap<'a> {
    #[inline(never)]
    pub fn new<'w: 'a>(
        solid: &'a Solid<'a>,
        lattice: &Lattice,
        border: &'a Border<'a>,
        arena: &mut Arena<'w>,
    ) -> Result<Self, Full> {
        let cracks = Cracks::new(solid, border, arena)?;
        let is_crossed = |triangle| cracks.of_triangle(triangle).len() > 0;
        let around = |&node| lattice.bounds(lattice::fine(node), FINE);
        let bounds = tree::around(border.nodes.iter().flat_map(around));
        let places = tree::around(border.nodes.iter().map(|&node| lattice::fine(node)));
        let [low, high] =
            tree::grown(places, 2 * FINE).map(|parts| lattice::float(parts) / FINE as f32);
        let is_near = |point| Aabb::new(low, high).contains(lattice.rough_place(point));
        let triangles = arena.collect(|triangles| {
            let mut search = solid.search(1);
            let cull = Meeting::new(bounds);
            while let Some((run, _)) = search.next(&cull) {
                for triangle in run {
                    let [first, ..] = solid.points(triangle);
                    let is_kept =
                        is_crossed(triangle) || is_near(first) && border.contains(lattice, first);
                    triangles.push_if(is_kept, || triangle)?;
                }
            }
            Ok(())
        })?;
        let vertices = sorted_set(arena, |vertices| {
            for &triangle in triangles.iter() {
                let is_whole = !is_crossed(triangle);
                for (vertex, point) in
                    solid.vertices(triangle).into_iter().zip(solid.points(triangle))
                {
                    vertices.add_if(vertex, || is_whole || border.contains(lattice, point))?;
                }
            }
            Ok(())
        })?;
        let layers = arena.take(border.points.len())?;
        let first = cracks.ends + vertices.count();
        arena.scope(|arena| wind(solid, border, &cracks, first, layers, arena))?;
        Ok(Self { solid, border, cracks, triangles, vertices, layers })
    }

    /// Makes the mesh, and notes in `islands` where it lies. A cut triangle's source is its
    /// neighbour, and those of one neighbour come together, in the order that it has them too.
    #[inline(never)]
    pub fn draft<'d>(
        &self,
        islands: &mut Islands,
        arena: &mut Arena<'d>,
    ) -> Result<Draft<'d>, Full> {
        let (solid, border, cracks) = (self.solid, self.border, &self.cracks);
        let outer_vertices = cracks.ends + self.vertices.count();
        let vertices = self.layers.last().map_or(outer_vertices, |last| last.vertices().end);
        let outer = self.triangles.iter().map(|&triangle| {
            fill::most(self.corners_of_triangle(triangle), cracks.of_triangle(triangle).len())
        });
        // A quad that no crack crosses is wholly in or out.
        let quads = arena.collect(|quads| {
            let mut all = border.quads.iter().zip(0..);
            all.try_for_each(|(quad, index)| {
                let is_inside = self.layers.at(quad.corners[0]).winding != 0;
                quads.push_if(is_inside || !cracks.of_quad(index).is_empty(), || {
                    let (node, axis) = quad.edge();
                    [quad.neighbour, 4 * node + axis, index]
                })
            })
        })?;
        sort::by_key(quads, |&[neighbour, edge, _]| u64::from(neighbour) << 32 | u64::from(edge));
        let facets = || quads.iter().flat_map(|&[.., quad]| border.quads.at(quad).facets(quad));
        let cut = facets()
            .map(|facet| fill::most(self.corners_of_facet(facet), cracks.of_facet(facet).len()));
        let triangles = outer.chain(cut).fold(0, usize::saturating_add);
        let mut draft = Draft::new([vertices as usize, triangles, 0], islands, arena)?;

        (0..cracks.ends).try_for_each(|_| draft.points.push([0; 3]))?;
        cracks.place_ends(solid, border, &mut draft.points);
        for &vertex in self.vertices {
            draft.points.push(solid.sections.vertices.at(vertex).point())?;
        }
        for (layers, &point) in self.layers.iter().zip(border.points) {
            layers.vertices().try_for_each(|_| draft.points.push(point))?;
        }
        arena.scope(|arena| {
            let links = arena.filled(draft.points.len(), NONE)?;
            for &triangle in self.triangles {
                self.fill_triangle(triangle, links, &mut draft, arena)?;
            }
            (draft.outer_vertices, draft.outer_triangles) = (outer_vertices, draft.triangles.len());
            facets().try_for_each(|facet| self.fill_facet(facet, links, &mut draft, arena))
        })?;
        Ok(draft)
    }

    fn corners_of_triangle(&self, triangle: u32) -> [Layers; 3] {
        self.solid.vertices(triangle).map(|vertex| match self.vertices.binary_search(&vertex) {
            Ok(index) => Layers { first: self.cracks.ends + index as u32, winding: 1 },
            Err(_) => Layers::zeroed(),
        })
    }

    fn corners_of_facet(&self, facet: u32) -> [Layers; 3] {
        self.border.vertices(facet).map(|vertex| self.layers.at(vertex))
    }

    #[inline(never)]
    fn fill_triangle(
        &self,
        triangle: u32,
        links: &mut [u32],
        draft: &mut Draft<'_>,
        arena: &mut Arena<'_>,
    ) -> Result<(), Full> {
        let face = Face {
            triangle: Triangle::of_solid(self.solid.points(triangle)),
            vertices: self.solid.vertices(triangle),
            corners: self.corners_of_triangle(triangle),
            other: &|facet| self.border.triangle(facet),
            source: triangle,
            is_turned: false,
        };
        let cracks = &mut self.cracks.of_triangle(triangle).map(|segment| {
            // It runs against the cut, which runs as the facet does unless that is turned.
            let start = u32::from(!self.border.quad(segment.facet).is_turned());
            let edge = |end| u32::from(segment.edges.at(end)).wrapping_sub(SOLID_EDGES);
            let ends = [start, 1 - start];
            Crack {
                ends: ends.map(|end| segment.ends.at(end)),
                edges: ends.map(edge),
                other: segment.facet,
            }
        });
        face.fill(cracks, links, draft, arena)
    }

    #[inline(never)]
    fn fill_facet(
        &self,
        facet: u32,
        links: &mut [u32],
        draft: &mut Draft<'_>,
        arena: &mut Arena<'_>,
    ) -> Result<(), Full> {
        let (quad, cracks) = (self.border.quad(facet), self.cracks.of_facet(facet));
        let face = Face {
            triangle: self.border.triangle(facet),
            vertices: self.border.vertices(facet),
            corners: self.corners_of_facet(facet),
            other: &|triangle| Triangle::of_solid(self.solid.points(triangle)),
            source: CUT | quad.neighbour,
            is_turned: quad.is_turned(),
        };
        let crack = |Segment { triangle, edges, ends, .. }| Crack {
            ends,
            edges: edges.map(u32::from),
            other: triangle,
        };
        face.fill(&mut cracks.iter().copied().map(crack), links, draft, arena)
    }
}

/// Finds how often the solid winds round each of the border's vertices, and numbers their layers
/// from `first`. One ray serves all that are joined by edges which no crack crosses.
#[inline(never)]
fn wind(
    solid: &Solid<'_>,
    border: &Border<'_>,
    cracks: &Cracks<'_>,
    mut first: u32,
    layers: &mut [Layers],
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    let parents = arena.take::<u32>(layers.len())?;
    sets::separate(parents);
    for (quad, index) in border.quads.iter().zip(0..) {
        for facet in quad.facets(index) {
            let [a, b, c] = border.vertices(facet);
            let edges = cracks.of_facet(facet).iter().flat_map(|segment| segment.edges);
            match edges.fold(0u32, |set, edge| set | 1 << (edge % 8)) {
                0 => sets::join_three(parents, a, b, c),
                crossed => {
                    for edge in sets::members(!crossed & 0b111) {
                        let [from, to] = ends_of(edge, [a, b, c]);
                        sets::join(parents, from, to);
                    }
                }
            }
        }
    }
    for ((&point, &parent), vertex) in border.points.iter().zip(parents.iter()).zip(0..) {
        let winding =
            if parent < vertex { layers.at(parent).winding } else { solid.winding(point) };
        layers.set(vertex, Layers { first, winding });
        first = first.saturating_add(winding.unsigned_abs());
    }
    Ok(())
}
