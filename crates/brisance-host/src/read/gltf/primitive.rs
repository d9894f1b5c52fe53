//! Adding glTF primitives, posed, to one surface.

use std::collections::HashMap;

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::{Invalid, Valid};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::transform::Transform;
use super::{Document, entry, unsupported_extension};
use crate::model::{Point, Surface, narrow};
use crate::read::faces::{not_finite, out_of_range};
use crate::read::frame::Frame;
use crate::read::reading::Reading;
use crate::read::{Error, colour, mtl};

const DRACO: &str = "KHR_draco_mesh_compression";
/// How many morph targets are looked at, which bounds the work for one vertex.
const MAX_TARGETS: usize = 256;

/// How a mesh stands in the scene.
pub(super) struct Pose<'a> {
    pub transform: Transform,
    pub morph_weights: &'a [f32],
    /// For a skinned mesh, where each joint takes a vertex. It replaces `transform`.
    pub joint: Option<&'a dyn Fn(usize) -> Result<Transform, Error>>,
}

/// How many triangles a primitive claims.
pub(super) fn triangle_count(document: &Document, primitive: &Primitive) -> Result<u64, Error> {
    let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
        return Ok(0);
    };
    let corners = primitive.indices.unwrap_or(positions).value();
    let corners = entry(&document.accessors, corners, "accessor")?.count.0;
    match primitive.mode {
        Valid(Mode::Triangles) => Ok(corners / 3),
        Valid(Mode::TriangleStrip | Mode::TriangleFan) => Ok(corners.saturating_sub(2)),
        Valid(_) => Ok(0),
        Invalid => Err(Error::damaged("a primitive has an unknown mode")),
    }
}

pub(super) struct Builder<'a> {
    document: &'a Document,
    buffers: &'a Buffers<'a>,
    frame: Frame,
    surface: Surface,
    /// The file's index of each material in use, or `None` for its default one.
    materials: Vec<Option<usize>>,
    material_ids: HashMap<Option<usize>, u32>,
    /// For each vertex of the current primitive, one more than its index in the surface, or zero.
    places: Vec<u32>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(document: &'a Document, buffers: &'a Buffers<'a>, frame: Frame) -> Self {
        let (surface, materials, material_ids, places) = Default::default();
        Self { document, buffers, frame, surface, materials, material_ids, places }
    }

    pub(super) fn triangle_count(&self) -> usize {
        self.surface.triangles.len()
    }

    fn open(&self, index: usize, width: usize) -> Result<Accessor<'a>, Error> {
        Accessor::open(self.document, self.buffers, index, width)
    }

    fn attribute(
        &self,
        primitive: &Primitive,
        semantic: Semantic,
        width: usize,
    ) -> Result<Option<Accessor<'a>>, Error> {
        let index = primitive.attributes.get(&Valid(semantic));
        index.map(|index| self.open(index.value(), width)).transpose()
    }

    pub(super) fn add(
        &mut self,
        primitive: &Primitive,
        pose: &Pose,
        reading: &mut Reading,
    ) -> Result<(), Error> {
        let Some(positions) = self.attribute(primitive, Semantic::Positions, 3)? else {
            return Ok(());
        };
        let indices = primitive.indices.map(|index| self.open(index.value(), 1)).transpose()?;
        // With all but one vertex at the origin, no triangle has an area.
        let corners = indices.as_ref().unwrap_or(&positions);
        if positions.stored() == 0 || corners.stored() * 4 < corners.count {
            let compressed =
                primitive.extensions.as_ref().is_some_and(|e| e.others.contains_key(DRACO));
            return Err(match compressed {
                true => unsupported_extension(DRACO),
                false => Error::damaged("a primitive claims vertices for which it has no data"),
            });
        }
        let first_triangle = self.surface.triangles.len();
        let used = self.add_triangles(primitive, positions.count, indices.as_ref())?;
        let handedness = self.add_vertices(primitive, pose, &positions, &used)?;
        if handedness < 0.0 {
            self.surface.triangles[first_triangle..].iter_mut().for_each(|t| t.swap(1, 2));
        }
        self.add_paint(primitive, &used, reading)?;

        let material = primitive.material.map(|index| index.value());
        let id = *self.material_ids.entry(material).or_insert_with(|| {
            self.materials.push(material);
            self.materials.len() as u32 - 1
        });
        self.surface.material_ids.resize(self.surface.triangles.len(), id);
        mtl::check_material_count(self.materials.len())
    }

    /// Returns the vertices that the triangles use, in the order that they must be added.
    fn add_triangles(
        &mut self,
        primitive: &Primitive,
        vertex_count: usize,
        indices: Option<&Accessor>,
    ) -> Result<Vec<u32>, Error> {
        if self.places.len() < vertex_count {
            self.places = vec![0; vertex_count.max(2 * self.places.len())];
        }
        let mut used = Vec::new();
        for k in 0..triangle_count(self.document, primitive)? as usize {
            let corners = match primitive.mode {
                Valid(Mode::TriangleStrip) => [k, k + 1 + k % 2, k + 2 - k % 2],
                Valid(Mode::TriangleFan) => [k + 1, k + 2, 0],
                _ => [3 * k, 3 * k + 1, 3 * k + 2],
            };
            let [a, b, c] =
                corners.map(|at| indices.map_or(at, |list| list.get::<1>(at)[0] as usize));
            if a.max(b).max(c) >= vertex_count {
                return Err(out_of_range("vertex", a.max(b).max(c), vertex_count));
            }
            // Strips repeat vertices to turn corners.
            if a != b && b != c && c != a {
                self.surface.triangles.push([a, b, c].map(|vertex| {
                    if self.places[vertex] == 0 {
                        used.push(vertex as u32);
                        self.places[vertex] = (self.surface.positions.len() + used.len()) as u32;
                    }
                    self.places[vertex] - 1
                }));
            }
        }
        used.iter().for_each(|&vertex| self.places[vertex as usize] = 0);
        Ok(used)
    }

    /// Adds positions, normals and tangents. Returns -1 if the pose mirrors them, and 1 if not.
    fn add_vertices(
        &mut self,
        primitive: &Primitive,
        pose: &Pose,
        positions: &Accessor,
        used: &[u32],
    ) -> Result<f64, Error> {
        let normals = self.attribute(primitive, Semantic::Normals, 3)?;
        let tangents = self.attribute(primitive, Semantic::Tangents, 3)?;
        let (mut position_shifts, mut normal_shifts) = (Vec::new(), Vec::new());
        let targets = primitive.targets.iter().flatten().zip(pose.morph_weights).take(MAX_TARGETS);
        for (target, &weight) in targets.filter(|&(_, &weight)| weight != 0.0) {
            for (index, shifts) in
                [(target.positions, &mut position_shifts), (target.normals, &mut normal_shifts)]
            {
                if let Some(index) = index {
                    shifts.push((self.open(index.value(), 3)?, f64::from(weight)));
                }
            }
        }
        let mut influences = Vec::new();
        for set in 0..if pose.joint.is_some() { 4 } else { 0 } {
            let joints = self.attribute(primitive, Semantic::Joints(set), 4)?;
            let weights = self.attribute(primitive, Semantic::Weights(set), 4)?;
            influences.extend(joints.zip(weights.map(Accessor::normalised)));
        }

        let surface = &mut self.surface;
        let mut handedness = 1.0;
        for vertex in used.iter().map(|&vertex| vertex as usize) {
            let morphed = |base: &Accessor, shifts: &[(Accessor, f64)]| {
                let shifts =
                    shifts.iter().map(|(by, weight)| Point::from(by.get(vertex)) * *weight);
                shifts.fold(Point::from(base.get(vertex)), |sum, shift| sum + shift)
            };
            let transform = skinned(pose, &influences, vertex)?;
            handedness = transform.handedness();
            let position = transform.point(morphed(positions, &position_shifts));
            // Adding zero leaves no negative one.
            let position = self.frame.position(position.into()).map(|value| value + 0.0);
            if !position.iter().all(|value| value.is_finite()) {
                return Err(not_finite(position));
            }
            let unit = |vector: Point| narrow(vector.normalized().unwrap_or_default());
            if let Some(normals) = &normals {
                surface.normals.resize(surface.positions.len(), [0.0; 3]);
                surface.normals.push(unit(transform.normal(morphed(normals, &normal_shifts))));
            }
            if let Some(tangents) = &tangents {
                let [x, y, z, side] = tangents.get(vertex);
                let [x, y, z] = unit(transform.direction(Point::new(x, y, z)));
                surface.tangents.resize(surface.positions.len(), [0.0; 4]);
                surface.tangents.push([x, y, z, (side * handedness) as f32]);
            }
            surface.positions.push(position);
        }
        Ok(handedness)
    }

    /// Adds UVs and colours for the vertices that were added last.
    fn add_paint(
        &mut self,
        primitive: &Primitive,
        used: &[u32],
        reading: &mut Reading,
    ) -> Result<(), Error> {
        fn extend<const N: usize>(list: &mut Vec<[f32; N]>, from: &Accessor, used: &[u32]) {
            list.extend(used.iter().map(|&vertex| from.get(vertex as usize).map(|x| x as f32)));
        }
        let first = self.surface.positions.len() - used.len();
        for set in 0..Surface::MAX_UV_SETS {
            if let Some(uvs) = self.attribute(primitive, Semantic::TexCoords(set as u32), 2)? {
                let sets = &mut self.surface.uvs;
                sets.resize(sets.len().max(set + 1), Vec::new());
                sets[set].resize(first, [0.0; 2]);
                extend(&mut sets[set], &uvs, used);
            }
        }
        if let Some(colours) = self.attribute(primitive, Semantic::Colors(0), 3)? {
            self.surface.colours.resize(first, colour::UNSET);
            extend(&mut self.surface.colours, &colours.normalised(), used);
        }
        let has = |semantic| primitive.attributes.contains_key(&Valid(semantic));
        if has(Semantic::TexCoords(Surface::MAX_UV_SETS as u32)) {
            reading.warn(format!("only the first {} UV sets are kept", Surface::MAX_UV_SETS));
        }
        if has(Semantic::Colors(1)) {
            reading.warn("only the first set of vertex colours is kept");
        }
        Ok(())
    }

    /// The surface, and the file's index of each material that its ids stand for.
    pub(super) fn finish(mut self) -> (Surface, Vec<Option<usize>>) {
        fn pad<T: Clone>(list: &mut Vec<T>, length: usize, missing: T) {
            list.resize(if list.is_empty() { 0 } else { length }, missing);
        }
        let length = self.surface.positions.len();
        pad(&mut self.surface.normals, length, [0.0; 3]);
        pad(&mut self.surface.tangents, length, [0.0; 4]);
        pad(&mut self.surface.colours, length, colour::UNSET);
        self.surface.uvs.iter_mut().for_each(|set| set.resize(length, [0.0; 2]));
        (self.surface, self.materials)
    }
}

/// The transform of one vertex: the blend of its joints' if it has any, or else the node's.
fn skinned(
    pose: &Pose,
    influences: &[(Accessor, Accessor)],
    vertex: usize,
) -> Result<Transform, Error> {
    let Some(joint) = pose.joint else { return Ok(pose.transform) };
    let (mut blend, mut total) = (Transform::ZERO, 0.0);
    for (joints, weights) in influences {
        let pairs = joints.get::<4>(vertex).into_iter().zip(weights.get::<4>(vertex));
        for (index, weight) in pairs.filter(|&(_, weight)| weight > 0.0) {
            blend = blend.plus(&joint(index as usize)?, weight);
            total += weight;
        }
    }
    Ok(if total > 0.0 { Transform::ZERO.plus(&blend, 1.0 / total) } else { pose.transform })
}
