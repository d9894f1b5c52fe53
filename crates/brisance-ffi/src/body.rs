//! One breakable instance of an asset: its state and its groups.

use core::ffi::c_void;
use core::ops::Range;

use brisance::body::{Asset, Body, Error, Group};

use crate::asset::{BrisanceAsset, BrisanceMass};
use crate::handle::{self, Handle};
use crate::pointer::{apart, many, many_mut, result, span, span_of};
use crate::status::{BRISANCE_DONE, BRISANCE_OK, BrisanceError, BrisanceStatus, Failure};
use crate::status::{call, explain, found, give, give_or_explain};

/// One instance of an asset. Give it hits, then split it until BRISANCE_DONE. The same calls give
/// the same state on every target.
#[repr(C)]
pub struct BrisanceBody {
    opaque_tag: u64,
    opaque: [usize; 56],
}

pub(crate) struct Instance {
    pub body: Body<'static>,
    state: Range<usize>,
}

impl Handle for BrisanceBody {
    type Value = Instance;
    const NAME: &'static str = "body";
    const TAG: [u8; 8] = *b"BrBody..";
}

/// Fragments that whole bonds connect: one rigid body of a physics engine.
#[repr(C)]
pub struct BrisanceGroup {
    /// Its lowest fragment, which no other group has. After a split the id stays with that
    /// fragment, which may be in the smallest chip: a stored id may then name another piece.
    pub id: u32,
    /// After a split, the id of the group that it was part of. Otherwise its own.
    pub parent: u32,
    /// 1 if one of its fragments has an anchor that holds. With 0 it should fall.
    pub anchored: u32,
    pub fragment_count: u32,
    pub mass: BrisanceMass,
}

/// A group that has come apart from another, without what it takes time to add up.
#[repr(C)]
pub struct BrisanceSplit {
    /// These are as a BrisanceGroup's.
    pub id: u32,
    pub parent: u32,
    pub anchored: u32,
}

impl From<Group<'_>> for BrisanceGroup {
    fn from(group: Group<'_>) -> Self {
        Self {
            id: group.id(),
            parent: group.parent(),
            anchored: group.is_anchored().into(),
            fragment_count: group.fragments().count() as u32,
            mass: group.mass().into(),
        }
    }
}

unsafe fn open(
    body: *mut BrisanceBody,
    asset: *const BrisanceAsset,
    state: *mut c_void,
    state_bytes: usize,
    make: fn(Asset<'static>, &'static mut [u8]) -> Result<Body<'static>, Error>,
) -> Result<(), Failure> {
    handle::open(body, |own| {
        let asset = handle::get(asset)?.asset;
        let state = many_mut(state.cast(), state_bytes, "state", &[own, span(asset.as_bytes())])?;
        let start = span(state).start;
        let body = make(asset, state)?;
        Ok(Instance { state: start..start + body.used_bytes(), body })
    })
}

/// The body, and all that a buffer which it writes must keep clear of.
pub(crate) unsafe fn guarded<'a>(
    handle: *const BrisanceBody,
) -> Result<(&'a Body<'static>, [Range<usize>; 3]), Failure> {
    let Instance { body, state } = handle::get(handle)?;
    Ok((body, [span_of(handle), state.clone(), span(body.asset().as_bytes())]))
}

/// Writes all the items and gives their number, or writes none.
pub(crate) fn list(
    items: impl Iterator<Item = u32> + Clone,
    room: &mut [u32],
) -> Result<u32, Failure> {
    let count = items.clone().count();
    let room = room.get_mut(..count).ok_or(Failure::short(count))?;
    room.iter_mut().zip(items).for_each(|(slot, item)| *slot = item);
    Ok(count as u32)
}

/// Starts an unbroken body in `state`, which needs the asset's `state_bytes`. If the asset is in
/// several parts that do not touch, the first split reports them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_begin(
    body: *mut BrisanceBody,
    asset: *const BrisanceAsset,
    state: *mut c_void,
    state_bytes: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || open(body, asset, state, state_bytes, Body::new))
}

/// Starts an unbroken body that can be shot. What `memory` has beyond the asset's `state_bytes` is
/// its pool, which needs at least 36 bytes and 8 for each fragment of the asset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_begin_with_pool(
    body: *mut BrisanceBody,
    asset: *const BrisanceAsset,
    memory: *mut c_void,
    memory_bytes: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || open(body, asset, memory, memory_bytes, Body::with_pool))
}

/// Takes up the body that is already in `state`, at no cost. The state holds no pointer, so it may
/// have been moved or copied. It is trusted: for files and networks, use `brisance_body_save`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_attach(
    body: *mut BrisanceBody,
    asset: *const BrisanceAsset,
    state: *mut c_void,
    state_bytes: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || open(body, asset, state, state_bytes, Body::attach))
}

/// Makes the body whole again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_reset(body: *mut BrisanceBody) -> BrisanceStatus {
    call(|| handle::get_mut(body).map(|instance| instance.body.reset()))
}

/// Gives the next group that hits have made with BRISANCE_OK, or gives BRISANCE_DONE.
///
/// Each piece of a group that comes apart is reported once. The last keeps the parent's id, and
/// replaces it. Nothing is lost by stopping early, by more hits, or by saving and restoring.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_split(
    body: *mut BrisanceBody,
    group: *mut BrisanceGroup,
) -> BrisanceStatus {
    call(|| {
        let place = result(group, "group")?;
        let Some(group) = handle::get_mut(body)?.body.split() else { return Ok(BRISANCE_DONE) };
        place.write(group.into());
        Ok(BRISANCE_OK)
    })
}

/// As `brisance_body_split`, without the mass or the count. `brisance_body_group` adds those up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_next_split(
    body: *mut BrisanceBody,
    split: *mut BrisanceSplit,
) -> BrisanceStatus {
    call(|| {
        let place = result(split, "split")?;
        let Some(group) = handle::get_mut(body)?.body.split() else { return Ok(BRISANCE_DONE) };
        let anchored = group.is_anchored().into();
        place.write(BrisanceSplit { id: group.id(), parent: group.parent(), anchored });
        Ok(BRISANCE_OK)
    })
}

/// Writes the id of each group in ascending order, and how many to `count`. The body's
/// `fragment_count` is always capacity enough. It includes groups that `brisance_body_split` is yet
/// to report, so split until BRISANCE_DONE first, also after a restore.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_groups(
    body: *const BrisanceBody,
    ids: *mut u32,
    capacity: u32,
    count: *mut u32,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    give_or_explain(count, error, || {
        let (body, [own, state, asset]) = guarded(body)?;
        let room = many_mut(ids, capacity as usize, "ids", &[own, state, asset, span_of(count)])?;
        list(body.groups().map(|group| group.id()), room)
    })
}

/// The id of the group that holds a fragment, as of the last split.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_group_id(
    body: *const BrisanceBody,
    fragment: u32,
    id: *mut u32,
) -> BrisanceStatus {
    give(id, || Ok(found(handle::get(body)?.body.group(fragment))?.id()))
}

/// The group that holds a fragment. Its mass is added up on each call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_group(
    body: *const BrisanceBody,
    fragment: u32,
    group: *mut BrisanceGroup,
) -> BrisanceStatus {
    give(group, || Ok(found(handle::get(body)?.body.group(fragment))?.into()))
}

/// Writes the fragments of the group that holds `fragment`, in ascending order. `capacity` must be
/// at least the group's `fragment_count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_group_fragments(
    body: *const BrisanceBody,
    fragment: u32,
    fragments: *mut u32,
    capacity: u32,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let (body, others) = guarded(body)?;
        let members = found(body.group(fragment))?.fragments();
        list(members, many_mut(fragments, capacity as usize, "fragments", &others)?).map(drop)
    })
}

/// The damage that a bond can still take, which is zero once it is broken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_bond_health(
    body: *const BrisanceBody,
    bond: u32,
    health: *mut f32,
) -> BrisanceStatus {
    give(health, || found(handle::get(body)?.body.health(bond)))
}

/// A checksum of the state. Machines that exchange only hits can compare it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_checksum(
    body: *const BrisanceBody,
    checksum: *mut u32,
) -> BrisanceStatus {
    give(checksum, || Ok(handle::get(body)?.body.checksum()))
}

/// Writes the body's `saved_bytes` to `buffer`. Every target and later release reads them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_save(
    body: *const BrisanceBody,
    buffer: *mut c_void,
    buffer_bytes: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let (body, others) = guarded(body)?;
        Ok(body.save(many_mut(buffer.cast(), buffer_bytes, "buffer", &others)?).map(drop)?)
    })
}

/// Replaces the state by a saved one. On failure the body is as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_restore(
    body: *mut BrisanceBody,
    saved: *const c_void,
    saved_bytes: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let (instance, saved) = (handle::get_mut(body)?, many(saved.cast(), saved_bytes, "saved")?);
        apart(&span(saved), "saved", core::slice::from_ref(&instance.state))?;
        Ok(instance.body.restore(saved)?)
    })
}
