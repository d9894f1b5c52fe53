//! A body's fragments as they are now: what shots have changed, what shows, and giving debris back.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use brisance::body::{Change, View};

use crate::asset::{BrisanceAsset, Source};
use crate::body::{BrisanceBody, guarded, list};
use crate::handle;
use crate::pointer::{many, many_mut, span_of};
use crate::status::{BrisanceError, BrisanceStatus, explain, found, give, give_or_explain};

/// What a body is now.
#[repr(C)]
pub struct BrisanceBodyInfo {
    /// All its fragments have lower indices. After shots or releases, some of those are vacant.
    pub fragment_count: u32,
    /// `fragment_count` is never more, so this can size a game's arrays.
    pub fragment_capacity: u32,
    /// All its bonds have lower indices: the asset's, then its anchors, then those that shots made.
    pub bond_count: u32,
    /// 1 while nothing has come off, so that BRISANCE_WHOLE_MESH shows it truly.
    pub whole: u32,
    /// The bytes of the pool that new fragments and bonds can still have.
    pub pool_free_bytes: usize,
    /// What `brisance_body_save` needs now.
    pub saved_bytes: usize,
}

/// What shots have done to one index of a body's fragments.
#[repr(C)]
pub struct BrisanceChange {
    pub fragment: u32,
    /// 1 if there is a new fragment there, or 0 if the one that was there is no more.
    pub came: u32,
}

/// Describes a body. It takes time in proportion to the body's size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_info(
    body: *const BrisanceBody,
    info: *mut BrisanceBodyInfo,
) -> BrisanceStatus {
    give(info, || {
        let body = handle::get(body)?.body.view();
        Ok(BrisanceBodyInfo {
            fragment_count: body.fragment_count(),
            fragment_capacity: body.fragment_capacity(),
            bond_count: body.bond_count(),
            whole: body.is_whole().into(),
            pool_free_bytes: body.pool_free_bytes(),
            saved_bytes: body.saved_bytes(),
        })
    })
}

/// Opens `live` as the asset of the body that is in `state`, with that body's fragments and bonds in
/// place of its own. So the `brisance_asset_` calls read the meshes, hulls and masses of what shots
/// made. It follows the body as that changes, and only reads `state`. A vacant index gives
/// BRISANCE_ERROR_INDEX_OUT_OF_RANGE, and a pointer into a mesh lasts until the body is next changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_asset_of_body(
    live: *mut BrisanceAsset,
    asset: *const BrisanceAsset,
    state: *const c_void,
    state_bytes: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let asset = handle::get(asset)?.asset;
        handle::open(live, |_| {
            let state = many(state.cast(), state_bytes, "state")?;
            View::attach(&asset, state)?;
            Ok(Source { asset, state: Some(state.into()) })
        })
    })
}

/// Writes the fragments that shots have replaced and made since it was last called, in the order of
/// their indices, and how many to `count`. One of a fragment's parts takes its index, which then goes
/// before it comes. Those beyond `capacity` are kept for the next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_changes(
    body: *mut BrisanceBody,
    changes: *mut BrisanceChange,
    capacity: u32,
    count: *mut u32,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    give_or_explain(count, error, || {
        let (_, [own, state, asset]) = guarded(body)?;
        let others = [own, state, asset, span_of(count)];
        let room: &mut [MaybeUninit<_>] =
            many_mut(changes.cast(), capacity as usize, "changes", &others)?;
        let written =
            room.iter_mut().zip(handle::get_mut(body)?.body.changes()).map(|(slot, change)| {
                slot.write(match change {
                    Change::Went(fragment) => BrisanceChange { fragment, came: 0 },
                    Change::Came(fragment) => BrisanceChange { fragment, came: 1 },
                });
            });
        Ok(written.fold(0, |count, ()| count + 1))
    })
}

/// Takes the group that holds `fragment` out of the body, and frees what it has of the pool. A group
/// that a split is yet to report is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_release(
    body: *mut BrisanceBody,
    fragment: u32,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || Ok(handle::get_mut(body)?.body.release(fragment)?))
}

/// Writes the triangles of a fragment's mesh that no fragment of its group lies against, and how many
/// to `count`. They change only when its group is reported, or a shot replaces it. The mesh's
/// `triangle_count` is always capacity enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_visible_triangles(
    body: *const BrisanceBody,
    fragment: u32,
    triangles: *mut u32,
    capacity: u32,
    count: *mut u32,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    give_or_explain(count, error, || {
        let (body, [own, state, asset]) = guarded(body)?;
        let others = [own, state, asset, span_of(count)];
        let room = many_mut(triangles, capacity as usize, "triangles", &others)?;
        let most = found(body.view().fragment(fragment))?.mesh().triangle_count();
        let visible = body.view().visible_triangles(fragment);
        if capacity < most {
            return list(visible, room);
        }
        // They are sure to fit, so they need not be found twice.
        Ok(room.iter_mut().zip(visible).fold(0, |count, (slot, triangle)| {
            *slot = triangle;
            count + 1
        }))
    })
}
