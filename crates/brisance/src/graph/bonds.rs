//! The bonds of fragments that are not kept.

use brisance_arena::{Slots, bytes_for_words, sort, view, view_mut, words_in, words_of};

use super::{Face, Pairing};
use crate::{Bond, Error, Fragment};

/// Collects the bonds of a fracture as its fragments stream by, in a buffer of its own.
/// Where the fragments are kept, a [`Graph`](crate::Graph) has the same bonds and can merge.
///
/// ```
/// use brisance::{Bonds, Fracture, Mesh, Solid};
///
/// # let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// # let triangles = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
/// # let (mut storage, mut workspace) = ([0; 1024], [0; 8192]);
/// # let solid = Solid::prepare(&Mesh::new(&positions, &triangles), &mut storage)?;
/// let mut fracture = Fracture::new(&solid, &[[0.1, 0.1, 0.1], [0.6, 0.1, 0.1]], &mut workspace)?;
/// let mut buffer = [0; Bonds::bytes_for(8)];
/// let mut bonds = Bonds::new(&mut buffer);
/// while let Some(fragment) = fracture.next_fragment()? {
///     bonds.add(&fragment)?;
/// }
/// let [bond] = bonds.finish() else { panic!() };
/// assert_eq!((bond.fragments(), bond.normal()), ([0, 1], [1.0, 0.0, 0.0]));
/// # Ok::<(), brisance::Error>(())
/// ```
#[derive(Debug)]
pub struct Bonds<'a> {
    pairing: Pairing,
    faces: &'a mut [Face],
    guesses: &'a mut [u32],
}

impl<'a> Bonds<'a> {
    /// The size of a buffer for this many patches. A patch is a contact of two fragments, counted
    /// once; scattered sites make at most about eight a cell.
    pub const fn bytes_for(patches: usize) -> usize {
        bytes_for_words(patches.saturating_mul(words_of::<Face>() + 1))
    }

    /// No bonds yet. `buffer` may have any alignment.
    pub fn new(buffer: &'a mut [u8]) -> Self {
        let words = words_in(buffer);
        let patches = words.len() / (words_of::<Face>() + 1);
        let (guesses, room) = words.split_at_mut_checked(patches).unwrap_or_default();
        Self { pairing: Pairing::default(), faces: view_mut(room), guesses }
    }

    /// Takes in the next fragment of a fracture. Fragments may be left out.
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`] with the bytes needed so far, or [`Error::InvalidArgument`] if the
    /// fragment's cell is lower than the last one's. Either way nothing is changed.
    pub fn add(&mut self, fragment: &Fragment<'_>) -> Result<(), Error> {
        let patches = self.pairing.faces_with(fragment)?;
        if patches > self.guesses.len() {
            return Err(Error::buffer_too_small(Self::bytes_for(patches)));
        }
        self.pairing.add(fragment, self.faces, self.guesses, |face, _| face);
        Ok(())
    }

    /// One bond for each pair of fragments that share a cut, in the order of their cells.
    /// Fragments are numbered in the order that they were added.
    pub fn finish(mut self) -> &'a [Bond] {
        let faces = self.pairing.finish(self.faces);
        for between_cells in sort::runs(faces, |face| face.id.cells) {
            sort::by_key(between_cells, |face| (face.bond.fragments, face.id.patch));
        }
        // A bond is smaller than a face, so the list overwrites only faces that it has used.
        let words: &mut [u32] = bytemuck::try_cast_slice_mut(faces).unwrap_or_default();
        let (mut used, mut kept) = (0, 0);
        while let Some(rest @ [first, ..]) = view::<Face>(words).get(used..) {
            let run = rest.iter().take_while(|face| face.bond.fragments == first.bond.fragments);
            used += run.clone().count();
            if let Some(bond) = Bond::sum(run.filter(|face| face.is_bond()).map(|face| face.bond)) {
                view_mut(words).set(kept, bond);
                kept += 1;
            }
        }
        view(words).get(..kept as usize).unwrap_or_default()
    }
}
