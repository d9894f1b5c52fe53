//! Insertion of one point, by Bowyer's and Watson's method (both in The Computer Journal 24, 1981).
//! The tetrahedra whose circumspheres hold the point are its cavity. They are removed, and each
//! face of the cavity's boundary is joined to the point.

use core::hint::select_unpredictable;

use brisance_arena::{Arena, Full, Slots, sort, view_mut, words_of};
use brisance_math::exact::Point;
use bytemuck::{Pod, Zeroable};

use crate::conflict::NewPoint;
use crate::tetrahedron::{IN_CAVITY, INFINITE, LINK, SEEN, Tetrahedron};

const WORDS: usize = words_of::<Tetrahedron>();
/// Leaves a link two bits for the face and two for marks.
const MAX_TETRAHEDRA: usize = 1 << 28;

/// A face of the cavity, which a new tetrahedron will join to the new point.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BoundaryFace {
    points: [u32; 3],
    beyond: u32,
}

/// An edge of the cavity, and the new face on it that waits for its twin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct OpenEdge {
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
        if NewPoint::new(a, points).side(&Tetrahedron { corners, beyond: [0; 4] }, 0).is_lt() {
            corners = [b, a, c, d];
        }
        let (tetrahedra, scratch) = words.split_at_mut_checked(5 * WORDS).ok_or(Full)?;
        let (tetrahedra, mut arena) = (view_mut(tetrahedra), Arena::after(5 * WORDS, scratch));
        let (first, boundary) = (Tetrahedron { corners, beyond: [0; 4] }, arena.take(4)?);
        tetrahedra.set(0, first);
        for (slot, face) in boundary.iter_mut().zip(0..) {
            let [a, b, c] = first.face(face);
            *slot = BoundaryFace { points: [a, c, b], beyond: face };
        }
        fill(tetrahedra, INFINITE, boundary, &[1, 2, 3, 4], &mut arena)?;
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
        let (tetrahedra, new_point) = (view_mut(tetrahedra), NewPoint::new(index, points));
        let first = new_point.locate(tetrahedra, self.newest);
        let removed = find_cavity(tetrahedra, &new_point, first, scratch)?;

        // A cavity has at most two faces a tetrahedron and two more. Scratch stands past the room
        // for that many new tetrahedra, which also holds all that the search listed.
        let (split, most_faces) = (old_end + (removed + 2) * WORDS, 2 * removed + 2);
        let (front, scratch) = words
            .split_at_mut_checked(split)
            .filter(|_| split <= MAX_TETRAHEDRA * WORDS)
            .ok_or(Full)?;
        let mut arena = Arena::after(split, scratch);
        let (boundary, slots) = (arena.take(most_faces + 1)?, arena.take::<u32>(most_faces)?);
        let (tetrahedra, cavity) = front.split_at_mut_checked(old_end).ok_or(Full)?;
        let cavity = cavity.get(..removed).unwrap_or_default();
        let boundary = list_boundary(view_mut(tetrahedra), cavity, boundary);
        for (slot, place) in slots.iter_mut().zip(0usize..) {
            let fresh = (self.count + place).wrapping_sub(removed) as u32;
            *slot = cavity.get(place).copied().unwrap_or(fresh);
        }
        let tetrahedra = view_mut(front);
        fill(tetrahedra, index, boundary, slots, &mut arena)?;
        self.peak = self.peak.max(arena.peak());
        if removed > 0 {
            self.newest = slots.at(0);
            self.count += boundary.len().saturating_sub(removed);
        }
        if let Some(spare @ [_, ..]) = slots.get_mut(boundary.len()..removed) {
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
fn find_cavity(
    tetrahedra: &mut [Tetrahedron],
    new_point: &NewPoint<'_>,
    first: u32,
    list: &mut [u32],
) -> Result<usize, Full> {
    *list.first_mut().ok_or(Full)? = first;
    let (mut removed, mut tried, mut seen) = (0, 0, 1);
    while tried < seen {
        let earlier = removed;
        for place in tried..seen {
            let candidate = list.at(place);
            list.set(removed, candidate);
            removed += u32::from(new_point.conflicts_with(tetrahedra, candidate));
        }
        tried = seen;
        for place in earlier..removed {
            let index = list.at(place);
            tetrahedra.update(index, |tetrahedron| tetrahedron.beyond[0] |= SEEN | IN_CAVITY);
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
    Ok(removed as usize)
}

/// Lists the faces between the cavity and the rest, and takes the marks off the rest.
fn list_boundary<'a>(
    tetrahedra: &mut [Tetrahedron],
    cavity: &[u32],
    boundary: &'a mut [BoundaryFace],
) -> &'a [BoundaryFace] {
    let mut count = 0;
    for &index in cavity {
        for face in 0..4 {
            let Some(removed) = tetrahedra.get(index as usize) else { break };
            let beyond = removed.beyond.at(face) & LINK;
            boundary.set(count, BoundaryFace { points: removed.face(face), beyond });
            tetrahedra.update(beyond / 4, |neighbour| {
                count += u32::from(neighbour.beyond[0] & IN_CAVITY == 0);
                neighbour.beyond[0] &= !SEEN;
            });
        }
    }
    boundary.get(..count as usize).unwrap_or_default()
}

/// Joins each boundary face to `apex` by a tetrahedron in the next of `slots`, and links these to
/// each other across the boundary's edges.
#[inline(never)]
fn fill(
    tetrahedra: &mut [Tetrahedron],
    apex: u32,
    boundary: &[BoundaryFace],
    slots: &[u32],
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    // A hash table of the boundary's edges, under a third full.
    let edges = arena.take::<OpenEdge>(5 * boundary.len())?;
    // Field by field, since a device copies a packed item through `memcpy`.
    edges.iter_mut().for_each(|edge| (edge.ends, edge.face) = (u64::MAX, 0));
    let size = edges.count();
    for (&BoundaryFace { points: [a, b, c], beyond }, &tetrahedron) in boundary.iter().zip(slots) {
        tetrahedra
            .set(tetrahedron, Tetrahedron { corners: [apex, a, b, c], beyond: [beyond, 0, 0, 0] });
        link(tetrahedra, beyond, 4 * tetrahedron);
        for (from, to, face) in [(b, c, 1), (c, a, 2), (a, b, 3)] {
            let (low, high, face) = (from.min(to), from.max(to), 4 * tetrahedron + face);
            let ends = u64::from(low) << 32 | u64::from(high);
            let hash = low.wrapping_mul(0x9E37_79B9) ^ high.wrapping_mul(0x85EB_CA6B);
            // Scales the hash to the table, without a division.
            let mut slot = ((u64::from(hash) * u64::from(size)) >> 32) as u32;
            while let Some(edge) = edges.get_mut(slot as usize) {
                // "It is this edge, or empty (all ones)" as one branch, which is easy to predict.
                if (edge.ends ^ ends).min(!edge.ends) == 0 {
                    // The first face on an edge is linked to itself until its twin comes.
                    let twin = select_unpredictable(edge.ends == u64::MAX, face, edge.face);
                    *edge = OpenEdge { ends, face };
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
