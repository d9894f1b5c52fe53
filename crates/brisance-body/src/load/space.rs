//! What the solver keeps in its workspace.

use brisance_arena::{Arena, Full, Span, bytes_for_words, words_of};
use bytemuck::{Pod, Zeroable};

use super::algebra::{Lump, Six};
use super::pace::Listed;

/// The caller's forces on a fragment.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Applied {
    /// About its centre of mass, in the asset's units.
    pub load: Six,
    /// Tells the fragment from one that a shot has put at its index since.
    pub mass: f32,
}

/// A fragment. One more node, after theirs, is the ground, and never moves.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Node {
    /// Its springs as one, inverted once they are all in. The node's vectors are about its centre.
    pub springs: Lump,
    /// How far the loads move it.
    pub motion: Six,
    /// Its cluster, or `NONE` if it is held still.
    pub cluster: u32,
    /// The next node of its part.
    pub next: u32,
    /// On the first node of a part, the part's first link.
    pub first_link: u32,
    pub flags: u32,
}

impl Node {
    // On the first node of a part, these four hold for the part.
    /// It has lost a bond, or has never been solved.
    pub const STALE: u32 = 1;
    /// A bond ties it to the ground.
    pub const GROUNDED: u32 = 2;
    /// Its motions are those of a converged solve. Without this or `FAILED`, nothing loads it.
    pub const SOLVED: u32 = 4;
    pub const FAILED: u32 = 8;

    /// The fragment has a whole anchor.
    pub const ANCHORED: u32 = 16;
    /// It has, and so has one that it is bonded to.
    pub const BESIDE_ANCHORED: u32 = 32;

    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

/// A bond.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Link {
    /// Its nodes. Both are the ground if it is broken, or carries nothing for being fixed.
    pub ends: [u32; 2],
    /// Its stiffness, about the centroid of its face.
    pub spring: Lump,
    /// The pascals in one unit of stretch.
    pub gauge: f32,
    /// The next link of its part.
    pub next: u32,
}

impl Listed for Node {
    #[inline(always)]
    fn next(&self) -> u32 {
        self.next
    }
}

impl Listed for Link {
    #[inline(always)]
    fn next(&self) -> u32 {
        self.next
    }
}

/// A node's share of the vectors of conjugate gradients.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Search {
    /// The load that is not yet balanced.
    pub residual: Six,
    pub direction: Six,
    /// In turn: the load that `direction` takes, and the motion that `residual` gives the node alone.
    pub response: Six,
}

/// Nodes that move as one in the coarse solve.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Cluster {
    /// The springs that leave it, as one.
    pub springs: Lump,
    /// About their centre: its residual, which the coarse solve turns into its motion.
    pub vector: Six,
}

/// What ties two clusters in the coarse matrix, and then in its Cholesky factor.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Block {
    pub rows: [Six; 6],
    /// Zero while all the rows are.
    pub filled: u32,
}

/// The workspace, carved.
pub(super) struct Space<'w> {
    /// First, so that it stays where it is when shots add fragments.
    pub applied: &'w mut [Applied],
    /// Each node's part, as disjoint sets.
    pub parts: &'w mut [u32],
    pub nodes: &'w mut [Node],
    pub links: &'w mut [Link],
    /// A [`Search`] for each node. Until the search starts, clustering works here.
    pub scratch: &'w mut [u32],
    pub clusters: &'w mut [Cluster],
    /// The lower triangle, row by row.
    pub blocks: &'w mut [Block],
}

/// The most clusters for this many nodes. More would save iterations, and cost more than that.
pub(super) const fn cluster_limit(nodes: u32) -> u32 {
    let mut limit = 1;
    while limit < 64 && limit * limit <= nodes {
        limit += 1;
    }
    limit
}

/// The blocks in this many rows.
pub(super) const fn triangle(rows: u32) -> u32 {
    rows * (rows + 1) / 2
}

impl<'w> Space<'w> {
    pub const fn bytes([fragments, bonds]: [u32; 2]) -> usize {
        let node = words_of::<Applied>() + 1 + words_of::<Node>() + words_of::<Search>();
        let nodes = (fragments as usize).saturating_add(1).saturating_mul(node);
        let links = (bonds as usize).saturating_mul(words_of::<Link>());
        let clusters = cluster_limit(fragments);
        let coarse = clusters as usize * words_of::<Cluster>()
            + triangle(clusters) as usize * words_of::<Block>();
        bytes_for_words(nodes.saturating_add(links).saturating_add(coarse))
    }

    #[inline(never)]
    pub fn carve(words: &'w mut [u32], [fragments, bonds]: [u32; 2]) -> Result<Self, Full> {
        let mut arena = Arena::new(words);
        let nodes = (fragments as usize).saturating_add(1);
        let clusters = cluster_limit(fragments);
        Ok(Self {
            applied: arena.take(nodes)?,
            parts: arena.take(nodes)?,
            nodes: arena.take(nodes)?,
            links: arena.take(bonds as usize)?,
            scratch: arena.take(nodes.saturating_mul(words_of::<Search>()))?,
            clusters: arena.take(clusters as usize)?,
            blocks: arena.take(triangle(clusters) as usize)?,
        })
    }

    /// The parts, nodes and links of a workspace that was carved for these counts.
    pub fn results(words: &[u32], [fragments, bonds]: [u32; 2]) -> (&[u32], &[Node], &[Link]) {
        let count = fragments as usize + 1;
        let parts = Span::new::<u32>(count * words_of::<Applied>(), count);
        let nodes = Span::new::<Node>(parts.end(), count);
        let links = Span::new::<Link>(nodes.end(), bonds as usize);
        (parts.of(words), nodes.of(words), links.of(words))
    }

    /// The ground's node, which is also the number of fragments.
    #[inline(always)]
    pub fn ground(&self) -> u32 {
        (self.nodes.len() as u32).saturating_sub(1)
    }
}
