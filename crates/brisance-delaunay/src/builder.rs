//! Insertion of one point: dig out the tetrahedra that it destroys, and fill the hole.

use brisance_arena::{Arena, Full, NONE, Slots, Stack, sort, view_mut, words_of};
use brisance_math::exact::{self, Point};
use bytemuck::{Pod, Zeroable};

use crate::conflict::Newcomer;
use crate::tetrahedron::{INFINITE, Tetrahedron};

const WORDS: usize = words_of::<Tetrahedron>();
/// Leaves four bits of a word for a set of faces.
const MAX_TETRAHEDRA: usize = 1 << 28;
/// Set on the first link of a tetrahedron in the hole.
const DUG: u32 = 1 << 31;

/// A face of the hole, and the tetrahedron that will join it to the new point.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Wall {
    points: [u32; 3],
    beyond: u32,
    tetrahedron: u32,
}

/// An edge of the hole, and the new face on it that waits for its twin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Seam {
    ends: [u32; 2],
    face: u32,
}

/// A tetrahedralization between insertions. The tetrahedra stand without gaps at the front of the
/// words that every call is given; the rest is scratch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Builder {
    count: usize,
    newest: u32,
    peak: usize,
}

impl Builder {
    /// Starts with four points that do not lie in a plane.
    pub fn new(mut corners: [u32; 4], points: &[Point], words: &mut [u32]) -> Result<Self, Full> {
        if exact::orientation(corners.map(|index| points.at(index))).is_lt() {
            corners = [corners[1], corners[0], corners[2], corners[3]];
        }
        let first = Tetrahedron { corners, beyond: [0; 4] };
        view_mut(words).first_mut().map(|slot| *slot = first).ok_or(Full)?;
        let mut builder = Self { count: 5, newest: 0, peak: 0 };
        let mut walls = [Wall::zeroed(); 4];
        for (wall, face) in walls.iter_mut().zip(0..) {
            let [a, b, c] = first.face(face);
            *wall = Wall { points: [a, c, b], beyond: face, tetrahedron: face + 1 };
        }
        let (tetrahedra, scratch) = words.split_at_mut_checked(5 * WORDS).ok_or(Full)?;
        let mut arena = Arena::after(5 * WORDS, scratch);
        fill(view_mut(tetrahedra), INFINITE, &walls, &mut arena)?;
        builder.peak = arena.peak();
        Ok(builder)
    }

    /// The number of tetrahedra, those beyond the hull included.
    #[expect(clippy::len_without_is_empty, reason = "it never is")]
    pub fn len(&self) -> usize {
        self.count
    }

    /// The most words that any insertion needed.
    pub fn peak_words(&self) -> usize {
        self.peak
    }

    /// Adds a point that has not been added. After an error the tetrahedra are of no use.
    ///
    /// Of two equal points the lower index is heavier: it destroys every tetrahedron of the other,
    /// which destroys none.
    pub fn insert(&mut self, index: u32, points: &[Point], words: &mut [u32]) -> Result<(), Full> {
        let old_end = self.count * WORDS;
        let (tetrahedra, scratch) = words.split_at_mut_checked(old_end).ok_or(Full)?;
        let (tetrahedra, newcomer) = (view_mut(tetrahedra), Newcomer::new(index, points));
        let first = newcomer.locate(tetrahedra, self.newest);
        if !newcomer.destroys(tetrahedra, first) {
            return Ok(());
        }
        let mut hole = Stack::new(scratch);
        let wall_count = dig(tetrahedra, &newcomer, first, &mut hole)?;
        let dug = hole.len();

        // The list of the hole is where new tetrahedra will go, so the walls stand past both.
        let added = wall_count.saturating_sub(dug);
        let split = old_end + dug.max(added * WORDS);
        if self.count + added > MAX_TETRAHEDRA {
            return Err(Full);
        }
        let (front, scratch) = words.split_at_mut_checked(split).ok_or(Full)?;
        let mut arena = Arena::after(split, scratch);
        let walls = arena.take(wall_count)?;
        let (tetrahedra, hole) = front.split_at_mut_checked(old_end).ok_or(Full)?;
        list_walls(view_mut(tetrahedra), hole.get(..dug).unwrap_or_default(), walls);
        fill(view_mut(front), index, walls, &mut arena)?;
        self.peak = self.peak.max(arena.peak());
        self.newest = walls.last().map_or(0, |wall| wall.tetrahedron);
        self.count += added;

        let (tetrahedra, hole) = front.split_at_mut_checked(old_end).ok_or(Full)?;
        if let Some(spare) = hole.get_mut(wall_count..dug) {
            self.close_gaps(view_mut(tetrahedra), spare);
        }
        Ok(())
    }

    /// Moves the last tetrahedra into the slots that a shrinking insertion left over.
    fn close_gaps(&mut self, tetrahedra: &mut [Tetrahedron], spare: &mut [u32]) {
        sort::by_key(spare, |&entry| entry);
        for gap in spare.iter().rev().map(|entry| entry >> 4) {
            self.count -= 1;
            let last = self.count as u32;
            if gap == last {
                continue;
            }
            let moved = tetrahedra.at(last);
            tetrahedra.set(gap, moved);
            for (beyond, face) in moved.beyond.into_iter().zip(0..) {
                link(tetrahedra, beyond, 4 * gap + face);
            }
            if self.newest == last {
                self.newest = gap;
            }
        }
    }
}

#[inline(always)]
fn link(tetrahedra: &mut [Tetrahedron], face: u32, beyond: u32) {
    tetrahedra.update(face / 4, |tetrahedron| tetrahedron.beyond.set(face % 4, beyond));
}

/// Lists the destroyed tetrahedra as `16 * tetrahedron + its faces that are walls`, and counts
/// the walls.
fn dig(
    tetrahedra: &mut [Tetrahedron],
    newcomer: &Newcomer<'_>,
    first: u32,
    hole: &mut Stack<'_, u32>,
) -> Result<usize, Full> {
    tetrahedra.update(first, |tetrahedron| tetrahedron.beyond[0] |= DUG);
    hole.push(first << 4)?;
    let (mut next, mut wall_count) = (0, 0);
    while let Some(&entry) = hole.get(next as usize) {
        let mut walls = 0;
        for (beyond, face) in tetrahedra.at(entry >> 4).beyond.into_iter().zip(0..) {
            let neighbour = (beyond & !DUG) / 4;
            if tetrahedra.at(neighbour).beyond[0] & DUG != 0 {
                continue;
            }
            if newcomer.destroys(tetrahedra, neighbour) {
                tetrahedra.update(neighbour, |tetrahedron| tetrahedron.beyond[0] |= DUG);
                hole.push(neighbour << 4)?;
            } else {
                walls |= 1 << face;
                wall_count += 1;
            }
        }
        hole.set(next, entry | walls);
        next += 1;
    }
    Ok(wall_count)
}

/// Gives the walls the slots of the destroyed tetrahedra, and then new ones.
fn list_walls(tetrahedra: &[Tetrahedron], hole: &[u32], walls: &mut [Wall]) {
    let mut count = 0;
    for &entry in hole {
        let (dug, mut faces) = (tetrahedra.at(entry >> 4), entry % 16);
        while faces != 0 {
            let face = faces.trailing_zeros() % 4;
            let fresh = (tetrahedra.count() + count).wrapping_sub(hole.count());
            let tetrahedron = hole.get(count as usize).map_or(fresh, |entry| entry >> 4);
            walls.set(
                count,
                Wall { points: dug.face(face), beyond: dug.beyond.at(face) & !DUG, tetrahedron },
            );
            (count, faces) = (count + 1, faces & (faces - 1));
        }
    }
}

/// Joins each wall to `apex`, and links the new tetrahedra to each other across the walls' edges.
fn fill(
    tetrahedra: &mut [Tetrahedron],
    apex: u32,
    walls: &[Wall],
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    // A hash table of the walls' edges, of which there are half as many as slots.
    let seams = arena.filled(3 * walls.len(), Seam { ends: [NONE; 2], face: NONE })?;
    let slots = seams.count();
    for &Wall { points: [a, b, c], beyond, tetrahedron } in walls {
        tetrahedra
            .set(tetrahedron, Tetrahedron { corners: [apex, a, b, c], beyond: [beyond, 0, 0, 0] });
        link(tetrahedra, beyond, 4 * tetrahedron);
        for (from, to, face) in [(b, c, 1), (c, a, 2), (a, b, 3)] {
            let (ends, face) = ([from.min(to), from.max(to)], 4 * tetrahedron + face);
            let hash = ends[0].wrapping_mul(0x9E37_79B9) ^ ends[1].wrapping_mul(0x85EB_CA6B);
            let mut slot = ((u64::from(hash) * u64::from(slots)) >> 32) as u32;
            while let Some(seam) = seams.get_mut(slot as usize) {
                if seam.ends == ends {
                    link(tetrahedra, face, seam.face);
                    link(tetrahedra, seam.face, face);
                    break;
                }
                if seam.face == NONE {
                    *seam = Seam { ends, face };
                    break;
                }
                slot = if slot + 1 == slots { 0 } else { slot + 1 };
            }
        }
    }
    Ok(())
}
