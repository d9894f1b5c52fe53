//! Adding glTF primitives, posed, to one surface.

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::{Invalid, Valid};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::{Document, entry};
use crate::model::{Point, Surface};
use crate::read::Error;
use crate::read::assembly::{Assembly, Vertex};
use crate::read::error::check_counts;
use crate::read::faces::out_of_range;
use crate::read::frame::Frame;
use crate::read::transform::Transform;

/// How many morph targets are looked at, which bounds the work for one vertex.
pub(super) const MAX_TARGETS: usize = 256;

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
    /// Its materials are the file's indices.
    pub assembly: Assembly<usize>,
    /// Counting those with no area. Compressed data may hold more than its accessors claim.
    triangles_seen: u64,
    /// For each vertex of the current primitive, one more than its index in the surface, or zero.
    places: Vec<u32>,
}

/// What a primitive's vertices are made from.
struct Attributes<'a> {
    positions: Morphed<'a>,
    normals: Option<Morphed<'a>>,
    tangents: Option<Morphed<'a>>,
    uvs: Vec<Option<Accessor<'a>>>,
    colours: Option<Accessor<'a>>,
    /// Joints, and their weights.
    influences: Vec<(Accessor<'a>, Accessor<'a>)>,
}

/// An attribute, and the morph targets that shift it, with their weights.
struct Morphed<'a> {
    base: Accessor<'a>,
    shifts: Vec<(Accessor<'a>, f64)>,
}

impl Morphed<'_> {
    fn get(&self, vertex: usize) -> Point {
        let shifts = self.shifts.iter().map(|(by, weight)| Point::from(by.get(vertex)) * *weight);
        shifts.fold(Point::from(self.base.get(vertex)), |sum, shift| sum + shift)
    }
}

impl Attributes<'_> {
    fn vertex(&self, index: usize) -> Vertex {
        let side = |tangents: &Morphed| tangents.base.get::<4>(index)[3];
        let uv = |set: usize| Some(self.uvs[set].as_ref()?.get(index).map(|x| x as f32));
        Vertex {
            position: self.positions.get(index),
            normal: self.normals.as_ref().map(|normals| normals.get(index)),
            tangent: self.tangents.as_ref().map(|tangents| (tangents.get(index), side(tangents))),
            uvs: std::array::from_fn(uv),
            colour: self.colours.as_ref().map(|colours| colours.get(index).map(|x| x as f32)),
        }
    }
}

impl<'a> Builder<'a> {
    pub(super) fn new(document: &'a Document, buffers: &'a Buffers<'a>, frame: Frame) -> Self {
        let assembly = Assembly::new(frame);
        Self { document, buffers, assembly, triangles_seen: 0, places: Vec::new() }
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
        let Some(index) = primitive.attributes.get(&Valid(semantic.clone())) else {
            return Ok(None);
        };
        #[cfg(feature = "draco")]
        if let Some((mesh, ids)) = self.buffers.draco(primitive)?
            && let Some(id) = ids[semantic.to_string()].as_u64()
        {
            let described = entry(&self.document.accessors, index.value(), "accessor")?;
            return Accessor::of_draco(mesh.attribute(id, width)?, described).map(Some);
        }
        self.open(index.value(), width).map(Some)
    }

    fn attributes(
        &self,
        primitive: &Primitive,
        pose: &Pose,
    ) -> Result<Option<Attributes<'a>>, Error> {
        let morphed = |semantic: Semantic| {
            let Some(base) = self.attribute(primitive, semantic.clone(), 3)? else {
                return Ok(None);
            };
            let targets = primitive.targets.iter().flatten().zip(pose.morph_weights);
            let mut shifts = Vec::new();
            for (target, &weight) in targets.take(MAX_TARGETS).filter(|&(_, &weight)| weight != 0.0)
            {
                let index = match semantic {
                    Semantic::Positions => target.positions,
                    Semantic::Normals => target.normals,
                    _ => target.tangents,
                };
                if let Some(index) = index {
                    shifts.push((self.open(index.value(), 3)?, f64::from(weight)));
                }
            }
            Ok(Some(Morphed { base, shifts }))
        };
        let Some(positions) = morphed(Semantic::Positions)? else { return Ok(None) };
        let mut influences = Vec::new();
        for set in 0..if pose.joint.is_some() { 4 } else { 0 } {
            let joints = self.attribute(primitive, Semantic::Joints(set), 4)?;
            let weights = self.attribute(primitive, Semantic::Weights(set), 4)?;
            influences.extend(joints.zip(weights.map(Accessor::normalised)));
        }
        let uvs = |set| self.attribute(primitive, Semantic::TexCoords(set), 2);
        Ok(Some(Attributes {
            positions,
            normals: morphed(Semantic::Normals)?,
            tangents: morphed(Semantic::Tangents)?,
            uvs: (0..Surface::MAX_UV_SETS as u32).map(uvs).collect::<Result<_, _>>()?,
            colours: self.attribute(primitive, Semantic::Colors(0), 3)?.map(Accessor::normalised),
            influences,
        }))
    }

    /// The indices if there are any, how they make triangles, and how many.
    fn topology(&self, primitive: &Primitive) -> Result<(Option<Accessor<'a>>, Mode, u64), Error> {
        #[cfg(feature = "draco")]
        if let Some((mesh, _)) = self.buffers.draco(primitive)? {
            // Draco holds triangles, even where the primitive was a strip.
            let indices = Accessor::of_indices(&mesh.indices);
            let count = indices.count as u64 / 3;
            return Ok((Some(indices), Mode::Triangles, count));
        }
        let indices = primitive.indices.map(|index| self.open(index.value(), 1)).transpose()?;
        let mode = if let Valid(mode) = primitive.mode { mode } else { Mode::Triangles };
        Ok((indices, mode, triangle_count(self.document, primitive)?))
    }

    pub(super) fn add(&mut self, primitive: &Primitive, pose: &Pose) -> Result<(), Error> {
        let Some(attributes) = self.attributes(primitive, pose)? else { return Ok(()) };
        let positions = &attributes.positions.base;
        let (indices, mode, count) = self.topology(primitive)?;
        self.triangles_seen += count;
        check_counts(0, self.triangles_seen)?;
        // With all but one vertex at the origin, no triangle has an area.
        let corners = indices.as_ref().unwrap_or(positions);
        if positions.stored() == 0 || corners.stored() * 4 < corners.count {
            return Err(Error::damaged("a primitive claims vertices for which it has no data"));
        }
        if self.places.len() < positions.count {
            self.places = vec![0; positions.count.max(2 * self.places.len())];
        }
        let material = self.assembly.material_id(primitive.material.map(|index| index.value()))?;
        let mut used = Vec::new();
        let mut is_mirrored = false;
        for k in 0..count as usize {
            let corners = match mode {
                Mode::TriangleStrip => [k, k + 1 + k % 2, k + 2 - k % 2],
                Mode::TriangleFan => [k + 1, k + 2, 0],
                _ => [3 * k, 3 * k + 1, 3 * k + 2],
            };
            let [a, b, c] =
                corners.map(|at| indices.as_ref().map_or(at, |list| list.get::<1>(at)[0] as usize));
            if a.max(b).max(c) >= positions.count {
                return Err(out_of_range("vertex", a.max(b).max(c), positions.count));
            }
            // Strips repeat vertices to turn corners.
            if a == b || b == c || c == a {
                continue;
            }
            for vertex in [a, b, c] {
                if self.places[vertex] == 0 {
                    let transform = skinned(pose, &attributes.influences, vertex)?;
                    // One vertex speaks for all, so that the faces agree.
                    is_mirrored |= used.is_empty() && transform.handedness() < 0.0;
                    let index = self.assembly.add_vertex(&attributes.vertex(vertex), &transform)?;
                    self.places[vertex] = index + 1;
                    used.push(vertex as u32);
                }
            }
            let triangle = [a, b, c].map(|vertex| self.places[vertex] - 1);
            self.assembly.add_triangle(triangle, material, is_mirrored);
        }
        used.iter().for_each(|&vertex| self.places[vertex as usize] = 0);
        Ok(())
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
