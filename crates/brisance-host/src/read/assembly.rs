//! Putting the meshes of a scene, each where it stands, into one surface.

use std::collections::HashMap;
use std::hash::Hash;

use super::faces::not_finite;
use super::frame::Frame;
use super::transform::Transform;
use super::{Error, colour, mtl};
use crate::model::{Point, Surface, narrow};

/// A vertex in its mesh's own space.
#[derive(PartialEq)]
pub(super) struct Vertex {
    pub position: Point,
    pub normal: Option<Point>,
    /// A direction, and the side of the bitangent.
    pub tangent: Option<(Point, f64)>,
    pub uvs: [Option<[f32; 2]>; Surface::MAX_UV_SETS],
    pub colour: Option<[f32; 4]>,
}

/// `M` stands for one of the file's materials. Meshes may differ in their attributes.
pub(super) struct Assembly<M> {
    frame: Frame,
    surface: Surface,
    /// The materials in use. `None` stands for faces that have none.
    materials: Vec<Option<M>>,
    material_ids: HashMap<Option<M>, u32>,
}

impl<M: Copy + Eq + Hash> Assembly<M> {
    pub(super) fn new(frame: Frame) -> Self {
        Self {
            frame,
            surface: Surface::default(),
            materials: Vec::new(),
            material_ids: HashMap::new(),
        }
    }

    pub(super) fn triangle_count(&self) -> usize {
        self.surface.triangles.len()
    }

    /// Returns its index.
    pub(super) fn add_vertex(
        &mut self,
        vertex: &Vertex,
        transform: &Transform,
    ) -> Result<u32, Error> {
        // Adding zero leaves no negative one.
        let position =
            self.frame.position(transform.point(vertex.position).into()).map(|x| x + 0.0);
        if !position.iter().all(|value| value.is_finite()) {
            return Err(not_finite(position));
        }
        let surface = &mut self.surface;
        let index = surface.positions.len();
        surface.positions.push(position);
        let unit = |vector: Point| narrow(vector.normalized().unwrap_or_default());
        if let Some(normal) = vertex.normal {
            put(&mut surface.normals, index, unit(transform.normal(normal)), [0.0; 3]);
        }
        if let Some((tangent, side)) = vertex.tangent {
            let [x, y, z] = unit(transform.direction(tangent));
            let side = (side * transform.handedness()) as f32;
            put(&mut surface.tangents, index, [x, y, z, side], [0.0; 4]);
        }
        for (set, uv) in vertex.uvs.into_iter().enumerate() {
            if let Some(uv) = uv {
                surface.uvs.resize(surface.uvs.len().max(set + 1), Vec::new());
                put(&mut surface.uvs[set], index, uv, [0.0; 2]);
            }
        }
        if let Some(colour) = vertex.colour {
            put(&mut surface.colours, index, colour, colour::UNSET);
        }
        Ok(index as u32)
    }

    /// The id that [`Self::add_triangle`] takes.
    pub(super) fn material_id(&mut self, material: Option<M>) -> Result<u32, Error> {
        let id = *self.material_ids.entry(material).or_insert_with(|| {
            self.materials.push(material);
            self.materials.len() as u32 - 1
        });
        mtl::check_material_count(self.materials.len()).map(|()| id)
    }

    pub(super) fn add_triangle(
        &mut self,
        [a, b, c]: [u32; 3],
        material_id: u32,
        is_mirrored: bool,
    ) {
        self.surface.triangles.push(if is_mirrored { [a, c, b] } else { [a, b, c] });
        self.surface.material_ids.push(material_id);
    }

    /// The surface, and the materials that its ids stand for: none, if no face has one.
    pub(super) fn finish(mut self) -> (Surface, Vec<Option<M>>) {
        fn pad<T: Clone>(list: &mut Vec<T>, length: usize, missing: T) {
            list.resize(if list.is_empty() { 0 } else { length }, missing);
        }
        let length = self.surface.positions.len();
        pad(&mut self.surface.normals, length, [0.0; 3]);
        pad(&mut self.surface.tangents, length, [0.0; 4]);
        pad(&mut self.surface.colours, length, colour::UNSET);
        self.surface.uvs.iter_mut().for_each(|set| set.resize(length, [0.0; 2]));
        if self.materials.iter().all(Option::is_none) {
            self.surface.material_ids = Vec::new();
            self.materials.clear();
        }
        (self.surface, self.materials)
    }
}

/// Gives the vertex at `index` its value, and earlier ones that had none `missing`.
fn put<T: Clone>(list: &mut Vec<T>, index: usize, value: T, missing: T) {
    list.resize(index, missing);
    list.push(value);
}
