//! One breakable instance of an asset: its state and its groups.

use core::ffi::c_void;

use brisance::body::{Asset, Body, Error, Group};

use crate::asset::{BrisanceAsset, BrisanceMass};
use crate::handle::{self, Handle};
use crate::pointer::{many, many_mut, result, span};
use crate::status::{BRISANCE_DONE, BRISANCE_OK, BrisanceError, BrisanceStatus, Failure};
use crate::status::{call, explain, found, give};

/// One instance of an asset. Give it hits, then split it until BRISANCE_DONE. The same calls give
/// the same state on every target.
#[repr(C)]
pub struct BrisanceBody {
    opaque_tag: u64,
    opaque: [usize; 48],
}

impl Handle for BrisanceBody {
    type Value = Body<'static>;
    const NAME: &'static str = "body";
    const TAG: [u8; 8] = *b"BrBody..";
}

/// Fragments that whole bonds connect: one rigid body of a physics engine.
#[repr(C)]
pub struct BrisanceGroup {
    /// Its lowest fragment, which no other group has.
    pub id: u32,
    /// After a split, the id of the group that it was part of. Otherwise its own.
    pub parent: u32,
    /// 1 if one of its fragments is anchored. With 0 it should fall.
    pub anchored: u32,
    pub fragment_count: u32,
    pub mass: BrisanceMass,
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
        let asset = *handle::get(asset)?;
        let state = many_mut(state.cast(), state_bytes, "state", &[own, span(asset.as_bytes())])?;
        Ok(make(asset, state)?)
    })
}

/// Starts an unbroken body in `state`, which needs the asset's `state_bytes`. It has one group for
/// each connected part of the asset.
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
    call(|| handle::get_mut(body).map(Body::reset))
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
        let Some(group) = handle::get_mut(body)?.split() else { return Ok(BRISANCE_DONE) };
        place.write(group.into());
        Ok(BRISANCE_OK)
    })
}

/// The id of the group that holds a fragment, as of the last split. The fragments that give
/// themselves are the ids of all the groups.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_group_id(
    body: *const BrisanceBody,
    fragment: u32,
    id: *mut u32,
) -> BrisanceStatus {
    give(id, || Ok(found(handle::get(body)?.group(fragment))?.id()))
}

/// The group that holds a fragment. Its mass is added up on each call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_group(
    body: *const BrisanceBody,
    fragment: u32,
    group: *mut BrisanceGroup,
) -> BrisanceStatus {
    give(group, || Ok(found(handle::get(body)?.group(fragment))?.into()))
}

/// Writes the fragments of the group that holds `fragment`, in ascending order. `capacity` must be
/// at least the group's `fragment_count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_group_fragments(
    body: *const BrisanceBody,
    fragment: u32,
    fragments: *mut u32,
    capacity: usize,
) -> BrisanceStatus {
    call(|| {
        let body = handle::get(body)?;
        let members = found(body.group(fragment))?.fragments();
        let room = many_mut(fragments, capacity, "fragments", &[span(body.asset().as_bytes())])?;
        let count = members.clone().count();
        let room = room.get_mut(..count).ok_or(Failure::short(count))?;
        room.iter_mut().zip(members).for_each(|(slot, member)| *slot = member);
        Ok(())
    })
}

/// The damage that a bond can still take, which is zero once it is broken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_health(
    body: *const BrisanceBody,
    bond: u32,
    health: *mut f32,
) -> BrisanceStatus {
    give(health, || found(handle::get(body)?.health(bond)))
}

/// A checksum of the state. Machines that exchange only hits can compare it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_checksum(
    body: *const BrisanceBody,
    checksum: *mut u32,
) -> BrisanceStatus {
    give(checksum, || Ok(handle::get(body)?.checksum()))
}

/// Writes the asset's `saved_bytes` to `buffer`. Every target and later release reads them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_save(
    body: *const BrisanceBody,
    buffer: *mut c_void,
    buffer_bytes: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let body = handle::get(body)?;
        let others = [span(body.asset().as_bytes())];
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
        Ok(handle::get_mut(body)?.restore(many(saved.cast(), saved_bytes, "saved")?)?)
    })
}
