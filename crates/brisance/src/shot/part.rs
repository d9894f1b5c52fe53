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
    (fragment, volume): (&Fragment<'_>, f32),
    is_struck: bool,
    arena: &mut Arena<'_>,
) -> Result<u32, Halt> {
    let (view, parent) = (editor.view(), editor.parent().ok_or(POOL_FULL)?);
    let (tolerance, limit) = (view.asset().tolerance(), view.asset().hull_vertices());
    let triangles = arena.take::<Triangle>(fragment.triangles().len())?;
    let mut unset = triangles.iter_mut().zip(fragment.triangles());
    for (index, (triangle, &[a, b, c])) in
        (0..fragment.triangles_of_contact(0).start).zip(&mut unset)
    {
        let Some(Source::Surface { triangle: whole }) = fragment.source(index as usize) else {
            return Err(Full.into());
        };
        *triangle = [a, b, c, bytemuck::cast(parent.origin(whole).ok_or(Full)?)];
    }
    for (contact, index) in fragment.contacts().iter().zip(0..) {
        let origin = bytemuck::cast(Origin::of_cut(contact.normal().into()));
        let own = fragment.triangles_of_contact(index).zip(&mut unset);
        own.for_each(|(_, (triangle, &[a, b, c]))| *triangle = [a, b, c, origin]);
    }
    let (positions, triangles) = simplify::mesh(fragment.positions(), triangles, tolerance, arena)?;
    put_in_order(triangles);

    let density = parent.mass().mass() / parent.mass().volume();
    let mut record = weigh(positions, triangles, volume, density);
    let radius = record.radius.get();
    // The parts of a convex part are convex.
    let is_convex = (editor.staged(parent.index()).is_some() && !parent.hull().may_overlap())
        || (positions.len() <= 64 && is_convex(positions, triangles, tolerance * radius * radius));
    let mut hull = Hull::default();
    if !is_convex || positions.len() > limit as usize || volume < 8.0 * tolerance * radius * radius
    {
        let slot = arena.take(hull::slot_words(limit))?;
        hull::wrap(positions, limit, slot, arena)?;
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
    let scale = 1.0 / size;
    let (mut six_volumes, mut offset, mut spread) = (0.0, Vec3::ZERO, [Vec3::ZERO; 2]);
    for &[a, b, c, _] in triangles {
        let at = |vertex: u32| (Vec3::from(positions.at(vertex)) - middle) * scale;
        let (a, b, c) = (at(a), at(b), at(c));
        let (weight, sum) = (a.dot(b.cross(c)), a + b + c);
        six_volumes += weight;
        offset += sum * (weight / 4.0);
        let [squares, products] = add(add(moments(a), moments(b)), add(moments(c), moments(sum)));
        spread = add(spread, [squares * weight, products * weight]);
    }
    offset = offset / six_volumes;
    spread = spread.map(|sum| sum / (20.0 * six_volumes));
    // In a sliver the sums are mostly rounding, and its corners tell more.
    if !(six_volumes > 1e-4 && offset.length_squared() < 1.0) {
        let each = points.clone().map(|point| moments((point - middle) * scale));
        offset = Vec3::ZERO;
        spread = each.fold([Vec3::ZERO; 2], add).map(|sum| sum * (0.3 * share));
    }
    let [Vec3 { x: xx, y: yy, z: zz }, products] = add(spread, moments(offset).map(|part| -part));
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

/// A point's xx, yy and zz, and its xy, yz and zx.
#[inline(always)]
fn moments(Vec3 { x, y, z }: Vec3) -> [Vec3; 2] {
    [Vec3::new(x * x, y * y, z * z), Vec3::new(x * y, y * z, z * x)]
}

#[inline(always)]
fn add([a, b]: [Vec3; 2], [c, d]: [Vec3; 2]) -> [Vec3; 2] {
    [a + c, b + d]
}
