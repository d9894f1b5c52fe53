//! Typed, bounds-checked views of a glTF file's buffers.

use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked::Valid;

use super::buffers::Buffers;
use super::{Document, entry};
use crate::read::Error;
use crate::read::error::check_counts;

/// Evenly spaced elements that all lie inside their bytes.
#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    count: usize,
    kind: ComponentType,
}

impl Elements<'_> {
    fn component(&self, element: usize, component: usize) -> f64 {
        let bytes = &self.bytes[element * self.stride + component * self.kind.size()..];
        match self.kind {
            ComponentType::I8 => (bytes[0] as i8).into(),
            ComponentType::U8 => bytes[0].into(),
            ComponentType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            ComponentType::U32 => {
                u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into()
            }
            ComponentType::F32 => {
                f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into()
            }
        }
    }

    /// Where `wanted` is in a rising list of indices.
    fn search(&self, wanted: usize) -> Option<usize> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low + (high - low) / 2;
            match (self.component(middle, 0) as usize).cmp(&wanted) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}

/// Elements are decoded as they are asked for, so the cost follows what is used, not what the file
/// claims.
pub(super) struct Accessor<'a> {
    pub count: usize,
    width: usize,
    /// The type whose range is that of the values, if they are to be normalised.
    kind: ComponentType,
    /// What stands for one, if the values are normalised integers.
    full: Option<f64>,
    dense: Option<Elements<'a>>,
    /// Indices, and the values that replace those of `dense` there.
    sparse: Option<[Elements<'a>; 2]>,
}

impl<'a> Accessor<'a> {
    /// Opens an accessor whose elements have at least `least_width` components.
    pub(super) fn open(
        document: &Document,
        buffers: &'a Buffers,
        index: usize,
        least_width: usize,
    ) -> Result<Self, Error> {
        let accessor = entry(&document.accessors, index, "accessor")?;
        let invalid = || Error::damaged(format!("accessor {index} has the wrong type"));
        let (Valid(kind), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(invalid());
        };
        let (kind, width) = (kind.0, shape.multiplicity());
        if width < least_width {
            return Err(invalid());
        }
        check_counts(accessor.count.0, 0)?;

        let elements = |view: usize, offset: u64, count: u64, kind: ComponentType, width: usize| {
            let (bytes, stride) = buffers.view(view)?;
            let size = kind.size() * width;
            let stride = stride.unwrap_or(size);
            let span = count.saturating_sub(1).saturating_mul(stride as u64);
            let end = offset.saturating_add(span).saturating_add(size as u64 * count.min(1));
            if end > bytes.len() as u64 {
                return Err(Error::damaged(format!(
                    "accessor {index} claims {count} elements, which do not fit in its {} bytes",
                    bytes.len()
                )));
            }
            Ok(Elements { bytes: &bytes[offset as usize..], stride, count: count as usize, kind })
        };
        let offset = accessor.byte_offset.unwrap_or_default().0;
        let dense = (accessor.buffer_view)
            .map(|view| elements(view.value(), offset, accessor.count.0, kind, width));
        let sparse = accessor.sparse.as_ref().map(|sparse| {
            let (indices, values, count) = (&sparse.indices, &sparse.values, sparse.count.0);
            let Valid(index_kind) = indices.component_type else { return Err(invalid()) };
            Ok([
                elements(
                    indices.buffer_view.value(),
                    indices.byte_offset.0,
                    count,
                    index_kind.0,
                    1,
                )?,
                elements(values.buffer_view.value(), values.byte_offset.0, count, kind, width)?,
            ])
        });
        let opened = Self {
            count: accessor.count.0 as usize,
            width,
            kind,
            full: None,
            dense: dense.transpose()?,
            sparse: sparse.transpose()?,
        };
        Ok(if accessor.normalized { opened.normalised() } else { opened })
    }

    /// Decoded values, in place of those of the accessor that describes them.
    #[cfg(feature = "draco")]
    pub(super) fn of_draco(
        attribute: &'a super::draco::Attribute,
        described: &gltf::json::Accessor,
    ) -> Result<Self, Error> {
        let mut opened = Self::packed(&attribute.values, ComponentType::F32, attribute.width);
        if attribute.is_integral {
            let Valid(kind) = described.component_type else {
                return Err(Error::damaged("an accessor of Draco data has the wrong type"));
            };
            opened.kind = kind.0;
        }
        Ok(if described.normalized { opened.normalised() } else { opened })
    }

    #[cfg(feature = "draco")]
    pub(super) fn of_indices(indices: &'a [[u8; 4]]) -> Self {
        Self::packed(indices, ComponentType::U32, 1)
    }

    #[cfg(feature = "draco")]
    fn packed(values: &'a [[u8; 4]], kind: ComponentType, width: usize) -> Self {
        let count = values.len() / width;
        let dense = Elements { bytes: values.as_flattened(), stride: 4 * width, count, kind };
        Self { count, width, kind, full: None, dense: Some(dense), sparse: None }
    }

    /// Takes integers to run from 0 or -1 to 1, whether or not the file says so.
    pub(super) fn normalised(self) -> Self {
        let full = match self.kind {
            ComponentType::I8 => Some(127.0),
            ComponentType::U8 => Some(255.0),
            ComponentType::I16 => Some(32767.0),
            ComponentType::U16 => Some(65535.0),
            _ => None,
        };
        Self { full, ..self }
    }

    /// How many elements have bytes behind them. The others are zero.
    pub(super) fn stored(&self) -> usize {
        self.dense.or(self.sparse.map(|[indices, _]| indices)).map_or(0, |elements| elements.count)
    }

    /// An element, with ones for components that it lacks. One past the end is zero.
    pub(super) fn get<const N: usize>(&self, element: usize) -> [f64; N] {
        let replaced =
            self.sparse.and_then(|[indices, values]| Some((values, indices.search(element)?)));
        let source =
            replaced.or(self.dense.filter(|_| element < self.count).map(|all| (all, element)));
        std::array::from_fn(|component| {
            if component >= self.width {
                return 1.0;
            }
            let value = source.map_or(0.0, |(values, at)| values.component(at, component));
            self.full.map_or(value, |full| (value / full).max(-1.0))
        })
    }
}
