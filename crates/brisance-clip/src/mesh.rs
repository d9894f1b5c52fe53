//! A mesh as the caller has it.

use crate::{Error, Origin};

const MAX_UV_SETS: usize = 8;

/// Borrowed triangles, with whatever their vertices carry, to be made a [`Solid`](crate::Solid).
///
/// Triangles run anticlockwise seen from outside. Vertices may be split at seams and hard edges.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Mesh<'a> {
    pub(crate) positions: &'a [[f32; 3]],
    pub(crate) triangles: &'a [[u32; 3]],
    pub(crate) normals: &'a [[f32; 3]],
    pub(crate) tangents: &'a [[f32; 4]],
    pub(crate) colours: &'a [[f32; 4]],
    pub(crate) uvs: [&'a [[f32; 2]]; MAX_UV_SETS],
    uv_sets: usize,
    pub(crate) materials: &'a [u32],
    pub(crate) origins: &'a [Origin],
}

impl<'a> Mesh<'a> {
    /// The most triangles that a mesh may have.
    pub const MAX_TRIANGLES: usize = 1 << 26;
    /// The most UV sets that a mesh may have.
    pub const MAX_UV_SETS: usize = MAX_UV_SETS;
    /// The material of a face that an earlier fracture cut. Such a triangle keeps its attributes,
    /// but has no material in a fragment, and is baked into the part of the cut faces.
    pub const INTERIOR: u32 = u32::MAX;

    /// A mesh of bare triangles, each three indices into `positions`.
    pub const fn new(positions: &'a [[f32; 3]], triangles: &'a [[u32; 3]]) -> Self {
        Self {
            positions,
            triangles,
            normals: &[],
            tangents: &[],
            colours: &[],
            uvs: [&[]; MAX_UV_SETS],
            uv_sets: 0,
            materials: &[],
            origins: &[],
        }
    }

    /// Gives each vertex a normal. Here and below, an empty slice means none.
    pub const fn normals(self, normals: &'a [[f32; 3]]) -> Self {
        Self { normals, ..self }
    }

    /// Gives each vertex a tangent, with the bitangent's sign last, as in glTF.
    pub const fn tangents(self, tangents: &'a [[f32; 4]]) -> Self {
        Self { tangents, ..self }
    }

    /// Gives each vertex a colour: red, green, blue and alpha.
    pub const fn colours(self, colours: &'a [[f32; 4]]) -> Self {
        Self { colours, ..self }
    }

    /// Adds a set of texture coordinates, one for each vertex. Call it once for each set.
    /// An empty slice adds no set, so the next one takes its number.
    pub fn uvs(mut self, uvs: &'a [[f32; 2]]) -> Self {
        if let Some(set) = self.uvs.get_mut(self.uv_sets) {
            *set = uvs;
        }
        self.uv_sets += usize::from(!uvs.is_empty());
        self
    }

    /// Gives each triangle a material number, or [`Mesh::INTERIOR`].
    pub const fn materials(self, materials: &'a [u32]) -> Self {
        Self { materials, ..self }
    }

    /// Gives each triangle of an earlier fragment its origin, which the new fragments then carry
    /// in place of the triangle's index in this mesh.
    pub const fn origins(self, origins: &'a [Origin]) -> Self {
        Self { origins, ..self }
    }

    pub(crate) fn attributes(&self) -> Attributes {
        let flag = |is_empty: bool, bit: u32| if is_empty { 0 } else { bit };
        Attributes(
            self.uv_sets.min(MAX_UV_SETS) as u32
                | flag(self.normals.is_empty(), Attributes::NORMALS)
                | flag(self.tangents.is_empty(), Attributes::TANGENTS)
                | flag(self.colours.is_empty(), Attributes::COLOURS)
                | flag(self.materials.is_empty(), Attributes::MATERIALS),
        )
    }

    /// What a vertex carries besides its position, in the stored order.
    pub(crate) fn values(&self, vertex: usize) -> impl Iterator<Item = f32> {
        let normal = self.normals.get(vertex).into_iter().flatten();
        let tangent = self.tangents.get(vertex).into_iter().flatten();
        let colour = self.colours.get(vertex).into_iter().flatten();
        let uvs = self.uvs.iter().filter_map(move |set| set.get(vertex)).flatten();
        normal.chain(tangent).chain(colour).chain(uvs).copied()
    }

    /// Refuses what is wrong before any geometry is looked at.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let vertices = self.positions.len();
        if self.triangles.len() > Self::MAX_TRIANGLES || vertices > 3 * Self::MAX_TRIANGLES {
            return Err(Error::MeshTooLarge);
        }
        let invalid = |name, expected| Err(Error::InvalidArgument { name, expected });
        let lengths = [
            ("normals", self.normals.len()),
            ("tangents", self.tangents.len()),
            ("colours", self.colours.len()),
        ];
        for (name, length) in
            lengths.into_iter().chain(self.uvs.iter().map(|set| ("UVs", set.len())))
        {
            if length != 0 && length != vertices {
                return invalid(name, "one for each position");
            }
        }
        if self.uv_sets > MAX_UV_SETS {
            return invalid("UVs", "at most 8 sets");
        }
        for (name, length) in [("materials", self.materials.len()), ("origins", self.origins.len())]
        {
            if length != 0 && length != self.triangles.len() {
                return invalid(name, "one for each triangle");
            }
        }
        let is_bare = self.attributes().floats() == 0;
        for (vertex, position) in self.positions.iter().enumerate() {
            let finite = position.iter().all(|value| value.is_finite());
            if !finite || !is_bare && !self.values(vertex).all(f32::is_finite) {
                return Err(Error::NotFinite { vertex: vertex as u32 });
            }
        }
        for (corners, triangle) in self.triangles.iter().zip(0..) {
            if let Some(&vertex) = corners.iter().find(|&&vertex| vertex as usize >= vertices) {
                return Err(Error::IndexOutOfRange { triangle, vertex });
            }
        }
        Ok(())
    }
}

/// What a solid's surface carries besides positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Attributes(u32);

impl Attributes {
    const UV_SETS: u32 = 0xF;
    const NORMALS: u32 = 1 << 4;
    const TANGENTS: u32 = 1 << 5;
    const COLOURS: u32 = 1 << 6;
    const MATERIALS: u32 = 1 << 7;

    pub(crate) fn from_bits(bits: u32) -> Option<Self> {
        (bits < 2 * Self::MATERIALS && Self(bits).uv_sets() <= MAX_UV_SETS).then_some(Self(bits))
    }

    pub(crate) fn bits(self) -> u32 {
        self.0
    }

    /// How many numbers a vertex carries.
    pub(crate) fn floats(self) -> usize {
        3 * usize::from(self.has_normals())
            + 4 * (usize::from(self.has_tangents()) + usize::from(self.has_colours()))
            + 2 * self.uv_sets()
    }

    /// Whether vertices have normals.
    pub fn has_normals(self) -> bool {
        self.0 & Self::NORMALS != 0
    }

    /// Whether vertices have tangents.
    pub fn has_tangents(self) -> bool {
        self.0 & Self::TANGENTS != 0
    }

    /// Whether vertices have colours.
    pub fn has_colours(self) -> bool {
        self.0 & Self::COLOURS != 0
    }

    /// How many sets of texture coordinates vertices have.
    pub fn uv_sets(self) -> usize {
        (self.0 & Self::UV_SETS) as usize
    }

    /// Whether triangles have material numbers.
    pub fn has_materials(self) -> bool {
        self.0 & Self::MATERIALS != 0
    }
}
