//! Trims hulls until those of different pieces do not overlap.
//!
//! A program uses a piece's outer hull or its inner ones, so those two kinds may overlap each other.

use brisance_arena::{Arena, Full, sort};
use brisance_math::{Aabb, Vec3};
use bytemuck::{Pod, Zeroable};

use super::gap::Ruler;
use super::trim::{Cut, trim};
use super::{HEAD, Hull, OVERLAPS, Role};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Extent {
    min: [f32; 3],
    max: [f32; 3],
    hull: u32,
}

/// Parts `count` hulls, whose slots start every `stride` words of `slots`.
#[inline(never)]
pub(in crate::bake) fn part(
    slots: &mut [u32],
    stride: usize,
    count: u32,
    limit: u32,
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    arena.scope(|arena| {
        let extents = arena.take::<Extent>(count as usize)?;
        for (extent, hull) in extents.iter_mut().zip(0..) {
            let shape = Hull::read(slots.get(hull as usize * stride..).unwrap_or_default());
            let bounds = Aabb::around(shape.points()).ok_or(Full)?;
            *extent = Extent { min: bounds.min.into(), max: bounds.max.into(), hull };
        }
        // A sweep along the longest side finds the boxes that meet.
        let corners = extents.iter().flat_map(|extent| [extent.min, extent.max]);
        let size = Aabb::around(corners).map_or(Vec3::ZERO, |all| all.size());
        let along = |[x, y, z]: [f32; 3]| match size.max_abs() {
            longest if longest == size.x => x,
            longest if longest == size.y => y,
            _ => z,
        };
        sort::by(extents, |a, b| (along(a.min), a.hull) < (along(b.min), b.hull));
        let mut rest = &*extents;
        while let [first, later @ ..] = rest {
            let bounds = Aabb::new(first.min, first.max);
            for second in later.iter().take_while(|second| along(second.min) <= along(first.max)) {
                if bounds.overlaps(&Aabb::new(second.min, second.max)) {
                    let (low, high) = (first.hull.min(second.hull), first.hull.max(second.hull));
                    let (a, b) = slots.split_at_mut_checked(high as usize * stride).ok_or(Full)?;
                    part_pair(a.get_mut(low as usize * stride..).ok_or(Full)?, b, limit, arena)?;
                }
            }
            rest = later;
        }
        Ok(())
    })
}

fn part_pair(a: &mut [u32], b: &mut [u32], limit: u32, arena: &mut Arena<'_>) -> Result<(), Full> {
    let (shape_a, shape_b) = (Hull::read(a), Hull::read(b));
    let roles = [shape_a.role(), shape_b.role()];
    let never_meet = roles.contains(&Role::Outer) && roles.contains(&Role::Inner);
    if never_meet || shape_a.shape() == shape_b.shape() {
        return Ok(());
    }
    let Some((ruler, up)) = overlap(shape_a, shape_b) else { return Ok(()) };
    let (cut_a, loss_a) = gentlest_cut(ruler, shape_a, shape_b, up);
    let (cut_b, loss_b) = gentlest_cut(ruler, shape_b, shape_a, -up);
    let mut trim = |slot: &mut [u32], cut| arena.scope(|arena| trim(slot, cut, limit, arena));
    // A hull that fits must not suffer for one that spans a hollow.
    let a_gives_way = if roles[0] == roles[1] || !roles.contains(&Role::Outer) {
        loss_a <= loss_b
    } else {
        roles[0] == Role::Outer
    };
    let ((a, cut_a, loss), (b, cut_b, _)) = match a_gives_way {
        true => ((a, cut_a, loss_a), (b, cut_b, loss_b)),
        false => ((b, cut_b, loss_b), (a, cut_a, loss_a)),
    };
    if loss <= 0.0 || trim(a, cut_a)? || trim(b, cut_b)? {
        return Ok(());
    }

    // They all but coincide, or are too thin to lose a side: each keeps one end.
    for up in [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(Vec3::from) {
        for up in [up, -up] {
            let (low, high) = (ruler.bottom(Hull::read(a), up), ruler.top(Hull::read(b), up).1);
            let level = 0.5 * (low + high);
            if trim(a, Cut { ruler, up, level })? && trim(b, Cut { ruler, up: -up, level: -level })?
            {
                return Ok(());
            }
        }
    }
    for [_, _, label] in [a, b].into_iter().filter_map(<[_]>::first_chunk_mut::<HEAD>) {
        *label |= OVERLAPS;
    }
    Ok(())
}

// This and `gentlest_cut` are out of line, so that their locals are off the stack during a trim.
#[inline(never)]
fn overlap(a: Hull<'_>, b: Hull<'_>) -> Option<(Ruler, Vec3)> {
    let ruler = Ruler::new(a, b);
    Some((ruler, ruler.overlap(a, b)?))
}

/// The cut that takes `shape` clear of `other`, along a face of that or across `hint`, for the
/// least share of its height. Returns that share too.
#[inline(never)]
fn gentlest_cut(ruler: Ruler, shape: Hull<'_>, other: Hull<'_>, hint: Vec3) -> (Cut, f32) {
    let judge = |up: Vec3| {
        let (level, (_, top)) = (ruler.bottom(other, up), ruler.top(shape, up));
        let loss = (top + ruler.slack - level) / (top + ruler.slack - ruler.bottom(shape, up));
        (Cut { ruler, up, level }, loss)
    };
    let inwards = other.faces().filter_map(|face| {
        let [a, b, c] = face.map(Vec3::from);
        (c - a).cross(b - a).normalized()
    });
    inwards.map(judge).fold(judge(hint), |best, next| if next.1 < best.1 { next } else { best })
}
