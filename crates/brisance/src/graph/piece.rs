//! One fragment, or several that were merged.

use core::ops::Range;

use brisance_arena::NONE;
use brisance_math::MassProperties;

use super::{Face, FaceId, between_pieces, face};
use crate::{Contact, Fragment};

/// Fragments of a [`Graph`](crate::Graph) that never come apart.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    pub(super) fragments: &'a [Fragment<'a>],
    /// Indices of `fragments`, rising.
    pub(super) members: &'a [u32],
    pub(super) faces: &'a [Face],
    pub(super) owners: &'a [u32],
}

impl<'a> Piece<'a> {
    /// A fragment that is in no graph.
    pub(crate) fn lone(fragment: &'a Fragment<'a>) -> Self {
        Self { fragments: core::slice::from_ref(fragment), members: &[0], faces: &[], owners: &[] }
    }

    /// Its fragments, in the order of their cells. There is at least one.
    pub fn fragments(self) -> impl Iterator<Item = &'a Fragment<'a>> + Clone {
        self.members.iter().filter_map(move |&member| self.fragments.get(member as usize))
    }

    /// Its closed surface, as fragments and indices of their triangles: all but those of the cuts
    /// between its own fragments.
    pub fn triangles(self) -> impl Iterator<Item = (&'a Fragment<'a>, usize)> + Clone {
        self.fragments().flat_map(move |fragment| {
            let all = 0..fragment.triangles().len();
            all.filter(move |&at| self.shows(fragment, at)).map(move |at| (fragment, at))
        })
    }

    /// Works out its volume, centre of mass and inertia.
    pub fn mass_properties(self) -> MassProperties {
        let each = self.fragments().map(Fragment::mass_properties);
        each.reduce(|sum, next| sum.combined(&next)).unwrap_or_default()
    }

    /// One of [`Piece::fragments`].
    pub(crate) fn fragment(&self, index: u32) -> Option<&'a Fragment<'a>> {
        self.fragments.get(*self.members.get(index as usize)? as usize)
    }

    /// Whether a triangle of one of its fragments is on its surface.
    pub(crate) fn shows(&self, fragment: &Fragment<'_>, triangle: usize) -> bool {
        self.members.len() == 1
            || fragment.contact(triangle).is_none_or(|contact| !self.hides(fragment, contact))
    }

    /// Tells `visit` of each face that bonds it to a higher piece, as a bond of the two pieces. The
    /// range is the face's among all the cut triangles of [`Piece::triangles`].
    pub(crate) fn upward_faces<E>(
        self,
        visit: &mut dyn FnMut(Face, Range<u32>) -> Result<(), E>,
    ) -> Result<(), E> {
        let own = self.members.first().and_then(|&member| self.owners.get(member as usize));
        let mut start = 0;
        for fragment in self.fragments() {
            for (contact, index) in fragment.contacts().iter().zip(0..) {
                let face = self.face(fragment, contact).map(|face| (face, self.sides(face)));
                if face.is_some_and(|(_, [first, second])| first == second) {
                    continue;
                }
                let end = start + fragment.triangles_of_contact(index).len() as u32;
                if let Some((face, [first, second])) = face
                    && face.is_bond()
                    && Some(&first.min(second)) == own
                {
                    visit(Face { bond: between_pieces(face, self.owners), ..*face }, start..end)?;
                }
                start = end;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn hides(&self, fragment: &Fragment<'_>, contact: &Contact) -> bool {
        let sides = self.face(fragment, contact).map(|face| self.sides(face));
        sides.is_some_and(|[first, second]| first == second)
    }

    fn face(&self, fragment: &Fragment<'_>, contact: &Contact) -> Option<&'a Face> {
        self.faces.get(face::find(self.faces, FaceId::of(fragment.cell(), contact))?)
    }

    /// The pieces on the two sides of a face.
    fn sides(&self, face: &Face) -> [u32; 2] {
        face.bond.fragments.map(|side| self.owners.get(side as usize).copied().unwrap_or(NONE))
    }
}
