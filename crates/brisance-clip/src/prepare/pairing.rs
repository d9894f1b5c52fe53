//! Gives each edge the partner that runs the other way.

use brisance_arena::le::U32;
use brisance_arena::{Arena, Full, NONE, Slots, sort};
use brisance_math::exact::{self, wide};

use super::{Surface, next};
use crate::{Error, Mesh};

/// An edge's higher vertex, and its name.
type Entry = [u32; 2];

/// Fills `opposites`, or names the open edge of the mesh's earliest triangle.
#[inline(never)]
pub fn pair_edges(
    mesh: &Mesh<'_>,
    surface: &Surface<'_>,
    opposites: &mut [[U32; 3]],
    arena: &mut Arena<'_>,
) -> Result<(), Error> {
    arena.scope(|arena| {
        let (entries, ends) = sorted_edges(surface, arena)?;
        let mut pair = |a: u32, b: u32| {
            opposites.as_flattened_mut().set(a - a / 4, U32::new(b));
            opposites.as_flattened_mut().set(b - b / 4, U32::new(a));
        };
        let (mut start, mut open) = (0, (NONE, NONE));
        for (&end, low) in ends.iter().zip(0..) {
            let at_vertex = entries.get_mut(start..end as usize).unwrap_or_default();
            start = end as usize;
            for group in sort::runs(at_vertex, |entry| entry[0]) {
                let rises = |&[_, edge]: &Entry| surface.start(edge) == low;
                if let [first, second] = *group
                    && rises(&first) != rises(&second)
                {
                    pair(first[1], second[1]);
                    continue;
                }
                let rising = group.iter().filter(|entry| rises(entry)).count();
                if 2 * rising != group.len() {
                    let surplus =
                        group.iter().filter(|entry| rises(entry) == (2 * rising > group.len()));
                    open = surplus
                        .map(|&[_, edge]| (surface.origins.at(edge / 4), edge))
                        .fold(open, Ord::min);
                } else {
                    sort_round(surface, low, group);
                    pair_across_solid(group, rises, &mut pair);
                }
            }
        }
        let (triangle, edge) = open;
        if edge == NONE {
            return Ok(());
        }
        let vertex = |edge: u32| surface.unwelded(mesh, edge / 4).at(edge % 4);
        let (from, to) = if surface.turned { (next(edge), edge) } else { (edge, next(edge)) };
        Err(Error::NotClosed { triangle, from: vertex(from), to: vertex(to) })
    })
}

/// The edges in the order of their lower vertices, then of their higher ones, then of their names,
/// by two counting sorts. Also where the edges of each lower vertex end.
fn sorted_edges<'a>(
    surface: &Surface<'_>,
    arena: &mut Arena<'a>,
) -> Result<(&'a mut [Entry], &'a [u32]), Full> {
    let entries = arena.take::<Entry>(3 * surface.corners.len())?;
    let of_low = arena.filled(surface.points.len(), 0u32)?;
    arena.scope(|arena| {
        let by_high = arena.take::<u32>(entries.len())?;
        let of_high = arena.filled(surface.points.len(), 0u32)?;
        for &[a, b, c] in surface.corners {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                of_low.update(from.min(to), |count| *count += 1);
                of_high.update(from.max(to), |count| *count += 1);
            }
        }
        sort::counts_to_starts(of_low);
        sort::counts_to_starts(of_high);
        for (&[a, b, c], triangle) in surface.corners.iter().zip(0u32..) {
            for (corner, high) in [(0, a.max(b)), (1, b.max(c)), (2, c.max(a))] {
                by_high.set(of_high.at(high), 4 * triangle + corner);
                of_high.update(high, |end| *end += 1);
            }
        }
        for &edge in by_high.iter() {
            let (from, to) = (surface.start(edge), surface.start(next(edge)));
            entries.set(of_low.at(from.min(to)), [from.max(to), edge]);
            of_low.update(from.min(to), |end| *end += 1);
        }
        Ok(())
    })?;
    Ok((entries, of_low))
}

/// Sorts the faces on an edge by their angle round it, right-handed about the way up from `low`.
/// Of faces that coincide, those whose edge rises come first: they end the solid, so that parts
/// which touch stay apart.
#[cold]
fn sort_round(surface: &Surface<'_>, low: u32, group: &mut [Entry]) {
    let from_low = |vertex| exact::difference(surface.points.at(vertex), surface.points.at(low));
    let axis = from_low(group.at(0)[0]);
    let wing = |&[_, edge]: &Entry| from_low(surface.start(next(next(edge))));
    let across = |entry: &Entry| exact::cross(axis, wing(entry));
    let zero_angle = group.iter().map(across).find(|&normal| normal != [0; 3]).unwrap_or_default();
    let cosine = |entry| across(&entry).into_iter().zip(zero_angle).map(|(a, b)| wide(a, b));
    // Exactly none, under a half turn, exactly a half, or over.
    let sector = |entry: &Entry| match exact::triple(zero_angle, wing(entry)).signum() {
        0 => 2 * u8::from(cosine(*entry).sum::<i128>() < 0),
        sign => 1 + 2 * u8::from(sign < 0),
    };
    let tie = |&[_, edge]: &Entry| (surface.start(edge) != low, edge);
    sort::by(group, |a, b| {
        let turn = || 0.cmp(&exact::triple(across(a), wing(b)));
        sector(a).cmp(&sector(b)).then_with(turn).then_with(|| tie(a).cmp(&tie(b))).is_lt()
    });
}

/// Matches sorted faces like brackets: going round, a falling edge's face begins the solid and a
/// rising one's ends it.
fn pair_across_solid(
    group: &mut [Entry],
    rises: impl Fn(&Entry) -> bool,
    pair: &mut impl FnMut(u32, u32),
) {
    let (mut depth, mut lowest) = (0, (0, 0));
    for (entry, after) in group.iter().zip(1..) {
        depth += if rises(entry) { -1 } else { 1 };
        lowest = lowest.min((depth, after));
    }
    // The waiting faces form a stack, linked through the word that held the higher vertex.
    let (count, mut waiting) = (group.count(), NONE);
    for index in (lowest.1..count).chain(0..lowest.1) {
        let entry = group.at(index);
        if rises(&entry) {
            let [below, edge] = group.at(waiting);
            pair(edge, entry[1]);
            waiting = below;
        } else {
            group.set(index, [waiting, entry[1]]);
            waiting = index;
        }
    }
}
