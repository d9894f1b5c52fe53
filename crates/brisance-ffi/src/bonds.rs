//! The bonds of a fracture that is not being baked.

use core::ffi::c_void;
use core::ops::Range;

use brisance::{Bond, Bonds};

use crate::fragment::{self, BrisanceFragment};
use crate::handle::{self, Handle};
use crate::pointer::{apart, many_mut, span};
use crate::status::{BRISANCE_ERROR_NOT_OPEN, BrisanceError, BrisanceStatus, Failure};
use crate::status::{explain, found, give};

/// All the cut surface that two fragments share.
#[repr(C)]
pub struct BrisanceBond {
    /// Numbered in the order that they were added. The lower comes first.
    pub fragments: [u32; 2],
    pub area: f32,
    pub centroid: [f32; 3],
    /// A unit vector from the first fragment to the second.
    pub normal: [f32; 3],
}

/// Collects bonds as fragments stream by. A baker does this by itself.
#[repr(C)]
pub struct BrisanceBonds {
    opaque_tag: u64,
    opaque: [usize; 16],
}

pub(crate) enum Stage {
    /// With the addresses of its buffer.
    Collecting(Bonds<'static>, Range<usize>),
    Finished(&'static [Bond]),
}

impl Handle for BrisanceBonds {
    type Value = Stage;
    const NAME: &'static str = "bonds";
    const TAG: [u8; 8] = *b"BrBonds.";
    const IS_PINNED: bool = true;
}

/// The size of a buffer for this many patches, each a contact of two fragments counted once.
/// Scattered sites make at most about eight a cell.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_bonds_bytes(patches: u32) -> usize {
    Bonds::bytes_for(patches as usize)
}

/// Starts with no bonds. The buffer must not be the fracture's workspace.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_bonds_begin(
    bonds: *mut BrisanceBonds,
    buffer: *mut c_void,
    buffer_bytes: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        handle::open(bonds, |own| {
            let buffer = many_mut(buffer.cast(), buffer_bytes, "buffer", &[own])?;
            let addresses = span(buffer);
            Ok(Stage::Collecting(Bonds::new(buffer), addresses))
        })
    })
}

/// Takes in a fragment. Add them in the order that the fracture gives them. One that you skip gets
/// no number and no bonds. On failure nothing is changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_bonds_add(
    bonds: *mut BrisanceBonds,
    fragment: *const BrisanceFragment,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || match handle::get_mut(bonds)? {
        Stage::Collecting(bonds, buffer) => {
            let (fragment, in_use) = fragment::read(fragment)?;
            apart(buffer, "buffer", &in_use)?;
            Ok(bonds.add(&fragment)?)
        }
        Stage::Finished(_) => Err(Failure::about(BRISANCE_ERROR_NOT_OPEN, "bonds")),
    })
}

/// Ends the adding, and gives the number of bonds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_bonds_finish(
    bonds: *mut BrisanceBonds,
    count: *mut u32,
) -> BrisanceStatus {
    give(count, || {
        let all = match handle::take(bonds)? {
            Stage::Collecting(bonds, _) => bonds.finish(),
            Stage::Finished(all) => all,
        };
        handle::open(bonds, |_| Ok(Stage::Finished(all))).map(|()| all.len() as u32)
    })
}

/// One of the bonds, once they are finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_bonds_get(
    bonds: *const BrisanceBonds,
    index: u32,
    bond: *mut BrisanceBond,
) -> BrisanceStatus {
    give(bond, || {
        let Stage::Finished(all) = handle::get(bonds)? else {
            return Err(Failure::about(BRISANCE_ERROR_NOT_OPEN, "bonds"));
        };
        let bond = found(all.get(index as usize))?;
        let (centroid, normal) = (bond.centroid(), bond.normal());
        Ok(BrisanceBond { fragments: bond.fragments(), area: bond.area(), centroid, normal })
    })
}
