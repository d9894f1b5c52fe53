//! Breaking what cannot bear its load.

use core::ffi::c_void;
use core::ops::Range;

use brisance::body::load::{Force, Load, Solver};

use crate::body::{BrisanceBody, guarded};
use crate::handle::{self, Handle};
use crate::options::{self, Options};
use crate::pointer::{apart, many, many_mut, optional_result, span, span_of};
use crate::status::{BRISANCE_DONE, BRISANCE_WORKING, BrisanceError, BrisanceStatus, Failure};
use crate::status::{explain, give};

/// `vector` is a force on the fragment at `point`, in newtons.
pub const BRISANCE_FORCE_STEADY: u32 = 0;
/// `vector` is an impulse on the fragment at `point`, in newton seconds.
pub const BRISANCE_FORCE_IMPULSE: u32 = 1;
/// `vector` is the angular velocity of the fragment's group, in radians a second.
pub const BRISANCE_FORCE_SPIN: u32 = 2;

/// What acts on a body beside gravity, in the asset's coordinates.
#[repr(C)]
pub struct BrisanceForce {
    /// A BRISANCE_FORCE_ constant.
    pub kind: u32,
    pub fragment: u32,
    pub point: [f32; 3],
    pub vector: [f32; 3],
}

/// Gravity, forces, and the strength to hold them against.
#[repr(C)]
pub struct BrisanceLoad {
    pub struct_size: u32,
    /// It loads only what is anchored. The default is 9.81 along -Y.
    pub gravity: [f32; 3],
    /// The tensile strength of a whole bond in pascals. With INFINITY nothing breaks. With the
    /// default of 0 it is the asset's, or else three times what the intact asset needs.
    pub strength: f32,
    /// The seconds that an impulse lasts. Keep it apart from the frame time.
    pub contact_time: f32,
    /// From 0 to 1. An overloaded bond breaks at once if it is loaded to this share of the worst.
    pub break_share: f32,
    /// A solve has converged when this share of the strain energy is left to find.
    pub tolerance: f32,
    /// The iterations after which a solve is given up.
    pub max_iterations: u32,
    /// They are copied.
    pub forces: *const BrisanceForce,
    pub force_count: usize,
}

impl Options for BrisanceLoad {
    const FIRST_END: usize = core::mem::offset_of!(Self, force_count) + size_of::<usize>();

    fn defaults() -> Self {
        brisance_load_default()
    }
}

/// What a solver did to a body, and how the rest stands.
#[repr(C)]
pub struct BrisanceSettled {
    /// The bonds that broke. `brisance_body_split` reports what came loose.
    pub broken: u32,
    /// 0 if a solve did not converge. That one broke nothing, and is left out of the peaks.
    pub converged: u32,
    /// The greatest tension or compression in the bonds that are left.
    pub peak_stress: f32,
    /// The greatest share of its strength that one of them uses, from 0 to 1.
    pub peak_ratio: f32,
    /// The strength that was used, or 0 if the default could not be worked out.
    pub strength: f32,
    pub solves: u32,
    pub iterations: u32,
}

/// The greatest stresses on a bond's face, bending and twisting included, in pascals.
#[repr(C)]
#[derive(Default)]
pub struct BrisanceStress {
    /// 0 if the bond is broken or its solve did not converge. The rest is then 0 too.
    pub known: u32,
    pub tension: f32,
    pub compression: f32,
    pub shear: f32,
    /// The least strength that bears them.
    pub demand: f32,
}

/// Settles a body under a load. The result is the same on every target, in steps of any budget.
#[repr(C)]
pub struct BrisanceSolver {
    opaque_tag: u64,
    opaque: [u64; 64],
}

pub(crate) struct Solve {
    solver: Solver<'static>,
    workspace: Range<usize>,
}

impl Handle for BrisanceSolver {
    type Value = Solve;
    const NAME: &'static str = "solver";
    const TAG: [u8; 8] = *b"BrSolver";
    const IS_PINNED: bool = true;
}

/// The body's own weight, at the asset's strength.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_load_default() -> BrisanceLoad {
    BrisanceLoad {
        struct_size: size_of::<BrisanceLoad>() as u32,
        gravity: Load::DEFAULT_GRAVITY,
        strength: 0.0,
        contact_time: Load::DEFAULT_CONTACT_TIME,
        break_share: Load::DEFAULT_BREAK_SHARE,
        tolerance: Load::DEFAULT_TOLERANCE,
        max_iterations: Load::DEFAULT_MAX_ITERATIONS,
        forces: core::ptr::null(),
        force_count: 0,
    }
}

// So an array of one is an array of the other.
const _: () = assert!(size_of::<BrisanceForce>() == size_of::<Force>());

/// Gives `start` the load, whose forces must be clear of the workspace.
unsafe fn with_load<T>(
    load: *const BrisanceLoad,
    workspace: &Range<usize>,
    start: impl FnOnce(&Load<'_>) -> Result<T, brisance::body::Error>,
) -> Result<T, Failure> {
    let from = options::read_optional(load, "load")?;
    let forces = match from.force_count {
        0 => &[],
        count => many(from.forces.cast::<Force>(), count, "forces")?,
    };
    apart(workspace, "workspace", &[span(forces)])?;
    let load = Load::new()
        .gravity(from.gravity)
        .contact_time(from.contact_time)
        .break_share(from.break_share)
        .tolerance(from.tolerance)
        .max_iterations(from.max_iterations)
        .forces(forces);
    Ok(start(&if from.strength == 0.0 { load } else { load.strength(from.strength) })?)
}

/// The workspace for a body of at most this many fragments and bonds, anchors among them.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_solver_workspace_bytes_for(fragments: u32, bonds: u32) -> usize {
    Solver::workspace_bytes_for(fragments, bonds)
}

/// The exact workspace that a body needs as it is now. Shots add to that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_solver_workspace_bytes(
    body: *const BrisanceBody,
    bytes: *mut usize,
) -> BrisanceStatus {
    give(bytes, || Ok(Solver::workspace_bytes(&handle::get(body)?.body)))
}

/// Starts to settle a body. A null `load` is the default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_solver_begin(
    solver: *mut BrisanceSolver,
    body: *const BrisanceBody,
    load: *const BrisanceLoad,
    workspace: *mut c_void,
    workspace_bytes: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        handle::open(solver, |own| {
            let (body, [handle, state, asset]) = guarded(body)?;
            let others = [own, handle, state, asset];
            let bytes = many_mut(workspace.cast(), workspace_bytes, "workspace", &others)?;
            let workspace = span(bytes);
            let solver = with_load(load, &workspace, |load| Solver::new(body, load, bytes))?;
            Ok(Solve { solver, workspace })
        })
    })
}

/// Drops what is under way, and starts on any body with another load. While the asset and gravity
/// stay the same, the default strength is not worked out again. On failure nothing changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_solver_restart(
    solver: *mut BrisanceSolver,
    body: *const BrisanceBody,
    load: *const BrisanceLoad,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let (Solve { solver, workspace }, (body, used)) =
            (handle::get_mut(solver)?, guarded(body)?);
        apart(workspace, "workspace", &used)?;
        with_load(load, workspace, |load| solver.restart(body, load))
    })
}

/// Does about `budget` of work, in the instructions of a Cortex-M4, and always some. It gives
/// BRISANCE_WORKING, or BRISANCE_DONE once the body has settled. It then fills `settled`, which may
/// be null. Between steps the body may be split; if it is hit or shot, the solve starts again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_solver_step(
    solver: *mut BrisanceSolver,
    body: *mut BrisanceBody,
    budget: u32,
    settled: *mut BrisanceSettled,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let place = optional_result(settled, "settled")?;
        let Solve { solver, workspace } = handle::get_mut(solver)?;
        apart(workspace, "workspace", &guarded(body)?.1)?;
        let Some(settled) = solver.step(&mut handle::get_mut(body)?.body, budget)? else {
            return Ok(BRISANCE_WORKING);
        };
        if let Some(place) = place {
            place.write(BrisanceSettled {
                broken: settled.broken(),
                converged: settled.has_converged().into(),
                peak_stress: settled.peak_stress(),
                peak_ratio: settled.peak_ratio(),
                strength: solver.strength().unwrap_or_default(),
                solves: settled.solves(),
                iterations: settled.iterations(),
            });
        }
        Ok(BRISANCE_DONE)
    })
}

/// Writes the stresses of each bond at its index. `capacity` must be at least the body's number of
/// bonds, anchors among them. None is known until the body has settled, nor once it is hit again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_solver_stresses(
    solver: *const BrisanceSolver,
    body: *const BrisanceBody,
    stresses: *mut BrisanceStress,
    capacity: u32,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let (own, Solve { solver, workspace }) = (span_of(solver), handle::get(solver)?);
        let (body, [handle, state, asset]) = guarded(body)?;
        let others = [own, workspace.clone(), handle, state, asset];
        let room = many_mut(stresses, capacity as usize, "stresses", &others)?;
        let count = body.view().bond_count() as usize;
        let room = room.get_mut(..count).ok_or(Failure::short(count))?;
        room.fill_with(BrisanceStress::default);
        for (bond, stress) in solver.stresses(body) {
            if let Some(place) = room.get_mut(bond.index() as usize) {
                *place = BrisanceStress {
                    known: 1,
                    tension: stress.tension(),
                    compression: stress.compression(),
                    shear: stress.shear(),
                    demand: stress.demand(),
                };
            }
        }
        Ok(())
    })
}
