//! The job that turns a solid and sites into fragments.

use core::ffi::c_void;
use core::ops::Range;

use brisance::{Fracture, Fragment, Rough, Solid, Step};

use crate::fragment::{self, BrisanceFragment};
use crate::handle::{self, Handle};
use crate::options::{self, Options};
use crate::pointer::{check, many, many_mut, span};
use crate::solid::BrisanceSolid;
use crate::status::{BRISANCE_DONE, BRISANCE_OK, BRISANCE_WORKING, BrisanceError, BrisanceStatus};
use crate::status::{Failure, explain, give};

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

/// How rough the cuts are.
#[repr(C)]
pub struct BrisanceRough {
    pub struct_size: u32,
    /// From 0 to 2. The default, 1, looks natural; with 0 and no grain, cuts are flat.
    pub amount: f32,
    /// How many facets lie across an average cell: from 2 to 40, and 5 by default.
    pub detail: f32,
    /// The direction along which cells are stretched and splintered, or all zeros for none.
    pub grain: [f32; 3],
    /// Chooses the bumps.
    pub seed: u64,
}

impl Options for BrisanceRough {
    const FIRST_END: usize = size_of::<Self>();

    fn defaults() -> Self {
        brisance_rough_default()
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

/// The roughness that a null pointer stands for.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_rough_default() -> BrisanceRough {
    let struct_size = size_of::<BrisanceRough>() as u32;
    BrisanceRough { struct_size, amount: 1.0, detail: 5.0, grain: [0.0; 3], seed: 0 }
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
    let (sites, workspace) = ((sites, site_count), (workspace, workspace_bytes));
    begin(fracture, solid, sites, workspace, error, |solid, sites, bytes| {
        options::read_optional(options, "options")?;
        Ok((Fracture::new(solid, sites, bytes)?, 0))
    })
}

/// As `brisance_fracture_begin`, with rough or splintered cuts. `rough` may be null. A program that
/// never calls it links none of their code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fracture_begin_rough(
    fracture: *mut BrisanceFracture,
    solid: *const BrisanceSolid,
    sites: *const f32,
    site_count: usize,
    rough: *const BrisanceRough,
    workspace: *mut c_void,
    workspace_bytes: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    let (sites, workspace) = ((sites, site_count), (workspace, workspace_bytes));
    begin(fracture, solid, sites, workspace, error, |solid, sites, bytes| {
        let BrisanceRough { amount, detail, grain, seed, .. } =
            options::read_optional(rough, "rough")?;
        let rough = Rough::new(amount).detail(detail).seed(seed);
        let rough = if grain == [0.0; 3] { rough } else { rough.grain(grain) };
        let numbers = [amount, detail].into_iter().chain(grain).map(|it| it.to_bits().into());
        Ok((Fracture::rough(solid, sites, &rough, bytes)?, numbers.fold(seed, mix)))
    })
}

/// `new` also gives a hash of its choices.
#[inline(always)]
unsafe fn begin(
    fracture: *mut BrisanceFracture,
    solid: *const BrisanceSolid,
    (sites, site_count): (*const f32, usize),
    (workspace, workspace_bytes): (*mut c_void, usize),
    error: *mut BrisanceError,
    new: impl FnOnce(
        &Solid<'static>,
        &'static [[f32; 3]],
        &'static mut [u8],
    ) -> Result<(Fracture<'static>, u64), Failure>,
) -> BrisanceStatus {
    explain(error, || {
        handle::open(fracture, |own| {
            let (solid, sites) = (handle::copy(solid)?, many(sites.cast(), site_count, "sites")?);
            let others = [own, span(sites), span(solid.as_bytes())];
            let bytes = many_mut(workspace.cast(), workspace_bytes, "workspace", &others)?;
            let workspace = span(bytes);
            let (fracture, choices) = new(&solid, sites, bytes)?;
            let generation = first_generation(&solid, sites, &workspace) ^ choices;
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
    let places = [solid.as_bytes().as_ptr().addr(), workspace.start, workspace.end];
    let start = places.into_iter().map(|at| at as u64).fold(solid.checksum().into(), mix);
    sites.as_flattened().iter().map(|value| value.to_bits().into()).fold(start, mix)
}

fn mix(hash: u64, word: u64) -> u64 {
    (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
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

/// How many rough cells so far gave no fragment, though their sites are inside the solid. They were
/// smaller than a facet, and their neighbours have their volume.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fracture_lost_cells(
    fracture: *const BrisanceFracture,
    count: *mut usize,
) -> BrisanceStatus {
    give(count, || Ok(handle::get(fracture)?.fracture.lost_cells()))
}
