//! A body's state as versioned, checksummed bytes. `docs/formats.md` describes them.

use brisance_arena::le::{self, U32};

use super::{Body, Node, node};
use crate::error::well_formed;
use crate::format::CRC;
use crate::{Asset, Error};

const MAGIC: [u32; 2] = [u32::from_le_bytes(*b"BRSS"), u32::from_le_bytes(*b"TATE")];
const VERSION: u32 = 1;
/// The magic, the version, the asset's checksum, its two counts, and the parent.
const HEADER_WORDS: usize = 7;
/// Set in the word of a group's first fragment.
const UNREPORTED: u32 = 1 << 31;

impl Body<'_> {
    /// The size of a saved body: 32 bytes, with 4 for each fragment and each bond.
    ///
    /// An asset that uses a feature of a later release may need more: [`Body::saved_bytes`] is
    /// right for every asset.
    pub const fn saved_bytes_for(fragments: u32, bonds: u32) -> usize {
        let items = (fragments as usize).saturating_add(bonds as usize);
        items.saturating_add(HEADER_WORDS + 1).saturating_mul(4)
    }

    /// The size of a saved body of `asset`.
    pub fn saved_bytes(asset: &Asset<'_>) -> usize {
        Self::saved_bytes_for(asset.fragment_count(), asset.bond_count())
    }

    /// Writes the state to the start of `buffer`, and returns those bytes. They are the same on
    /// every target, and later versions will read them.
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`] if `buffer` is shorter than [`Body::saved_bytes`].
    pub fn save<'b>(&self, buffer: &'b mut [u8]) -> Result<&'b [u8], Error> {
        let (needed, found) = (Self::saved_bytes(&self.asset), buffer.len());
        let saved = buffer.get_mut(..needed).ok_or(Error::BufferTooSmall { needed, found })?;
        let (slots, _) = saved.as_chunks_mut();
        for (slot, word) in slots.iter_mut().zip(self.words().chain([self.checksum()])) {
            *slot = word.to_le_bytes();
        }
        Ok(saved)
    }

    /// The checksum that [`Body::save`] would write. Machines that exchange only hits can compare
    /// it to see that they still agree, once [`Body::split`] has given `None` on each.
    pub fn checksum(&self) -> u32 {
        let mut digest = CRC.digest();
        self.words().for_each(|word| digest.update(&word.to_le_bytes()));
        digest.finalize()
    }

    fn words(&self) -> impl Iterator<Item = u32> {
        let parent = self.header.parent.get();
        let parent = if node::at(self.nodes, parent).has(Node::UNREPORTED) { parent } else { 0 };
        let ([first, second], asset) = (MAGIC, &self.asset);
        let (fragments, bonds) = (asset.fragment_count(), asset.bond_count());
        let flag = |node: &Node| if node.has(Node::UNREPORTED) { UNREPORTED } else { 0 };
        [first, second, VERSION, asset.checksum(), fragments, bonds, parent]
            .into_iter()
            .chain(self.health.iter().map(|health| health.get()))
            .chain(self.nodes.iter().map(move |node| node.group() | flag(node)))
    }

    /// Replaces the state by the one saved at the start of `saved`. [`Body::split`] goes on from
    /// where the saved body had got to. To make a rigid body for each group, call it until it gives
    /// `None` and then take [`Body::groups`]: before that, a group may come from both.
    ///
    /// # Errors
    ///
    /// [`Error::NotASavedBody`], [`Error::Unsupported`], [`Error::Truncated`], [`Error::Checksum`],
    /// [`Error::WrongAsset`] or [`Error::Malformed`]. The body is then as it was.
    pub fn restore(&mut self, saved: &[u8]) -> Result<(), Error> {
        let saved = Saved::open(saved, &self.asset)?;
        saved.validate(&self.asset)?;
        for (health, &word) in self.health.iter_mut().zip(saved.health) {
            *health = word;
        }
        for ((node, word), fragment) in self.nodes.iter_mut().zip(saved.groups).zip(0..) {
            *node = Node::new(word.get() & !UNREPORTED, 0);
            node.set(Node::UNREPORTED, word.get() & UNREPORTED != 0);
            // Which groups were cracked is not saved: `split` finds nothing in those that were not.
            node.set(Node::CRACKED, node.group() == fragment);
        }
        let count = self.asset.fragment_count();
        self.link(0..count, Node::CRACKED);
        self.header.first_cracked = U32::new(0);
        self.header.parent = U32::new(saved.parent);
        self.header.unreported_end = U32::new(count);
        Ok(())
    }
}

struct Saved<'a> {
    parent: u32,
    health: &'a [U32],
    groups: &'a [U32],
}

impl<'a> Saved<'a> {
    fn open(bytes: &'a [u8], asset: &Asset<'_>) -> Result<Self, Error> {
        let magic = MAGIC.iter().flat_map(|word| word.to_le_bytes());
        if bytes.is_empty() || bytes.iter().zip(magic).any(|(&byte, magic)| byte != magic) {
            return Err(Error::NotASavedBody);
        }
        let truncated = Error::Truncated { needed: Body::saved_bytes(asset), found: bytes.len() };
        let mut rest = bytes;
        let header: &[U32; HEADER_WORDS] =
            le::take(&mut rest, 1).and_then(<[_]>::first).ok_or(truncated)?;
        let [_, _, version, checksum, fragments, bonds, parent] = header.map(U32::get);
        if version != VERSION {
            return Err(Error::Unsupported);
        }
        if [checksum, fragments, bonds]
            != [asset.checksum(), asset.fragment_count(), asset.bond_count()]
        {
            return Err(Error::WrongAsset);
        }
        let health = le::take(&mut rest, asset.bonds.len()).ok_or(truncated)?;
        let groups = le::take(&mut rest, asset.fragments.len()).ok_or(truncated)?;
        let covered = bytes.get(..bytes.len() - rest.len()).unwrap_or_default();
        if CRC.checksum(covered) != u32::from_le_bytes(*rest.first_chunk().ok_or(truncated)?) {
            return Err(Error::Checksum);
        }
        Ok(Self { parent, health, groups })
    }

    fn validate(&self, asset: &Asset<'_>) -> Result<(), Error> {
        let word = |fragment: u32| self.groups.get(fragment as usize).map(|word| word.get());
        let group = |fragment: u32| word(fragment).map(|word| word & !UNREPORTED);
        let is_reporting = word(self.parent) == Some(self.parent | UNREPORTED);
        well_formed(is_reporting || self.parent == 0, "the saved group", self.parent)?;
        for (word, fragment) in self.groups.iter().zip(0..) {
            let id = word.get() & !UNREPORTED;
            let may_be_unreported = is_reporting && id == fragment && id >= self.parent;
            let sound =
                id <= fragment && group(id) == Some(id) && (word.get() == id || may_be_unreported);
            well_formed(sound, "the saved fragment", fragment)?;
        }
        for ((health, bond), index) in self.health.iter().zip(asset.bonds).zip(0..) {
            let [low, high] = bond.fragments.map(|fragment| group(fragment.get()));
            let sound = health.get() <= bond.health.get() && (health.get() == 0 || low == high);
            well_formed(sound, "the saved bond", index)?;
        }
        Ok(())
    }
}
