//! Stores one lump of a cut fragment in the pool.

use brisance_arena::le::{F32, U32};
use brisance_arena::{Arena, Full, Slots, sort};
use brisance_body::format::{FragmentRecord, radius_about, store};
use brisance_body::pool::{Editor, NewFragment, Origin};
use brisance_math::Vec3;
use bytemuck::{Pod, Zeroable};

use super::division::{Halt, POOL_FULL};
use super::simplify::{self, Triangle};
use crate::bake::hull::{self, Hull};
use crate::{Fragment, Source};

/// A lump that is staged.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Part {
    pub index: u32,
    pub cell: u32,
    pub volume: f32,
    /// 1 if the shot is sure to break all its bonds, which then need no faces.
    pub is_doomed: u32,
}

#[inline(never)]
pub(super) fn stage(
    editor: &mut Editor<'_, '_>,
    fragment: &Fragment<'_>,
    is_struck: bool,
    arena: &mut Arena<'_>,
) -> Result<u32, Halt> {
    let (view, parent) = (editor.view(), editor.parent().ok_or(POOL_FULL)?);
    let (tolerance, limit) = (view.asset().tolerance(), view.asset().hull_vertices());
    let triangles = arena.take::<Triangle>(fragment.triangles().len())?;
    for ((triangle, &[a, b, c]), index) in triangles.iter_mut().zip(fragment.triangles()).zip(0..) {
        let origin = match fragment.source(index) {
            Some(Source::Surface { triangle }) => parent.origin(triangle),
            _ => fragment.contact(index).map(|contact| Origin::of_cut(contact.normal().into())),
        };
        *triangle = [a, b, c, bytemuck::cast(origin.ok_or(Full)?)];
    }
    let (positions, triangles) = simplify::mesh(fragment.positions(), triangles, tolerance, arena)?;
    put_in_order(triangles);

    let density = parent.mass().mass() / parent.mass().volume();
    let mut record = weigh(positions, triangles, fragment.volume() as f32, density);
    let (radius, volume) = (record.radius.get(), record.volume.get());
    // The parts of a convex part are convex.
    let is_convex = (editor.staged(parent.index()).is_some() && !parent.hull().may_overlap())
        || (positions.len() <= 64 && is_convex(positions, triangles, tolerance * radius * radius));
    let mut hull = Hull::default();
    if !is_convex || positions.len() > limit as usize || volume < 8.0 * tolerance * radius * radius
    {
        let slot = arena.take(hull::slot_words(limit))?;
        hull::wrap(positions.iter().copied(), limit, slot, arena)?;
        hull = Hull::read(slot);
        record.flags = U32::new(if is_convex { 0 } else { FragmentRecord::HULL_OVERLAPS });
    }
    let (hull_vertices, hull_triangles) = (hull.vertices(), hull.triangles);
    let part = NewFragment { record, positions, triangles, hull_vertices, hull_triangles };
    editor.stage(&part, is_struck).map_err(|_| POOL_FULL)
}

/// Those of the baked fragment by their origins, and then the cuts as they come.
fn put_in_order(triangles: &mut [Triangle]) {
    let mut baked = 0;
    for index in 0..triangles.count() {
        if bytemuck::cast::<_, Origin>(triangles.at(index)[3]).triangle().is_some() {
            triangles.exchange(baked, index);
            baked += 1;
        }
    }
    sort::by_key(triangles.get_mut(..baked as usize).unwrap_or_default(), |&[.., origin]| origin);
}

fn corners(positions: &[[f32; 3]], &[a, b, c, _]: &Triangle) -> [Vec3; 3] {
    [a, b, c].map(|vertex| positions.at(vertex).into())
}

/// `slack` is six times the volume that a vertex may have in front of a triangle.
fn is_convex(positions: &[[f32; 3]], triangles: &[Triangle], slack: f32) -> bool {
    triangles.iter().map(|triangle| corners(positions, triangle)).all(|[a, b, c]| {
        let normal = (b - a).cross(c - a);
        positions.iter().all(|&position| (Vec3::from(position) - a).dot(normal) <= slack)
    })
}

/// The record of a mesh whose volume is known. It works in `f32`, about the mesh's middle and in
/// units of its size: `MassProperties` would cost a device as much as the cut.
#[inline(never)]
fn weigh(
    positions: &[[f32; 3]],
    triangles: &[Triangle],
    volume: f32,
    density: f32,
) -> FragmentRecord {
    let points = positions.iter().map(|&position| Vec3::from(position));
    let (first, share) = (points.clone().next().unwrap_or_default(), 1.0 / positions.len() as f32);
    let middle =
        first + points.clone().fold(Vec3::ZERO, |sum, point| sum + (point - first) * share);
    let size = radius_about(middle, points.clone());
    let scaled = |point: Vec3| (point - middle) * (1.0 / size);
    let moments =
        |Vec3 { x, y, z }| [Vec3::new(x * x, y * y, z * z), Vec3::new(x * y, y * z, z * x)];
    let add = |[a, b]: [Vec3; 2], [c, d]: [Vec3; 2], weight: f32| [a + c * weight, b + d * weight];

    let (mut six_volumes, mut offset, mut spread) = (0.0, Vec3::ZERO, [Vec3::ZERO; 2]);
    for [a, b, c] in triangles.iter().map(|triangle| corners(positions, triangle).map(scaled)) {
        let weight = a.dot(b.cross(c));
        six_volumes += weight;
        offset += (a + b + c) * (weight / 4.0);
        for point in [a, b, c, a + b + c] {
            spread = add(spread, moments(point), weight / 20.0);
        }
    }
    (offset, spread) = (offset / six_volumes, spread.map(|sum| sum / six_volumes));
    // In a sliver the sums are mostly rounding, and its corners tell more.
    if !(six_volumes > 1e-4 && offset.length_squared() < 1.0) {
        let each = points.clone().map(|point| moments(scaled(point)));
        (offset, spread) =
            (Vec3::ZERO, each.fold([Vec3::ZERO; 2], |sum, at| add(sum, at, 0.3 * share)));
    }
    let [Vec3 { x: xx, y: yy, z: zz }, products] = add(spread, moments(offset), -1.0);
    // Flushed, as a thread that flushes subnormal numbers to zero would do.
    let normal = |value: f32| F32::new(if value.is_normal() { value } else { 0.0 });
    let (centre, mass) = (middle + offset * size, volume * density);
    let inertia = [yy + zz, zz + xx, xx + yy, -products.x, -products.y, -products.z];
    FragmentRecord {
        centre: store(centre),
        radius: F32::new(radius_about(centre, points)),
        volume: normal(volume),
        mass: normal(mass),
        inertia: inertia.map(|moment| normal(moment * size * size * mass)),
        ..FragmentRecord::zeroed()
    }
}
