//! One piece of a fractured solid.

use brisance_arena::Slots;
use brisance_clip::internal::{CUT, Island, Skin};
use brisance_math::MassProperties;

use crate::{Contact, Interior, Mesh, Solid, Vertex};

/// One connected lump of the solid within one cell, with its cavities.
///
/// It is closed: every edge has a partner that runs the other way. With default options, its cut
/// triangles are those of its neighbours, turned over.
///
/// To fracture its shape again, prepare `Mesh::new(fragment.positions(), fragment.triangles())`.
/// To keep its looks as well, give each triangle three vertices of its own from
/// [`Fragment::triangle_vertices`], and the material `material(triangle).unwrap_or(Mesh::INTERIOR)`.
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
        /// That triangle's index in the mesh that was prepared.
        triangle: u32,
    },
    /// It is part of a cut.
    #[non_exhaustive]
    Cut {
        /// The cell on the other side.
        neighbour: u32,
    },
}

impl<'a> Fragment<'a> {
    /// For the host crate, which cuts cells on many threads.
    #[doc(hidden)]
    pub fn from_island(solid: &'a Solid<'a>, cell: u32, island: Island<'a>) -> Self {
        Self { solid, cell, island }
    }

    /// The index of its site. A cell may have several fragments, or none.
    pub fn cell(&self) -> u32 {
        self.cell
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
        match self.contact(triangle) {
            Some(contact) => Some(Source::Cut { neighbour: contact.neighbour() }),
            None => self.skin(triangle).map(|skin| Source::Surface { triangle: skin.origin }),
        }
    }

    /// The material of a triangle of the surface, which is zero if the mesh had none.
    /// `None` for a cut triangle, for one that the mesh gave [`Mesh::INTERIOR`], and past the last.
    pub fn material(&self, triangle: usize) -> Option<u32> {
        self.skin(triangle).map(|skin| skin.material).filter(|&id| id != Mesh::INTERIOR)
    }

    /// A triangle's corners with what it takes to draw them, or `None` past the last.
    ///
    /// On the surface, attributes are interpolated within the model's triangle, so seams and hard
    /// edges stay. On a cut they come from `interior`.
    pub fn triangle_vertices(&self, triangle: usize, interior: &Interior) -> Option<[Vertex; 3]> {
        let mut vertices = [Vertex::BLANK; 3];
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
            interior.each_vertex(&corners, contact.normal(), visit);
        } else {
            let skin = self.skin(triangle)?;
            for &position in &corners {
                visit(&Vertex::on_surface(position, &skin, self.solid.attributes()));
            }
        }
        Some(())
    }

    /// What no other fragment of its cell has: its first patch, or with none its first triangle.
    pub(crate) fn mark(&self) -> [u32; 2] {
        match self.contacts().first() {
            Some(contact) => [contact.neighbour(), contact.patch()],
            None => [u32::MAX, self.island.sources.first().copied().unwrap_or_default()],
        }
    }

    fn corners(&self, triangle: [u32; 3]) -> [[f32; 3]; 3] {
        triangle.map(|vertex| self.positions().at(vertex))
    }

    fn contact(&self, triangle: usize) -> Option<&'a Contact> {
        self.contacts().get((self.island.sources.get(triangle)? ^ CUT) as usize)
    }

    fn skin(&self, triangle: usize) -> Option<Skin<'a>> {
        Skin::of(self.solid, *self.island.sources.get(triangle)?)
    }
}
