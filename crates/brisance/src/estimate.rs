//! How much workspace to set aside when the sites are not known until run time.

use brisance_math::Vec3;

use crate::Solid;

/// The most stack that firmware takes which only fractures. The tests hold every board to it.
pub const STACK_BYTES: usize = 3 * 1024;

/// The most flash that such firmware takes on a Cortex-M4, with `opt-level = "s"`, LTO and one
/// codegen unit. The tests hold it to this too.
pub const CORTEX_M4_CODE_BYTES: usize = 64 * 1024;

/// As [`STACK_BYTES`], with rough cuts. The tests hold the Cortex-M4 to it.
pub const ROUGH_STACK_BYTES: usize = 5 * 1024;

/// As [`CORTEX_M4_CODE_BYTES`], with rough cuts.
pub const ROUGH_CORTEX_M4_CODE_BYTES: usize = 112 * 1024;

/// The triangles that stand for all when the most crowded place is sought.
const SAMPLES: usize = 128;

/// A workspace that is nearly always enough to cut `solid` flat with this many uniform sites.
///
/// It is no promise, so be ready for [`Error::WorkspaceTooSmall`](crate::Error::WorkspaceTooSmall).
/// Patterns that leave some cells very large can need more. It is the same on every target, may
/// change between releases, and reads every triangle once.
///
/// ```
/// use brisance::{Fracture, Mesh, Pattern, Solid, estimate};
///
/// # let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// # let mesh = Mesh::new(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]);
/// # let mut bytes = vec![0; mesh.prepare_bytes()];
/// # let solid = Solid::prepare(&mesh, &mut bytes)?;
/// let mut workspace = vec![0; estimate::workspace_bytes(&solid, 20)];
/// let mut sites = [[0.0; 3]; 20];
/// for seed in 0..100 {
///     let sites = Pattern::uniform().seed(seed).scatter(&solid, &mut sites)?;
///     let mut fracture = Fracture::new(&solid, sites, &mut workspace)?;
///     while fracture.next_fragment()?.is_some() {}
/// }
/// # Ok::<(), brisance::Error>(())
/// ```
pub fn workspace_bytes(solid: &Solid<'_>, sites: usize) -> usize {
    // Fitted to five deviations above the mean need of game props, with 4 to 256 sites. The roots
    // stand for the spread of the diagram's size, and for the outline of the cuts.
    let sites = sites.max(1) as f32;
    let triangles = triangles_in_the_fullest_cell(solid, sites);
    // Up to here, a diagram's indices are nearly sure to have 16 bits.
    let a_site = if sites <= 2000.0 { 232.0 } else { 315.0 };
    let diagram = a_site * (sites + 1.5 * libm::sqrtf(sites));
    let cell = 4400.0 + 46.0 * triangles + 410.0 * libm::sqrtf(triangles);
    (diagram + cell) as usize
}

/// The most triangles that lie within the reach of a very large cell from any one place.
fn triangles_in_the_fullest_cell(solid: &Solid<'_>, sites: f32) -> f32 {
    // At unit size, where no square overflows.
    let (bounds, count) = (solid.bounds(), solid.triangle_count());
    let size = bounds.size().max_abs();
    let corners = |index| {
        let corners = solid.triangle(index).unwrap_or_default();
        corners.map(|corner| (Vec3::from(corner) - bounds.min) / size)
    };
    let areas = (0..count).map(corners).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0);
    let area = areas.map(f64::from).sum::<f64>() as f32;
    let volume = (solid.volume() / f64::from(size) / f64::from(size) / f64::from(size)) as f32;
    // Sites lie this far apart in a lump, in a sheet and in a rod.
    let (lump, sheet) = (libm::cbrtf(volume / sites), libm::sqrtf(area / 2.0 / sites));
    let reach = (1.7 * lump.max(sheet)).max(4.0 / sites);

    let mut centres = [Vec3::ZERO; SAMPLES];
    for (centre, sample) in centres.iter_mut().zip(0..) {
        let [a, b, c] = corners((sample * count as u64 / SAMPLES as u64) as usize);
        *centre = (a + b + c) / 3.0;
    }
    let within_reach = |&from: &Vec3| {
        centres.iter().filter(|&&to| (to - from).length_squared() <= reach * reach).count()
    };
    centres.iter().map(within_reach).max().unwrap_or(0) as f32 / SAMPLES as f32 * count as f32
}
