//! Connects loose triangles that close up round a point. They are the boundary of a new point's
//! cavity, or the far faces of the tetrahedra round a site, whose dual is that site's cell.

use brisance_arena::{Arena, Full, IS_SMALL, Map, NONE, Slots};
use bytemuck::{Pod, Zeroable};

use crate::tetrahedron::INFINITE;

/// The most points whose edges fit a table of one byte for each pair.
const FEW: u32 = 32;
const EDGES: usize = (FEW * FEW) as usize;

/// A corner of a triangle. Corner `k` of triangle `t` is number `4 * t + k`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Wedge {
    /// At first the point's index, and then that of its [`Ring`].
    pub ring: u32,
    /// The next wedge anticlockwise round the same point.
    pub next: u32,
}

/// Three wedges, anticlockwise, and two words that are the caller's.
pub type Triangle = [Wedge; 4];

/// All the wedges at one point.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Ring {
    /// The point's index.
    pub point: u32,
    /// Its lowest wedge.
    pub first: u32,
}

/// How many points this many triangles have, by Euler's formula.
#[inline(always)]
pub fn ring_count(triangles: usize) -> usize {
    triangles / 2 + 2
}

/// Links the wedges at each point into a ring, and lists the rings in the order of their first
/// wedges. It is faster with a word of scratch for each of all the `points`, if their number is given.
#[inline(never)]
pub fn connect<'a>(
    triangles: &mut [Triangle],
    points: Option<usize>,
    arena: &mut Arena<'a>,
) -> Result<&'a [Ring], Full> {
    let count = ring_count(triangles.len());
    let rings = arena.take(count + 1)?;
    arena.scope(|arena| match points {
        // Only the entries in use are touched, so the time does not grow with `points`.
        Some(points) => number_points(triangles, arena.take(points + 2)?, rings).ok_or(Full),
        None => number_by_hash(triangles, Map::new(arena, count as u32)?, rings).ok_or(Full),
    })?;
    arena.scope(|arena| {
        match arena.take::<[u8; EDGES]>(1)? {
            [by_edge] if count <= FEW as usize => link_few(triangles, by_edge),
            _ => link_many(triangles, arena.filled(count, NONE)?, arena.take(count)?),
        }
        Ok(())
    })?;
    rings.get(..count).ok_or(Full)
}

/// A point's entry in a table. That of the point at infinity is the first.
#[inline(always)]
fn entry<'a>(table: &'a mut [u32], wedge: &Wedge) -> Option<&'a mut u32> {
    table.get_mut(wedge.ring.wrapping_sub(INFINITE) as usize)
}

#[inline(never)]
fn number_points(
    triangles: &mut [Triangle],
    numbers: &mut [u32],
    rings: &mut [Ring],
) -> Option<()> {
    for [a, b, c, _] in triangles.iter() {
        *entry(numbers, a)? = NONE;
        *entry(numbers, b)? = NONE;
        *entry(numbers, c)? = NONE;
    }
    let (mut count, mut first) = (0, 0);
    for [a, b, c, _] in triangles {
        count = number(a, first, entry(numbers, a)?, rings, count)?;
        count = number(b, first + 1, entry(numbers, b)?, rings, count)?;
        count = number(c, first + 2, entry(numbers, c)?, rings, count)?;
        first += 4;
    }
    Some(())
}

#[inline(never)]
fn number_by_hash(
    triangles: &mut [Triangle],
    mut numbers: Map<'_>,
    rings: &mut [Ring],
) -> Option<()> {
    let mut count = 0;
    for ([wedges @ .., _], triangle) in triangles.iter_mut().zip(0..) {
        for (wedge, first) in wedges.iter_mut().zip(4 * triangle..) {
            *rings.get_mut(count as usize)? = Ring { point: wedge.ring, first };
            wedge.ring = numbers.get_or_insert(wedge.ring, count);
            count += u32::from(wedge.ring == count);
        }
    }
    Some(())
}

/// Gives a wedge the ring that is `known` for its point, or a new one. Tells how many there are.
#[inline(always)]
fn number(
    wedge: &mut Wedge,
    first: u32,
    known: &mut u32,
    rings: &mut [Ring],
    count: usize,
) -> Option<usize> {
    let is_new = *known as usize > count;
    // A desktop writes the next ring either way, which spares it a branch.
    if is_new || !IS_SMALL {
        *rings.get_mut(count)? = Ring { point: wedge.ring, first };
        *known = count.min(*known as usize) as u32;
    }
    wedge.ring = *known;
    Some(count + usize::from(is_new))
}

/// A wedge is followed by the one that begins with the edge on which it ends.
#[inline(always)]
fn link_few(triangles: &mut [Triangle], by_edge: &mut [u8; EDGES]) {
    let end = |wedge: Wedge| (wedge.ring % FEW) as usize;
    let (row, mut first) = (FEW as usize, 0u32);
    for triangle in triangles.iter() {
        let (a, b, c) = (end(triangle[0]), end(triangle[1]), end(triangle[2]));
        by_edge[a * row + b] = first as u8;
        by_edge[b * row + c] = (first + 1) as u8;
        by_edge[c * row + a] = (first + 2) as u8;
        first += 4;
    }
    for triangle in triangles {
        let (a, b, c) = (end(triangle[0]), end(triangle[1]), end(triangle[2]));
        triangle[0].next = by_edge[a * row + c].into();
        triangle[1].next = by_edge[b * row + a].into();
        triangle[2].next = by_edge[c * row + b].into();
    }
}

/// The same, a row of that table at a time. `next` first lists each ring's wedges in any order.
#[cold]
fn link_many(triangles: &mut [Triangle], lists: &mut [u32], row: &mut [u32]) {
    let wedges = triangles.as_flattened_mut();
    for (wedge, index) in wedges.iter_mut().zip(0..).filter(|(_, index)| index % 4 < 3) {
        lists.update(wedge.ring, |head| wedge.next = core::mem::replace(head, index));
    }
    for &head in lists.iter() {
        let mut index = head;
        while let Some(wedge) = wedges.get(index as usize) {
            row.set(wedges.at(turn(index)).ring, index);
            index = wedge.next;
        }
        index = head;
        while let Some(&wedge) = wedges.get(index as usize) {
            let next = row.at(wedges.at(turn(turn(index))).ring);
            wedges.set(index, Wedge { next, ..wedge });
            index = wedge.next;
        }
    }
}

/// The next wedge of the same triangle.
#[inline(always)]
pub fn turn(wedge: u32) -> u32 {
    if wedge % 4 == 2 { wedge - 2 } else { wedge.wrapping_add(1) }
}
