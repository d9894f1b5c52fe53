//! Insertion of one point: dig out the tetrahedra that it destroys, and fill the hole.

use core::hint::select_unpredictable;

use brisance_arena::{Arena, Full, Slots, sort, view_mut, words_of};
use brisance_math::exact::Point;
use bytemuck::{Pod, Zeroable};

use crate::conflict::Newcomer;
use crate::tetrahedron::{DUG, INFINITE, LINK, SEEN, Tetrahedron};

const WORDS: usize = words_of::<Tetrahedron>();
/// Leaves a link two bits for the face and two for marks.
const MAX_TETRAHEDRA: usize = 1 << 28;

/// A face of the hole, which a new tetrahedron will join to the new point.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Wall {
    points: [u32; 3],
    beyond: u32,
}

/// An edge of the hole, and the new face on it that waits for its twin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Seam {
    ends: u64,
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
        let [a, b, c, d] = corners;
        if Newcomer::new(a, points).side(&Tetrahedron { corners, beyond: [0; 4] }, 0).is_lt() {
            corners = [b, a, c, d];
        }
        let (tetrahedra, scratch) = words.split_at_mut_checked(5 * WORDS).ok_or(Full)?;
        let (tetrahedra, mut arena) = (view_mut(tetrahedra), Arena::after(5 * WORDS, scratch));
        let (first, walls) = (Tetrahedron { corners, beyond: [0; 4] }, arena.take(4)?);
        tetrahedra.set(0, first);
        for (wall, face) in walls.iter_mut().zip(0..) {
            let [a, b, c] = first.face(face);
            *wall = Wall { points: [a, c, b], beyond: face };
        }
        fill(tetrahedra, INFINITE, walls, &[1, 2, 3, 4], &mut arena)?;
        Ok(Self { count: 5, newest: 0, peak: arena.peak() })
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
        let dug = dig(tetrahedra, &newcomer, newcomer.locate(tetrahedra, self.newest), scratch)?;

        // A hole has at most two walls a tetrahedron and two more. Scratch stands past the room
        // for that many new tetrahedra, which also holds all that digging listed.
        let (split, most_walls) = (old_end + (dug + 2) * WORDS, 2 * dug + 2);
        let (front, scratch) = words
            .split_at_mut_checked(split)
            .filter(|_| split <= MAX_TETRAHEDRA * WORDS)
            .ok_or(Full)?;
        let mut arena = Arena::after(split, scratch);
        let (walls, slots) = (arena.take(most_walls + 1)?, arena.take::<u32>(most_walls)?);
        let (tetrahedra, hole) = front.split_at_mut_checked(old_end).ok_or(Full)?;
        let hole = hole.get(..dug).unwrap_or_default();
        let walls = list_walls(view_mut(tetrahedra), hole, walls);
        for (slot, place) in slots.iter_mut().zip(0usize..) {
            *slot =
                hole.get(place).copied().unwrap_or((self.count + place).wrapping_sub(dug) as u32);
        }
        let tetrahedra = view_mut(front);
        fill(tetrahedra, index, walls, slots, &mut arena)?;
        self.peak = self.peak.max(arena.peak());
        if dug > 0 {
            (self.newest, self.count) = (slots.at(0), self.count + walls.len().saturating_sub(dug));
        }
        if let Some(spare @ [_, ..]) = slots.get_mut(walls.len()..dug) {
            self.close_gaps(tetrahedra, spare);
        }
        Ok(())
    }

    /// Moves the last tetrahedra into the slots that a shrinking insertion left over.
    #[cold]
    fn close_gaps(&mut self, tetrahedra: &mut [Tetrahedron], spare: &mut [u32]) {
        sort::words(spare);
        for &gap in spare.iter().rev() {
            self.count -= 1;
            let last = self.count as u32;
            if gap == last {
                continue;
            }
            tetrahedra.exchange(gap, last);
            for face in 0..4 {
                link(tetrahedra, tetrahedra.at(gap).beyond.at(face), 4 * gap + face);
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

/// Marks the destroyed tetrahedra, lists them at the front of `list`, and counts them.
/// The rest of the list is a queue of those yet to be tried.
///
/// Which way a neighbour goes is a toss of a coin, so these loops count instead of branching.
#[inline(never)]
fn dig(
    tetrahedra: &mut [Tetrahedron],
    newcomer: &Newcomer<'_>,
    first: u32,
    list: &mut [u32],
) -> Result<usize, Full> {
    *list.first_mut().ok_or(Full)? = first;
    let (mut dug, mut tried, mut seen) = (0, 0, 1);
    while tried < seen {
        let earlier = dug;
        for place in tried..seen {
            let candidate = list.at(place);
            list.set(dug, candidate);
            dug += u32::from(newcomer.destroys(tetrahedra, candidate));
        }
        tried = seen;
        for place in earlier..dug {
            let index = list.at(place);
            tetrahedra.update(index, |tetrahedron| tetrahedron.beyond[0] |= SEEN | DUG);
            for beyond in tetrahedra.at(index).beyond {
                let neighbour = (beyond & LINK) / 4;
                *list.get_mut(seen as usize).ok_or(Full)? = neighbour;
                tetrahedra.update(neighbour, |tetrahedron| {
                    seen += u32::from(tetrahedron.beyond[0] & SEEN == 0);
                    tetrahedron.beyond[0] |= SEEN;
                });
            }
        }
    }
    Ok(dug as usize)
}

/// Lists the faces between the hole and the rest, and takes the marks off the rest.
fn list_walls<'a>(
    tetrahedra: &mut [Tetrahedron],
    hole: &[u32],
    walls: &'a mut [Wall],
) -> &'a [Wall] {
    let mut count = 0;
    for &index in hole {
        for face in 0..4 {
            let Some(dug) = tetrahedra.get(index as usize) else { break };
            let beyond = dug.beyond.at(face) & LINK;
            walls.set(count, Wall { points: dug.face(face), beyond });
            tetrahedra.update(beyond / 4, |neighbour| {
                count += u32::from(neighbour.beyond[0] & DUG == 0);
                neighbour.beyond[0] &= !SEEN;
            });
        }
    }
    walls.get(..count as usize).unwrap_or_default()
}

/// Joins each wall to `apex` by a tetrahedron in the next of `slots`, and links these to each
/// other across the walls' edges.
#[inline(never)]
fn fill(
    tetrahedra: &mut [Tetrahedron],
    apex: u32,
    walls: &[Wall],
    slots: &[u32],
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    // A hash table of the walls' edges, under a third full.
    let seams = arena.take::<Seam>(5 * walls.len())?;
    // Field by field, since a device copies a packed item through `memcpy`.
    seams.iter_mut().for_each(|seam| (seam.ends, seam.face) = (u64::MAX, 0));
    let size = seams.count();
    for (&Wall { points: [a, b, c], beyond }, &tetrahedron) in walls.iter().zip(slots) {
        tetrahedra
            .set(tetrahedron, Tetrahedron { corners: [apex, a, b, c], beyond: [beyond, 0, 0, 0] });
        link(tetrahedra, beyond, 4 * tetrahedron);
        for (from, to, face) in [(b, c, 1), (c, a, 2), (a, b, 3)] {
            let (low, high, face) = (from.min(to), from.max(to), 4 * tetrahedron + face);
            let ends = u64::from(low) << 32 | u64::from(high);
            let hash = low.wrapping_mul(0x9E37_79B9) ^ high.wrapping_mul(0x85EB_CA6B);
            let mut slot = ((u64::from(hash) * u64::from(size)) >> 32) as u32;
            while let Some(seam) = seams.get_mut(slot as usize) {
                // One branch, which goes the same way whether or not the edge is new.
                if (seam.ends ^ ends).min(!seam.ends) == 0 {
                    // The first face on an edge is linked to itself until its twin comes.
                    let twin = select_unpredictable(seam.ends == u64::MAX, face, seam.face);
                    *seam = Seam { ends, face };
                    link(tetrahedra, face, twin);
                    link(tetrahedra, twin, face);
                    break;
                }
                slot = if slot + 1 == size { 0 } else { slot + 1 };
            }
        }
    }
    Ok(())
}
