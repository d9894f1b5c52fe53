//! The one mesh that crosses the boundary, in either direction.

use brisance::Mesh;

use crate::{Reply, Request, Result};

/// The arrays of JavaScript's `Mesh`. Those that it lacks are empty.
#[derive(Default)]
#[allow(missing_docs, reason = "they are those of `brisance::Mesh`")]
pub struct Arrays {
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub tangents: Vec<[f32; 4]>,
    pub colours: Vec<[f32; 4]>,
    pub uvs: Vec<Vec<[f32; 2]>>,
    pub materials: Vec<u32>,
}

impl Arrays {
    /// Without indices, each three vertices are a triangle.
    pub fn take(request: &mut Request<'_>) -> Result<Self> {
        let positions = request.need("positions", Request::floats)?;
        let triangles = match request.words("indices")? {
            Some(triangles) => triangles,
            None if positions.len().is_multiple_of(3) => {
                (0..positions.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect()
            }
            None => Err("invalid positions: expected three for each triangle, or indices")?,
        };
        Ok(Self {
            positions,
            triangles,
            normals: request.floats("normals")?.unwrap_or_default(),
            tangents: request.floats("tangents")?.unwrap_or_default(),
            colours: request.floats("colours")?.unwrap_or_default(),
            uvs: request.all("uvs", Request::floats)?,
            materials: request.words::<1>("materials")?.unwrap_or_default().into_flattened(),
        })
    }

    /// The view of them that is prepared.
    pub fn mesh(&self) -> Mesh<'_> {
        let mesh = Mesh::new(&self.positions, &self.triangles)
            .normals(&self.normals)
            .tangents(&self.tangents)
            .colours(&self.colours)
            .materials(&self.materials);
        self.uvs.iter().fold(mesh, |mesh, set| mesh.uvs(set))
    }

    /// Writes their fields.
    pub fn put(&self, reply: &mut Reply) {
        reply.floats("positions", self.positions.as_flattened());
        reply.words("indices", self.triangles.as_flattened());
        let optional = [
            ("normals", self.normals.as_flattened()),
            ("tangents", self.tangents.as_flattened()),
            ("colours", self.colours.as_flattened()),
        ];
        for (name, values) in optional.into_iter().filter(|(_, values)| !values.is_empty()) {
            reply.floats(name, values);
        }
        reply.list("uvs", |sets| {
            self.uvs.iter().for_each(|set| sets.floats("", set.as_flattened()))
        });
        if !self.materials.is_empty() {
            reply.words("materials", &self.materials);
        }
    }
}
