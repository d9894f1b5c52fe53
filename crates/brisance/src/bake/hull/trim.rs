//! Cuts the top off a hull.

use brisance_arena::{Arena, Full};
use brisance_body::format::snap;
use brisance_math::Vec3;

use super::gap::Ruler;
use super::grow::{self, Candidate, Plane, Point};
use super::{Hull, store_surface};

/// A plane, and the side of it to keep: what is below `level` along `up`.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub(super) ruler: Ruler,
    pub(super) up: Vec3,
    pub(super) level: f32,
}

/// Replaces the hull in `slot` by one that is exactly inside it and certainly below the cut.
/// Returns false, and leaves it, if that would have no volume.
pub(super) fn trim(
    slot: &mut [u32],
    cut: Cut,
    limit: u32,
    arena: &mut Arena<'_>,
) -> Result<bool, Full> {
    let shape = Hull::read(slot);
    let step = shape.step;
    let clearance = |point: Vec3| cut.level - cut.ruler.slack - cut.ruler.height(point, cut.up);
    let on_grid = |vertex: [f32; 3]| snap(Vec3::from(vertex) / step);
    let base = shape.points().next().unwrap_or_default();
    let kept = shape.points().filter(|&point| clearance(point) >= 0.0);
    // Each edge that is cut runs upwards in just one of its two faces.
    let edges = shape.faces().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
    let crossings = edges.filter_map(|edge| {
        let [from, to] = edge.map(Vec3::from);
        let (below, above) = (clearance(from), clearance(to));
        (below >= 0.0 && above < 0.0).then(|| from - base + (to - from) * (below / (below - above)))
    });
    let (sum, count) = (kept.clone().map(|point| point - base).chain(crossings.clone()))
        .fold((Vec3::ZERO, 0u32), |(sum, count), offset| (sum + offset, count + 1));
    let middle = sum / count as f32;

    let mut faces = arena.stack::<Plane>(shape.triangles().len())?;
    shape.faces().try_for_each(|face| faces.push(Plane::of(face.map(on_grid))))?;
    let fits = |&point: &Point| {
        clearance(point.map(|steps| steps as f32 * step).into()) >= 0.0
            && faces.iter().all(|face| face.height(point) <= 0)
    };
    // A new corner is drawn towards the middle until it rounds to a point that fits.
    let settle = |offset: Vec3| {
        let shares = [1.0 / 8192.0, 1.0 / 1024.0, 1.0 / 128.0, 1.0 / 16.0, 0.25, 0.5, 0.75];
        let tries = shares.into_iter().map(|share| base + (offset + (middle - offset) * share));
        tries.map(|point| on_grid(point.into())).find(fits)
    };
    let mut candidates = arena.stack(count as usize)?;
    for point in kept.map(|point| on_grid(point.into())).chain(crossings.filter_map(settle)) {
        candidates.push(Candidate::new(point))?;
    }
    let (start, has_volume) = grow::first_tetrahedron(&mut candidates);
    if has_volume {
        store_surface(&grow::grow(start, &mut candidates, limit, arena)?, step, slot, arena)?;
    }
    Ok(has_volume)
}
