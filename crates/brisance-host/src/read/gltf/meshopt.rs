//! `KHR_meshopt_compression` and `EXT_meshopt_compression`, which is a subset of it.
//!
//! The decoder is `optimesh`, a port of meshoptimizer to safe Rust. The original's filters use the
//! processor's estimate of a square root, so its normals differ between machines.

use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;
use serde_json::Value;

use super::decoded::{Budget, too_large};
use super::extensions::MESHOPT;
use crate::read::Error;
use crate::read::error::one_line;

pub(super) fn extension(view: &gltf::json::buffer::View) -> Option<&Value> {
    let extensions = &view.extensions.as_ref()?.others;
    MESHOPT.iter().find_map(|&name| extensions.get(name))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Stream {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: u16,
    count: u32,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::damaged(format!("its meshopt data is not valid ({})", one_line(cause)))
}

impl Stream {
    pub(super) fn parse(extension: &Value) -> Result<Self, Error> {
        let stream = Self::deserialize(extension).map_err(invalid)?;
        let stride = stream.byte_stride;
        let is_allowed = match (stream.mode, stream.filter) {
            (Mode::Attributes, Filter::None | Filter::Exponential) => {
                (4..=256).contains(&stride) && stride % 4 == 0
            }
            (Mode::Attributes, Filter::Octahedral | Filter::Color) => matches!(stride, 4 | 8),
            (Mode::Attributes, Filter::Quaternion) => stride == 8,
            (Mode::Triangles, Filter::None) => matches!(stride, 2 | 4) && stream.count % 3 == 0,
            (Mode::Indices, Filter::None) => matches!(stride, 2 | 4),
            (Mode::Triangles | Mode::Indices, _) => false,
        };
        if is_allowed {
            Ok(stream)
        } else {
            Err(invalid("its stride, count and filter do not suit its mode"))
        }
    }

    pub(super) fn decode(&self, bytes: &[u8], budget: &Budget) -> Result<Vec<u8>, Error> {
        // At best, one byte stands for four bytes of each of 256 vertices.
        const BEST_RATIO: u64 = 1024;
        let length = u64::from(self.count) * u64::from(self.byte_stride);
        if length > BEST_RATIO * bytes.len() as u64 {
            return Err(invalid(format!("{} bytes cannot hold {length}", bytes.len())));
        }
        budget.spend(length)?;
        let mut decoded = bytemuck::try_zeroed_vec(length as usize).map_err(|()| too_large())?;
        let (count, stride) = (self.count as usize, usize::from(self.byte_stride));
        if let Mode::Attributes = self.mode {
            vertexcodec::decode_vertex_buffer(&mut decoded, count, stride, bytes)
                .map_err(|_| corrupt())?;
            self.unfilter(&mut decoded);
            return Ok(decoded);
        }
        let mut indices: Vec<u32> = bytemuck::try_zeroed_vec(count).map_err(|()| too_large())?;
        let result = match self.mode {
            Mode::Triangles => indexcodec::decode_index_buffer(&mut indices, bytes),
            _ => indexcodec::decode_index_sequence(&mut indices, bytes),
        };
        result.map_err(|_| corrupt())?;
        for (place, index) in decoded.chunks_exact_mut(stride).zip(indices) {
            place.copy_from_slice(&index.to_le_bytes()[..stride]);
        }
        Ok(decoded)
    }

    fn unfilter(&self, bytes: &mut [u8]) {
        use vertexfilter::*;
        let signed = |filter, bytes| in_words(bytes, i16::from_le_bytes, filter, i16::to_le_bytes);
        match (self.filter, self.byte_stride) {
            (Filter::None, _) => {}
            (Filter::Octahedral, 4) => decode_filter_oct8(bytemuck::cast_slice_mut(bytes)),
            (Filter::Octahedral, _) => signed(decode_filter_oct16 as fn(&mut [i16]), bytes),
            (Filter::Quaternion, _) => signed(decode_filter_quat, bytes),
            (Filter::Exponential, _) => {
                in_words(bytes, u32::from_le_bytes, decode_filter_exp, u32::to_le_bytes)
            }
            (Filter::Color, 4) => decode_filter_color8(bytes),
            (Filter::Color, _) => {
                in_words(bytes, u16::from_le_bytes, decode_filter_color16, u16::to_le_bytes)
            }
        }
    }
}

fn corrupt() -> Error {
    invalid("a stream is corrupt or cut short")
}

/// Runs a filter on bytes as the words that they spell, a block at a time.
fn in_words<T, const N: usize>(
    bytes: &mut [u8],
    read: fn([u8; N]) -> T,
    filter: fn(&mut [T]),
    write: fn(T) -> [u8; N],
) {
    for block in bytes.as_chunks_mut().0.chunks_mut(4096) {
        let mut words: Vec<T> = block.iter().copied().map(read).collect();
        filter(&mut words);
        block.iter_mut().zip(words).for_each(|(place, word)| *place = write(word));
    }
}
