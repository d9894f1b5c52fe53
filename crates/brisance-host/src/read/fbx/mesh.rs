//! Adding FBX meshes, posed, to one surface.
//!
//! A face's corners share positions, and have their other attributes each to themselves. Corners
//! that agree in all of them become one vertex.

use ufbx::{Mesh, Node, Vec3};

use super::materials::Usage;
use crate::model::polygon::triangulate_ring;
use crate::model::{Point, Surface};
use crate::read::assembly::{Assembly, Vertex};
use crate::read::faces::{check_corner_count, not_finite};
use crate::read::frame::Frame;
use crate::read::reading::Reading;
use crate::read::transform::Transform;
use crate::read::{Error, ErrorKind, colour};

/// How many vertices at one position are tried for reuse, so that the search stays linear.
const SEARCH_DEPTH: usize = 16;
/// Instances and shared shapes let a small file ask for any amount of work.
const MAX_STEPS: usize = 500_000_000;

pub(super) struct Builder {
    pub assembly: Assembly<Usage>,
    steps: usize,
}

/// One mesh where one node shows it.
struct Instance<'a> {
    mesh: &'a Mesh,
    /// With morph targets applied.
    positions: Vec<Vec3>,
    /// The node's transform, for what no skin moves.
    to_world: &'a ufbx::Matrix,
    is_painted: bool,
    /// For each position, the corners that have become vertices, with those vertices.
    made: Vec<Vec<(u32, u32)>>,
}

impl Builder {
    pub(super) fn new(frame: Frame) -> Self {
        Self { assembly: Assembly::new(frame), steps: 0 }
    }

    fn spend(&mut self, steps: usize) -> Result<(), Error> {
        self.steps += steps + 1;
        if self.steps <= MAX_STEPS {
            return Ok(());
        }
        let message = format!(
            "posing its meshes passes the limit of {MAX_STEPS} steps; export only the part to be broken"
        );
        Err(Error::new(ErrorKind::TooLarge, message))
    }

    pub(super) fn add(
        &mut self,
        node: &Node,
        mesh: &Mesh,
        reading: &mut Reading,
    ) -> Result<(), Error> {
        let colours = &mesh.vertex_color.values;
        let weights = mesh.skin_deformers.first().map_or(0, |skin| skin.weights.len());
        self.spend(mesh.num_vertices + mesh.num_indices + colours.len() + weights)?;
        // Exporters write a layer that nobody painted, which glTF would multiply the material by.
        let is_painted = colours.iter().any(|colour| [colour.x, colour.y, colour.z] != [0.0; 3]);
        if !is_painted && !colours.is_empty() {
            reading.note_loss("vertex colours that are all black");
        }
        let positions = self.morphed(mesh)?;
        let made = vec![Vec::new(); positions.len()];
        let mut instance =
            Instance { mesh, positions, to_world: &node.geometry_to_world, is_painted, made };
        // One vertex speaks for all, so that the faces agree.
        let is_mirrored = instance.transform(0).handedness() < 0.0;
        let mut material_ids = vec![None; node.materials.len().max(1)];
        let (mut ring, mut cover) = (Vec::new(), Vec::new());
        for (index, face) in mesh.faces.iter().enumerate().filter(|(_, face)| face.num_indices >= 3)
        {
            let (first, count) = (face.index_begin as usize, face.num_indices as usize);
            check_corner_count(count)?;
            ring.clear();
            for corner in first..first + count {
                ring.push(instance.position(corner)?.1);
            }
            let slot = mesh.face_material.get(index).map_or(0, |&slot| slot as usize);
            let slot = if slot < material_ids.len() { slot } else { 0 };
            let material = match material_ids[slot] {
                Some(id) => id,
                None => {
                    let usage = node.materials.get(slot).map(|material| Usage::of(material, mesh));
                    *material_ids[slot].insert(self.assembly.material_id(usage)?)
                }
            };
            triangulate_ring(&ring, &mut cover);
            for triangle in cover.drain(..) {
                let [a, b, c] = triangle.map(|k| instance.vertex(first + k, &mut self.assembly));
                self.assembly.add_triangle([a?, b?, c?], material, is_mirrored);
            }
        }
        Ok(())
    }

    fn morphed(&mut self, mesh: &Mesh) -> Result<Vec<Vec3>, Error> {
        let mut positions = mesh.vertices.to_vec();
        for channel in mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels) {
            self.spend(channel.keyframes.len())?;
            for key in channel.keyframes.iter().filter(|key| key.effective_weight != 0.0) {
                self.spend(key.shape.num_offsets)?;
                ufbx::add_blend_shape_vertex_offsets(
                    &key.shape,
                    &mut positions,
                    key.effective_weight,
                );
            }
        }
        Ok(positions)
    }
}

impl Instance<'_> {
    /// The index of a corner's position, and that position.
    fn position(&self, corner: usize) -> Result<(usize, Point), Error> {
        let index = self.mesh.vertex_indices[corner] as usize;
        let position = self.positions.get(index).map(point);
        let position = position
            .ok_or_else(|| Error::damaged("a face has a vertex index that is out of range"))?;
        if !position.to_array().iter().all(|value| value.is_finite()) {
            return Err(not_finite(position.cast().into()));
        }
        Ok((index, position))
    }

    fn transform(&self, position: usize) -> Transform {
        let skin = self.mesh.skin_deformers.first().filter(|skin| position < skin.vertices.len());
        let m = skin.map_or(*self.to_world, |skin| {
            ufbx::get_skin_vertex_matrix(skin, position, self.to_world)
        });
        let columns = [
            [m.m00, m.m10, m.m20],
            [m.m01, m.m11, m.m21],
            [m.m02, m.m12, m.m22],
            [m.m03, m.m13, m.m23],
        ];
        Transform(columns.map(Point::from))
    }

    /// The corner's vertex in the surface.
    fn vertex(&mut self, corner: usize, assembly: &mut Assembly<Usage>) -> Result<u32, Error> {
        let (index, position) = self.position(corner)?;
        let attributes = |corner| attributes(self.mesh, corner, position);
        let own = attributes(corner);
        let mut recent = self.made[index].iter().rev().take(SEARCH_DEPTH);
        if let Some(&(_, vertex)) = recent
            .find(|&&(other, _)| other as usize == corner || attributes(other as usize) == own)
        {
            return Ok(vertex);
        }
        let colour = own.colour.filter(|_| self.is_painted).map(|srgb| colour::linear(srgb, 1.0));
        let vertex = assembly.add_vertex(&Vertex { colour, ..own }, &self.transform(index))?;
        self.made[index].push((corner as u32, vertex));
        Ok(vertex)
    }
}

/// What a corner has, with its colour still in sRGB.
fn attributes(mesh: &Mesh, corner: usize, position: Point) -> Vertex {
    let direction = |list: &ufbx::VertexVec3| at(&list.values, &list.indices, corner).map(point);
    let normal = direction(&mesh.vertex_normal);
    let tangent =
        direction(&mesh.vertex_tangent).zip(normal).zip(direction(&mesh.vertex_bitangent));
    let uvs: [_; Surface::MAX_UV_SETS] = std::array::from_fn(|set| {
        let list = &mesh.uv_sets.get(set)?.vertex_uv;
        at(&list.values, &list.indices, corner).map(|uv| [uv.x as f32, (1.0 - uv.y) as f32])
    });
    let colour = at(&mesh.vertex_color.values, &mesh.vertex_color.indices, corner);
    Vertex {
        position,
        normal,
        tangent: tangent.map(|((tangent, normal), bitangent)| {
            (tangent, if normal.cross(tangent).dot(bitangent) < 0.0 { -1.0 } else { 1.0 })
        }),
        uvs,
        colour: colour.map(|colour| [colour.x, colour.y, colour.z, colour.w].map(|x| x as f32)),
    }
}

/// A corner's value in an attribute, which the mesh or that corner may lack.
fn at<'a, T>(values: &'a [T], indices: &[u32], corner: usize) -> Option<&'a T> {
    values.get(*indices.get(corner)? as usize)
}

fn point(vector: &Vec3) -> Point {
    Point::new(vector.x, vector.y, vector.z)
}
