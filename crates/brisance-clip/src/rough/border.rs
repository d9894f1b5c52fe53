//! The facets between a cell's nodes and all others, by dual contouring.
//!
//! Each cube with several labels gets one vertex, and each edge with two labels a quad of the
//! vertices round it. Vertices of adjacent cubes see each other through the face between them, so
//! the tetrahedra of an edge and two neighbouring vertices tile space. A quad is split so that it
//! stays within its own four. So facets never cross, whatever the labels are.

use brisance_arena::sets::members;
use brisance_arena::{Arena, Full, NONE, Slots};
use brisance_math::Vec3;
use brisance_math::exact::{self, Point};
use bytemuck::{Pod, Zeroable};

use super::labels::{self, Labels};
use super::lattice::{self, FINE, Lattice, Node, STRIDES};
use super::predicates::Triangle;
use super::set::sorted_set;
use crate::solid::tree::{self, Bounds};

/// How many fine parts a vertex stays from the walls of its cube.
const MARGIN: i32 = 16;
/// Rounds in which a vertex is drawn to the bisectors. With none, the cell's edges are saw-toothed.
const ROUNDS: usize = 4;

/// The size of a memo that has a place for every hash of a cube.
pub const MEMO_BYTES: usize = 8 << 15;

/// The facets across one edge of the lattice. Both cells have them facing its higher node.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// The cell's own node, and which of those [`labels::beside`] it is the other.
    pub node: Node,
    way: u32,
    /// The cell on the other side.
    pub neighbour: u32,
    /// Anticlockwise, from an end of the diagonal.
    pub corners: [u32; 4],
    /// The middle of a fan where neither diagonal will do, or [`NONE`].
    centre: u32,
}

impl Quad {
    /// The numbers of its facets, given its own.
    pub fn facets(&self, index: u32) -> core::ops::Range<u32> {
        4 * index..4 * index + if self.centre == NONE { 2 } else { 4 }
    }

    /// Whether the cell's node is the higher, so that the facets face inwards.
    pub fn is_turned(&self) -> bool {
        self.way >= 3
    }

    /// Its lower node and its axis, which are the same in both cells.
    pub fn edge(&self) -> (Node, u32) {
        let axis = self.way % 3;
        (if self.is_turned() { self.node - STRIDES.at(axis) } else { self.node }, axis)
    }

    /// The cubes round its edge, anticlockwise.
    fn cubes(&self) -> [Node; 4] {
        let (node, axis) = self.edge();
        let (u, v) = (STRIDES.at((axis + 1) % 3), STRIDES.at((axis + 2) % 3));
        [node - u - v, node - v, node, node - u]
    }

    /// Picks the shorter diagonal that has the edge's ends on its two sides. Otherwise it gives the
    /// middle of the edge.
    fn split(&mut self, places: &[Point]) -> Option<Point> {
        let (node, axis) = self.edge();
        let lower = lattice::fine(node);
        // Both triangles have the lower node behind them, and the higher in front.
        let parts = |triangle: [u32; 3]| {
            let corners = triangle.map(|vertex| places.at(vertex));
            let normal = exact::normal(corners).map(|part| part as i32);
            let height = exact::dot(normal, exact::difference(lower, corners[0]));
            height < 0 && height + i64::from(normal.at(axis) * FINE) > 0
        };
        let length = |a, b| {
            let diagonal = exact::difference(places.at(a), places.at(b));
            exact::dot(diagonal, diagonal)
        };
        let [a, b, c, d] = self.corners;
        let (first, second) = ([a, b, c, d], [b, c, d, a]);
        let choices = if length(a, c) <= length(b, d) { [first, second] } else { [second, first] };
        match choices.into_iter().find(|&[a, b, c, d]| parts([a, b, c]) && parts([a, c, d])) {
            Some(corners) => self.corners = corners,
            None => {
                let mut middle = lower;
                middle.update(axis, |parts| *parts += FINE / 2);
                return Some(middle);
            }
        }
        None
    }
}

/// The part of a rough cell's surface that is near the solid.
pub struct Border<'a> {
    /// The cell's nodes, sorted.
    pub nodes: &'a [Node],
    /// In the order of their nodes and ways.
    pub quads: &'a [Quad],
    /// In the order of their cubes, and then the fans' centres: the same order in every cell.
    pub points: &'a [Point],
}

impl<'a> Border<'a> {
    #[inline(never)]
    pub fn new(
        lattice: &Lattice,
        labels: &mut Labels<'_>,
        (site, nodes): (u32, &'a [Node]),
        memo: &mut [u8],
        arena: &mut Arena<'a>,
    ) -> Result<Self, Full> {
        let quads = arena.collect(|quads| {
            for &node in nodes {
                for (other, way) in labels::beside(node).into_iter().zip(0..) {
                    let neighbour = labels.label(other);
                    if neighbour != site {
                        quads.push(Quad { node, way, neighbour, ..Quad::zeroed() })?;
                    }
                }
            }
            Ok(())
        })?;
        let cubes = sorted_set(arena, |cubes| {
            quads.iter().flat_map(Quad::cubes).try_for_each(|cube| cubes.add(cube))
        })?;
        let points = arena.collect(|places| {
            cubes.iter().try_for_each(|&cube| places.push(recall_vertex(labels, cube, memo)))?;
            for quad in quads.iter_mut() {
                quad.corners =
                    quad.cubes().map(|cube| cubes.partition_point(|&at| at < cube) as u32);
                let centre = quad.split(places);
                quad.centre = centre.map_or(NONE, |_| places.count());
                centre.into_iter().try_for_each(|centre| places.push(centre))?;
            }
            Ok(())
        })?;
        points.iter_mut().for_each(|place| *place = lattice.point(*place));
        Ok(Self { nodes, quads, points })
    }

    pub fn quad(&self, facet: u32) -> Quad {
        self.quads.at(facet / 4)
    }

    pub fn vertices(&self, facet: u32) -> [u32; 3] {
        let (Quad { corners, centre, .. }, part) = (self.quad(facet), facet % 4);
        let (apex, first) = if centre == NONE { (corners[0], part + 1) } else { (centre, part) };
        [apex, corners.at(first % 4), corners.at((first + 1) % 4)]
    }

    pub fn corners(&self, facet: u32) -> [Point; 3] {
        let [a, b, c] = self.vertices(facet);
        [self.points.at(a), self.points.at(b), self.points.at(c)]
    }

    pub fn triangle(&self, facet: u32) -> Triangle {
        Triangle::of_facet(self.corners(facet))
    }

    pub fn bounds(&self, quad: u32) -> Bounds {
        let Quad { corners, centre, .. } = self.quads.at(quad);
        let mut bounds = tree::around(corners.map(|vertex| self.points.at(vertex)));
        self.points.get(centre as usize).inspect(|centre| tree::include(&mut bounds, centre));
        bounds
    }

    /// Whether a point of the solid is in the cell: as its cube's first corner is, unless the way
    /// from there passes through an odd number of facets.
    #[inline(never)]
    pub fn contains(&self, lattice: &Lattice, point: Point) -> bool {
        let cube = lattice.cube(point);
        let mut own = 0u32;
        for bits in [0, 2, 4, 6] {
            let first = lattice::corner(cube, bits);
            let row = self.nodes.iter().skip(self.nodes.partition_point(|&node| node < first));
            for node in row.take_while(|&&node| node <= first + 1) {
                own |= 1 << (bits + (node - first) % 2);
            }
        }
        if own == 0 || own == 0xFF {
            return own != 0;
        }
        let (start, mut is_inside) = (lattice.point(lattice::fine(cube)), own & 1 != 0);
        for (bits, axis) in EDGES {
            let [is_lower_own, is_higher_own] =
                [bits, bits | 1 << axis].map(|at| own >> at & 1 != 0);
            let (end, way) = if is_lower_own { (bits, axis) } else { (bits | 1 << axis, axis + 3) };
            let key = (lattice::corner(cube, end), way);
            if is_lower_own != is_higher_own
                && let Ok(index) = self.quads.binary_search_by_key(&key, |it| (it.node, it.way))
            {
                for facet in self.quads.at(index as u32).facets(index as u32) {
                    let facet = self.triangle(facet);
                    let is_behind = facet.is_behind(point);
                    is_inside ^= facet.is_behind(start) != is_behind
                        && facet.is_pierced_by([start, point], is_behind);
                }
            }
        }
        is_inside
    }
}

/// A cube's edges, each as its lower corner and its axis.
const EDGES: [(u32, u32); 12] = [
    (0, 0),
    (2, 0),
    (4, 0),
    (6, 0),
    (0, 1),
    (1, 1),
    (4, 1),
    (5, 1),
    (0, 2),
    (1, 2),
    (2, 2),
    (3, 2),
];

/// The vertex of a cube, in fine parts. Several cells have it, so `memo` may know it already.
fn recall_vertex(labels: &mut Labels<'_>, cube: Node, memo: &mut [u8]) -> Point {
    let slot = cube.wrapping_mul(0x9E37_79B9) as usize >> 17;
    let mut spare = [0; 8];
    let entry = memo.as_chunks_mut().0.get_mut(slot).unwrap_or(&mut spare);
    let name @ [a, b, c, d] = cube.to_le_bytes();
    // No cube is named zero.
    if entry.first_chunk() != Some(&name) {
        let [x, y, z] = vertex(labels, cube).map(|parts| parts as u8);
        *entry = [a, b, c, d, x, y, z, 0];
    }
    labels::shifted(cube, [entry[4], entry[5], entry[6]].map(i32::from))
}

/// Where the vertex of a cube with several labels is within it: near where the bisectors of its edges'
/// labels meet.
#[inline(never)]
fn vertex(labels: &mut Labels<'_>, cube: Node) -> Point {
    let (mut owners, mut places, sites) = ([0; 8], [[0; 3]; 8], labels.sites);
    for ((owner, place), bits) in owners.iter_mut().zip(&mut places).zip(0..) {
        (*owner, *place) = labels.label_and_place(lattice::corner(cube, bits));
    }
    // The mean of the points, and the sums that give the pull of all their planes on any place.
    let (mut mean, mut count, mut pull, mut stiffness) =
        (Vec3::ZERO, 0.0, Vec3::ZERO, [Vec3::ZERO; 3]);
    let differs =
        |&(bits, axis): &(u32, u32)| u32::from(owners.at(bits) != owners.at(bits | 1 << axis));
    let crossed = EDGES.iter().zip(0..).fold(0, |set, (edge, index)| set | differs(edge) << index);
    for (bits, axis) in members(crossed).map(|index| EDGES.at(index)) {
        let ends = [bits, bits | 1 << axis];
        let [from, to] = ends.map(|end| owners.at(end));
        let bisector = sites.bisector(from, to);
        let [near, far] = ends.map(|end| bisector.value(places.at(end)) as f32);
        let mut point = [bits & 1, bits >> 1 & 1, bits >> 2].map(|bit| bit as f32);
        point.set(axis, if near < far { (near / (near - far)).clamp(0.0, 1.0) } else { 0.5 });
        let (point, normal) = (Vec3::from(point), lattice::float(bisector.slope));
        let scaled = normal / normal.length_squared();
        (mean, count, pull) = (mean + point, count + 1.0, pull + scaled * normal.dot(point));
        for (row, part) in stiffness.iter_mut().zip(normal.to_array()) {
            *row += scaled * part;
        }
    }
    let inside = |place: Vec3| place.max([0.0625; 3].into()).min([0.9375; 3].into());
    let mut place = mean / count;
    for _ in 0..ROUNDS {
        let held = Vec3::from(stiffness.map(|row| row.dot(place)));
        place = inside(place + (pull - held) * (1.5 / count));
    }
    let mut parts = labels.noise.jitter(cube);
    for (part, place) in parts.iter_mut().zip(place.to_array()) {
        *part = (*part + (place * FINE as f32) as i32).clamp(MARGIN, FINE - MARGIN);
    }
    parts
}
