//! Finds a cell's nodes, as far as they are corners of cubes that meet the solid.
//!
//! An octree is walked in Morton order. A block goes if the noise cannot bring it inside the flat
//! cell, or if it is clear of the solid.

use brisance_arena::sets::members;
use brisance_arena::{Arena, Full, Slots, Stack, sort};
use brisance_math::exact::{self, Point};
use brisance_math::{Aabb, Vec3, ratio};
use bytemuck::{Pod, Zeroable};

use super::labels::{self, Labels};
use super::lattice::{self, CORNERS, FINE, Lattice, Node};
use super::sites::Bisector;
use crate::Solid;
use crate::solid::tree::{self, Bounds, Meeting};

/// The whole lattice is a block of 2^10 nodes a side.
const ROOT: u32 = 10;
/// Blocks of these levels are tried against the solid. Larger ones may be off its grid.
const SOLID_LEVELS: [u32; 4] = [1, 2, 3, 4];
/// In edges: more than the error of a place on the lattice in `f32`.
const DOUBT: f32 = 0.05;

/// A face of the flat cell. Its value is positive where the neighbour wins.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Wall {
    plane: Bisector,
    /// The most that a fine part along every axis adds to the value, and the most that noise does.
    steepness: i64,
    noise: i64,
}

impl Wall {
    /// How far the value at a block's nodes may be from that at its centre.
    fn doubt(&self, block: Block) -> i64 {
        self.steepness * i64::from(block.half) + self.noise
    }
}

/// A cube of nodes.
#[derive(Clone, Copy)]
struct Block {
    /// In fine parts.
    centre: Point,
    half: i32,
}

impl Block {
    fn new(first: Node, level: u32) -> Self {
        let half = ((FINE << level) - FINE) / 2;
        Self { centre: lattice::fine(first).map(|parts| parts + half), half }
    }

    /// With the cubes round it.
    fn grown(self) -> Self {
        Self { half: self.half + FINE, ..self }
    }

    fn places(self) -> Aabb {
        let half = self.half as f32 / FINE as f32 + DOUBT;
        let (centre, half) = (lattice::float(self.centre) / FINE as f32, Vec3::from([half; 3]));
        Aabb::new(centre - half, centre + half)
    }
}

/// The nodes of `site`, sorted. Each is within a cube of the solid's box.
#[inline(never)]
pub fn nodes<'a>(
    solid: &Solid<'_>,
    lattice: &Lattice,
    labels: &mut Labels<'_>,
    site: u32,
    arena: &mut Arena<'a>,
) -> Result<&'a [Node], Full> {
    let (sites, reach) = (labels.sites, labels.noise.reach());
    let walls = arena.take::<Wall>(sites.neighbours(site).len())?;
    for (wall, &other) in walls.iter_mut().zip(sites.neighbours(site)) {
        let mut plane = sites.bisector(site, other);
        plane.at_middle += i64::from(other < site);
        let most = |reach| exact::dot(plane.slope.map(i32::abs), reach);
        *wall = Wall { plane, steepness: most([1; 3]), noise: most(reach) };
    }
    let mut walker = Walker { solid, lattice, labels, site, walls, latest: 0 };
    let nodes = arena.collect(|nodes| walker.walk(nodes))?;
    sort::words(nodes);
    Ok(nodes)
}

struct Walker<'a, 'b> {
    solid: &'a Solid<'a>,
    lattice: &'a Lattice,
    labels: &'a mut Labels<'b>,
    site: u32,
    walls: &'a mut [Wall],
    /// The triangle that met a block last.
    latest: u32,
}

impl Walker<'_, '_> {
    fn walk(&mut self, nodes: &mut Stack<'_, Node>) -> Result<(), Full> {
        let extent = self.lattice.around(self.solid.extent);
        let (mut order, mut level, mut inside_until) = (0, ROOT, 0);
        while order < 1 << (3 * ROOT) {
            let (first, next) = (from_morton(order), order + (1 << (3 * level)));
            let block = Block::new(first, level);
            let reach = block.grown();
            let mut is_wanted = reach.places().overlaps(&extent) && !self.is_beyond_walls(block);
            // The smallest blocks cost less to label than to try against the solid.
            let shifts = (is_wanted && level == 1).then(|| self.labels.noise.shifts(first));
            let own = shifts.as_ref().map_or(0, |shifts| self.own_corners(first, block, shifts));
            is_wanted &= level > 1 || own != 0;
            let is_open = order >= inside_until && SOLID_LEVELS.contains(&level);
            if is_wanted && is_open && !self.meets_surface(reach) {
                is_wanted = self.solid.winding(self.lattice.point(block.centre)) != 0;
                inside_until = next;
            }
            match shifts {
                _ if !is_wanted => {}
                Some(shifts) => {
                    self.labels.learn(first, &shifts, self.site, own);
                    (0..8).try_for_each(|bits| self.offer(lattice::corner(first, bits), nodes))?;
                }
                None => {
                    level -= 1;
                    continue;
                }
            }
            (order, level) = (next, next.trailing_zeros() / 3);
        }
        Ok(())
    }

    /// The wall that it is beyond moves to the front, as the next block is likely to be so too.
    fn is_beyond_walls(&mut self, block: Block) -> bool {
        let is_beyond = |wall: &Wall| wall.plane.value(block.centre) > wall.doubt(block);
        let found = self.walls.iter().position(is_beyond);
        if let Some(index @ 1..) = found {
            self.walls.exchange(0, index as u32);
        }
        found.is_some()
    }

    /// A bit for each corner of a cube that is nearest to the site.
    fn own_corners(&self, cube: Node, block: Block, shifts: &[Point; 8]) -> u32 {
        let mut own = 0xFF;
        let places =
            CORNERS.map(|bits| labels::shifted(lattice::corner(cube, bits), shifts.at(bits)));
        let is_near = |wall: &&Wall| wall.plane.value(block.centre) > -wall.doubt(block);
        for wall in self.walls.iter().filter(is_near) {
            let is_within = |bits| u32::from(wall.plane.value(places.at(bits)) <= 0) << bits;
            own = members(own).map(is_within).sum();
            if own == 0 {
                break;
            }
        }
        own
    }

    fn offer(&mut self, node: Node, nodes: &mut Stack<'_, Node>) -> Result<(), Full> {
        let is_near =
            tree::overlap(self.lattice.bounds(lattice::fine(node), FINE), self.solid.extent);
        if is_near && self.labels.label(node) == self.site { nodes.push(node) } else { Ok(()) }
    }

    /// Whether a triangle may meet the block.
    #[inline(never)]
    fn meets_surface(&mut self, block: Block) -> bool {
        let (solid, lattice) = (self.solid, self.lattice);
        let (centre, bounds) =
            (lattice.point(block.centre), lattice.bounds(block.centre, block.half));
        let cull = Meeting::new(bounds);
        // Whether the block is clear of some points, along a direction.
        let parts = |normal, points: &[Point]| {
            let [a, b, c] = lattice.axes.map(|axis| exact::triple(normal, axis).abs());
            let reach = ratio::times(a + b + c, block.half);
            let mut heights =
                points.iter().map(|&at| exact::triple(normal, exact::difference(at, centre)));
            heights.clone().all(|height| height > reach) || heights.all(|height| height < -reach)
        };
        let meets = |triangle| {
            let points @ [a, b, c] = solid.points(triangle);
            let around = tree::around(points);
            if !tree::overlap(around, bounds) || parts(exact::normal(points), &[a]) {
                return false;
            }
            // That says little of a triangle which is much longer than the block.
            let size =
                |[low, high]: Bounds| exact::difference(high, low).into_iter().max().unwrap_or(0);
            let edges = [(a, b), (b, c), (c, a)].map(|(from, to)| exact::difference(to, from));
            let is_parted =
                |&edge| lattice.axes.iter().any(|&axis| parts(exact::cross(edge, axis), &points));
            size(around) / 2 <= size(bounds) || !edges.iter().any(is_parted)
        };
        if meets(self.latest) {
            return true;
        }
        let mut search = self.solid.search(1);
        while let Some((mut run, _)) = search.next(&cull) {
            if let Some(triangle) = run.find(|&triangle| meets(triangle)) {
                self.latest = triangle;
                return true;
            }
        }
        false
    }
}

/// The node whose indices are every third bit of `order`.
fn from_morton(order: u32) -> Node {
    let gather = |bits: u32| {
        let bits = bits & 0x0924_9249;
        let bits = (bits | bits >> 2) & 0x030C_30C3;
        let bits = (bits | bits >> 4) & 0x0300_F00F;
        let bits = (bits | bits >> 8) & 0x0300_00FF;
        (bits | bits >> 16) & 0x3FF
    };
    gather(order) | gather(order >> 1) << 10 | gather(order >> 2) << 20
}
