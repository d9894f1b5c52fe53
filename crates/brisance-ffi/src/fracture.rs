//! The job that turns a solid and sites into fragments.

use core::ffi::c_void;

use brisance::{Fracture, Step};

use crate::fragment::{self, BrisanceFragment};
use crate::handle::{self, Handle};
use crate::pointer::{check, many, many_mut, span};
use crate::solid::BrisanceSolid;
use crate::status::{BRISANCE_DONE, BRISANCE_OK, BRISANCE_WORKING, BrisanceError, BrisanceStatus};
use crate::status::{Failure, call, explain, found, give};

/// A fracture in progress.
#[repr(C)]
pub struct BrisanceFracture {
    opaque_tag: u64,
    opaque: [usize; 160],
}

impl Handle for BrisanceFracture {
    type Value = Fracture<'static>;
    const NAME: &'static str = "fracture";
    const TAG: [u8; 8] = *b"BrFractr";
}

/// Starts a fracture. Sites are in the model's coordinates, and may lie outside it. The sites, the
/// workspace and the solid's bytes stay in use until the last fragment is done with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fracture_begin(
    fracture: *mut BrisanceFracture,
    solid: *const BrisanceSolid,
    sites: *const f32,
    site_count: usize,
    workspace: *mut c_void,
    workspace_bytes: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        handle::open(fracture, |own| {
            let (solid, sites) = (handle::copy(solid)?, many(sites.cast(), site_count, "sites")?);
            let others = [own, span(sites), span(solid.as_bytes())];
            let workspace = many_mut(workspace.cast(), workspace_bytes, "workspace", &others)?;
            Ok(Fracture::new(&solid, sites, workspace)?)
        })
    })
}

/// Works until it can give the next fragment with BRISANCE_OK, or gives BRISANCE_DONE.
///
/// After BRISANCE_WORKSPACE_TOO_SMALL the fragments so far are right, but not all: begin again with
/// more bytes or fewer sites.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fracture_next(
    fracture: *mut BrisanceFracture,
    fragment: *mut BrisanceFragment,
) -> BrisanceStatus {
    call(|| {
        check(fragment, 1, "fragment")?;
        let next = handle::get_mut(fracture)?.next_fragment()?;
        deliver(next.map_or(Step::Done, Step::Fragment), fragment)
    })
}

/// As `brisance_fracture_next`, but it does a bounded piece of work: a few sites, or one cell. It
/// gives BRISANCE_WORKING if that made no fragment. The fragments are the same either way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fracture_step(
    fracture: *mut BrisanceFracture,
    fragment: *mut BrisanceFragment,
) -> BrisanceStatus {
    call(|| {
        check(fragment, 1, "fragment")?;
        deliver(handle::get_mut(fracture)?.step()?, fragment)
    })
}

unsafe fn deliver(
    step: Step<'static>,
    to: *mut BrisanceFragment,
) -> Result<BrisanceStatus, Failure> {
    match step {
        Step::Working => Ok(BRISANCE_WORKING),
        Step::Fragment(fragment) => fragment::write(to, fragment).map(|()| BRISANCE_OK),
        Step::Done => Ok(BRISANCE_DONE),
    }
}

/// The workspace needed so far. After BRISANCE_DONE it is exact: on every target this fracture
/// succeeds in that many bytes, and fails in fewer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fracture_workspace_bytes(
    fracture: *const BrisanceFracture,
    bytes: *mut usize,
) -> BrisanceStatus {
    give(bytes, || Ok(handle::get(fracture)?.workspace_bytes()))
}

/// Writes where a site stands once it is rounded to the grid, as three doubles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fracture_site(
    fracture: *const BrisanceFracture,
    index: usize,
    site: *mut f64,
) -> BrisanceStatus {
    give(site.cast(), || found(handle::get(fracture)?.site(index)))
}
