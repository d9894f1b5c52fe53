//! Tidies a cell's mesh and splits it into islands.
//!
//! The ends of edges of no length are merged, and triangles that then repeat a vertex go. Shells
//! thinner than a step go too. Each other shell of positive volume is an island, and each negative
//! one is a cavity of the smallest island around it.

use brisance_arena::{Arena, Full, NONE, Slots, sets, sort};
use brisance_math::exact::{self, Point};
use bytemuck::{Pod, Zeroable};

use super::{Draft, Ends};
use crate::plan::Plan;
use crate::solid::tree::{self, Bounds};
use crate::solid::{ray, six_volumes};

/// The vertices that are to be merged.
pub struct Same<'a> {
    pub sets: &'a mut [u32],
    pub any: bool,
}

impl Same<'_> {
    /// Merges the ends of an edge if they stand in one place, and tells whether they do.
    #[inline(always)]
    pub fn merges(&mut self, a: u32, b: u32, points: &[Point]) -> bool {
        let (p, q) = (points.at(a), points.at(b));
        let is_same = p[0] == q[0] && p[1] == q[1] && p[2] == q[2];
        if is_same {
            self.merge(a, b);
        }
        is_same
    }

    #[cold]
    fn merge(&mut self, a: u32, b: u32) {
        self.any = true;
        sets::join(self.sets, a, b);
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Shell {
    six_volumes: i128,
    /// The same from its `f32` positions, which a cavity must leave positive too.
    stored: i128,
    bounds: Bounds,
    triangles: u32,
    /// The head of a list of its triangles.
    last_triangle: u32,
    island: u32,
}

/// Groups the mesh by island, each numbering its own vertices. The last thing that it takes from
/// the arena is the result.
pub fn separate<'a>(
    plan: &Plan<'_>,
    draft: &mut Draft<'_>,
    mut same: Same<'_>,
    arena: &mut Arena<'a>,
) -> Result<&'a mut [Ends], Full> {
    let (points, mut total) = (&*draft.points, 0);
    for &[a, b, c] in draft.triangles.iter() {
        total += six_volumes([points.at(a), points.at(b), points.at(c)]);
        same.merges(a, b, points);
        same.merges(b, c, points);
        same.merges(c, a, points);
    }
    let shell_of = same.sets;
    if same.any {
        draft
            .triangles
            .as_flattened_mut()
            .iter_mut()
            .for_each(|vertex| *vertex = sets::root(shell_of, *vertex));
    }
    for &[a, b, c] in draft.triangles.iter() {
        sets::join_three(shell_of, a, b, c);
    }
    let (shell_count, triangles) = (sets::number(shell_of), draft.triangles.count());
    if shell_count == 1
        && !same.any
        && total > 0
        && is_surely_thick(total, tree::around(points.iter().copied()), triangles, plan)
    {
        return arena.filled(
            1,
            Ends { vertices: points.count(), triangles, contacts: 0, six_volumes: total },
        );
    }

    let empty = Shell {
        six_volumes: 0,
        stored: 0,
        bounds: tree::EMPTY,
        triangles: 0,
        last_triangle: NONE,
        island: NONE,
    };
    let shells = arena.filled(shell_count as usize, empty)?;
    let places = arena.take::<u32>(draft.triangles.len().max(points.len()))?;
    for (&point, &shell) in points.iter().zip(shell_of.iter()) {
        shells.update(shell, |shell| shell.bounds = tree::union(shell.bounds, [point; 2]));
    }
    for ((&[a, b, c], earlier), triangle) in draft.triangles.iter().zip(places.iter_mut()).zip(0..)
    {
        if a != b && b != c && c != a {
            shells.update(shell_of.at(a), |shell| {
                shell.six_volumes += six_volumes([points.at(a), points.at(b), points.at(c)]);
                (*earlier, shell.last_triangle, shell.triangles) =
                    (shell.last_triangle, triangle, shell.triangles + 1);
            });
        }
    }
    let islands = assign_islands(plan, shells, &Lists { draft, earlier: places });
    let ends = arena.filled(islands as usize, Ends::zeroed())?;
    for shell in shells.iter().filter(|shell| shell.island != NONE) {
        ends.update(shell.island, |ends| {
            ends.triangles += shell.triangles;
            ends.six_volumes += shell.six_volumes;
        });
    }
    group_triangles(draft, ends, places, |vertex| shells.at(shell_of.at(vertex)).island);
    group_vertices(draft, ends, places.get_mut(..shell_of.len()).unwrap_or_default());
    Ok(ends)
}

/// A test that needs no areas: no triangle is larger than a side of the box.
fn is_surely_thick(
    six_volumes: i128,
    [low, high]: Bounds,
    triangles: u32,
    plan: &Plan<'_>,
) -> bool {
    let size = exact::difference(high, low);
    six_volumes.abs()
        > exact::wide(exact::dot(size, size), 4 * i64::from(triangles) * i64::from(plan.blur))
}

/// The triangles of each shell.
struct Lists<'a, 'b> {
    draft: &'a Draft<'b>,
    earlier: &'a [u32],
}

impl Lists<'_, '_> {
    fn of(&self, shell: &Shell) -> impl Iterator<Item = [Point; 3]> {
        let listed = |triangle: u32| Some(triangle).filter(|&triangle| triangle != NONE);
        core::iter::successors(listed(shell.last_triangle), move |&triangle| {
            listed(self.earlier.at(triangle))
        })
        .map(|triangle| {
            self.draft.triangles.at(triangle).map(|vertex| self.draft.points.at(vertex))
        })
    }
}

/// Six times a shell's volume as it will stand in `f32`, unless it is under about a step thick.
fn stored_volume(plan: &Plan<'_>, shell: &Shell, lists: &Lists<'_, '_>) -> Option<i128> {
    let (grid, mut volume, mut area) = (&plan.solid.grid, 0, 0);
    for triangle in lists.of(shell) {
        let triangle =
            triangle.map(|point| if plan.blur > 1 { grid.as_stored(point) } else { point });
        volume += six_volumes(triangle);
        area += i128::from(
            exact::normal(triangle).into_iter().fold(0, |most, value| value.abs().max(most)),
        );
    }
    (volume * { shell.six_volumes }.signum() > area).then_some(volume)
}

/// Gives each shell that stays its island, and counts the islands.
fn assign_islands(plan: &Plan<'_>, shells: &mut [Shell], lists: &Lists<'_, '_>) -> u32 {
    let (mut islands, has_cavities) = (0, shells.iter().any(|shell| shell.six_volumes < 0));
    for shell in shells.iter_mut() {
        let is_plain = !has_cavities
            && is_surely_thick(shell.six_volumes, shell.bounds, shell.triangles, plan);
        match if is_plain { Some(shell.six_volumes) } else { stored_volume(plan, shell, lists) } {
            Some(volume) => shell.stored = volume,
            None => shell.six_volumes = 0,
        }
        if shell.six_volumes > 0 {
            (shell.island, islands) = (islands, islands + 1);
        }
    }
    for index in 0..shells.count() {
        let cavity = shells.at(index);
        if cavity.six_volumes >= 0 {
            continue;
        }
        let Some([point, ..]) = lists.of(&cavity).next() else { continue };
        let roomy = |shell: &&Shell| {
            shell.six_volumes + cavity.six_volumes > 0
                && shell.stored + cavity.stored > 0
                && tree::overlap(shell.bounds, cavity.bounds)
        };
        let misses = |shell| {
            lists.of(shell).map(|triangle| ray::crossing(triangle, point)).sum::<i32>() <= 0
        };
        let has_rivals = shells.iter().filter(roomy).nth(1).is_some();
        let owner = shells.iter().zip(0..).filter(|(shell, _)| roomy(shell));
        let owner =
            owner.min_by_key(|&(shell, _)| (has_rivals && misses(shell), shell.six_volumes));
        if let Some((&Shell { island, .. }, owner)) = owner {
            // The owner carries the volume, so that further cavities cannot make it negative.
            shells.update(owner, |shell| {
                shell.six_volumes += cavity.six_volumes;
                shell.stored += cavity.stored;
            });
            shells.set(index, Shell { island, six_volumes: 0, ..cavity });
        }
    }
    islands
}

/// Sorts the triangles by island, keeping their order, and drops the rest.
fn group_triangles(
    draft: &mut Draft<'_>,
    ends: &mut [Ends],
    places: &mut [u32],
    island_of: impl Fn(u32) -> u32,
) {
    let kept = ends.iter_mut().fold(0, |start, ends| {
        let count = ends.triangles;
        ends.triangles = start;
        start + count
    });
    let mut dropped = kept;
    let places = places.get_mut(..draft.triangles.len()).unwrap_or_default();
    for (&[a, b, c], place) in draft.triangles.iter().zip(places.iter_mut()) {
        match ends.get_mut(island_of(a) as usize).filter(|_| a != b && b != c && c != a) {
            Some(ends) => (*place, ends.triangles) = (ends.triangles, ends.triangles + 1),
            None => (*place, dropped) = (dropped, dropped + 1),
        }
    }
    sort::permute(places, |a, b| {
        draft.triangles.exchange(a, b);
        draft.sources.exchange(a, b);
    });
    draft.triangles.truncate(kept as usize);
}

/// Numbers each island's vertices in the order of their first use, and drops the rest.
fn group_vertices(draft: &mut Draft<'_>, ends: &mut [Ends], places: &mut [u32]) {
    places.fill(NONE);
    let (mut start, mut kept) = (0, 0);
    for ends in ends {
        let base = kept;
        let triangles = draft.triangles.get_mut(start..ends.triangles as usize).unwrap_or_default();
        for vertex in triangles.as_flattened_mut() {
            let place = places.at(*vertex).min(kept);
            places.set(*vertex, place);
            kept += u32::from(place == kept);
            *vertex = place - base;
        }
        (start, ends.vertices) = (ends.triangles as usize, kept);
    }
    places
        .iter_mut()
        .filter(|place| **place == NONE)
        .zip(kept..)
        .for_each(|(place, spare)| *place = spare);
    sort::permute(places, |a, b| draft.points.exchange(a, b));
    draft.points.truncate(kept as usize);
}
