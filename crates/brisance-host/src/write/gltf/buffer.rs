//! glTF's one buffer, with its views and accessors.

use std::io::{self, Write};

use brisance::math::{Aabb, Vec3};
use serde::Serialize;
use serde_json::{Value, json};

use super::file::{Part, padding};
use super::list::List;
use crate::write::spool::{Spool, Stores};

const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// Vectors of so many floats.
    Vertices(usize),
    Indices,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Accessor {
    buffer_view: usize,
    byte_offset: u64,
    component_type: u32,
    count: usize,
    r#type: &'static str,
    /// Widened, so that they read back as the very numbers in the buffer.
    #[serde(skip_serializing_if = "Option::is_none")]
    min: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<[f64; 3]>,
}

fn joined<const N: usize>(values: impl Iterator<Item = [u8; N]>) -> Vec<u8> {
    values.collect::<Vec<_>>().into_flattened()
}

/// All accessors of a kind share a view, since loaders make a GPU buffer of each. The views of
/// images come after those.
pub(super) struct Buffer<'a> {
    stores: Stores<'a>,
    views: Vec<(Use, Spool)>,
    images: Vec<&'a [u8]>,
    accessors: List,
}

impl<'a> Buffer<'a> {
    pub(super) fn new(stores: Stores<'a>) -> Self {
        Self { stores, views: Vec::new(), images: Vec::new(), accessors: List::new(stores) }
    }

    /// Returns the accessor's index, as the two below do.
    pub(super) fn floats<const N: usize>(
        &mut self,
        values: impl Iterator<Item = [f32; N]>,
    ) -> io::Result<usize> {
        let accessor = self.vectors(values)?;
        self.accessors.push(accessor)
    }

    pub(super) fn positions(&mut self, points: impl Iterator<Item = Vec3>) -> io::Result<usize> {
        let points: Vec<_> = points.collect();
        let mut accessor = self.vectors(points.iter().map(|point| point.to_array()))?;
        if let Some(Aabb { min, max }) = Aabb::around(points) {
            accessor.min = Some(min.cast().into());
            accessor.max = Some(max.cast().into());
        }
        self.accessors.push(accessor)
    }

    pub(super) fn indices(&mut self, indices: &[u32], vertices: usize) -> io::Result<usize> {
        // The largest value of the type would restart a strip.
        let (kind, values) = match vertices < 0xffff {
            true => (UNSIGNED_SHORT, joined(indices.iter().map(|&it| (it as u16).to_le_bytes()))),
            false => (UNSIGNED_INT, joined(indices.iter().map(|it| it.to_le_bytes()))),
        };
        let (accessor, bytes) = self.begin(Use::Indices, kind, "SCALAR");
        bytes.write_all(&values)?;
        bytes.write_all(padding(bytes.len(), &[0; 3]))?;
        self.accessors.push(Accessor { count: indices.len(), ..accessor })
    }

    /// Returns the view's index. No accessor may follow.
    pub(super) fn image(&mut self, bytes: &'a [u8]) -> usize {
        self.images.push(bytes);
        self.views.len() + self.images.len() - 1
    }

    fn vectors<const N: usize>(
        &mut self,
        values: impl Iterator<Item = [f32; N]>,
    ) -> io::Result<Accessor> {
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
        let (accessor, bytes) = self.begin(Use::Vertices(N), FLOAT, kind);
        let values: Vec<_> = values.map(|value| value.map(f32::to_le_bytes)).collect();
        bytes.write_all(values.as_flattened().as_flattened())?;
        Ok(Accessor { count: values.len(), ..accessor })
    }

    /// An empty accessor at the end of its view, and that view's bytes.
    fn begin(
        &mut self,
        wanted: Use,
        component_type: u32,
        kind: &'static str,
    ) -> (Accessor, &mut Spool) {
        let view = self.views.iter().position(|(found, _)| *found == wanted).unwrap_or_else(|| {
            self.views.push((wanted, Spool::new(self.stores)));
            self.views.len() - 1
        });
        let bytes = &mut self.views[view].1;
        let accessor = Accessor {
            buffer_view: view,
            byte_offset: bytes.len(),
            component_type,
            count: 0,
            r#type: kind,
            min: None,
            max: None,
        };
        (accessor, bytes)
    }

    pub(super) fn views(&self) -> Value {
        let of_meshes = self.views.iter().map(|(purpose, bytes)| match purpose {
            Use::Vertices(n) => (bytes.len(), json!({"target": ARRAY_BUFFER, "byteStride": 4 * n})),
            Use::Indices => (bytes.len(), json!({"target": ELEMENT_ARRAY_BUFFER})),
        });
        let of_images = self.images.iter().map(|bytes| (bytes.len() as u64, json!({})));
        let mut offset = 0;
        Value::from_iter(of_meshes.chain(of_images).map(|(length, mut view)| {
            view["buffer"] = 0.into();
            view["byteOffset"] = offset.into();
            view["byteLength"] = length.into();
            offset += length.next_multiple_of(4);
            view
        }))
    }

    /// The bytes of the meshes and of their accessors so far.
    pub(super) fn spooled(&self) -> u64 {
        self.views.iter().map(|(_, bytes)| bytes.len()).sum::<u64>() + self.accessors.text.len()
    }

    /// The accessors, and the buffer's bytes.
    pub(super) fn finish(self) -> (List, Vec<Part<'a>>) {
        let meshes = self.views.into_iter().map(|(_, bytes)| Part::Spooled(bytes));
        let padded = |bytes: &'a [u8]| [bytes, padding(bytes.len() as u64, &[0; 3])];
        let images = self.images.into_iter().flat_map(padded).map(Part::from);
        (self.accessors, meshes.chain(images).collect())
    }
}
