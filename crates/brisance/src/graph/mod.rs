//! Fragments and what holds them together.
//!
//! `face` pairs contacts into faces, and a `bond` is the sum of the faces between two fragments.
//! A [`Graph`] keeps the faces beside their fragments, so that it can `merge` those into `piece`s.
//! [`Bonds`] and the baker put fragments that stream by through the same pairing.

mod bond;
mod bonds;
mod face;
mod merge;
mod piece;

use brisance_arena::{Arena, Slots, bytes_for_words, sets, sort, words_in, words_of};
use brisance_math::Vec3;

use crate::{Error, Fragment, Origin, Solid};
pub use bond::Bond;
pub use bonds::Bonds;
pub(crate) use face::{Face, FaceId, Pairing, find};
pub use piece::Piece;

/// The fragments of one fracture, the faces between them, and the pieces that they make up.
///
/// Each fragment starts as a piece of its own. The buffer holds no pointer.
///
/// ```
/// use brisance::{Fracture, Graph, Mesh, Solid, bake};
///
/// # let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// # let triangles = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
/// # let [mut storage, mut workspace, mut memory, mut output] = [[0; 8192]; 4];
/// # let solid = Solid::prepare(&Mesh::new(&positions, &triangles), &mut storage)?;
/// let sites = [[0.0; 3], [0.6, 0.0, 0.0], [1.2, 0.0, 0.0]]; // the last cell has only the tip
/// let mut fracture = Fracture::new(&solid, &sites, &mut workspace)?;
/// let (mut fragments, mut free) = (heapless::Vec::<_, 8>::new(), &mut memory[..]);
/// while let Some(fragment) = fracture.next_fragment()? {
///     fragments.push(fragment.keep(&solid, &mut free)?).expect("there are three");
/// }
/// let mut graph = Graph::new(&fragments, &[], free)?;
/// graph.merge_specks(0.02, &mut workspace)?;
/// assert_eq!((graph.pieces().len(), graph.bonds().count()), (2, 1));
///
/// let baked = bake::graph(&graph, &bake::Options::new(), &mut output, &mut workspace)?;
/// assert_eq!(baked.asset().fragment_count(), 2);
/// # Ok::<(), brisance::Error>(())
/// ```
#[derive(Debug)]
pub struct Graph<'a> {
    /// All that the fragments were cut from.
    solid: Option<&'a Solid<'a>>,
    fragments: &'a [Fragment<'a>],
    /// The cut faces in the order of their identities, and then one for each gap.
    faces: &'a [Face],
    cut_faces: usize,
    first_face_number: u32,
    /// The piece of each fragment.
    owners: &'a mut [u32],
    piece_count: u32,
    /// The fragments of each piece.
    members: Lists<'a>,
    /// The faces that bond each piece to higher ones, in the order of those.
    upward_faces: Lists<'a>,
}

impl<'a> Graph<'a> {
    /// The exact size of the buffer for these fragments and this many gaps: 16 bytes a fragment,
    /// and 52 a gap or a patch that two fragments share.
    pub fn bytes_for(fragments: &[Fragment<'_>], gaps: usize) -> usize {
        let faces = gaps.saturating_add(fragments.iter().map(Pairing::begun_by).sum());
        let face_words = faces.saturating_mul(words_of::<Face>() + 1);
        bytes_for_words(face_words.saturating_add(4 * fragments.len()))
    }

    /// Finds the bonds of fragments of one fracture, given in its order. Any may be left out.
    ///
    /// `gaps` are more bonds, between fragments that share no cut but are to hold together.
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`], or [`Error::InvalidArgument`] if the fragments are of several
    /// solids, repeated or out of order, or if a gap lacks two fragments, an area or a unit normal.
    pub fn new(
        fragments: &'a [Fragment<'a>],
        gaps: &[Bond],
        buffer: &'a mut [u8],
    ) -> Result<Self, Error> {
        for (last, fragment) in fragments.iter().zip(fragments.iter().skip(1)) {
            fragment.check_follows(last.solid.checksum(), Some(last.mark()))?;
        }
        Self::of_checked(fragments.first().map(|first| first.solid), fragments, gaps, buffer)
    }

    /// As [`Graph::new`], for the parts of `whole`, each of which was a solid of its own and had a
    /// fracture of its own. Each part's cells are numbered on from those of the part before: see
    /// [`Contact::with_cells_from`](crate::Contact::with_cells_from). Only gaps bond two parts.
    ///
    /// # Errors
    ///
    /// Those of [`Graph::new`], but that a cell may be of another solid than the one before.
    pub fn of_parts(
        whole: &'a Solid<'a>,
        fragments: &'a [Fragment<'a>],
        gaps: &[Bond],
        buffer: &'a mut [u8],
    ) -> Result<Self, Error> {
        for (last, fragment) in fragments.iter().zip(fragments.iter().skip(1)) {
            let part = if last.cell() == fragment.cell() { last } else { fragment };
            fragment.check_follows(part.solid.checksum(), Some(last.mark()))?;
        }
        Self::of_checked(Some(whole), fragments, gaps, buffer)
    }

    fn of_checked(
        solid: Option<&'a Solid<'a>>,
        fragments: &'a [Fragment<'a>],
        gaps: &[Bond],
        buffer: &'a mut [u8],
    ) -> Result<Self, Error> {
        if !gaps.iter().all(|gap| is_sound_gap(gap, fragments.len())) {
            let expected = "two of the fragments, an area above zero and a unit normal";
            return Err(Error::invalid_argument("gap", expected));
        }
        let cut_faces: usize = fragments.iter().map(Pairing::begun_by).sum();
        let too_small = |_| Error::buffer_too_small(Self::bytes_for(fragments, gaps.len()));
        let mut arena = Arena::new(words_in(buffer));
        let faces = arena.take::<Face>(cut_faces + gaps.len()).map_err(too_small)?;
        let mut take = |count| arena.take::<u32>(count).map_err(too_small);
        let owners = take(fragments.len())?;
        let members = Lists { ends: take(owners.len())?, items: take(owners.len())? };
        let upward_faces = Lists { ends: take(owners.len())?, items: take(faces.len())? };

        let mut pairing = Pairing::default();
        for fragment in fragments {
            pairing.add(fragment, faces, upward_faces.items, |face, _| face);
        }
        pairing.finish(faces);
        for ((face, &bond), patch) in faces.iter_mut().skip(cut_faces).zip(gaps).zip(0..) {
            *face = Face { id: FaceId { cells: [u32::MAX; 2], patch }, bond };
        }
        sets::separate(owners);
        let mut graph = Self {
            solid,
            fragments,
            faces,
            cut_faces,
            first_face_number: 0,
            piece_count: owners.count(),
            owners,
            members,
            upward_faces,
        };
        graph.list_pieces();
        Ok(graph)
    }

    /// The pieces, in the order of their first fragments.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = Piece<'_>> + Clone {
        (0..self.piece_count).map(|index| Piece {
            fragments: self.fragments,
            members: self.members.of(index),
            faces: self.cut_faces(),
            owners: self.owners,
        })
    }

    /// The index of the piece that each fragment is in.
    pub fn owners(&self) -> &[u32] {
        self.owners
    }

    /// One bond for each pair of pieces that share a cut or a gap, in the order of the pairs.
    pub fn bonds(&self) -> impl Iterator<Item = Bond> + Clone {
        let listed = self.upward_faces.all().iter();
        let mut faces = listed.map(|&face| between_pieces(&self.faces.at(face), self.owners));
        core::iter::from_fn(move || {
            let pair = faces.clone().next()?.fragments;
            let count = faces.clone().take_while(|bond| bond.fragments == pair).count();
            Bond::sum(faces.by_ref().take(count))
        })
    }

    /// The numbers of its cut faces, from zero unless [`Graph::number_faces_from`] says otherwise.
    pub fn face_numbers(&self) -> core::ops::Range<u32> {
        self.first_face_number..self.first_face_number.saturating_add(self.cut_faces as u32)
    }

    /// Moves the numbers of its cut faces, to keep them apart from those of earlier fractures.
    pub fn number_faces_from(&mut self, first: u32) {
        self.first_face_number = first;
    }

    /// A cut face as a bond of its two fragments, or `None` if it has one side only, or no area.
    pub fn face(&self, number: u32) -> Option<Bond> {
        let index = number.checked_sub(self.first_face_number)?;
        self.cut_faces().get(index as usize).filter(|face| face.is_bond()).map(|face| face.bond)
    }

    /// The triangle of the model or the cut face that a fragment's triangle is part of, or `None`
    /// if there is no such triangle. Both sides of a cut have the same origin.
    ///
    /// Give these to [`Mesh::origins`](crate::Mesh::origins) to fracture the fragment again. Its
    /// children then tell which of their triangles came from which face, and so from which bond.
    pub fn origin(&self, fragment: u32, triangle: usize) -> Option<Origin> {
        let fragment = self.fragments.get(fragment as usize)?;
        let Some(contact) = fragment.contact(triangle) else {
            return fragment.surface_triangle(triangle).map(|surface| surface.origin);
        };
        let index = face::find(self.cut_faces(), FaceId::of(fragment.cell(), contact));
        let number = index.map(|index| self.first_face_number.saturating_add(index as u32));
        Some(Origin::of_face(number.unwrap_or(Origin::NO_FACE)))
    }

    pub(crate) fn solid(&self) -> Option<&'a Solid<'a>> {
        self.solid
    }

    /// How many faces and gaps bond different pieces.
    pub(crate) fn bonding_faces(&self) -> usize {
        self.upward_faces.all().len()
    }

    /// The gaps between different pieces, as bonds of those.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = Face> {
        let gaps = self.faces.iter().skip(self.cut_faces);
        gaps.map(|gap| Face { bond: between_pieces(gap, self.owners), ..*gap })
            .filter(|gap| gap.bond.fragments[0] != gap.bond.fragments[1])
    }

    fn cut_faces(&self) -> &[Face] {
        self.faces.get(..self.cut_faces).unwrap_or_default()
    }

    /// Works out each piece's fragments and faces from the owners.
    fn list_pieces(&mut self) {
        let (faces, owners) = (self.faces, &*self.owners);
        let pair = |face: u32| {
            let ends = faces.get(face as usize).map_or([0; 2], |face| face.bond.fragments);
            let (first, second) = (owners.at(ends[0]), owners.at(ends[1]));
            [first.min(second), first.max(second)]
        };
        self.members.fill(|fragment| Some(owners.at(fragment)));
        self.upward_faces.fill(|face| {
            let [lower, higher] = faces.get(face as usize)?.is_bond().then(|| pair(face))?;
            (lower != higher).then_some(lower)
        });
        for piece in 0..self.piece_count {
            let range = self.upward_faces.range(piece);
            let listed = self.upward_faces.items.get_mut(range).unwrap_or_default();
            sort::by_key(listed, |&face| u64::from(pair(face)[1]) << 32 | u64::from(face));
        }
    }
}

/// A face that has both its fragments, as a bond of their pieces with the lower first.
#[inline(always)]
fn between_pieces(face: &Face, owners: &[u32]) -> Bond {
    let mut bond = face.bond;
    bond.fragments = [owners.at(bond.fragments[0]), owners.at(bond.fragments[1])];
    if bond.fragments[0] > bond.fragments[1] { bond.reversed() } else { bond }
}

fn is_sound_gap(gap: &Bond, fragments: usize) -> bool {
    let [first, second] = gap.fragments;
    first != second
        && (first.max(second) as usize) < fragments
        && (f32::MIN_POSITIVE..=f32::MAX).contains(&gap.area())
        && Vec3::from(gap.centroid()).is_finite()
        && (Vec3::from(gap.normal()).length_squared() - 1.0).abs() < 1e-4
}

/// A list of indices for each piece, end to end.
#[derive(Debug)]
struct Lists<'a> {
    ends: &'a mut [u32],
    items: &'a mut [u32],
}

impl Lists<'_> {
    /// Puts each index that there is room for in the list of its piece, by a counting sort.
    fn fill(&mut self, piece_of: impl Fn(u32) -> Option<u32> + Copy) {
        let listed = (0..self.items.count()).filter_map(move |item| Some((item, piece_of(item)?)));
        self.ends.fill(0);
        listed.clone().for_each(|(_, piece)| self.ends.update(piece, |count| *count += 1));
        sort::counts_to_starts(self.ends);
        for (item, piece) in listed {
            self.items.set(self.ends.at(piece), item);
            self.ends.update(piece, |end| *end += 1);
        }
    }

    fn range(&self, piece: u32) -> core::ops::Range<usize> {
        let start = piece.checked_sub(1).map_or(0, |before| self.ends.at(before));
        start as usize..self.ends.at(piece) as usize
    }

    fn of(&self, piece: u32) -> &[u32] {
        self.items.get(self.range(piece)).unwrap_or_default()
    }

    fn all(&self) -> &[u32] {
        self.items.get(..self.ends.last().map_or(0, |&end| end as usize)).unwrap_or_default()
    }
}
