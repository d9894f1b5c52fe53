//! Stores one lump of a cut fragment in the pool.

use brisance_arena::le::U32;
use brisance_arena::{Arena, Full, Slots, sort};
use brisance_body::format::FragmentRecord;
use brisance_body::pool::{Editor, NewFragment, Origin};
use brisance_math::Vec3;
use bytemuck::{Pod, Zeroable};

use super::division::{Halt, POOL_FULL};
use super::simplify::{self, Triangle};
use crate::bake::hull::{self, Hull};
use crate::bake::mass::weigh_quickly;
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
    let (mut record, _) = weigh_quickly(positions, triangles, volume, density);
    let radius = record.radius.get();
    // The parts of a convex part are convex.
    let is_convex = (editor.staged(parent.index()).is_some() && !parent.hull().may_overlap())
        || (positions.len() <= 64 && is_convex(positions, triangles, tolerance * radius * radius));
    let mut hull = Hull::default();
    if !is_convex || positions.len() > limit as usize || volume < 8.0 * tolerance * radius * radius
    {
        let slot = arena.take(hull::slot_words(limit))?;
        hull::wrap((positions, &[], &hull::box_of(positions)), limit, slot, arena)?;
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
