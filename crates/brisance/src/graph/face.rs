//! Where every bond of a cut is made: two contacts are paired into a face.
//!
//! Both sides of a cut name it alike, by its two cells and its patch. Fragments come in the order
//! of their cells, so the lower one begins the face and the higher one looks it up. No position is
//! compared.

use core::borrow::BorrowMut;
use core::hint::select_unpredictable;

use brisance_arena::sets::members;
use brisance_arena::{NONE, Slots, sort};
use bytemuck::{Pod, Zeroable};

use crate::{Bond, Contact, Error, Fragment};

/// Contacts that are taken together: one for each bit of a word.
const BATCH: usize = 32;

/// The identity of a cut face, which is the same from both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FaceId {
    /// The lower first.
    pub cells: [u32; 2],
    pub patch: u32,
}

impl FaceId {
    /// The face of which this contact of a fragment in `cell` is one side.
    #[inline(always)]
    pub fn of(cell: u32, contact: &Contact) -> Self {
        let other = contact.neighbour();
        Self { cells: [cell.min(other), cell.max(other)], patch: contact.patch() }
    }

    /// Its three words as one number, which compares without branches.
    #[inline(always)]
    pub fn rank(self) -> u128 {
        u128::from(self.cells[0]) << 64 | u128::from(self.cells[1]) << 32 | u128::from(self.patch)
    }
}

/// A connected, flat patch of a cut, with the fragments on its two sides.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Face {
    pub id: FaceId,
    /// Its second fragment is [`NONE`] until that arrives, and for good if that was left out.
    pub bond: Bond,
}

impl Face {
    /// Whether it holds anything together: it has both its fragments, and some area.
    #[inline]
    pub fn is_bond(&self) -> bool {
        self.bond.fragments[1] != NONE && self.bond.area() > 0.0
    }
}

/// How far the pairing has come. The faces lie in the caller's slice, in records of its choice.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pairing {
    faces: u32,
    /// The faces of finished cells come first, sorted by identity.
    sorted: u32,
    cell: u32,
    fragments: u32,
}

impl Pairing {
    /// How many faces a fragment begins.
    pub fn begun_by(fragment: &Fragment<'_>) -> usize {
        fragment.contacts().iter().filter(|contact| contact.neighbour() > fragment.cell()).count()
    }

    /// How many faces there are once `fragment` is added. It is refused if it is out of order.
    pub fn faces_with(&self, fragment: &Fragment<'_>) -> Result<usize, Error> {
        if fragment.cell() < self.cell {
            let expected = "fragments in the order of their cells";
            return Err(Error::invalid_argument("fragment", expected));
        }
        Ok(self.faces as usize + Self::begun_by(fragment))
    }

    /// Begins the fragment's faces with higher cells, and completes those with lower ones.
    ///
    /// `faces` has room for [`Pairing::faces_with`]. `record` wraps a new face, given the index of
    /// its contact. `guesses` only spares the search, and may hold anything or be empty: it notes the
    /// next face of each cell, for as many cells as it has room.
    pub fn add<R: Pod + BorrowMut<Face>>(
        &mut self,
        fragment: &Fragment<'_>,
        faces: &mut [R],
        guesses: &mut [u32],
        record: impl Fn(Face, u32) -> R,
    ) {
        let cell = fragment.cell();
        if cell > self.cell {
            self.finish(faces);
            self.cell = cell;
        }
        guesses.get_mut(cell as usize).into_iter().for_each(|guess| *guess = self.sorted);
        for (batch, number) in fragment.contacts().chunks(BATCH).zip(0..) {
            // Sets as bits: which way a contact leads is a toss of a coin, and a branch would miss.
            let (mut upwards, mut downwards, mut keys) = (0, 0, [i32::MAX; BATCH]);
            for ((contact, key), index) in batch.iter().zip(&mut keys).zip(0..) {
                let is_upward = contact.neighbour() > cell;
                upwards |= u32::from(is_upward) << index;
                downwards |= u32::from(!is_upward) << index;
                let own = contact.neighbour().cast_signed() * BATCH as i32 + index;
                *key = select_unpredictable(is_upward, own, *key);
            }
            // Each face goes straight to its place, which leaves the sort little to do.
            for index in members(upwards) {
                let place = keys.iter().map(|&key| u32::from(key < keys.at(index))).sum::<u32>();
                let face = self.begin(&batch.at(index));
                faces.set(self.faces + place, record(face, number * BATCH as u32 + index));
            }
            self.faces += upwards.count_ones();
            members(downwards).for_each(|index| self.complete(&batch.at(index), faces, guesses));
        }
        self.fragments += 1;
    }

    /// The faces that earlier cells began, which are sorted.
    pub fn earlier<'f>(&self, room: &'f [Face]) -> &'f [Face] {
        room.get(..self.sorted as usize).unwrap_or_default()
    }

    /// The faces so far, sorted by identity.
    pub fn finish<'f, R: Pod + BorrowMut<Face>>(&mut self, room: &'f mut [R]) -> &'f mut [R] {
        let faces = room.get_mut(..self.faces as usize).unwrap_or_default();
        sort::by_key(faces.get_mut(self.sorted as usize..).unwrap_or_default(), rank);
        self.sorted = self.faces;
        faces
    }

    #[inline(always)]
    fn begin(&self, contact: &Contact) -> Face {
        let fragments = [self.fragments, NONE];
        Face {
            id: FaceId { cells: [self.cell, contact.neighbour()], patch: contact.patch() },
            bond: Bond::new(fragments, contact.area(), contact.centroid(), contact.normal()),
        }
    }

    fn complete<R: BorrowMut<Face>>(
        &self,
        contact: &Contact,
        faces: &mut [R],
        guesses: &mut [u32],
    ) {
        let faces = faces.get_mut(..self.sorted as usize).unwrap_or_default();
        let id = FaceId { cells: [contact.neighbour(), self.cell], patch: contact.patch() };
        let mut none = NONE;
        let guess = guesses.get_mut(contact.neighbour() as usize).unwrap_or(&mut none);
        // A cell's faces are sorted as its neighbours will come, so it is nearly always the next.
        let is_right = faces.get(*guess as usize).is_some_and(|face| rank(face) == id.rank());
        let index = if is_right { Some(*guess as usize) } else { find(faces, id) };
        if let Some((index, face)) = index.and_then(|index| Some((index, faces.get_mut(index)?))) {
            face.borrow_mut().bond.fragments[1] = self.fragments;
            *guess = index as u32 + 1;
        }
    }
}

/// Where the face of this identity is, among faces that are sorted.
#[inline]
pub(crate) fn find<R: BorrowMut<Face>>(faces: &[R], id: FaceId) -> Option<usize> {
    faces.binary_search_by_key(&id.rank(), rank).ok()
}

#[inline(always)]
fn rank<R: BorrowMut<Face>>(record: &R) -> u128 {
    record.borrow().id.rank()
}
