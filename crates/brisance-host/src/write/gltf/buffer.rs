//! glTF's one buffer, with its views and accessors.

use std::io::{self, Write};

use brisance::math::{Aabb, Vec3};
use serde_json::{Value, json};

use super::List;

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
    Image,
}

/// All accessors of a kind share a view, since loaders make a GPU buffer of each.
#[derive(Default)]
pub(super) struct Buffer {
    views: Vec<(Use, Vec<u8>)>,
    accessors: List,
}

impl Buffer {
    /// Returns the accessor's index, as the two below do.
    pub(super) fn floats<const N: usize>(
        &mut self,
        values: impl Iterator<Item = [f32; N]>,
    ) -> usize {
        let accessor = self.vectors(values);
        self.accessors.push(accessor)
    }

    pub(super) fn positions(&mut self, points: impl Iterator<Item = Vec3> + Clone) -> usize {
        let mut accessor = self.vectors(points.clone().map(Vec3::to_array));
        if let Some(Aabb { min, max }) = Aabb::around(points) {
            accessor["min"] = json!(min.to_array());
            accessor["max"] = json!(max.to_array());
        }
        self.accessors.push(accessor)
    }

    pub(super) fn indices(&mut self, indices: &[u32], vertices: usize) -> usize {
        let (view, bytes) = self.view(Use::Indices);
        let offset = bytes.len();
        // The largest value of the type would restart a strip.
        let (kind, width) = if vertices < 0xffff { (UNSIGNED_SHORT, 2) } else { (UNSIGNED_INT, 4) };
        indices.iter().for_each(|index| bytes.extend(&index.to_le_bytes()[..width]));
        bytes.resize(padded(bytes), 0);
        self.accessors.push(accessor(view, offset, kind, indices.len(), "SCALAR"))
    }

    /// Returns the view's index.
    pub(super) fn image(&mut self, bytes: &[u8]) -> usize {
        self.views.push((Use::Image, bytes.to_vec()));
        self.views.len() - 1
    }

    fn vectors<const N: usize>(&mut self, values: impl Iterator<Item = [f32; N]>) -> Value {
        let (view, bytes) = self.view(Use::Vertices(N));
        let offset = bytes.len();
        values.for_each(|value| bytes.extend(value.map(f32::to_le_bytes).as_flattened()));
        accessor(view, offset, FLOAT, (bytes.len() - offset) / (4 * N), &format!("VEC{N}"))
    }

    fn view(&mut self, wanted: Use) -> (usize, &mut Vec<u8>) {
        let index =
            self.views.iter().position(|(found, _)| *found == wanted).unwrap_or_else(|| {
                self.views.push((wanted, Vec::new()));
                self.views.len() - 1
            });
        (index, &mut self.views[index].1)
    }

    pub(super) fn accessors(&self) -> &List {
        &self.accessors
    }

    pub(super) fn views(&self) -> Value {
        let mut offset = 0;
        Value::from_iter(self.views.iter().map(|(purpose, bytes)| {
            let mut view = json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()});
            offset += padded(bytes);
            match purpose {
                Use::Vertices(floats) => {
                    view["target"] = ARRAY_BUFFER.into();
                    view["byteStride"] = (4 * floats).into();
                }
                Use::Indices => view["target"] = ELEMENT_ARRAY_BUFFER.into(),
                Use::Image => {}
            }
            view
        }))
    }

    pub(super) fn len(&self) -> usize {
        self.views.iter().map(|(_, bytes)| padded(bytes)).sum()
    }

    /// Frees each view once it is written.
    pub(super) fn write(self, out: &mut dyn Write) -> io::Result<()> {
        self.views.into_iter().try_for_each(|(_, bytes)| {
            out.write_all(&bytes)?;
            out.write_all(&[0; 3][..padded(&bytes) - bytes.len()])
        })
    }
}

fn padded(bytes: &[u8]) -> usize {
    bytes.len().next_multiple_of(4)
}

fn accessor(view: usize, offset: usize, component: u32, count: usize, kind: &str) -> Value {
    json!({
        "bufferView": view,
        "byteOffset": offset,
        "componentType": component,
        "count": count,
        "type": kind,
    })
}
