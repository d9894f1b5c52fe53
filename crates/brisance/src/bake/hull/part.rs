//! Trims hulls until those of different pieces do not overlap.
//!
//! A program uses a piece's outer hull or its inner ones, so those two kinds may overlap each other.

use core::ops::Range;

use brisance_arena::{Arena, Full, Slots, sort};
use brisance_math::{Aabb, Vec3};
use bytemuck::{Pod, Zeroable};

use super::gap::Ruler;
use super::trim::{Cut, trim};
use super::{HEAD, Hull, OVERLAPS, Role, box_of};

/// A hull's box.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(in crate::bake) struct Extent {
    min: [f32; 3],
    max: [f32; 3],
    hull: u32,
    /// The axis of the sweep.
    axis: u32,
}

/// A direction from the first of two pieces to the second that is likely to part them.
type Hint<'a> = &'a dyn Fn(u32, u32) -> Option<Vec3>;

/// Fills in the boxes of these hulls, whose slots start every `stride` words. `all` is about the box
/// of all, and the sweep is along its longest side.
#[inline(never)]
pub(in crate::bake) fn measure(
    (slots, stride): (&[u32], usize),
    extents: &mut [Extent],
    hulls: Range<u32>,
    all: &Aabb,
) {
    let size = all.size();
    let axis = size.to_array().iter().position(|&side| side == size.max_abs()).unwrap_or_default();
    for hull in hulls {
        let shape = Hull::read(slots.get(hull as usize * stride..).unwrap_or_default());
        let Aabb { min, max } = box_of(shape.vertices);
        extents.set(hull, Extent { min: min.into(), max: max.into(), hull, axis: axis as u32 });
    }
}

/// Does these [turns](sort::turns) of ordering the boxes for the sweep.
#[inline(never)]
pub(in crate::bake) fn line_up(extents: &mut [Extent], turns: Range<u32>) {
    sort::in_turns(extents, turns, |a, b| (a.min.at(a.axis), a.hull) < (b.min.at(b.axis), b.hull));
}

/// How far the sweep has come: a place in it, and how many of those after it are done with.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::bake) struct Sweep {
    first: usize,
    later: usize,
}

/// That of a step, in vertices measured: about 80,000 instructions on a Cortex-M4.
const WORK: usize = 4000;

impl Sweep {
    /// Parts hulls from those after them, until it has trimmed one pair or looked at many. Tells
    /// whether all are done.
    #[inline(never)]
    pub fn advance(
        &mut self,
        (slots, stride): (&mut [u32], usize),
        extents: &[Extent],
        (limit, hint): (u32, Hint<'_>),
        arena: &mut Arena<'_>,
    ) -> Result<bool, Full> {
        let mut work = 0;
        while let Some([first, later @ ..]) = extents.get(self.first..) {
            let (bounds, end) = (Aabb::new(first.min, first.max), first.max.at(first.axis));
            let later = later.get(self.later..).unwrap_or_default();
            for second in later.iter().take_while(|second| second.min.at(first.axis) <= end) {
                if work >= WORK {
                    return Ok(false);
                }
                (self.later, work) = (self.later + 1, work + 2);
                if bounds.overlaps(&Aabb::new(second.min, second.max)) {
                    let pair @ [low, high] =
                        if first.hull < second.hull { [first, second] } else { [second, first] };
                    let (a, b) =
                        slots.split_at_mut_checked(high.hull as usize * stride).ok_or(Full)?;
                    let a = a.get_mut(low.hull as usize * stride..).ok_or(Full)?;
                    if let Some((ruler, up)) = overlap([a, b], pair, hint, &mut work) {
                        return part_pair([a, b], (ruler, up), limit, arena).map(|()| false);
                    }
                }
            }
            *self = Self { first: self.first + 1, later: 0 };
        }
        Ok(true)
    }
}

/// `up` is the direction in which `a` reaches least far into `b`.
#[inline(never)]
fn part_pair(
    [a, b]: [&mut [u32]; 2],
    (ruler, up): (Ruler, Vec3),
    limit: u32,
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    let (shape_a, shape_b) = (Hull::read(a), Hull::read(b));
    let roles = [shape_a.role(), shape_b.role()];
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
fn overlap(
    [a, b]: [&[u32]; 2],
    boxes: [&Extent; 2],
    hint: Hint<'_>,
    work: &mut usize,
) -> Option<(Ruler, Vec3)> {
    *work += 10;
    let (a, b) = (Hull::read(a), Hull::read(b));
    let never_meet =
        matches!((a.role(), b.role()), (Role::Outer, Role::Inner) | (Role::Inner, Role::Outer));
    if never_meet || a.shape() == b.shape() {
        return None;
    }
    let (from, to) = (Aabb::new(boxes[0].min, boxes[0].max), Aabb::new(boxes[1].min, boxes[1].max));
    let ruler = Ruler::new(&from.including(to.min).including(to.max));
    let guess = hint(a.shape(), b.shape()).or_else(|| (to.centre() - from.centre()).normalized());
    Some((ruler, ruler.overlap(a, b, guess.unwrap_or(Vec3::new(1.0, 0.0, 0.0)), work)?))
}

/// The cut that takes `shape` clear of `other`, along a face of that or across `hint`, for the
/// least share of its height. Returns that share too.
#[inline(never)]
fn gentlest_cut(ruler: Ruler, shape: Hull<'_>, other: Hull<'_>, hint: Vec3) -> (Cut, f32) {
    let judge = |up: Vec3| {
        let (level, [bottom, top]) = (ruler.bottom(other, up), ruler.span(shape, up));
        let loss = (top + ruler.slack - level) / (top + ruler.slack - bottom);
        (Cut { ruler, up, level }, loss)
    };
    let inwards = other.faces().filter_map(|face| {
        let [a, b, c] = face.map(Vec3::from);
        (c - a).cross(b - a).normalized()
    });
    inwards.map(judge).fold(judge(hint), |best, next| if next.1 < best.1 { next } else { best })
}
