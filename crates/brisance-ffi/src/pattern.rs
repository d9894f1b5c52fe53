//! Scattering sites.

use brisance::{Pattern, Scatter};

use crate::handle::{self, Handle};
use crate::options::{self, Options};
use crate::pointer::{check, many_mut, optional_result, span};
use crate::solid::BrisanceSolid;
use crate::status::{
    BRISANCE_DONE, BRISANCE_WORKING, BrisanceError, BrisanceStatus, Failure, explain,
};

/// Fragments of mixed sizes.
pub const BRISANCE_PATTERN_UNIFORM: u32 = 0;
/// Fragments of similar sizes.
pub const BRISANCE_PATTERN_EVEN: u32 = 1;
/// Fine near `point` and coarse away from it. It takes `radius`.
pub const BRISANCE_PATTERN_IMPACT: u32 = 2;
/// Rings and spokes about `point`, as in glass. It takes `radius`, `spokes`, `normal`, `jitter`.
pub const BRISANCE_PATTERN_RADIAL: u32 = 3;
/// Cuts straight through a slab. It takes `normal`.
pub const BRISANCE_PATTERN_PLANAR: u32 = 4;
/// Blocks in rows and columns. It takes `proportions`, `normal` and `jitter`.
pub const BRISANCE_PATTERN_BRICKS: u32 = 5;
/// Bricks in running bond, as two sites each, which `brisance_masonry_bake` joins. It takes
/// `proportions` and `normal`.
pub const BRISANCE_PATTERN_MASONRY: u32 = 6;

/// A rule that scatters sites. The same solid, pattern and count give the same on every target,
/// and in every release. Fields that its kind does not take are ignored.
#[repr(C)]
pub struct BrisancePattern {
    pub struct_size: u32,
    /// A BRISANCE_PATTERN_ constant.
    pub kind: u32,
    pub seed: u64,
    pub point: [f32; 3],
    /// Of an impact's finest zone, or of the outermost ring. Zero suits it to the solid.
    pub radius: f32,
    /// Three or more. Zero suits it to the number of sites.
    pub spokes: u32,
    /// The direction through the slab. Zero takes that in which the solid is thinnest.
    pub normal: [f32; 3],
    /// A brick's length, height and depth, relative to each other. Zero takes 2, 1 and 1.
    pub proportions: [f32; 3],
    /// How far sites stray, from 0 to 1. The default of -1 takes 0.5 for rings and 0 for bricks.
    pub jitter: f32,
}

impl Options for BrisancePattern {
    const FIRST_END: usize = core::mem::offset_of!(Self, jitter) + size_of::<f32>();

    fn defaults() -> Self {
        brisance_pattern_default(BRISANCE_PATTERN_UNIFORM)
    }
}

/// Scattering in progress.
#[repr(C)]
pub struct BrisanceScatter {
    opaque_tag: u64,
    opaque: [usize; 400],
}

impl Handle for BrisanceScatter {
    type Value = Scatter<'static, 'static>;
    const NAME: &'static str = "scatter";
    const TAG: [u8; 8] = *b"BrScattr";
    const IS_PINNED: bool = true;
}

/// A pattern of this kind, with seed 0.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_pattern_default(kind: u32) -> BrisancePattern {
    BrisancePattern {
        struct_size: size_of::<BrisancePattern>() as u32,
        kind,
        seed: 0,
        point: [0.0; 3],
        radius: 0.0,
        spokes: 0,
        normal: [0.0; 3],
        proportions: [0.0; 3],
        jitter: -1.0,
    }
}

fn read_pattern(from: &BrisancePattern) -> Result<Pattern, Failure> {
    fn unless<T: PartialEq>(value: T, default: T) -> impl Iterator<Item = T> {
        (value != default).then_some(value).into_iter()
    }
    let radius = |pattern| unless(from.radius, 0.0).fold(pattern, Pattern::radius);
    let spokes = |pattern| unless(from.spokes, 0).fold(pattern, Pattern::spokes);
    let normal = |pattern| unless(from.normal, [0.0; 3]).fold(pattern, Pattern::normal);
    let shape = |pattern| unless(from.proportions, [0.0; 3]).fold(pattern, Pattern::proportions);
    let jitter = |pattern| unless(from.jitter, -1.0).fold(pattern, Pattern::jitter);
    let pattern = match from.kind {
        BRISANCE_PATTERN_UNIFORM => Pattern::uniform(),
        BRISANCE_PATTERN_EVEN => Pattern::even(),
        BRISANCE_PATTERN_IMPACT => radius(Pattern::impact(from.point)),
        BRISANCE_PATTERN_RADIAL => jitter(normal(spokes(radius(Pattern::radial(from.point))))),
        BRISANCE_PATTERN_PLANAR => normal(Pattern::planar()),
        BRISANCE_PATTERN_BRICKS => jitter(normal(shape(Pattern::bricks()))),
        BRISANCE_PATTERN_MASONRY => normal(shape(Pattern::masonry())),
        _ => return Err(Failure::invalid("kind", "a BRISANCE_PATTERN_ constant")),
    };
    Ok(pattern.seed(from.seed))
}

/// Writes up to `wanted` points inside the solid to `sites`, which holds `3 * wanted` floats, and
/// how many to `site_count`. Only bricks, masonry, and a solid that is hardly thicker than a float
/// can tell, give fewer than are wanted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_scatter(
    solid: *const BrisanceSolid,
    pattern: *const BrisancePattern,
    sites: *mut f32,
    wanted: usize,
    site_count: *mut usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    let substitutes = &mut 0;
    brisance_scatter_with_substitutes(solid, pattern, sites, wanted, site_count, substitutes, error)
}

/// As `brisance_scatter`, and writes to `substitutes` how many of the sites, at the end, follow a
/// simpler pattern because this one did not fit: even for bricks and masonry, and planar for radial.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_scatter_with_substitutes(
    solid: *const BrisanceSolid,
    pattern: *const BrisancePattern,
    sites: *mut f32,
    wanted: usize,
    site_count: *mut usize,
    substitutes: *mut usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let (solid, pattern) =
            (handle::copy(solid)?, read_pattern(&options::read(pattern, "pattern")?)?);
        let sites = many_mut(sites.cast(), wanted, "sites", &[span(solid.as_bytes())])?;
        check(site_count, 1, "site_count")?;
        check(substitutes, 1, "substitutes")?;
        let (sites, substituted) = pattern.scatter_with_substitutes(&solid, sites)?;
        site_count.write(sites.len());
        substitutes.write(substituted);
        Ok(())
    })
}

/// Starts what `brisance_scatter` does, so that it can be spread over frames. The sites and the
/// solid's bytes stay in use until it is finished. The first step checks the pattern's values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_scatter_begin(
    scatter: *mut BrisanceScatter,
    solid: *const BrisanceSolid,
    pattern: *const BrisancePattern,
    sites: *mut f32,
    wanted: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        handle::open(scatter, |own| {
            let solid = handle::copy(solid)?;
            let pattern = read_pattern(&options::read(pattern, "pattern")?)?;
            let sites = many_mut(sites.cast(), wanted, "sites", &[own, span(solid.as_bytes())])?;
            Ok(Scatter::new(&solid, &pattern, sites))
        })
    })
}

/// Does a bounded piece of work. It gives BRISANCE_WORKING, or BRISANCE_DONE once
/// `brisance_scatter_finish` has nothing left to do. The sites mean nothing until then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_scatter_step(
    scatter: *mut BrisanceScatter,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    let mut progress = BRISANCE_WORKING;
    let status = explain(error, || {
        if handle::get_mut(scatter)?.step()? {
            progress = BRISANCE_DONE;
        }
        Ok(())
    });
    if status < 0 { status } else { progress }
}

/// Does what is left, writes the counts of `brisance_scatter_with_substitutes`, and ends the
/// scattering. `substitutes` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_scatter_finish(
    scatter: *mut BrisanceScatter,
    site_count: *mut usize,
    substitutes: *mut usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        check(site_count, 1, "site_count")?;
        let substitutes = optional_result(substitutes, "substitutes")?;
        let job = handle::get_mut(scatter)?;
        while !job.step()? {}
        let counts = (job.site_count(), job.substitutes());
        let _ended = handle::take(scatter)?;
        if let Some(substitutes) = substitutes {
            substitutes.write(counts.1);
        }
        site_count.write(counts.0);
        Ok(())
    })
}
