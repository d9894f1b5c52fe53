//! Merges pieces: those that the caller names, the halves of bricks, or specks.
//!
//! Specks go by contracting edges of the graph. Each piece has a linked list of its sides of faces.
//! The smallest is taken from a heap, adds up the area that it shares with each neighbour, and hands
//! its list to the one with most. That one is no smaller, so a side moves once for each doubling of
//! its piece's volume.

use brisance_arena::{Arena, Full, NONE, Slots, bytes_for_words, sets, sort, words_in, words_of};
use bytemuck::{Pod, Zeroable};

use super::{Face, Graph, between_pieces};
use crate::{Error, Fragment};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Node {
    volume: f64,
    /// The area that it shares with the piece that is being merged.
    shared: f64,
    first_side: u32,
    /// The piece that it has joined, or itself.
    host: u32,
    /// Its index once the merging is over.
    number: u32,
}

/// Sides `2 * k` and `2 * k + 1` are those of face `k`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Side {
    piece: u32,
    next: u32,
}

/// A place in the heap. The piece may have grown since.
#[derive(Clone, Copy, PartialEq, PartialOrd, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Waiting {
    volume: f64,
    piece: u32,
}

impl Graph<'_> {
    /// Merges the pieces that hold the two fragments of each pair, whether or not they touch. Pieces
    /// are then numbered anew. A pair that names no fragment is passed over.
    pub fn merge(&mut self, pairs: impl IntoIterator<Item = [u32; 2]>) {
        // The lists are made again below, and lend their room meanwhile.
        let parents = self.members.ends.get_mut(..self.piece_count as usize).unwrap_or_default();
        sets::separate(parents);
        for pair in pairs {
            if let [Some(&first), Some(&second)] = pair.map(|end| self.owners.get(end as usize)) {
                sets::join(parents, first, second);
            }
        }
        self.piece_count = sets::number(parents);
        self.owners.iter_mut().for_each(|owner| *owner = parents.at(*owner));
        self.list_pieces();
    }

    /// Merges cells `2k` and `2k + 1` wherever they share a cut, which makes bricks of the sites of
    /// [`Pattern::masonry`](crate::Pattern::masonry).
    pub fn merge_pairs(&mut self) {
        let cuts = self.faces.iter().take(self.cut_faces);
        let within_bricks = cuts.filter(|face| face.id.cells[0] / 2 == face.id.cells[1] / 2);
        self.merge(within_bricks.map(|face| face.bond.fragments));
    }

    /// The exact scratch that [`Graph::merge_specks`] needs: 40 bytes a piece and 16 a face.
    pub fn merge_bytes(&self) -> usize {
        let pieces = self.piece_count as usize * (words_of::<Node>() + words_of::<Waiting>());
        bytes_for_words(pieces + 2 * self.faces.len() * words_of::<Side>())
    }

    /// Merges each piece under `share` of the mean volume into the neighbour with which it shares
    /// most area, the smallest first, until none is left that has a bond. The lower index wins a
    /// tie. Pieces are then numbered anew.
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`], or [`Error::InvalidArgument`] if `share` is negative or not
    /// finite. Either way nothing is changed.
    pub fn merge_specks(&mut self, share: f64, scratch: &mut [u8]) -> Result<(), Error> {
        if !(0.0..=f64::MAX).contains(&share) {
            return Err(Error::invalid_argument("share", "a finite number, 0 or more"));
        }
        let volumes = self.pieces().map(|piece| piece.fragments().map(Fragment::volume).sum());
        let mut merger = Merger::new(volumes, self.faces, self.owners, words_in(scratch))
            .map_err(|Full| Error::buffer_too_small(self.merge_bytes()))?;
        merger.merge(share);
        self.piece_count = merger.renumber(self.owners);
        self.list_pieces();
        Ok(())
    }
}

struct Merger<'a> {
    faces: &'a [Face],
    nodes: &'a mut [Node],
    sides: &'a mut [Side],
    heap: &'a mut [Waiting],
}

impl<'a> Merger<'a> {
    fn new(
        volumes: impl ExactSizeIterator<Item = f64>,
        faces: &'a [Face],
        owners: &[u32],
        scratch: &'a mut [u32],
    ) -> Result<Self, Full> {
        let mut arena = Arena::new(scratch);
        let mut merger = Self {
            faces,
            nodes: arena.take(volumes.len())?,
            sides: arena.take(2 * faces.len())?,
            heap: arena.take(volumes.len())?,
        };
        for (volume, piece) in volumes.zip(0..) {
            let node = Node { volume, shared: 0.0, first_side: NONE, host: piece, number: NONE };
            merger.nodes.set(piece, node);
            merger.heap.set(piece, Waiting { volume, piece });
        }
        sort::by(merger.heap, Waiting::lt);
        for (face, index) in faces.iter().zip(0..).filter(|(face, _)| face.is_bond()) {
            let [first, second] = between_pieces(face, owners).fragments;
            merger.link(2 * index, first);
            merger.link(2 * index + 1, second);
        }
        Ok(merger)
    }

    fn link(&mut self, side: u32, piece: u32) {
        self.sides.set(side, Side { piece, next: self.nodes.at(piece).first_side });
        self.nodes.update(piece, |node| node.first_side = side);
    }

    fn merge(&mut self, share: f64) {
        let total: f64 = self.nodes.iter().map(|node| node.volume).sum();
        let least = share * total / f64::from(self.nodes.count());
        while let Some(&top) = self.heap.first().filter(|top| top.volume < least) {
            let mut volume = self.nodes.at(top.piece).volume;
            if volume <= top.volume {
                self.join_neighbour(top.piece);
                volume = f64::INFINITY;
            }
            replace_top(self.heap, Waiting { volume, ..top });
        }
    }

    fn join_neighbour(&mut self, speck: u32) {
        let Node { volume, first_side, .. } = self.nodes.at(speck);
        let (mut host, mut most) = (NONE, 0.0);
        let mut side = first_side;
        while side != NONE {
            let neighbour = self.sides.at(side ^ 1).piece;
            let area = f64::from(self.faces.at(side / 2).bond.area());
            let shared = self.nodes.at(neighbour).shared + area;
            self.nodes.update(neighbour, |node| node.shared = shared);
            if neighbour != speck && (shared > most || shared == most && neighbour < host) {
                (host, most) = (neighbour, shared);
            }
            side = self.sides.at(side).next;
        }
        if host == NONE {
            return;
        }
        side = first_side;
        while side != NONE {
            self.nodes.update(self.sides.at(side ^ 1).piece, |node| node.shared = 0.0);
            let next = self.sides.at(side).next;
            self.link(side, host);
            side = next;
        }
        self.nodes.update(host, |node| node.volume += volume);
        self.nodes.update(speck, |node| node.host = host);
    }

    /// Gives each fragment its new piece, and counts the pieces.
    fn renumber(self, owners: &mut [u32]) -> u32 {
        let mut count = 0;
        for owner in owners {
            while self.nodes.at(*owner).host != *owner {
                *owner = self.nodes.at(*owner).host;
            }
            if self.nodes.at(*owner).number == NONE {
                self.nodes.update(*owner, |node| node.number = count);
                count += 1;
            }
            *owner = self.nodes.at(*owner).number;
        }
        count
    }
}

/// Puts `entry` in place of the least of a binary heap.
fn replace_top(heap: &mut [Waiting], entry: Waiting) {
    let mut place = 0;
    while place < heap.count() / 2 {
        let left = 2 * place + 1;
        let child = left + u32::from(left + 1 < heap.count() && heap.at(left + 1) < heap.at(left));
        if entry < heap.at(child) {
            break;
        }
        heap.set(place, heap.at(child));
        place = child;
    }
    heap.set(place, entry);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Bond;

    fn owners<const N: usize, const B: usize>(
        volumes: [f64; N],
        bonds: [([u32; 2], f32); B],
        share: f64,
    ) -> [u32; N] {
        let bonds = bonds.map(|(pair, area)| Bond::new(pair, area, [0.0; 3], [1.0, 0.0, 0.0]));
        let faces = bonds.map(|bond| Face { bond, ..Face::zeroed() });
        let (mut owners, mut scratch) = (core::array::from_fn(|at| at as u32), [7; 100]);
        let mut merger = Merger::new(volumes.into_iter(), &faces, &owners, &mut scratch).unwrap();
        merger.merge(share);
        merger.renumber(&mut owners);
        owners
    }

    #[test]
    fn a_speck_joins_the_largest_bond_and_not_the_largest_neighbour() {
        let bonds = [([0, 1], 1.0), ([1, 2], 2.0)];
        assert_eq!(owners([20.0, 0.1, 10.0], bonds, 0.1), [0, 1, 1]);
        assert_eq!(owners([20.0, 0.1, 10.0], bonds, 0.0), [0, 1, 2]);
    }

    #[test]
    fn specks_that_have_joined_add_their_bonds() {
        let bonds = [([1, 2], 9.0), ([0, 1], 2.0), ([0, 2], 2.0), ([2, 3], 3.0)];
        assert_eq!(owners([10.0, 0.1, 0.2, 10.0], bonds, 0.5), [0, 0, 0, 1]);
    }

    #[test]
    fn specks_that_together_are_large_enough_stop() {
        assert_eq!(owners([10.0, 1.0, 1.0], [([0, 1], 1.0), ([1, 2], 2.0)], 0.4), [0, 1, 1]);
    }

    #[test]
    fn a_loose_speck_stays() {
        assert_eq!(owners([10.0, 0.1, 10.0], [([0, 2], 1.0)], 0.5), [0, 1, 2]);
    }
}
