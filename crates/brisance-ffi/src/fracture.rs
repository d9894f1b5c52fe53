//! The job that turns a solid and sites into fragments.

use core::ffi::c_void;
use core::ops::Range;

use brisance::{Fracture, Fragment, Solid, Step};

use crate::fragment::{self, BrisanceFragment};
use crate::handle::{self, Handle};
use crate::options::{self, Options};
use crate::pointer::{check, many, many_mut, span};
use crate::solid::BrisanceSolid;
use crate::status::{BRISANCE_DONE, BRISANCE_OK, BRISANCE_WORKING, BrisanceError, BrisanceStatus};
use crate::status::{explain, give};

/// How to fracture. It has no choices yet.
#[repr(C)]
pub struct BrisanceFractureOptions {
    pub struct_size: u32,
}

impl Options for BrisanceFractureOptions {
    const FIRST_END: usize = size_of::<u32>();

    fn defaults() -> Self {
        brisance_fracture_options_default()
    }
}

/// A fracture in progress.
#[repr(C)]
pub struct BrisanceFracture {
    opaque_tag: u64,
    opaque: [usize; 160],
}

pub(crate) struct Job {
    fracture: Fracture<'static>,
    /// The addresses of the workspace and of the solid.
    pub buffers: [Range<usize>; 2],
    /// Counts the fragments given, from a start that depends on all the inputs. So a fragment from
    /// before the handle was begun again matches only where it is the same fragment in every way.
    pub generation: u64,
    /// What the last advance gave.
    pub latest: Option<Fragment<'static>>,
}

impl Job {
    /// The next fragment, for a caller within the library. No `BrisanceFragment` stays open.
    pub fn next_fragment(&mut self) -> Result<Option<Fragment<'_>>, brisance::Error> {
        self.latest = None;
        self.fracture.next_fragment()
    }
}

impl Handle for BrisanceFracture {
    type Value = Job;
    const NAME: &'static str = "fracture";
    const TAG: [u8; 8] = *b"BrFractr";
    const IS_PINNED: bool = true;
}

/// The options that a null pointer stands for.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_fracture_options_default() -> BrisanceFractureOptions {
    BrisanceFractureOptions { struct_size: size_of::<BrisanceFractureOptions>() as u32 }
}

/// A workspace that is nearly always enough for this many uniform sites. It is an estimate: be
/// ready for BRISANCE_ERROR_WORKSPACE_TOO_SMALL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fracture_estimate_bytes(
    solid: *const BrisanceSolid,
    site_count: usize,
    bytes: *mut usize,
) -> BrisanceStatus {
    give(bytes, || Ok(brisance::estimate::workspace_bytes(&handle::copy(solid)?, site_count)))
}

/// Starts a fracture. Sites are three floats each, in the model's coordinates, and may lie outside
/// it. `options` may be null. The sites, the workspace and the solid's bytes stay in use until the
/// last fragment is done with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fracture_begin(
    fracture: *mut BrisanceFracture,
    solid: *const BrisanceSolid,
    sites: *const f32,
    site_count: usize,
    options: *const BrisanceFractureOptions,
    workspace: *mut c_void,
    workspace_bytes: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        handle::open(fracture, |own| {
            let (solid, sites) = (handle::copy(solid)?, many(sites.cast(), site_count, "sites")?);
            options::read_optional(options, "options")?;
            let others = [own, span(sites), span(solid.as_bytes())];
            let bytes = many_mut(workspace.cast(), workspace_bytes, "workspace", &others)?;
            let workspace = span(bytes);
            let fracture = Fracture::new(&solid, sites, bytes)?;
            let generation = first_generation(&solid, sites, &workspace);
            Ok(Job {
                fracture,
                buffers: [workspace, span(solid.as_bytes())],
                generation,
                latest: None,
            })
        })
    })
}

/// The handle may be uninitialised when it is begun, so no count can be carried over in it.
fn first_generation(solid: &Solid<'_>, sites: &[[f32; 3]], workspace: &Range<usize>) -> u64 {
    let mix =
        |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    let places = [solid.as_bytes().as_ptr().addr(), workspace.start, workspace.end];
    let start = places.into_iter().map(|at| at as u64).fold(solid.checksum().into(), mix);
    sites.as_flattened().iter().map(|value| value.to_bits().into()).fold(start, mix)
}

/// Works until it can give the next fragment with BRISANCE_OK, or gives BRISANCE_DONE and leaves
/// `fragment` empty and not open.
///
/// After BRISANCE_ERROR_WORKSPACE_TOO_SMALL the fragments so far are right, but not all: begin
/// again with more bytes or fewer sites.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fracture_next(
    fracture: *mut BrisanceFracture,
    fragment: *mut BrisanceFragment,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    advance(fracture, fragment, error, |job| {
        Ok(job.next_fragment()?.map_or(Step::Done, Step::Fragment))
    })
}

/// As `brisance_fracture_next`, but it does a bounded piece of work: a few sites, or one cell. If
/// that made no fragment, it gives BRISANCE_WORKING and leaves `fragment` empty and not open. The
/// fragments are the same either way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fracture_step(
    fracture: *mut BrisanceFracture,
    fragment: *mut BrisanceFragment,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    advance(fracture, fragment, error, Fracture::step)
}

unsafe fn advance(
    fracture: *mut BrisanceFracture,
    to: *mut BrisanceFragment,
    error: *mut BrisanceError,
    work: impl FnOnce(&'static mut Fracture<'static>) -> Result<Step<'static>, brisance::Error>,
) -> BrisanceStatus {
    explain(error, || {
        check(to, 1, "fragment")?;
        let job = handle::get_mut(fracture)?;
        job.latest = None;
        let status = match work(&mut job.fracture)? {
            Step::Working => BRISANCE_WORKING,
            Step::Done => BRISANCE_DONE,
            Step::Fragment(fragment) => {
                (job.generation, job.latest) = (job.generation.wrapping_add(1), Some(fragment));
                return fragment::write(to, fragment, fracture, job.generation)
                    .map(|()| BRISANCE_OK);
            }
        };
        to.write_bytes(0, 1);
        Ok(status)
    })
}

/// The workspace needed so far. After BRISANCE_DONE it is exact: on every target this fracture
/// succeeds in that many bytes, and fails in fewer. After a failure it is a lower bound, which
/// leaves out the step that failed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fracture_workspace_bytes(
    fracture: *const BrisanceFracture,
    bytes: *mut usize,
) -> BrisanceStatus {
    give(bytes, || Ok(handle::get(fracture)?.fracture.workspace_bytes()))
}
