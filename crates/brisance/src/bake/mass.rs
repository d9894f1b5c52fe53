//! Weighs a fragment for its record.

use brisance_arena::Slots;
use brisance_arena::le::F32;
use brisance_body::format::{FragmentRecord, radius_about, store};
use brisance_math::{Aabb, MassProperties, Vec3};
use bytemuck::Zeroable;

use super::Hull;
use super::moments::{Moments, of_point};
use super::writer::{Fault, require};
use crate::Fragment;

/// Fills in the record, in `f64`. The hull stands in for a mesh that has no volume.
#[inline(never)]
pub(super) fn weigh(
    mass: &dyn Fn() -> MassProperties,
    bounds: &Aabb,
    hull: Hull<'_>,
    density: f32,
    record: &mut FragmentRecord,
) -> Result<(), Fault> {
    fill(mass(), bounds, hull, density, record)
}

// Out of line, so that its locals are off the stack while the mesh is summed.
#[inline(never)]
fn fill(
    mut mass: MassProperties,
    bounds: &Aabb,
    hull: Hull<'_>,
    density: f32,
    record: &mut FragmentRecord,
) -> Result<(), Fault> {
    let centre = |mass: &MassProperties| Vec3::from(mass.centroid()).cast::<f32>();
    // Rounding can leave a sliver no volume, and no physics engine takes a body without mass.
    if !(mass.volume() > 0.0 && bounds.contains(centre(&mass))) {
        mass = MassProperties::of_triangles(hull.faces());
    }
    // Flushed, as a thread that flushes subnormal numbers to zero would do.
    let narrow =
        |value: f64| if value.abs() < f32::MIN_POSITIVE.into() { 0.0 } else { value as f32 };
    let weighed = |value: f64| F32::new(narrow(value * f64::from(density)));
    let [[xx, xy, zx], [_, yy, yz], [_, _, zz]] = mass.inertia();
    record.centre = store(centre(&mass));
    record.volume = F32::new(narrow(mass.volume()));
    record.mass = weighed(mass.volume());
    record.inertia = [xx, yy, zz, xy, yz, zx].map(weighed);
    let finite = record.inertia.iter().chain([&record.mass]).all(|value| value.get().is_finite());
    require(finite, "density", TOO_HEAVY)
}

pub(super) const TOO_HEAVY: &str = "one low enough for this model's inertia to fit an f32";

/// Fills in the record of a small, stout fragment, for which `f32` is good to about a millionth.
/// Tells whether it is one.
#[inline(never)]
pub(super) fn weigh_stout(
    fragment: &Fragment<'_>,
    density: f32,
    record: &mut FragmentRecord,
) -> bool {
    let (positions, triangles) = (fragment.positions(), fragment.triangles());
    if triangles.len() > 256 {
        return false;
    }
    let (weighed, fullness) =
        weigh_quickly(positions, triangles, fragment.volume() as f32, density);
    *record = FragmentRecord { cell: record.cell, flags: record.flags, ..weighed };
    // A number that left the range of an `f32` is zero.
    let [xx, yy, zz, ..] = weighed.inertia;
    fullness > 0.05 && [weighed.volume, weighed.mass, xx, yy, zz].iter().all(|it| it.get() > 0.0)
}

/// The record of a mesh whose volume is known. It works in `f32`, about the mesh's middle and in
/// units of its size: `MassProperties` would cost a device as much as the cut. Also returns six
/// times the volume in those units.
#[inline(never)]
pub(crate) fn weigh_quickly<const N: usize>(
    positions: &[[f32; 3]],
    triangles: &[[u32; N]],
    volume: f32,
    density: f32,
) -> (FragmentRecord, f32) {
    let points = positions.iter().map(|&position| Vec3::from(position));
    let (first, share) = (points.clone().next().unwrap_or_default(), 1.0 / positions.len() as f32);
    let middle =
        first + points.clone().fold(Vec3::ZERO, |sum, point| sum + (point - first) * share);
    let size = radius_about(middle, points.clone());
    let scale = 1.0 / size;
    let mut moments = Moments::default();
    for &[a, b, c] in triangles.iter().filter_map(|triangle| triangle.first_chunk()) {
        let at = |vertex: u32| (Vec3::from(positions.at(vertex)) - middle) * scale;
        moments.add([at(a), at(b), at(c)]);
    }
    let (mut offset, mut spread) = (moments.mean(), moments.covariance());
    // In a sliver the sums are mostly rounding, and its corners tell more.
    if !(moments.weight > 1e-4 && offset.length_squared() < 1.0) {
        let each = points.clone().map(|point| of_point((point - middle) * scale));
        let sums = each.fold([Vec3::ZERO; 2], |[a, b], [c, d]| [a + c, b + d]);
        (offset, spread) = (Vec3::ZERO, sums.map(|sum| sum * (0.3 * share)));
    }
    let [Vec3 { x: xx, y: yy, z: zz }, products] = spread;
    // Flushed, as a thread that flushes subnormal numbers to zero would do.
    let normal = |value: f32| F32::new(if value.is_normal() { value } else { 0.0 });
    let (centre, mass) = (middle + offset * size, volume * density);
    let inertia = [yy + zz, zz + xx, xx + yy, -products.x, -products.y, -products.z];
    let record = FragmentRecord {
        centre: store(centre),
        radius: F32::new(radius_about(centre, points)),
        volume: normal(volume),
        mass: normal(mass),
        inertia: inertia.map(|moment| normal(moment * size * size * mass)),
        ..FragmentRecord::zeroed()
    };
    (record, moments.weight)
}
