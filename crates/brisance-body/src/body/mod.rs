//! One instance of an asset, and the state that it keeps in the caller's bytes.

mod around;
mod damage;
mod group;
mod node;
mod pick;
mod save;
mod split;

use brisance_arena::le::{self, U32};
use bytemuck::{Pod, Zeroable};

use crate::error::require;
use crate::format::UNIT_HEALTH;
use crate::{Asset, Error, Scope};
pub use damage::Outcome;
pub use group::Group;
use node::{Members, Node};
pub use pick::Pick;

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
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Header {
    /// The asset's checksum with the low bit set, which zeroed memory cannot match.
    asset: U32,
    /// No group with a lower id is cracked.
    first_cracked: U32,
    /// The group that split last.
    parent: U32,
    /// The unreported groups have ids from `parent` up to, but not including, this.
    unreported_end: U32,
}

impl<'a> Body<'a> {
    /// The size of the state: 16 bytes, with 8 for each fragment and 4 for each bond.
    ///
    /// An asset that uses a feature of a later release may need more: [`Body::state_bytes`] is
    /// right for every asset.
    pub const fn state_bytes_for(fragments: u32, bonds: u32) -> usize {
        let nodes = (fragments as usize).saturating_mul(size_of::<Node>());
        let health = (bonds as usize).saturating_mul(size_of::<U32>());
        size_of::<Header>().saturating_add(nodes).saturating_add(health)
    }

    /// The size of the state of one body of `asset`.
    pub fn state_bytes(asset: &Asset<'_>) -> usize {
        Self::state_bytes_for(asset.fragment_count(), asset.bond_count())
    }

    /// An unbroken body in `state`, which may have any alignment and contents.
    ///
    /// It starts with one group for each connected part of the asset: see [`Body::groups`].
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`] if `state` is shorter than [`Body::state_bytes`].
    pub fn new(asset: Asset<'a>, state: &'a mut [u8]) -> Result<Self, Error> {
        let mut body = Self::view(asset, state)?;
        body.reset();
        Ok(body)
    }

    /// The body that an earlier [`Body::new`] left in `state`, as it is now. It takes no time, so a
    /// game can own the bytes and make a `Body` only when it needs one.
    ///
    /// The bytes are trusted: changed ones give wrong groups, though never a panic or a hang. For
    /// files and networks, and between versions of this crate, use [`Body::save`].
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`], or [`Error::WrongAsset`] if no body of `asset` is there.
    pub fn attach(asset: Asset<'a>, state: &'a mut [u8]) -> Result<Self, Error> {
        let body = Self::view(asset, state)?;
        if body.header.asset.get() == asset.checksum() | 1 {
            Ok(body)
        } else {
            Err(Error::WrongAsset)
        }
    }

    fn view(asset: Asset<'a>, mut state: &'a mut [u8]) -> Result<Self, Error> {
        let short = Error::BufferTooSmall { needed: Self::state_bytes(&asset), found: state.len() };
        let header = le::take_mut(&mut state, 1).and_then(<[_]>::first_mut).ok_or(short)?;
        let health = le::take_mut(&mut state, asset.bonds.len()).ok_or(short)?;
        let nodes = le::take_mut(&mut state, asset.fragments.len()).ok_or(short)?;
        Ok(Self { asset, header, health, nodes })
    }

    /// Makes the body whole again, and forgets any groups that were yet to be reported.
    pub fn reset(&mut self) {
        for (health, bond) in self.health.iter_mut().zip(self.asset.bonds) {
            *health = bond.health;
        }
        *self.header = Header {
            asset: U32::new(self.asset.checksum() | 1),
            first_cracked: U32::new(self.asset.fragment_count()),
            ..Header::zeroed()
        };
        self.find_first_groups();
    }

    /// The asset that this is an instance of.
    pub fn asset(&self) -> &Asset<'a> {
        &self.asset
    }

    /// The damage that a bond can still take, which is zero once it is broken. `None` if there is
    /// no such bond.
    pub fn health(&self, bond: u32) -> Option<f32> {
        Some(self.health.get(bond as usize)?.get() as f32 / UNIT_HEALTH)
    }

    /// The group that holds `fragment`, as of the last [`Body::split`]. `None` if there is no such
    /// fragment. A group's id is one of its fragments, so this also finds a group by its id.
    pub fn group(&self, fragment: u32) -> Option<Group<'_>> {
        let id = self.nodes.get(fragment as usize)?.group();
        Some(Group::new(self, id, id))
    }

    /// All the groups, as of the last [`Body::split`], in the order of their ids.
    ///
    /// That includes any that `split` is yet to report, so call it until it gives `None` first.
    pub fn groups(&self) -> impl Iterator<Item = Group<'_>> + Clone {
        let roots = self.nodes.iter().zip(0..).filter(|&(node, index)| node.group() == index);
        roots.map(|(_, id)| Group::new(self, id, id))
    }

    fn check_fragment(&self, fragment: u32, name: &'static str) -> Result<(), Error> {
        require(fragment < self.asset.fragment_count(), name, "below the number of fragments")
    }

    fn check_scope(&self, scope: Scope) -> Result<(), Error> {
        match scope {
            Scope::Group(fragment) => self.check_fragment(fragment, "the group"),
            Scope::All | Scope::Anchored => Ok(()),
        }
    }
}
