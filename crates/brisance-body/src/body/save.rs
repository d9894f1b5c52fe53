//! A body's state as versioned, checksummed bytes. `docs/formats.md` describes them.

use brisance_arena::le::U32;

use super::{Body, Node, View, node};
use crate::format::checksum_on;
use crate::{Asset, Error};

pub(super) const MAGIC: [u32; 2] = [u32::from_le_bytes(*b"BRSS"), u32::from_le_bytes(*b"TATE")];
pub(super) const VERSION: u32 = 2;
/// The magic, the version, the asset's checksum, the two counts, and the parent.
pub(super) const HEADER_WORDS: usize = 7;
/// Set in the parent's word if blocks follow the groups.
pub(super) const HAS_BLOCKS: u32 = 1 << 31;
/// The flags of a fragment's word, each with that of its node.
pub(super) const FLAGS: [(u32, u32); 3] =
    [(1 << 31, Node::UNREPORTED), (1 << 30, Node::FALLEN), (1 << 29, Node::ANCHORED)];
/// Set on the index of a block that is a bond's.
pub(super) const BOND_BLOCK: u32 = 1 << 31;

impl Body<'_> {
    /// Bytes that are enough for [`Body::saved_bytes`] of an asset with this many fragments and
    /// bonds, however many are anchored.
    pub const fn saved_bytes_for(fragments: u32, bonds: u32) -> usize {
        let items = (fragments as usize).saturating_mul(2).saturating_add(bonds as usize);
        items.saturating_add(HEADER_WORDS + 1).saturating_mul(4)
    }

    /// The size of a saved body that has not been shot: 32 bytes, with 4 for each fragment, bond and
    /// anchor. For any other, ask [`View::saved_bytes`].
    pub fn saved_bytes(asset: &Asset<'_>) -> usize {
        4 * (HEADER_WORDS + 1 + asset.fragments.len() + asset.bonds.len() + asset.anchors.len())
    }

    /// As [`View::save`].
    ///
    /// # Errors
    ///
    /// Those of [`View::save`].
    pub fn save<'b>(&self, buffer: &'b mut [u8]) -> Result<&'b [u8], Error> {
        self.view().save(buffer)
    }

    /// As [`View::checksum`].
    pub fn checksum(&self) -> u32 {
        self.view().checksum()
    }
}

impl View<'_> {
    /// The size that [`View::save`] needs now. It is less than the body's own bytes and 32.
    pub fn saved_bytes(&self) -> usize {
        let mut words = 1;
        self.each_word(&mut |_| words += 1);
        4 * words
    }

    /// Writes the state to the start of `buffer`, and returns those bytes. They are the same on
    /// every target and in any pool, and later versions will read them. Of a shot under way they
    /// hold only the fragments that it has divided.
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`] if `buffer` is shorter than [`View::saved_bytes`].
    pub fn save<'b>(&self, buffer: &'b mut [u8]) -> Result<&'b [u8], Error> {
        let (needed, found) = (self.saved_bytes(), buffer.len());
        let saved = buffer.get_mut(..needed).ok_or(Error::BufferTooSmall { needed, found })?;
        let mut slots = saved.as_chunks_mut().0.iter_mut();
        let mut write =
            |word: u32| slots.next().into_iter().for_each(|at| *at = word.to_le_bytes());
        self.each_word(&mut write);
        write(self.checksum());
        Ok(saved)
    }

    /// The checksum that [`View::save`] would write. Machines that exchange only hits can compare
    /// it to see that they still agree, once [`Body::split`] has given `None` on each.
    pub fn checksum(&self) -> u32 {
        let mut sum = 0;
        self.each_word(&mut |word| sum = checksum_on(sum, &word.to_le_bytes()));
        sum
    }

    fn each_word(&self, visit: &mut dyn FnMut(u32)) {
        let (baked, first_pooled) = (self.asset.fragment_count(), self.first_pooled_bond());
        let is_there = |index: &u32| !node::at(self.nodes, *index).is_vacant();
        let holds = |index: &u32| self.present_ends(*index).is_some();
        let fragments = (baked..self.fragment_count()).rfind(is_there).map_or(baked, |at| at + 1);
        let bonds =
            (first_pooled..self.bond_count()).rfind(holds).map_or(first_pooled, |at| at + 1);
        let of_fragment =
            |index| Some((index, self.pool.block(self.pool.room.fragment_slot(index))?));
        let of_bond =
            |index: u32| Some((BOND_BLOCK | index, self.pool.bond_words(index - first_pooled)?));
        let blocks = (0..fragments).filter(is_there).filter_map(of_fragment);
        let blocks = blocks.chain((first_pooled..bonds).filter(holds).filter_map(of_bond));
        let block_count = blocks.clone().count() as u32;

        let parent = self.header.parent();
        let parent = if node::at(self.nodes, parent).has(Node::UNREPORTED) { parent } else { 0 };
        let parent = parent | self.header.released() | if block_count > 0 { HAS_BLOCKS } else { 0 };
        let [first, second] = MAGIC;
        for word in [first, second, VERSION, self.asset.checksum(), fragments, bonds, parent] {
            visit(word);
        }
        for index in 0..bonds {
            visit(if index < first_pooled || holds(&index) {
                self.stored_health(index)
            } else {
                0
            });
        }
        for node in self.nodes.iter().take(fragments as usize) {
            let flags = FLAGS.iter().filter(|&&(_, flag)| node.has(flag));
            visit(flags.fold(node.group(), |word, (bit, _)| word | bit));
        }
        if block_count > 0 {
            visit(block_count);
        }
        for (index, block) in blocks {
            visit(index);
            visit(block.len() as u32);
            block.iter().copied().map(U32::get).for_each(&mut *visit);
        }
    }
}
