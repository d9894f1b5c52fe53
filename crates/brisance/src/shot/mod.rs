//! Cuts a live [`Body`] where it is hit, again and again, in the body's own pool.
//!
//! ```
//! use brisance::body::{Asset, Body};
//! use brisance::shot::{self, Shot};
//!
//! # let bytes = include_bytes!("../../../brisance-body/tests/samples/column.brisance");
//! let (mut memory, mut workspace) = ([0; 16 << 10], [0; 24 << 10]);
//! let mut body = Body::with_pool(Asset::open(bytes)?, &mut memory)?;
//! let report = shot::fire(&mut body, &Shot::sphere([0.5, 2.5, 1.0], 0.2), &mut workspace)?;
//! assert!(report.fallback().is_none());
//! for change in body.changes() {
//!     // Drop the mesh of each fragment that went, and make one for each that came.
//! }
//! let mut debris = 0.0;
//! while let Some(group) = body.split() {
//!     debris += if group.is_anchored() { 0.0 } else { group.mass().volume() };
//! }
//! assert!((0.01..0.03).contains(&debris), "half a ball of that size is 0.017");
//! # Ok::<(), brisance::body::Error>(())
//! ```
//!
//! 1. `hole` puts sites within the shot's sphere, and guards round it.
//! 2. `division` cuts each touched fragment with their cells. `part` stores each lump, and `bonds`
//!    ties it to its siblings and gives it its share of the fragment's bonds.
//! 3. The `job` then damages the bonds of the lumps within the sphere.

mod bonds;
mod division;
mod hole;
mod job;
mod part;
mod simplify;

use brisance_body::{Body, Error, Hit, Outcome, Scope};
use brisance_math::Vec3;

pub use job::Shooting;

/// A blow that cuts the fragments which it touches, in the asset's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "a shot does nothing until it is fired"]
pub struct Shot {
    shape: Shape,
    hit: Hit,
    pieces: u32,
    seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Sphere { centre: Vec3, radius: f32 },
    Slash { point: Vec3, normal: Vec3 },
}

impl Shot {
    /// How many cells a sphere has, unless [`Shot::pieces`] says otherwise.
    pub const DEFAULT_PIECES: u32 = 5;
    /// The most that it may have.
    pub const MAX_PIECES: u32 = 256;

    fn new(shape: Shape, hit: Hit) -> Self {
        Self { shape, hit, pieces: Self::DEFAULT_PIECES, seed: 0 }
    }

    /// Makes a hole of about the volume that is within `radius` of `centre`. The rest of what it
    /// touches stays bonded, in a few large parts.
    pub fn sphere(centre: [f32; 3], radius: f32) -> Self {
        Self::new(Shape::Sphere { centre: centre.into(), radius }, Hit::sphere(centre, radius))
    }

    /// Cuts cleanly along the endless plane through `point`. The normal has any length.
    pub fn slash(point: [f32; 3], normal: [f32; 3]) -> Self {
        let shape = Shape::Slash { point: point.into(), normal: normal.into() };
        Self::new(shape, Hit::plane(point, normal))
    }

    /// The number of cells in a sphere, from 1 to [`Shot::MAX_PIECES`]. A cell that spans several
    /// fragments gives a piece of each.
    pub fn pieces(self, pieces: u32) -> Self {
        Self { pieces, ..self }
    }

    /// Picks another of the patterns for this place. Each place has its own anyway.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The health that it takes from each bond of the pieces in the sphere, or across the plane: see
    /// [`Hit::damage`]. By default they all break. With less, it may leave only cracks.
    pub fn damage(self, damage: f32) -> Self {
        Self { hit: self.hit.damage(damage), ..self }
    }

    /// Keeps it to some of the fragments, as [`Hit::scope`] does. For a group that has moved, bring
    /// the shot into its coordinates.
    pub fn scope(self, scope: Scope) -> Self {
        Self { hit: self.hit.scope(scope), ..self }
    }
}

/// Why a shot broke a fragment whole, where it would have cut it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Fallback {
    /// The pool is full. Release debris, or give a larger one.
    PoolFull,
    /// The workspace is too small for the fragment's triangles.
    WorkspaceTooSmall,
    /// The fragment is a sliver that rounding has left no sound shape.
    TooThin,
}

/// What a shot did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Report {
    outcome: Outcome,
    divided: u32,
    parts: u32,
    fallback: Option<Fallback>,
    workspace_bytes: usize,
}

impl Report {
    /// The bonds that it damaged and broke, and where a sphere landed. That names a fragment and a
    /// triangle as they were before the shot.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// How many fragments it cut.
    pub fn divided(&self) -> u32 {
        self.divided
    }

    /// How many it made of them.
    pub fn parts(&self) -> u32 {
        self.parts
    }

    /// Why it first left a fragment uncut, if it did. It then breaks that one's bonds if it landed
    /// on it or has its centre within the sphere.
    pub fn fallback(&self) -> Option<Fallback> {
        self.fallback
    }

    /// The least workspace that gives this result, on every target. After
    /// [`Fallback::WorkspaceTooSmall`] it is only a lower bound.
    pub fn workspace_bytes(&self) -> usize {
        self.workspace_bytes
    }
}

/// Fires a shot to its end. [`Shooting`] spreads one over frames, with the same result.
///
/// [`Body::changes`] then tells which fragments came and went, and [`Body::split`] what came apart.
/// `workspace` may have any alignment and contents, and is free again afterwards.
///
/// # Errors
///
/// Those of [`Shooting::new`]. Running out of memory is none: see [`Report::fallback`].
#[inline(never)]
pub fn fire(body: &mut Body<'_>, shot: &Shot, workspace: &mut [u8]) -> Result<Report, Error> {
    // Borrowed where it lies: moving it out would put a second copy on the stack.
    Ok(Shooting::new(body, shot, workspace).as_mut().map_err(|error| *error)?.finish(body))
}

/// Replaces a fragment by its parts in the cells of `sites`, all still bonded.
///
/// # Errors
///
/// [`Error::InvalidArgument`] if the body has no pool or no such fragment, or a site is not within
/// ±10⁹.
pub fn divide(
    body: &mut Body<'_>,
    fragment: u32,
    sites: &[[f32; 3]],
    workspace: &mut [u8],
) -> Result<Report, Error> {
    Ok(Shooting::dividing(body, fragment, sites, workspace)?.finish(body))
}
