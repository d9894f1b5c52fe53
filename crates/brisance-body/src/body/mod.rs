//! One instance of an asset, and the state that it keeps in the caller's bytes.

mod around;
mod damage;
mod group;
mod landing;
mod levels;
mod marked;
mod members;
mod node;
mod outcome;
mod pick;
mod restore;
mod save;
mod settle;
mod split;
mod view;
mod visible;

use brisance_arena::le::{self, U32};
use bytemuck::{Pod, Zeroable};

use crate::pool::{PoolMut, Room};
use crate::{Asset, Error, Scope};
pub use group::Group;
pub use members::Change;
use node::{Members, Node};
pub use outcome::Outcome;
pub use pick::Pick;
pub use view::View;

/// One breakable instance of an [`Asset`]: the health of each bond, and the group of each fragment.
///
/// All of that lives in the bytes given to [`Body::new`]. They hold no pointer and have the same
/// form on every target, so they may be moved or copied, and taken up again with [`Body::attach`].
///
/// Give it any number of [`hit`](Body::hit)s, then call [`split`](Body::split) until it gives `None`.
///
/// ```
/// use brisance_body::{Asset, Body, Hit};
///
/// # let asset = Asset::open(include_bytes!("../../tests/samples/column.brisance"))?;
/// let mut state = vec![0; Body::state_bytes(&asset)];
/// let mut body = Body::new(asset, &mut state)?;
/// body.hit(&Hit::bond(1))?;
///
/// let mut saved = vec![0; Body::saved_bytes(&asset)];
/// body.save(&mut saved)?;
/// body.reset();
/// body.restore(&saved)?;
/// while body.split().is_some() {}
/// assert_eq!(body.groups().count(), 2);
/// # Ok::<(), brisance_body::Error>(())
/// ```
#[derive(Debug)]
pub struct Body<'a> {
    asset: Asset<'a>,
    header: &'a mut Header,
    health: &'a mut [U32],
    nodes: &'a mut [Node],
    pub(crate) pool: PoolMut<'a>,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Header {
    /// The asset's checksum with the low bit set, which zeroed memory cannot match. With a pool, the
    /// next bit is flipped, and the pool's size follows the header.
    asset: U32,
    /// No group with a lower id is cracked.
    first_cracked: U32,
    /// The group that split last, and above it [`Header::RELEASED`].
    parent: U32,
    /// The unreported groups have ids from `parent` up to, but not including, this.
    unreported_end: U32,
}

impl Header {
    /// Some fragments are no longer there.
    const RELEASED: u32 = 1 << 30;

    fn parent(&self) -> u32 {
        self.parent.get() & !Self::RELEASED
    }

    fn released(&self) -> u32 {
        self.parent.get() & Self::RELEASED
    }
}

/// How many of each thing follow the header.
struct Parts {
    size_words: usize,
    bonds: usize,
    fragments: usize,
    room: Room,
}

impl Parts {
    /// Those of a body in `found` bytes, with a pool of this size if it has one.
    fn of(asset: &Asset<'_>, pool_bytes: Option<u32>, found: usize) -> Result<Self, Error> {
        let baked = asset.fragment_count();
        let pool = pool_bytes.map_or(0, |bytes| Room::least_bytes(baked).max(bytes as usize));
        let needed = Body::state_bytes(asset).saturating_add(pool);
        let room = pool_bytes.map_or(Some(Room::default()), |bytes| Room::of(baked, bytes));
        let room =
            room.filter(|_| needed <= found).ok_or(Error::BufferTooSmall { needed, found })?;
        Ok(Self {
            size_words: pool_bytes.is_some().into(),
            bonds: asset.bonds.len() + asset.anchors.len() + room.bonds as usize,
            fragments: baked.max(room.fragments) as usize,
            room,
        })
    }

    /// Those of the body that is in `state`.
    fn found_in(asset: &Asset<'_>, state: &[u8]) -> Result<Self, Error> {
        let word = |at: usize| Some(u32::from_le_bytes(*state.get(at..)?.first_chunk()?));
        let has_pool = word(0) == Some(Self::tag(asset, true));
        let parts = Self::of(asset, word(size_of::<Header>()).filter(|_| has_pool), state.len())?;
        (word(0) == Some(Self::tag(asset, has_pool))).then_some(parts).ok_or(Error::WrongAsset)
    }

    fn tag(asset: &Asset<'_>, has_pool: bool) -> u32 {
        (asset.checksum() | 1) ^ u32::from(has_pool) << 1
    }
}

impl<'a> Body<'a> {
    /// Bytes that are enough for the state of an asset with this many fragments and bonds, however
    /// many are anchored. An asset that uses a feature of a later release may need more.
    pub const fn state_bytes_for(fragments: u32, bonds: u32) -> usize {
        Self::state_size(fragments as usize, (bonds as usize).saturating_add(fragments as usize))
    }

    /// The size of the state: 16 bytes, with 8 for each fragment and 4 for each bond or anchor.
    pub fn state_bytes(asset: &Asset<'_>) -> usize {
        Self::state_size(asset.fragments.len(), asset.bonds.len() + asset.anchors.len())
    }

    const fn state_size(fragments: usize, bonds: usize) -> usize {
        let nodes = fragments.saturating_mul(size_of::<Node>());
        size_of::<Header>()
            .saturating_add(nodes)
            .saturating_add(bonds.saturating_mul(size_of::<U32>()))
    }

    /// An unbroken body in `state`, which may have any alignment and contents.
    ///
    /// If the asset is in several parts that do not touch, the first [`Body::split`] reports them.
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`] if `state` is shorter than [`Body::state_bytes`].
    pub fn new(asset: Asset<'a>, state: &'a mut [u8]) -> Result<Self, Error> {
        let mut body = Self::within(asset, Parts::of(&asset, None, state.len())?, state)?;
        body.reset();
        Ok(body)
    }

    /// An unbroken body that can be shot. What `memory` has beyond [`Body::state_bytes`] is its
    /// pool, of which at most 1 GiB is used.
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`] unless the pool has 36 bytes, and 8 for each fragment of the asset.
    pub fn with_pool(asset: Asset<'a>, memory: &'a mut [u8]) -> Result<Self, Error> {
        let pool_bytes = memory.len().saturating_sub(Self::state_bytes(&asset)).min(1 << 30) as u32;
        let parts = Parts::of(&asset, Some(pool_bytes), memory.len())?;
        let size = memory.iter_mut().skip(size_of::<Header>());
        size.zip(pool_bytes.to_le_bytes()).for_each(|(place, byte)| *place = byte);
        let mut body = Self::within(asset, parts, memory)?;
        body.reset();
        Ok(body)
    }

    /// The body that [`Body::new`] or [`Body::with_pool`] left in `state`, as it is now. It takes no
    /// time, so a game can own the bytes and make a `Body` only when it needs one.
    ///
    /// The bytes are trusted: changed ones give wrong groups, though never a panic or a hang. For
    /// files and networks, and between versions of this crate, use [`Body::save`].
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`], or [`Error::WrongAsset`] if no body of `asset` is there.
    pub fn attach(asset: Asset<'a>, state: &'a mut [u8]) -> Result<Self, Error> {
        Self::within(asset, Parts::found_in(&asset, state)?, state)
    }

    fn within(asset: Asset<'a>, parts: Parts, mut state: &'a mut [u8]) -> Result<Self, Error> {
        let mut carve = || {
            let header = le::take_mut(&mut state, 1)?.first_mut()?;
            le::take_mut::<U32>(&mut state, parts.size_words)?;
            let health = le::take_mut(&mut state, parts.bonds)?;
            let nodes = le::take_mut(&mut state, parts.fragments)?;
            let words = le::take_mut(&mut state, parts.room.words as usize)?;
            Some(Self { asset, header, health, nodes, pool: PoolMut { room: parts.room, words } })
        };
        carve().ok_or(Error::WrongAsset)
    }

    /// Makes the body whole again, empties its pool, and forgets what was yet to be reported.
    pub fn reset(&mut self) {
        self.clear();
        self.health.iter_mut().zip(self.asset.full_healths()).for_each(|(left, all)| *left = all);
        self.find_first_groups();
    }

    /// Leaves no fragment and no bond.
    fn clear(&mut self) {
        *self.header = Header {
            asset: U32::new(Parts::tag(&self.asset, !self.pool.words.is_empty())),
            first_cracked: U32::new(u32::MAX),
            ..Header::zeroed()
        };
        self.health.fill(U32::new(0));
        self.nodes.fill(Node::VACANT);
        self.pool.clear(self.asset.fragment_count());
    }

    /// The bytes that it lives in, from the start of those that it was given.
    pub fn used_bytes(&self) -> usize {
        let size_word = if self.pool.words.is_empty() { 0 } else { size_of::<U32>() };
        let tables = size_of_val(self.health) + size_of_val(self.nodes);
        size_of::<Header>() + size_word + tables + size_of_val(self.pool.words)
    }

    /// All that can be read of it: its fragments, its bonds and what to draw.
    #[inline]
    pub fn view(&self) -> View<'_> {
        let Self { asset, header, health, nodes, pool } = self;
        View { asset, header, health, nodes, pool: pool.read() }
    }

    /// The asset that this is an instance of.
    pub fn asset(&self) -> &Asset<'a> {
        &self.asset
    }

    /// As [`View::health`].
    pub fn health(&self, bond: u32) -> Option<f32> {
        self.view().health(bond)
    }

    /// As [`View::group`].
    pub fn group(&self, fragment: u32) -> Option<Group<'_>> {
        self.view().group(fragment)
    }

    /// As [`View::groups`].
    pub fn groups(&self) -> impl Iterator<Item = Group<'_>> + Clone {
        self.view().groups()
    }

    /// As [`View::pick`].
    ///
    /// # Errors
    ///
    /// Those of [`View::pick`].
    pub fn pick(
        &self,
        origin: [f32; 3],
        direction: [f32; 3],
        scope: Scope,
    ) -> Result<Option<Pick>, Error> {
        self.view().pick(origin, direction, scope)
    }

    pub(crate) fn set_health(&mut self, bond: u32, value: u32) {
        self.health.get_mut(bond as usize).into_iter().for_each(|health| *health = U32::new(value));
    }
}
