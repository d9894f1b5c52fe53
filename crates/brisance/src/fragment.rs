//! One piece of a fractured solid.

use core::ops::Range;

use brisance_arena::{Arena, Full, Slots, bytes_for_words, words_in};
use brisance_clip::{CUT, Island, SurfaceTriangle};
use brisance_math::MassProperties;
use bytemuck::Pod;

use crate::{Contact, Error, Interior, Mesh, Solid, Vertex, vertex};

/// One connected lump of the solid within one cell, with its cavities.
///
/// It is closed: every edge has a partner that runs the other way. With default options, its cut
/// triangles are those of its neighbours, turned over.
///
/// To fracture its shape again, prepare `Mesh::new(fragment.positions(), fragment.triangles())`.
/// To keep its looks as well, give each triangle three vertices of its own from
/// [`Fragment::triangle_vertices`], and the material `material(triangle).unwrap_or(Mesh::INTERIOR)`.
/// To keep track of its cut faces, give [`Mesh::origins`] each [`Graph::origin`](crate::Graph::origin).
///
/// ```
/// use brisance::{Fracture, Interior, Mesh, Solid};
///
/// # let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// # let triangles = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
/// # let (mut storage, mut workspace) = ([0; 1024], [0; 8192]);
/// # let solid = Solid::prepare(&Mesh::new(&positions, &triangles), &mut storage)?;
/// let mut fracture = Fracture::new(&solid, &[[0.1, 0.1, 0.1], [0.6, 0.1, 0.1]], &mut workspace)?;
/// let fragment = fracture.next_fragment()?.expect("the first cell has one");
/// let last = fragment.triangles().len() - 1;
/// assert_eq!(fragment.material(last), None, "cuts come last");
/// for vertex in fragment.triangle_vertices(last, &Interior::atlas([0.5, 0.25])).unwrap() {
///     assert_eq!((vertex.normal(), vertex.uv(0)), ([1.0, 0.0, 0.0], [0.5, 0.25]));
/// }
/// # Ok::<(), brisance::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Fragment<'a> {
    pub(crate) solid: &'a Solid<'a>,
    cell: u32,
    pub(crate) island: Island<'a>,
}

/// Where a fragment's triangle comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Source {
    /// It is all or part of one of the model's triangles.
    #[non_exhaustive]
    Surface {
        /// That triangle's index in the mesh that was prepared, or the one that its origin names.
        triangle: u32,
    },
    /// It is part of a cut.
    #[non_exhaustive]
    Cut {
        /// The cell on the other side.
        neighbour: u32,
    },
    /// It is part of a cut of an earlier fracture, as [`Mesh::origins`] told.
    #[non_exhaustive]
    EarlierCut {
        /// The number of that face in that fracture's [`Graph`](crate::Graph).
        face: u32,
    },
}

impl<'a> Fragment<'a> {
    /// An island that `brisance-clip` cut from this cell of `solid`, for a caller that spreads the
    /// cells over threads itself.
    pub fn from_island(solid: &'a Solid<'a>, cell: u32, island: Island<'a>) -> Self {
        Self { solid, cell, island }
    }

    /// Copies it to the start of `memory`, so that it outlasts the fracture's next step, and leaves
    /// the rest in `memory`. It takes 3 bytes, and 12 a vertex, 16 a triangle and 36 a contact.
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`], or [`Error::InvalidArgument`] unless it was cut from `solid`.
    /// Either way `memory` is unchanged.
    pub fn keep<'k>(
        &self,
        solid: &'k Solid<'k>,
        memory: &mut &'k mut [u8],
    ) -> Result<Fragment<'k>, Error> {
        fn copy<'k, T: Pod>(items: &[T], arena: &mut Arena<'k>) -> Result<&'k [T], Full> {
            let copies = arena.take(items.len())?;
            copies.iter_mut().zip(items).for_each(|(copy, item)| *copy = *item);
            Ok(copies)
        }
        self.check_follows(solid.checksum(), None)?;
        let Island { positions, triangles, sources, contacts, .. } = self.island;
        let mesh = size_of_val(positions) + size_of_val(triangles) + size_of_val(sources);
        let needed = bytes_for_words((mesh + size_of_val(contacts)) / 4);
        let room = (needed <= memory.len()).then(|| memory.split_off_mut(..needed)).flatten();
        let arena = &mut Arena::new(words_in(room.ok_or(Error::buffer_too_small(needed))?));
        let island = Island {
            positions: copy(positions, arena)?,
            triangles: copy(triangles, arena)?,
            sources: copy(sources, arena)?,
            contacts: copy(contacts, arena)?,
            six_volumes: self.island.six_volumes,
            is_rough: self.is_rough(),
        };
        Ok(Fragment::from_island(solid, self.cell, island))
    }

    /// The index of its site. A cell may have several fragments, or none.
    pub fn cell(&self) -> u32 {
        self.cell
    }

    /// Whether its cuts are [`Rough`](crate::Rough).
    pub fn is_rough(&self) -> bool {
        self.island.is_rough
    }

    /// Its vertices, in the model's coordinates.
    pub fn positions(&self) -> &'a [[f32; 3]] {
        self.island.positions
    }

    /// Its triangles, anticlockwise seen from outside: those of the surface, then those of the cuts.
    pub fn triangles(&self) -> &'a [[u32; 3]] {
        self.island.triangles
    }

    /// Where it touches other cells.
    pub fn contacts(&self) -> &'a [Contact] {
        self.island.contacts
    }

    /// Its volume, which is positive. This one is known already, so it costs next to nothing.
    pub fn volume(&self) -> f64 {
        self.island.volume(self.solid)
    }

    /// Works out its volume, centre of mass and inertia from its positions.
    pub fn mass_properties(&self) -> MassProperties {
        MassProperties::of_triangles(
            self.triangles().iter().map(|&triangle| self.corners(triangle)),
        )
    }

    /// Where a triangle comes from, or `None` past the last.
    pub fn source(&self, triangle: usize) -> Option<Source> {
        if let Some(contact) = self.contact(triangle) {
            return Some(Source::Cut { neighbour: contact.neighbour() });
        }
        let origin = self.surface_triangle(triangle)?.origin;
        let earlier = origin.face().map(|face| Source::EarlierCut { face });
        earlier.or(origin.triangle().map(|triangle| Source::Surface { triangle }))
    }

    /// The material of a triangle of the surface, which is zero if the mesh had none.
    /// `None` for a cut triangle, for one that the mesh gave [`Mesh::INTERIOR`], and past the last.
    pub fn material(&self, triangle: usize) -> Option<u32> {
        self.surface_triangle(triangle)
            .map(|surface| surface.material)
            .filter(|&id| id != Mesh::INTERIOR)
    }

    /// The unit normal of the model's triangle that a triangle is part of, which is what
    /// [`Fragment::triangle_vertices`] gives where the model has no normals. `None` for a cut
    /// triangle, and past the last.
    pub fn surface_normal(&self, triangle: usize) -> Option<[f32; 3]> {
        let normal = vertex::face_normal(&self.surface_triangle(triangle)?);
        Some(normal.normalized().map_or([0.0, 1.0, 0.0], Into::into))
    }

    /// A triangle's corners with what it takes to draw them, or `None` past the last.
    ///
    /// On the surface, attributes are interpolated within the model's triangle, so seams and hard
    /// edges stay. On a cut they come from `interior`; a rough one has the UVs of the flat cut, and
    /// each triangle's own normal.
    pub fn triangle_vertices(&self, triangle: usize, interior: &Interior) -> Option<[Vertex; 3]> {
        let mut vertices = [Vertex::at([0.0; 3]); 3];
        let mut slots = vertices.iter_mut();
        self.each_vertex(triangle, interior, |vertex| {
            if let Some(slot) = slots.next() {
                *slot = *vertex;
            }
        })?;
        Some(vertices)
    }

    /// As [`Fragment::triangle_vertices`], with only one of them on the stack at a time.
    #[inline(never)]
    pub(crate) fn each_vertex(
        &self,
        triangle: usize,
        interior: &Interior,
        mut visit: impl FnMut(&Vertex),
    ) -> Option<()> {
        let corners = self.corners(*self.triangles().get(triangle)?);
        if let Some(contact) = self.contact(triangle) {
            let facet = self.is_rough().then(|| vertex::facet_normal(&corners)).flatten();
            interior.each_vertex(&corners, contact.normal(), |vertex| match facet {
                Some(normal) => visit(&vertex::tilted(vertex, normal)),
                None => visit(vertex),
            });
        } else {
            let surface = self.surface_triangle(triangle)?;
            vertex::each_on_surface(&corners, &surface, self.solid.attributes(), visit);
        }
        Some(())
    }

    /// What no other fragment has: its cell, and its first patch or with none its first triangle.
    pub(crate) fn mark(&self) -> [u32; 3] {
        match self.contacts().first().filter(|contact| contact.patch() != u32::MAX) {
            Some(contact) => [self.cell, contact.neighbour(), contact.patch()],
            None => [self.cell, u32::MAX, self.island.sources.first().copied().unwrap_or_default()],
        }
    }

    /// Refuses it unless it is of the solid with this checksum, and may follow the `last` mark.
    pub(crate) fn check_follows(&self, solid: u32, last: Option<[u32; 3]>) -> Result<(), Error> {
        let refuse = |expected| Err(Error::invalid_argument("fragment", expected));
        if self.solid.checksum() != solid {
            return refuse("one of the same solid");
        }
        if last.is_some_and(|last| self.cell < last[0] || self.mark() == last) {
            return refuse("each fragment once, in the order of their cells");
        }
        Ok(())
    }

    /// The triangles of one of its contacts, which follow those of the contact before.
    pub(crate) fn triangles_of_contact(&self, contact: u32) -> Range<u32> {
        let start = |contact| self.island.sources.partition_point(|&at| at < CUT | contact) as u32;
        start(contact)..start(contact + 1)
    }

    pub(crate) fn corners(&self, triangle: [u32; 3]) -> [[f32; 3]; 3] {
        let ([a, b, c], positions) = (triangle, self.positions());
        [positions.at(a), positions.at(b), positions.at(c)]
    }

    pub(crate) fn contact(&self, triangle: usize) -> Option<&'a Contact> {
        self.contacts().get((self.island.sources.get(triangle)? ^ CUT) as usize)
    }

    #[inline(always)]
    pub(crate) fn surface_triangle(&self, triangle: usize) -> Option<SurfaceTriangle<'a>> {
        SurfaceTriangle::of(self.solid, *self.island.sources.get(triangle)?)
    }
}
