//! Cutting a live body where it is hit.

use core::ffi::c_void;
use core::ops::Range;

use brisance::shot::{Fallback, Report, Shooting, Shot};

use crate::body::{BrisanceBody, guarded};
use crate::handle::{self, Handle};
use crate::hit::{BRISANCE_SCOPE_ANCHORED, BrisanceOutcome, BrisancePick, read_scope};
use crate::options::{self, Options};
use crate::pointer::{apart, many_mut, optional_result, span};
use crate::status::{
    BRISANCE_DONE, BRISANCE_WORKING, BrisanceError, BrisanceStatus, Failure, explain,
};

/// A hole of about the volume that is within `radius` of `point`.
pub const BRISANCE_SHOT_SPHERE: u32 = 0;
/// A clean cut along the endless plane through `point` with this `normal`.
pub const BRISANCE_SHOT_SLASH: u32 = 1;

/// Each fragment that the shot touched was cut, or had no need to be.
pub const BRISANCE_FALLBACK_NONE: u32 = 0;
/// The pool is full. Release debris, or give a larger one.
pub const BRISANCE_FALLBACK_POOL_FULL: u32 = 1;
/// The workspace is too small for a fragment's triangles.
pub const BRISANCE_FALLBACK_WORKSPACE_TOO_SMALL: u32 = 2;
/// A fragment is a sliver that rounding has left no sound shape.
pub const BRISANCE_FALLBACK_TOO_THIN: u32 = 3;

/// A blow that cuts the fragments which it touches, in the asset's coordinates. Fields that its kind
/// does not take are ignored.
#[repr(C)]
pub struct BrisanceShot {
    pub struct_size: u32,
    /// A BRISANCE_SHOT_ constant.
    pub kind: u32,
    pub point: [f32; 3],
    pub normal: [f32; 3],
    pub radius: f32,
    /// The number of cells in a sphere, from 1 to 256. The default is 5.
    pub pieces: u32,
    /// Picks another of the patterns for this place.
    pub seed: u32,
    /// The health that it takes from each bond of its pieces. The default is INFINITY.
    pub damage: f32,
    /// As a hit's.
    pub scope: u32,
}

impl Options for BrisanceShot {
    const FIRST_END: usize = core::mem::offset_of!(Self, scope) + size_of::<u32>();

    fn defaults() -> Self {
        brisance_shot_default(BRISANCE_SHOT_SPHERE)
    }
}

/// What a shot did.
#[repr(C)]
pub struct BrisanceShotReport {
    pub outcome: BrisanceOutcome,
    /// Where a sphere landed, on the fragment as it was. All zero if `outcome.landed_on` is none.
    pub landing: BrisancePick,
    /// How many fragments it cut, and how many it made of them.
    pub divided: u32,
    pub parts: u32,
    /// A BRISANCE_FALLBACK_ constant: why it first broke a fragment whole in place of cutting it.
    pub fallback: u32,
    /// The least workspace that gives this result, on every target.
    pub workspace_bytes: usize,
}

impl From<Report> for BrisanceShotReport {
    fn from(report: Report) -> Self {
        Self {
            outcome: report.outcome().into(),
            landing: report.outcome().landing().map(Into::into).unwrap_or_default(),
            divided: report.divided(),
            parts: report.parts(),
            fallback: match report.fallback() {
                None => BRISANCE_FALLBACK_NONE,
                Some(Fallback::PoolFull) => BRISANCE_FALLBACK_POOL_FULL,
                Some(Fallback::WorkspaceTooSmall) => BRISANCE_FALLBACK_WORKSPACE_TOO_SMALL,
                Some(_) => BRISANCE_FALLBACK_TOO_THIN,
            },
            workspace_bytes: report.workspace_bytes(),
        }
    }
}

/// A shot under way.
#[repr(C)]
pub struct BrisanceShooting {
    opaque_tag: u64,
    opaque: [usize; 160],
}

pub(crate) struct Job {
    shooting: Shooting<'static>,
    workspace: Range<usize>,
}

impl Handle for BrisanceShooting {
    type Value = Job;
    const NAME: &'static str = "shooting";
    const TAG: [u8; 8] = *b"BrShoot.";
    const IS_PINNED: bool = true;
}

/// A shot of this kind that frees all its pieces, at what is still in place.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_shot_default(kind: u32) -> BrisanceShot {
    BrisanceShot {
        struct_size: size_of::<BrisanceShot>() as u32,
        kind,
        point: [0.0; 3],
        normal: [0.0; 3],
        radius: 0.0,
        pieces: Shot::DEFAULT_PIECES,
        seed: 0,
        damage: f32::INFINITY,
        scope: BRISANCE_SCOPE_ANCHORED,
    }
}

unsafe fn begin(
    body: *mut BrisanceBody,
    shot: *const BrisanceShot,
    (workspace, workspace_bytes): (*mut c_void, usize),
    own: Range<usize>,
) -> Result<Job, Failure> {
    let from = options::read(shot, "shot")?;
    let shot = match from.kind {
        BRISANCE_SHOT_SPHERE => Shot::sphere(from.point, from.radius).pieces(from.pieces),
        BRISANCE_SHOT_SLASH => Shot::slash(from.point, from.normal),
        _ => return Err(Failure::invalid("kind", "a BRISANCE_SHOT_ constant")),
    };
    let shot = shot.seed(from.seed.into()).damage(from.damage).scope(read_scope(from.scope));
    let (_, [handle, state, asset]) = guarded(body)?;
    let bytes =
        many_mut(workspace.cast(), workspace_bytes, "workspace", &[own, handle, state, asset])?;
    let workspace = span(bytes);
    Ok(Job { shooting: Shooting::new(&mut handle::get_mut(body)?.body, &shot, bytes)?, workspace })
}

/// Fires a shot at a body that has a pool. Then take `brisance_body_changes`, and split. Running out
/// of memory is no failure: see the report's `fallback`. `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_shot_fire(
    body: *mut BrisanceBody,
    shot: *const BrisanceShot,
    workspace: *mut c_void,
    workspace_bytes: usize,
    report: *mut BrisanceShotReport,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let place = optional_result(report, "report")?;
        let mut job = begin(body, shot, (workspace, workspace_bytes), 0..0)?;
        let report = job.shooting.finish(&mut handle::get_mut(body)?.body);
        place.into_iter().for_each(|place| _ = place.write(report.into()));
        Ok(())
    })
}

/// Starts a shot that is spread over frames, with the result of `brisance_shot_fire`. Any other
/// shot at this body ends there, with no damage done. The workspace stays in use until the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_shot_begin(
    shooting: *mut BrisanceShooting,
    body: *mut BrisanceBody,
    shot: *const BrisanceShot,
    workspace: *mut c_void,
    workspace_bytes: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        handle::open(shooting, |own| begin(body, shot, (workspace, workspace_bytes), own))
    })
}

/// Does a bounded piece of the work, and gives BRISANCE_WORKING, or BRISANCE_DONE with the report,
/// which may be null. Between steps the body can be drawn, hit, split and saved, and its debris
/// released. Until the last step, every bond that the shot makes holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_shot_step(
    shooting: *mut BrisanceShooting,
    body: *mut BrisanceBody,
    report: *mut BrisanceShotReport,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let (job, place) = (handle::get_mut(shooting)?, optional_result(report, "report")?);
        apart(&job.workspace, "workspace", &guarded(body)?.1)?;
        let Some(report) = job.shooting.step(&mut handle::get_mut(body)?.body) else {
            return Ok(BRISANCE_WORKING);
        };
        place.into_iter().for_each(|place| _ = place.write(report.into()));
        Ok(BRISANCE_DONE)
    })
}
