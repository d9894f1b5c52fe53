//! Meshes to draw, from triangles that each come with their own vertices.

use brisance::{Mesh, Vertex};

use crate::mesh::Arrays;

/// A corner shares the last vertex at its place if they are equal. That finds nearly all that can
/// be shared, since the triangles of a face come together.
pub struct Drawing {
    /// The mesh so far.
    pub arrays: Arrays,
    has_tangents: bool,
    has_colours: bool,
    latest: Vec<Option<(u32, Vertex)>>,
}

impl Drawing {
    /// It always has normals and a UV set.
    pub fn new(has_tangents: bool, has_colours: bool, uv_sets: usize) -> Self {
        let arrays = Arrays { uvs: vec![Vec::new(); uv_sets.max(1)], ..Arrays::default() };
        Self { arrays, has_tangents, has_colours, latest: Vec::new() }
    }

    /// What follows shares no vertex with what has been added.
    pub fn start_fragment(&mut self) {
        self.latest.clear();
    }

    /// `places` are the triangle's indices in its own fragment.
    pub fn add(&mut self, places: [u32; 3], vertices: &[Vertex; 3], material: Option<u32>) {
        let triangle = [0, 1, 2].map(|k| self.vertex(places[k] as usize, &vertices[k]));
        self.arrays.triangles.push(triangle);
        self.arrays.materials.push(material.unwrap_or(Mesh::INTERIOR));
    }

    fn vertex(&mut self, place: usize, vertex: &Vertex) -> u32 {
        if self.latest.len() <= place {
            self.latest.resize(place + 1, None);
        }
        if let Some((index, known)) = &self.latest[place]
            && known == vertex
        {
            return *index;
        }
        let arrays = &mut self.arrays;
        let index = arrays.positions.len() as u32;
        self.latest[place] = Some((index, *vertex));
        arrays.positions.push(vertex.position());
        arrays.normals.push(vertex.normal());
        if self.has_tangents {
            arrays.tangents.push(vertex.tangent());
        }
        if self.has_colours {
            arrays.colours.push(vertex.colour());
        }
        for (set, uvs) in arrays.uvs.iter_mut().enumerate() {
            uvs.push(vertex.uv(set));
        }
        index
    }
}
