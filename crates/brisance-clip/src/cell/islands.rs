//! Tidies a cell's mesh and splits it into islands.
//!
//! The ends of edges of no length are merged, and triangles that then repeat a vertex go. Shells
//! thinner than a step go too. Each other shell of positive volume is an island, and each negative
//! one is a cavity of the smallest island around it. An island that a cavity leaves no volume joins
//! another that it overlaps, or goes if there is none: the two were flush, and cancel.

use brisance_arena::{Arena, Full, NONE, Slots, sets, sort};
use brisance_math::exact::{self, Point};
use bytemuck::{Pod, Zeroable};

use super::{Draft, Ends};
use crate::plan::Plan;
use crate::solid::tree::{self, Bounds};
use crate::solid::{ray, six_volumes};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Shell {
    /// As it will stand in `f32`; zero once it is dropped, or its owner carries it.
    six_volumes: i128,
    /// From one to four times its area.
    area: i64,
    bounds: Bounds,
    /// The head of a list of its triangles.
    last_triangle: u32,
    /// The shell that carries it, and in the end that shell's island.
    island: u32,
}

/// What the last triangles of a mesh add to its volume.
#[derive(Default)]
pub struct Volume {
    pub triangles: usize,
    pub six_volumes: i128,
    pub has_null_edges: bool,
}

impl Volume {
    /// Adds the triangles before those.
    #[inline(never)]
    fn add_the_rest(&mut self, points: &[Point], triangles: &[[u32; 3]]) -> Option<()> {
        let mut total = self.six_volumes;
        for &[a, b, c] in triangles.get(..triangles.len().checked_sub(self.triangles)?)? {
            let (a, b, c) =
                (points.get(a as usize)?, points.get(b as usize)?, points.get(c as usize)?);
            let part = six_volumes([*a, *b, *c]);
            total += part;
            // A triangle with an edge of no length adds no volume.
            if part == 0 {
                self.has_null_edges |= has_null_edge(a, b, c);
            }
        }
        self.six_volumes = total;
        Some(())
    }
}

#[cold]
#[inline(never)]
pub fn has_null_edge(a: &Point, b: &Point, c: &Point) -> bool {
    is_same(a, b) || is_same(b, c) || is_same(c, a)
}

/// Groups the mesh by island, each numbering its own vertices, and tells whether that moved anything.
/// `bounds` hold the whole mesh. At most `whole_layers` shells have none of the solid's surface.
/// The last thing that it takes from the arena is the result.
#[inline(never)]
pub fn separate<'a>(
    plan: &Plan<'_>,
    (bounds, whole_layers): (Bounds, u32),
    mut volume: Volume,
    draft: &mut Draft<'_>,
    arena: &mut Arena<'a>,
) -> Result<(&'a mut [Ends], bool), Full> {
    let shell_of = arena.take::<u32>(draft.points.len())?;
    let shells = find_shells(draft, whole_layers, shell_of);
    volume.add_the_rest(&draft.points, &draft.triangles);
    let Volume { six_volumes: total, has_null_edges, .. } = volume;
    let triangles = draft.triangles.count();
    // No triangle is larger than the square of the box's diagonal.
    let size = exact::difference(bounds[1], bounds[0]);
    let is_thick = total
        > exact::wide(exact::dot(size, size), 4 * i64::from(triangles) * i64::from(plan.float_gap));
    if shells == 1 && is_thick && !has_null_edges {
        let (vertices, contacts) = (draft.points.count(), draft.patches.count());
        let only = Ends { vertices, triangles, contacts, six_volumes: total };
        return Ok((arena.filled(1, only)?, false));
    }
    Ok((regroup(plan, draft, shell_of, shells, has_null_edges, arena)?, true))
}

/// Numbers each vertex by its shell, and counts the shells.
fn find_shells(draft: &Draft<'_>, whole_layers: u32, shell_of: &mut [u32]) -> u32 {
    sets::separate(shell_of);
    let (outer, cut) = draft.triangles.split_at_checked(draft.outer_triangles).unwrap_or_default();
    join_corners(outer, shell_of);
    // Every other shell has some of the surface, so the caps seldom need to be gone through.
    let parents = shell_of.iter().zip(0..draft.outer_vertices);
    if parents.fold(whole_layers, |roots, (&parent, own)| roots + u32::from(parent == own)) == 1 {
        shell_of.fill(0);
        return 1;
    }
    join_corners(cut, shell_of);
    sets::number(shell_of)
}

#[inline(never)]
fn join_corners(triangles: &[[u32; 3]], parents: &mut [u32]) {
    triangles.iter().for_each(|&[a, b, c]| sets::join_three(parents, a, b, c));
}

/// As `==`, without a branch or a call to `memcmp`.
fn is_same(a: &Point, b: &Point) -> bool {
    (a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) == 0
}

#[inline(never)]
fn regroup<'a>(
    plan: &Plan<'_>,
    draft: &mut Draft<'_>,
    shell_of: &[u32],
    shell_count: u32,
    has_null_edges: bool,
    arena: &mut Arena<'a>,
) -> Result<&'a mut [Ends], Full> {
    let spare = arena.take::<u32>(draft.triangles.len().max(draft.points.len()))?;
    if has_null_edges {
        collapse_null_edges(draft, spare.get_mut(..shell_of.len()).unwrap_or_default());
    }
    let shells = arena.filled(
        shell_count as usize,
        Shell { bounds: tree::EMPTY, last_triangle: NONE, ..Shell::zeroed() },
    )?;
    for ((&triangle, earlier), index) in draft.triangles.iter().zip(spare.iter_mut()).zip(0..) {
        let Some(shell) = shells.get_mut(shell_of.at(triangle[0]) as usize) else { continue };
        let mut corners = draft.corners(triangle);
        for corner in corners.iter_mut().filter(|_| plan.float_gap > 1) {
            *corner = plan.solid.grid.as_stored(*corner);
        }
        shell.six_volumes += six_volumes(corners);
        // The magnitudes ORed together are from the largest of them to twice that.
        shell.area = shell.area.saturating_add(
            exact::normal(corners).iter().fold(0, |most, value| value.abs() | most),
        );
        corners.iter().for_each(|corner| tree::include(&mut shell.bounds, corner));
        (*earlier, shell.last_triangle) = (shell.last_triangle, index);
    }
    for (shell, index) in shells.iter_mut().zip(0..) {
        if { shell.six_volumes }.abs() <= shell.area.into() {
            shell.six_volumes = 0;
        }
        shell.island = index;
    }
    (0..shell_count).for_each(|index| house_cavity(shells, index, draft, spare));
    let mut islands = 0;
    for (shell, island) in shells.iter().zip(spare.iter_mut()) {
        *island = if shell.six_volumes > 0 { islands } else { NONE };
        islands += u32::from(shell.six_volumes > 0);
    }
    shells.iter_mut().for_each(|shell| shell.island = spare.at(shell.island));

    let ends = arena.filled(islands as usize, Ends::zeroed())?;
    for shell in shells.iter().filter(|shell| shell.six_volumes > 0) {
        ends.update(shell.island, |ends| ends.six_volumes = shell.six_volumes);
    }
    let places = spare.get_mut(..draft.triangles.len()).unwrap_or_default();
    for (place, &[a, b, c]) in places.iter_mut().zip(draft.triangles.iter()) {
        let island = shells.get(shell_of.at(a) as usize).filter(|_| a != b && b != c && c != a);
        *place = island.map_or(NONE, |shell| shell.island);
    }
    group_triangles(draft, ends, places);
    group_vertices(draft, ends, spare.get_mut(..shell_of.len()).unwrap_or_default());
    Ok(ends)
}

/// Makes one vertex of the ends of each edge of no length.
fn collapse_null_edges(draft: &mut Draft<'_>, same: &mut [u32]) {
    sets::separate(same);
    for triangle in draft.triangles.iter() {
        let mut from = triangle[2];
        for &to in triangle {
            if is_same(&draft.points.at(from), &draft.points.at(to)) {
                sets::join(same, from, to);
            }
            from = to;
        }
    }
    draft
        .triangles
        .as_flattened_mut()
        .iter_mut()
        .for_each(|vertex| *vertex = sets::root(same, *vertex));
}

/// Gives a negative shell to an island. If that has no volume left, it is given away in its turn.
/// `earlier` links each shell's triangles.
#[inline(never)]
fn house_cavity(shells: &mut [Shell], index: u32, draft: &Draft<'_>, earlier: &[u32]) {
    let mut guest = if shells.at(index).six_volumes < 0 { index } else { NONE };
    while let Some(&cavity) = shells.get(guest as usize).filter(|shell| shell.six_volumes <= 0) {
        let owner = best_owner(shells, &cavity, draft, earlier);
        shells.update(guest, |cavity| cavity.six_volumes = 0);
        let Some(shell) = shells.get_mut(owner as usize) else { return };
        shell.six_volumes += cavity.six_volumes;
        // A cavity may reach out of its owner, into the island that makes up for it.
        cavity.bounds.iter().for_each(|corner| tree::include(&mut shell.bounds, corner));
        for shell in shells.iter_mut().filter(|shell| shell.island == guest) {
            shell.island = owner;
        }
        guest = owner;
    }
}

/// Of the islands whose boxes meet the cavity's: one around it, then one larger than it, and then
/// the smallest. A cavity that touches its wall may poke through, so none need be around it.
fn best_owner(shells: &[Shell], cavity: &Shell, draft: &Draft<'_>, earlier: &[u32]) -> u32 {
    let point = draft.points.at(draft.triangles.at(cavity.last_triangle)[0]);
    let is_near =
        |shell: &Shell| shell.six_volumes > 0 && tree::overlap(shell.bounds, cavity.bounds);
    let has_rivals = shells.iter().filter(|shell| is_near(shell)).count() > 1;
    let (mut owner, mut best) = (NONE, (true, true, i128::MAX));
    for (shell, index) in shells.iter().zip(0..).filter(|(shell, _)| is_near(shell)) {
        let (mut triangle, mut winding) = (if has_rivals { shell.last_triangle } else { NONE }, 0);
        while triangle != NONE {
            winding += ray::crossing(draft.corners(draft.triangles.at(triangle)), point);
            triangle = earlier.at(triangle);
        }
        let rank = (winding <= 0, shell.six_volumes + cavity.six_volumes <= 0, shell.six_volumes);
        if rank < best {
            (owner, best) = (index, rank);
        }
    }
    owner
}

/// Sorts the triangles by their islands, which `places` holds, and drops those of none.
#[inline(never)]
fn group_triangles(draft: &mut Draft<'_>, ends: &mut [Ends], places: &mut [u32]) {
    for &island in places.iter() {
        if let Some(ends) = ends.get_mut(island as usize) {
            ends.triangles += 1;
        }
    }
    let mut kept = 0;
    for ends in ends.iter_mut() {
        (ends.triangles, kept) = (kept, kept + ends.triangles);
    }
    let mut dropped = kept;
    for place in places.iter_mut() {
        match ends.get_mut(*place as usize) {
            Some(ends) => (*place, ends.triangles) = (ends.triangles, ends.triangles + 1),
            None => (*place, dropped) = (dropped, dropped + 1),
        }
    }
    sort::permute(places, &mut |a, b| {
        draft.triangles.exchange(a, b);
        draft.sources.exchange(a, b);
    });
    draft.triangles.truncate(kept as usize);
}

/// Numbers each island's vertices in the order of their first use, and drops the rest.
#[inline(never)]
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
    sort::permute(places, &mut |a, b| draft.points.exchange(a, b));
    draft.points.truncate(kept as usize);
}
