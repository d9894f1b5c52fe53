//! Insertion of one point, by Bowyer's and Watson's method (both in The Computer Journal 24, 1981).
//! The tetrahedra whose circumspheres hold the point are its cavity. They are removed, and each
//! face of the cavity's boundary is joined to the point.

use brisance_arena::{Arena, Full, IS_SMALL, Slots, sort, view_mut, words_of};
use brisance_math::exact::Point;

use crate::conflict::NewPoint;
use crate::rings::{self, Triangle, Wedge};
use crate::tetrahedron::{IN_CAVITY, INFINITE, LINK, SEEN, Tetrahedron};

const WORDS: usize = words_of::<Tetrahedron>();
/// Leaves a link two bits for the face and two for marks.
const MAX_TETRAHEDRA: usize = 1 << 28;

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
            set_face(slot, [a, c, b], face);
        }
        fill(tetrahedra, (INFINITE, points.len()), boundary, &[1, 2, 3, 4], &mut arena)?;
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
        let removed = find_cavity(tetrahedra, &new_point, first, scratch).ok_or(Full)?;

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
        let boundary = list_boundary(view_mut(tetrahedra), cavity, boundary).ok_or(Full)?;
        let (reused, fresh) = slots.split_at_mut_checked(removed).ok_or(Full)?;
        reused.iter_mut().zip(cavity).for_each(|(slot, &index)| *slot = index);
        fresh.iter_mut().zip(self.count as u32..).for_each(|(slot, index)| *slot = index);
        let tetrahedra = view_mut(front);
        if removed > 0 {
            fill(tetrahedra, (index, points.len()), boundary, slots, &mut arena)?;
            self.newest = slots.at(0);
            self.count += boundary.len().saturating_sub(removed);
        }
        self.peak = self.peak.max(arena.peak());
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
/// The rest of the list is a queue of those yet to be tried. `None` if the list is too short.
///
/// Which way a neighbour goes is a toss of a coin, so these loops count instead of branching.
#[inline(never)]
fn find_cavity(
    tetrahedra: &mut [Tetrahedron],
    new_point: &NewPoint<'_>,
    first: u32,
    list: &mut [u32],
) -> Option<usize> {
    *list.first_mut()? = first;
    let (mut removed, mut tried, mut seen) = (0, 0, 1);
    while tried < seen {
        let earlier = removed;
        for place in tried..seen {
            let candidate = *list.get(place)?;
            *list.get_mut(removed)? = candidate;
            removed += usize::from(new_point.conflicts_with(tetrahedra, candidate)?);
        }
        tried = seen;
        for place in earlier..removed {
            let links = &mut tetrahedra.get_mut(*list.get(place)? as usize)?.beyond;
            let beyond = *links;
            links[0] |= SEEN | IN_CAVITY;
            for link in beyond {
                let neighbour = (link & LINK) / 4;
                let marks = &mut tetrahedra.get_mut(neighbour as usize)?.beyond[0];
                *list.get_mut(seen)? = neighbour;
                seen += usize::from(*marks & SEEN == 0);
                *marks |= SEEN;
            }
        }
    }
    Some(removed)
}

/// Makes a face of the cavity. Its spare word is the link to the tetrahedron beyond it.
#[inline(always)]
fn set_face(face: &mut Triangle, [a, b, c]: [u32; 3], beyond: u32) {
    (face[0].ring, face[1].ring, face[2].ring, face[3].ring) = (a, b, c, beyond);
}

/// Lists the faces between the cavity and the rest, and takes the marks off the rest.
#[inline(never)]
fn list_boundary<'a>(
    tetrahedra: &mut [Tetrahedron],
    cavity: &[u32],
    boundary: &'a mut [Triangle],
) -> Option<&'a mut [Triangle]> {
    let mut count = 0;
    for &index in cavity {
        let removed = *tetrahedra.get(index as usize)?;
        for (link, face) in removed.beyond.into_iter().zip(0..) {
            let marks = &mut tetrahedra.get_mut((link & LINK) as usize / 4)?.beyond[0];
            let is_boundary = *marks & IN_CAVITY == 0;
            *marks &= !SEEN;
            if is_boundary || !IS_SMALL {
                set_face(boundary.get_mut(count)?, removed.face(face), link & LINK);
            }
            count += usize::from(is_boundary);
        }
    }
    boundary.get_mut(..count)
}

/// Joins each boundary face to `apex`, one of so many `points`, by a tetrahedron in the next of
/// `slots`, and links these to each other across the boundary's edges.
#[inline(never)]
fn fill(
    tetrahedra: &mut [Tetrahedron],
    (apex, points): (u32, usize),
    boundary: &mut [Triangle],
    slots: &[u32],
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    for ([a, b, c, _], &slot) in boundary.iter().zip(slots) {
        // In this order, face `k + 1` is on the edge that begins wedge `k`.
        tetrahedra.get_mut(slot as usize).ok_or(Full)?.corners = [apex, c.ring, a.ring, b.ring];
    }
    rings::connect(boundary, Some(points), arena)?;
    let face = |wedge: &Wedge| match slots.get(wedge.next as usize / 4) {
        Some(slot) => Ok(4 * slot + wedge.next % 4 + 1),
        None => Err(Full),
    };
    for ([a, b, c, beyond], &slot) in boundary.iter().zip(slots) {
        let new = tetrahedra.get_mut(slot as usize).ok_or(Full)?;
        new.beyond = [beyond.ring, face(b)?, face(c)?, face(a)?];
        link(tetrahedra, beyond.ring, 4 * slot);
    }
    Ok(())
}
