//! An owned triangle mesh with its attributes.

use brisance::Mesh;
use rustc_hash::FxHashMap;

use super::{triangle_vector, widen};

/// An owned triangle mesh. It need not be closed, and vertices are split where attributes differ.
///
/// Each attribute list is empty, or has one entry for every vertex (for every triangle, in the
/// case of `material_ids`). Surfaces that this crate returns also have finite numbers, indices in
/// range, and normals and tangents of length one.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// Where the vertices are.
    pub positions: Vec<[f32; 3]>,
    /// Three vertex indices each, anticlockwise seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// Shading normals.
    pub normals: Vec<[f32; 3]>,
    /// One list for each UV set, at most [`Surface::MAX_UV_SETS`]. (0, 0) is an image's top left.
    pub uvs: Vec<Vec<[f32; 2]>>,
    /// Linear red, green, blue and alpha, from 0 to 1.
    pub colours: Vec<[f32; 4]>,
    /// A direction, and 1 or -1 for the side of the bitangent.
    pub tangents: Vec<[f32; 4]>,
    /// Each triangle's index in [`Palette::materials`](super::Palette::materials).
    pub material_ids: Vec<u32>,
}

impl Surface {
    /// The most UV sets that a solid carries.
    pub const MAX_UV_SETS: usize = Mesh::MAX_UV_SETS;

    /// A surface with no attributes.
    pub fn new(positions: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, triangles, ..Self::default() }
    }

    /// The view of it that [`Solid::prepare`](brisance::Solid::prepare) takes, with every attribute.
    pub fn mesh(&self) -> Mesh<'_> {
        let mesh = Mesh::new(&self.positions, &self.triangles)
            .normals(&self.normals)
            .colours(&self.colours)
            .tangents(&self.tangents)
            .materials(&self.material_ids);
        self.uvs.iter().fold(mesh, |mesh, set| mesh.uvs(set))
    }

    pub(crate) fn area_of(&self, triangle: usize) -> f64 {
        let corners = self.triangles[triangle].map(|vertex| widen(self.positions[vertex as usize]));
        triangle_vector(corners).length()
    }

    /// These triangles, with only the vertices that they use.
    pub(crate) fn pick(&self, triangles: impl Iterator<Item = usize> + Clone) -> Self {
        fn of<T: Copy>(values: &[T], used: impl Iterator<Item = usize>) -> Vec<T> {
            used.filter_map(|index| values.get(index).copied()).collect()
        }
        let (mut numbers, mut used) = (FxHashMap::default(), Vec::new());
        let mut number = |vertex: u32| {
            *numbers.entry(vertex).or_insert_with(|| {
                used.push(vertex as usize);
                used.len() as u32 - 1
            })
        };
        let renumbered = triangles.clone().map(|at| self.triangles[at].map(&mut number)).collect();
        let used = || used.iter().copied();
        Self {
            positions: of(&self.positions, used()),
            triangles: renumbered,
            normals: of(&self.normals, used()),
            uvs: self.uvs.iter().map(|set| of(set, used())).collect(),
            colours: of(&self.colours, used()),
            tangents: of(&self.tangents, used()),
            material_ids: of(&self.material_ids, triangles),
        }
    }

    /// Adds a surface that has the same attributes, unless this one is empty.
    pub(crate) fn append(&mut self, other: &Self) {
        let first = self.positions.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|k| first + k)));
        self.material_ids.extend(&other.material_ids);
        self.positions.extend(&other.positions);
        self.normals.extend(&other.normals);
        self.colours.extend(&other.colours);
        self.tangents.extend(&other.tangents);
        self.uvs.resize(other.uvs.len(), Vec::new());
        self.uvs.iter_mut().zip(&other.uvs).for_each(|(all, own)| all.extend(own));
    }

    /// The corners of every triangle, in order. Triangles with an index out of range are left out.
    pub fn corners(&self) -> impl Iterator<Item = [[f32; 3]; 3]> + '_ {
        let at = |vertex: u32| self.positions.get(vertex as usize).copied();
        self.triangles.iter().filter_map(move |&[a, b, c]| Some([at(a)?, at(b)?, at(c)?]))
    }
}
