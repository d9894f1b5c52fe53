//! Meshes to draw, from triangles that each come with their own vertices.

use brisance::body::Attribute;
use brisance::{Mesh, Vertex};
use brisance_web::mesh::Arrays;
use brisance_web::{Reply, Request, Result};

use crate::body::{LiveBody, group_of};

/// A corner shares the last vertex at its place if they are equal. That finds nearly all that can
/// be shared, since the triangles of a face come together.
pub struct Drawing {
    pub arrays: Arrays,
    has_tangents: bool,
    has_colours: bool,
    latest: Vec<Option<(u32, Vertex)>>,
}

impl Drawing {
    pub fn new(has_tangents: bool, has_colours: bool, uv_sets: usize) -> Self {
        let arrays = Arrays { uvs: vec![Vec::new(); uv_sets.max(1)], ..Arrays::default() };
        Self { arrays, has_tangents, has_colours, latest: Vec::new() }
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

/// What shows of a group, with the fragment of each vertex.
pub fn surface(live: &mut LiveBody, mut request: Request<'_>, reply: &mut Reply) -> Result<()> {
    let body = live.body()?;
    let layout = body.asset().layout();
    let has = |attribute| layout.offset(attribute).is_some();
    let uv_sets = layout.uv_sets() as usize;
    let mut drawing = Drawing::new(has(Attribute::Tangent), has(Attribute::Colour), uv_sets);
    let mut owners = Vec::new();
    let view = body.view();
    for fragment in group_of(&body, &mut request)?.fragments().filter_map(|at| view.fragment(at)) {
        let mesh = fragment.mesh();
        drawing.latest.clear();
        for index in view.visible_triangles(fragment.index()) {
            if let Some((places, vertices)) =
                mesh.triangle(index).zip(fragment.triangle_vertices(index))
            {
                drawing.add(places, &vertices, mesh.material(index));
            }
        }
        owners.resize(drawing.arrays.positions.len(), fragment.index());
    }
    drawing.arrays.put(reply);
    reply.words("fragments", &owners);
    Ok(())
}
