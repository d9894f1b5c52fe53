//! Striking a body, and picking with a ray.

use core::ffi::c_void;

use brisance::body::{Hit, Outcome, Pick, Scope};

use crate::body::BrisanceBody;
use crate::fragment::BRISANCE_NONE;
use crate::handle;
use crate::options::{self, Options};
use crate::pointer::{one, optional_result, result};
use crate::status::explain;
use crate::status::{BRISANCE_DONE, BRISANCE_OK, BrisanceError, BrisanceStatus, Failure};

/// All within `radius` of `points[0]`.
pub const BRISANCE_HIT_SPHERE: u32 = 0;
/// All within `radius` of the segment from `points[0]` to `points[1]`.
pub const BRISANCE_HIT_CAPSULE: u32 = 1;
/// All within `radius` of what a blade sweeps, from a hilt and tip at `points[0]` and `points[1]`
/// to a hilt and tip at `points[2]` and `points[3]`.
pub const BRISANCE_HIT_BLADE: u32 = 2;
/// The bonds across the endless plane through `points[0]` whose normal is `direction`.
pub const BRISANCE_HIT_PLANE: u32 = 3;
/// The bonds of the first fragment that the ray from `points[0]` along `direction` enters.
pub const BRISANCE_HIT_RAY: u32 = 4;
/// The bonds of the fragment `index`.
pub const BRISANCE_HIT_FRAGMENT: u32 = 5;
/// The bond or the anchor `index`.
pub const BRISANCE_HIT_BOND: u32 = 6;

/// All the fragments, as if none had moved.
pub const BRISANCE_SCOPE_ALL: u32 = 0xFFFF_FFFE;
/// The fragments that are still in place: those that anchors hold or, if the asset has none, the
/// heaviest piece of each part that has come apart. This is the default.
pub const BRISANCE_SCOPE_ANCHORED: u32 = 0xFFFF_FFFD;

/// A blow, in the asset's coordinates. One that touches no fragment changes nothing, and one that
/// does lands on the nearest, and damages all of that one's bonds. Fields that its kind does not take are
/// ignored.
#[repr(C)]
pub struct BrisanceHit {
    pub struct_size: u32,
    /// A BRISANCE_HIT_ constant, which says what the next four fields mean.
    pub kind: u32,
    pub points: [[f32; 3]; 4],
    pub direction: [f32; 3],
    pub radius: f32,
    pub index: u32,
    /// The health that it takes from each bond. One of mean area has 1. The default is INFINITY.
    pub damage: f32,
    /// For a sphere, a capsule or a blade, the distance from which damage falls, to nothing at the
    /// radius. The damage must then be finite. With the default of -1 it does not fall.
    pub inner_radius: f32,
    /// What it may touch: a BRISANCE_SCOPE_ constant, or one group, named by its id or any other of
    /// its fragments. BRISANCE_NONE is refused. Once groups move, bring the hit into each one's
    /// coordinates and apply it to that group alone.
    pub scope: u32,
    /// Null, or called with `context` and each bond between fragments that breaks. It must not use
    /// this body.
    pub on_break: Option<unsafe extern "C" fn(context: *mut c_void, bond: u32)>,
    pub context: *mut c_void,
    /// Null, or receives the point and the normal where it landed, if it did.
    pub landing: *mut BrisancePick,
}

impl Options for BrisanceHit {
    const FIRST_END: usize = core::mem::offset_of!(Self, context) + size_of::<*mut c_void>();

    fn defaults() -> Self {
        brisance_hit_default(BRISANCE_HIT_SPHERE)
    }
}

/// What a hit did.
#[repr(C)]
pub struct BrisanceOutcome {
    /// The number of bonds between fragments that it damaged, and how many of those it broke.
    pub damaged: u32,
    pub broken: u32,
    pub anchors_broken: u32,
    /// The fragment that it landed on. BRISANCE_NONE for a miss, a plane or a hit on a bond.
    pub landed_on: u32,
}

impl From<Outcome> for BrisanceOutcome {
    fn from(outcome: Outcome) -> Self {
        Self {
            damaged: outcome.damaged(),
            broken: outcome.broken(),
            anchors_broken: outcome.anchors_broken(),
            landed_on: outcome.landed_on().unwrap_or(BRISANCE_NONE),
        }
    }
}

/// Where a ray enters a fragment: the triangle of its mesh, and that triangle's outward normal.
#[derive(Default)]
#[repr(C)]
pub struct BrisancePick {
    pub fragment: u32,
    pub triangle: u32,
    /// From the ray's origin, in the model's units, however long the direction is.
    pub distance: f32,
    pub point: [f32; 3],
    pub normal: [f32; 3],
}

impl From<Pick> for BrisancePick {
    fn from(pick: Pick) -> Self {
        Self {
            fragment: pick.fragment(),
            triangle: pick.triangle(),
            distance: pick.distance(),
            point: pick.point(),
            normal: pick.normal(),
        }
    }
}

/// A hit of this kind that breaks every bond it reaches, in what is still in place.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_hit_default(kind: u32) -> BrisanceHit {
    BrisanceHit {
        struct_size: size_of::<BrisanceHit>() as u32,
        kind,
        points: [[0.0; 3]; 4],
        direction: [0.0; 3],
        radius: 0.0,
        index: 0,
        damage: f32::INFINITY,
        inner_radius: -1.0,
        scope: BRISANCE_SCOPE_ANCHORED,
        on_break: None,
        context: core::ptr::null_mut(),
        landing: core::ptr::null_mut(),
    }
}

pub(crate) fn read_scope(scope: u32) -> Scope {
    match scope {
        BRISANCE_SCOPE_ALL => Scope::All,
        BRISANCE_SCOPE_ANCHORED => Scope::Anchored,
        group => Scope::Group(group),
    }
}

fn read_hit(from: &BrisanceHit) -> Result<Hit, Failure> {
    let [a, b, c, d] = from.points;
    let fading =
        |hit: Hit| if from.inner_radius == -1.0 { hit } else { hit.falloff(from.inner_radius) };
    let hit = match from.kind {
        BRISANCE_HIT_SPHERE => fading(Hit::sphere(a, from.radius)),
        BRISANCE_HIT_CAPSULE => fading(Hit::capsule(a, b, from.radius)),
        BRISANCE_HIT_BLADE => fading(Hit::blade([a, b], [c, d], from.radius)),
        BRISANCE_HIT_PLANE => Hit::plane(a, from.direction),
        BRISANCE_HIT_RAY => Hit::ray(a, from.direction),
        BRISANCE_HIT_FRAGMENT => Hit::fragment(from.index),
        BRISANCE_HIT_BOND => Hit::bond(from.index),
        _ => return Err(Failure::invalid("kind", "a BRISANCE_HIT_ constant")),
    };
    Ok(hit.damage(from.damage).scope(read_scope(from.scope)))
}

/// Damages the bonds that the hit reaches. Groups do not change until `brisance_body_split`.
/// `outcome` may be null. On failure the body is as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_hit(
    body: *mut BrisanceBody,
    hit: *const BrisanceHit,
    outcome: *mut BrisanceOutcome,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let (from, place) = (options::read(hit, "hit")?, optional_result(outcome, "outcome")?);
        let (hit, on_break, context) = (read_hit(&from)?, from.on_break, from.context);
        let landing = optional_result(from.landing, "landing")?;
        // The handle is closed meanwhile, so a callback that uses it gets BRISANCE_ERROR_NOT_OPEN.
        let mut taken = handle::take(body)?;
        let outcome = taken.body.hit_with(&hit, |bond| {
            on_break.into_iter().for_each(|on_break| on_break(context, bond.index()));
        });
        handle::open(body, |_| Ok(taken))?;
        let outcome = outcome?;
        place.into_iter().for_each(|place| _ = place.write(outcome.into()));
        if let Some(place) = landing
            && let Some(pick) = outcome.landing()
        {
            place.write(pick.into());
        }
        Ok(())
    })
}

/// Gives the first fragment in `scope` that a ray enters with BRISANCE_OK, or BRISANCE_DONE for a
/// miss. It tests the meshes, so it passes through holes. `scope` is as a hit's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_body_pick(
    body: *const BrisanceBody,
    origin: *const f32,
    direction: *const f32,
    scope: u32,
    pick: *mut BrisancePick,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let place = result(pick, "pick")?;
        let (origin, direction) =
            (one(origin.cast(), "origin")?, one(direction.cast(), "direction")?);
        let pick = handle::get(body)?.body.pick(*origin, *direction, read_scope(scope))?;
        let Some(pick) = pick else { return Ok(BRISANCE_DONE) };
        place.write(pick.into());
        Ok(BRISANCE_OK)
    })
}
