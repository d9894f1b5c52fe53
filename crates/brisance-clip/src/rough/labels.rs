//! Which cell each node belongs to. It depends on the node alone, so cells agree without talking.

use brisance_arena::sets::members;
use brisance_arena::{Arena, Full, NONE, Slots};
use brisance_math::exact::Point;
use bytemuck::{Pod, Zeroable};

use super::lattice::{self, Node, STRIDES};
use super::noise::Noise;
use super::sites::Sites;

/// The cubes with even indices that are remembered: a window of 8 a side, which wraps round.
const WINDOW: usize = 8 * 8 * 8;
/// The lowest bit of each index.
const ODD: Node = STRIDES[0] | STRIDES[1] | STRIDES[2];

/// The corners of such a cube.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Known {
    shifts: [[i16; 3]; 8],
    /// Each is [`NONE`] until it is asked for.
    nearest: [u32; 8],
    /// A bit for each corner whose label is known to be its nearest site.
    settled: u32,
}

pub struct Labels<'a> {
    pub sites: Sites<'a>,
    pub noise: Noise,
    /// Which cube each place in the window holds.
    cubes: &'a mut [Node],
    known: &'a mut [Known],
    /// Where the next walk starts.
    latest: u32,
}

/// The six nodes that share an edge with this one.
pub fn beside(node: Node) -> [Node; 6] {
    let [i, j, k] = STRIDES;
    [node + i, node + j, node + k, node - i, node - j, node - k]
}

/// Where a node looks for its site, in fine parts.
pub fn shifted(node: Node, [x, y, z]: Point) -> Point {
    let [i, j, k] = lattice::fine(node);
    [i + x, j + y, k + z]
}

impl<'a> Labels<'a> {
    /// `site` is any that has a cell.
    pub fn new(
        sites: Sites<'a>,
        noise: Noise,
        site: u32,
        arena: &mut Arena<'a>,
    ) -> Result<Self, Full> {
        let (cubes, known) = (arena.filled(WINDOW, NONE)?, arena.take(WINDOW)?);
        Ok(Self { sites, noise, cubes, known, latest: site })
    }

    /// The site nearest to the node's shifted place.
    #[inline]
    fn nearest(&mut self, node: Node) -> u32 {
        match self.recall(node).map(|known| known.nearest.at(corner(node))) {
            Some(NONE) | None => self.find(node),
            Some(site) => site,
        }
    }

    #[inline]
    fn place(&mut self, node: Node) -> Point {
        let shift = self.recall(node).map(|known| known.shifts.at(corner(node)));
        shifted(node, shift.unwrap_or_default().map(i32::from))
    }

    /// The nearest site, unless at most one node beside it agrees: then the commonest of theirs, out
    /// of those in its cube with even indices. That does away with most crumbs and pinched edges.
    #[inline]
    pub fn label(&mut self, node: Node) -> u32 {
        match self.recall(node) {
            Some(known) if known.settled >> corner(node) & 1 != 0 => known.nearest.at(corner(node)),
            _ => self.vote(node),
        }
    }

    /// Both its label and its place.
    #[inline(always)]
    pub fn label_and_place(&mut self, node: Node) -> (u32, Point) {
        let label = self.label(node);
        // A vote reaches no other cube that has the same place in the window.
        let shift = self.known.get(slot(node) as usize).map(|it| it.shifts.at(corner(node)));
        (label, shifted(node, shift.unwrap_or_default().map(i32::from)))
    }

    /// Notes the shifts of a cube with even indices, and that `site` is nearest to some corners.
    pub fn learn(&mut self, cube: Node, shifts: &[Point; 8], site: u32, corners: u32) {
        let slot = slot(cube);
        if self.cubes.at(slot) != cube {
            let shifts = shifts.map(|shift| shift.map(|part| part as i16));
            self.cubes.set(slot, cube);
            self.known.set(slot, Known { shifts, nearest: [NONE; 8], settled: 0 });
        }
        members(corners).for_each(|bits| self.known.update(slot, |it| it.nearest.set(bits, site)));
    }

    #[inline(always)]
    fn recall(&mut self, node: Node) -> Option<&mut Known> {
        if self.cubes.at(slot(node)) != node & !ODD {
            self.load(node & !ODD);
        }
        self.known.get_mut(slot(node) as usize)
    }

    #[inline(never)]
    fn load(&mut self, cube: Node) {
        self.learn(cube, &self.noise.shifts(cube), NONE, 0);
    }

    #[inline(never)]
    fn find(&mut self, node: Node) -> u32 {
        let place = self.place(node);
        let site = self.sites.nearest(self.latest, place);
        self.known.update(slot(node), |known| known.nearest.set(corner(node), site));
        self.latest = site;
        site
    }

    #[inline(never)]
    fn vote(&mut self, node: Node) -> u32 {
        // Those in its own cube come first, as they are the likeliest to be known.
        let [i, j, k] = STRIDES;
        let outwards = |stride| if node & stride == 0 { node - stride } else { node + stride };
        let mut votes = [node ^ i, node ^ j, node ^ k, outwards(i), outwards(j), outwards(k)];
        let (own, mut agreeing) = (self.nearest(node), 0);
        for vote in &mut votes {
            self.latest = own;
            *vote = self.nearest(*vote);
            agreeing += u32::from(*vote == own);
            if agreeing == 2 {
                self.known.update(slot(node), |known| known.settled |= 1 << corner(node));
                return own;
            }
        }
        let against = |site: u32| votes.iter().filter(|&&vote| vote != site).count();
        votes.into_iter().take(3).min_by_key(|&site| (against(site), site)).unwrap_or(own)
    }
}

#[inline(always)]
fn slot(node: Node) -> u32 {
    node >> 1 & 0o7 | node >> 8 & 0o70 | node >> 15 & 0o700
}

/// Which corner of its cube with even indices a node is.
#[inline(always)]
fn corner(node: Node) -> u32 {
    node & 1 | node >> 9 & 2 | node >> 18 & 4
}
