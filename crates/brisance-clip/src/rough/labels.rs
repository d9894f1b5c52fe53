//! Which cell each node belongs to. It depends on the node alone, so cells agree without talking.

use brisance_arena::{Arena, Full, NONE, Slots};
use brisance_math::exact::Point;
use bytemuck::{Pod, Zeroable};

use super::lattice::{self, Node, STRIDES};
use super::noise::Noise;
use super::sites::Sites;

/// The nodes that are remembered: a window of 16 by 16 by 8 that wraps round.
const WINDOW: usize = 16 * 16 * 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Known {
    node: Node,
    nearest: u32,
    /// [`NONE`] until it is asked for.
    label: u32,
    shift: [i16; 4],
}

pub struct Labels<'a> {
    pub sites: Sites<'a>,
    pub noise: Noise,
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
        let known = arena.filled(WINDOW, Known { node: NONE, ..Known::zeroed() })?;
        Ok(Self { sites, noise, known, latest: site })
    }

    /// The site nearest to the node's shifted place.
    #[inline]
    pub fn nearest(&mut self, node: Node) -> u32 {
        self.recall(node).nearest
    }

    /// That place.
    pub fn place(&mut self, node: Node) -> Point {
        let [x, y, z, _] = self.recall(node).shift;
        shifted(node, [x, y, z].map(i32::from))
    }

    /// The nearest site, unless at most one node beside it agrees: then the commonest of theirs.
    /// That does away with most crumbs and pinched edges.
    pub fn label(&mut self, node: Node) -> u32 {
        let known = self.recall(node);
        if known.label != NONE {
            return known.label;
        }
        let others = beside(node).map(|other| self.nearest(other));
        let votes = |site: u32| others.iter().filter(|&&other| other == site).count();
        let mut label = known.nearest;
        if votes(label) <= 1 {
            label = others.into_iter().min_by_key(|&site| (6 - votes(site), site)).unwrap_or(label);
        }
        self.known.set(slot(node), Known { label, ..known });
        label
    }

    /// Notes a node whose shift and nearest site the caller has found.
    pub fn learn(&mut self, node: Node, [x, y, z]: Point, nearest: u32) {
        if self.known.at(slot(node)).node != node {
            let shift = [x as i16, y as i16, z as i16, 0];
            self.known.set(slot(node), Known { node, nearest, label: NONE, shift });
        }
    }

    #[inline]
    fn recall(&mut self, node: Node) -> Known {
        if self.known.at(slot(node)).node != node {
            self.find(node);
        }
        self.known.at(slot(node))
    }

    #[inline(never)]
    fn find(&mut self, node: Node) {
        let shift = self.noise.shift(node);
        self.latest = self.sites.nearest(self.latest, shifted(node, shift));
        self.learn(node, shift, self.latest);
    }
}

fn slot(node: Node) -> u32 {
    node & 0xF | node >> 6 & 0xF0 | node >> 12 & 0x700
}
