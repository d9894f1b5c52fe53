//! `KHR_draco_mesh_compression`, decoded by the `draco-core` crate.

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use gltf::json::mesh::Primitive;
use serde_json::Value;

use super::decoded::{Budget, too_large};
use super::extensions::DRACO;
use crate::read::error::{check_counts, one_line};
use crate::read::{Error, MAX_TRIANGLES, MAX_VERTICES};

pub(super) fn extension(primitive: &Primitive) -> Option<&Value> {
    primitive.extensions.as_ref()?.others.get(DRACO)
}

/// A decoded mesh, laid out as buffer views are. Its counts may differ from those of the accessors
/// that describe it, since encoders split vertices and drop triangles that have no area.
pub(super) struct Mesh {
    /// Little-endian `u32`s.
    pub indices: Vec<[u8; 4]>,
    attributes: Vec<Attribute>,
}

pub(super) struct Attribute {
    id: u32,
    /// Little-endian `f32`s, `width` for each vertex.
    pub values: Vec<[u8; 4]>,
    pub width: usize,
    /// Whether the values were integers, and so may stand for fractions.
    pub is_integral: bool,
}

impl Mesh {
    pub(super) fn decode(bytes: &[u8], budget: &Budget) -> Result<Self, Error> {
        let limits = DecodeLimits::default()
            .with_max_faces(MAX_TRIANGLES as u64)
            .with_max_points(MAX_VERTICES as u64)
            .with_max_decoded_bytes(budget.left());
        let mut mesh = draco_core::Mesh::new();
        let decoded = MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
        decoded.map_err(|error| match error.kind() {
            draco_core::ErrorKind::LimitExceeded => too_large(),
            _ => Error::damaged(format!("its Draco data is not valid ({})", one_line(error))),
        })?;
        let points = mesh.num_points();
        check_counts(points as u64, mesh.num_faces() as u64)?;

        let sources = || (0..mesh.num_attributes()).map(|index| mesh.attribute(index));
        let widths: u64 = sources().map(|source| u64::from(source.num_components())).sum();
        budget.spend(4 * (3 * mesh.num_faces() as u64 + widths * points as u64))?;
        let attributes = sources().map(|source| {
            let width = source.num_components().into();
            Attribute {
                id: source.unique_id(),
                values: source.read_f32s(points, width).into_iter().map(f32::to_le_bytes).collect(),
                width,
                is_integral: source.data_type().is_integral(),
            }
        });
        let indices = mesh.faces().as_flattened().iter().map(|point| point.0.to_le_bytes());
        Ok(Self { indices: indices.collect(), attributes: attributes.collect() })
    }

    pub(super) fn attribute(&self, id: u64, least_width: usize) -> Result<&Attribute, Error> {
        let fits = |found: &&Attribute| u64::from(found.id) == id && found.width >= least_width;
        self.attributes.iter().find(fits).ok_or_else(|| {
            Error::damaged(format!("its Draco data has no attribute {id} of {least_width} numbers"))
        })
    }
}
