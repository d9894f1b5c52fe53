//! Pairs the contacts of fragments into bonds.

use core::hint::select_unpredictable;

use brisance_arena::sets::members;
use brisance_arena::{NONE, Slots, Stack, bytes_for_words, sort, view_mut, words_in, words_of};
use brisance_math::Vec3;
use bytemuck::{Pod, Zeroable};

use crate::{Contact, Error, Fragment};

/// Contacts that are taken together: one for each bit of a word.
const BATCH: usize = 32;

/// All the cut surface that two fragments share.
///
/// Its size, its layout and its `bytemuck` traits serve the workspace, and are no promise.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Bond {
    /// The lower cell, the higher cell and the patch, by which the second fragment finds it.
    key: [u32; 3],
    fragments: [u32; 2],
    area: f32,
    centroid: [f32; 3],
    normal: [f32; 3],
}

impl Bond {
    fn begun(contact: &Contact, cell: u32, fragment: u32) -> Self {
        Self {
            key: [cell, contact.neighbour(), contact.patch()],
            fragments: [fragment, NONE],
            area: contact.area(),
            centroid: contact.centroid(),
            normal: contact.normal(),
        }
    }

    /// The two fragments, numbered in the order that they were added; the lower comes first.
    pub fn fragments(&self) -> [u32; 2] {
        self.fragments
    }

    /// Its area, which is positive.
    pub fn area(&self) -> f32 {
        self.area
    }

    /// Its centre of area.
    pub fn centroid(&self) -> [f32; 3] {
        self.centroid
    }

    /// The unit normal, from the first fragment to the second.
    pub fn normal(&self) -> [f32; 3] {
        self.normal
    }
}

/// Collects the bonds of a fracture as its fragments stream by, in a buffer of its own.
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
    /// One for each contact with a higher cell. Those of finished cells are sorted by key.
    bonds: Stack<'a, Bond>,
    /// For each cell up to the present one, its first bond, as far as there is room: one a patch.
    firsts: &'a mut [u32],
    sorted: usize,
    cell: u32,
    fragments: u32,
}

impl<'a> Bonds<'a> {
    /// The size of a buffer for this many patches. A patch is a contact of two fragments, counted
    /// once; scattered sites make at most about eight a cell.
    pub const fn bytes_for(patches: usize) -> usize {
        bytes_for_words(patches.saturating_mul(words_of::<Bond>() + 1))
    }

    /// No bonds yet. `buffer` may have any alignment.
    pub fn new(buffer: &'a mut [u8]) -> Self {
        let words = words_in(buffer);
        let patches = words.len() / (words_of::<Bond>() + 1);
        let (firsts, room) = words.split_at_mut_checked(patches).unwrap_or_default();
        firsts.iter_mut().take(1).for_each(|first| *first = 0);
        Self { bonds: Stack::new(view_mut(room)), firsts, sorted: 0, cell: 0, fragments: 0 }
    }

    /// Takes in the next fragment of a fracture. Fragments may be left out.
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`] with the bytes needed so far, or [`Error::InvalidArgument`] if the
    /// fragment's cell is lower than the last one's. Either way nothing is changed.
    pub fn add(&mut self, fragment: &Fragment<'_>) -> Result<(), Error> {
        let cell = fragment.cell();
        let contacts = || fragment.contacts().iter().filter(|contact| contact.area() > 0.0);
        let patches =
            self.bonds.len() + contacts().filter(|contact| contact.neighbour() > cell).count();
        if cell < self.cell {
            return Err(Error::invalid_argument(
                "fragment",
                "fragments in the order of their cells",
            ));
        }
        if patches > self.firsts.len() {
            return Err(Error::buffer_too_small(Self::bytes_for(patches)));
        }
        if cell > self.cell {
            sort::by_key(self.bonds.get_mut(self.sorted..).unwrap_or_default(), |bond| {
                rank(bond.key)
            });
            let passed =
                self.firsts.iter_mut().take(cell as usize + 1).skip(self.cell as usize + 1);
            passed.for_each(|first| *first = self.bonds.count());
            (self.sorted, self.cell) = (self.bonds.len(), cell);
        }
        for batch in fragment.contacts().chunks(BATCH) {
            // Sets as bits, since which way a contact leads is a toss of a coin.
            let (mut upwards, mut downwards, mut keys) = (0, 0, [i32::MAX; BATCH]);
            for ((contact, key), index) in batch.iter().zip(&mut keys).zip(0..) {
                let (has_area, is_upward) = (contact.area() > 0.0, contact.neighbour() > cell);
                upwards |= u32::from(has_area & is_upward) << index;
                downwards |= u32::from(has_area & !is_upward) << index;
                let own = contact.neighbour().cast_signed() * BATCH as i32 + index;
                *key = select_unpredictable(has_area & is_upward, own, *key);
            }
            // Each bond goes straight to its place, which leaves the sort little to do.
            let first = self.bonds.count();
            (0..upwards.count_ones()).try_for_each(|_| self.bonds.push(Bond::zeroed()))?;
            for index in members(upwards) {
                let place = keys.iter().map(|&key| u32::from(key < keys.at(index))).sum::<u32>();
                self.bonds.set(first + place, Bond::begun(&batch.at(index), cell, self.fragments));
            }
            members(downwards).for_each(|index| self.complete(&batch.at(index)));
        }
        self.fragments += 1;
        Ok(())
    }

    /// Gives the present fragment to the bond that a lower cell began.
    fn complete(&mut self, contact: &Contact) {
        let among = match self.firsts.get(contact.neighbour() as usize..) {
            Some(&[start, end, ..]) => start as usize..end as usize,
            _ => 0..self.sorted,
        };
        let key = rank([contact.neighbour(), self.cell, contact.patch()]);
        let sorted = self.bonds.get_mut(among).unwrap_or_default();
        if let Ok(index) = sorted.binary_search_by_key(&key, |bond| rank(bond.key)) {
            sorted.update(index as u32, |bond| bond.fragments[1] = self.fragments);
        }
    }

    /// One bond for each pair of fragments that share a cut, in the order of their cells.
    pub fn finish(mut self) -> &'a [Bond] {
        for between_cells in sort::runs(&mut self.bonds, |bond| (bond.key[0], bond.key[1])) {
            sort::by_key(between_cells, |bond| {
                rank([bond.fragments[0], bond.fragments[1], bond.key[2]])
            });
        }
        let mut kept = 0u32;
        for index in 0..self.bonds.count() {
            let bond = self.bonds.at(index);
            if bond.fragments[1] == NONE {
                continue;
            }
            match self
                .bonds
                .get_mut(kept.wrapping_sub(1) as usize)
                .filter(|last| last.fragments == bond.fragments)
            {
                Some(last) => {
                    last.area += bond.area;
                    let start = Vec3::from(last.centroid);
                    last.centroid = (start
                        + (Vec3::from(bond.centroid) - start) * (bond.area / last.area))
                        .into();
                }
                None => {
                    self.bonds.set(kept, bond);
                    kept += 1;
                }
            }
        }
        self.bonds.truncate(kept as usize);
        self.bonds.into_slice()
    }
}

/// Three words as one number, which compares without branches.
#[inline(always)]
fn rank([a, b, c]: [u32; 3]) -> u128 {
    u128::from(a) << 64 | u128::from(b) << 32 | u128::from(c)
}
