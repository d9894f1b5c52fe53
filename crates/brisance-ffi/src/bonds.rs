//! The bonds of a fracture that is not being baked.

use core::ffi::c_void;

use brisance::{Bond, Bonds};

use crate::fragment::BrisanceFragment;
use crate::handle::{self, Handle};
use crate::pointer::many_mut;
use crate::status::{BRISANCE_NOT_OPEN, BrisanceError, BrisanceStatus, Failure};
use crate::status::{call, explain, found, give};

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

mod stage {
    pub enum Stage {
        Collecting(super::Bonds<'static>),
        Finished(&'static [super::Bond]),
    }
}
use stage::Stage;

impl Handle for BrisanceBonds {
    type Value = Stage;
    const NAME: &'static str = "bonds";
    const TAG: [u8; 8] = *b"BrBonds.";
}

/// The size of a buffer for this many patches, each a contact of two fragments counted once.
/// Scattered sites make at most about eight a cell.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_bonds_bytes(patches: usize) -> usize {
    Bonds::bytes_for(patches)
}

/// Starts with no bonds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_bonds_begin(
    bonds: *mut BrisanceBonds,
    buffer: *mut c_void,
    buffer_bytes: usize,
) -> BrisanceStatus {
    let buffer = |own| many_mut(buffer.cast(), buffer_bytes, "buffer", &[own]);
    call(|| handle::open(bonds, |own| Ok(Stage::Collecting(Bonds::new(buffer(own)?)))))
}

/// Takes in the next fragment. Some may be left out. On failure nothing is changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_bonds_add(
    bonds: *mut BrisanceBonds,
    fragment: *const BrisanceFragment,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || match handle::get_mut(bonds)? {
        Stage::Collecting(bonds) => Ok(bonds.add(&handle::copy(fragment)?)?),
        Stage::Finished(_) => Err(Failure::about(BRISANCE_NOT_OPEN, "bonds")),
    })
}

/// Ends the adding, and gives the number of bonds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_bonds_finish(
    bonds: *mut BrisanceBonds,
    count: *mut usize,
) -> BrisanceStatus {
    give(count, || {
        let all = match handle::take(bonds)? {
            Stage::Collecting(bonds) => bonds.finish(),
            Stage::Finished(all) => all,
        };
        handle::open(bonds, |_| Ok(Stage::Finished(all))).map(|()| all.len())
    })
}

/// One of the bonds, once they are finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_bonds_get(
    bonds: *const BrisanceBonds,
    index: usize,
    bond: *mut BrisanceBond,
) -> BrisanceStatus {
    give(bond, || {
        let Stage::Finished(all) = handle::get(bonds)? else {
            return Err(Failure::about(BRISANCE_NOT_OPEN, "bonds"));
        };
        let bond = found(all.get(index))?;
        let (centroid, normal) = (bond.centroid(), bond.normal());
        Ok(BrisanceBond { fragments: bond.fragments(), area: bond.area(), centroid, normal })
    })
}
