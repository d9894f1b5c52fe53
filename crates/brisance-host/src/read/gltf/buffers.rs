//! The bytes behind a glTF file: its binary chunk, data URIs and other files, and what their
//! compressed parts decode to.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

#[cfg(any(feature = "draco", feature = "meshopt"))]
use super::decoded::Decoded;
use super::{Document, entry};
use crate::read::reading::Reading;
use crate::read::store::File;
use crate::read::{Error, ErrorKind, text};

pub(super) struct Buffers<'a> {
    document: &'a Document,
    /// A buffer that is missing is a fault only if something needs it.
    contents: Vec<Result<Cow<'a, [u8]>, Error>>,
    #[cfg(feature = "draco")]
    draco: Decoded<super::draco::Mesh>,
    #[cfg(feature = "meshopt")]
    meshopt: Decoded<Vec<u8>>,
    #[cfg(any(feature = "draco", feature = "meshopt"))]
    budget: super::decoded::Budget,
}

impl<'a> Buffers<'a> {
    pub(super) fn load(
        document: &'a Document,
        binary: Option<&'a [u8]>,
        reading: &mut Reading,
    ) -> Result<Self, Error> {
        let mut contents = Vec::new();
        for (index, buffer) in document.buffers.iter().enumerate() {
            let bytes = match (&buffer.uri, binary) {
                (Some(uri), _) => {
                    fetch(uri, reading).map(Cow::Owned).map_err(|error| error.after("its buffer "))
                }
                (None, Some(binary)) if index == 0 => Ok(Cow::Borrowed(binary)),
                (None, _) => Err(Error::damaged(format!("buffer {index} has no data"))),
            };
            match bytes {
                Err(error) if error.kind() == ErrorKind::TooLarge => return Err(error),
                bytes => contents.push(bytes),
            }
        }
        Ok(Self {
            document,
            contents,
            #[cfg(feature = "draco")]
            draco: Decoded::new(document.buffer_views.len()),
            #[cfg(feature = "meshopt")]
            meshopt: Decoded::new(document.buffer_views.len()),
            #[cfg(any(feature = "draco", feature = "meshopt"))]
            budget: Default::default(),
        })
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub(super) fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), Error> {
        let view = entry(&self.document.buffer_views, index, "buffer view")?;
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        #[cfg(feature = "meshopt")]
        if let Some(extension) = super::meshopt::extension(view) {
            let decoded = self.meshopt.get(index, || {
                let stream = super::meshopt::Stream::parse(extension)?;
                let bytes =
                    self.range(index, stream.buffer, stream.byte_offset, stream.byte_length)?;
                stream.decode(bytes, &self.budget)
            });
            return Ok((decoded?, stride));
        }
        let start = view.byte_offset.unwrap_or_default().0;
        Ok((self.range(index, view.buffer.value(), start, view.byte_length.0)?, stride))
    }

    fn range(&self, view: usize, buffer: usize, start: u64, length: u64) -> Result<&[u8], Error> {
        let bytes = entry(&self.contents, buffer, "buffer")?.as_ref().map_err(Error::clone)?;
        let end = start.saturating_add(length);
        if end > bytes.len() as u64 {
            let cause = format!("buffer view {view} ends at byte {end} of {}", bytes.len());
            return Err(Error::truncated(cause));
        }
        Ok(&bytes[start as usize..end as usize])
    }

    /// The mesh of a primitive that is compressed, and the id there of each attribute.
    #[cfg(feature = "draco")]
    pub(super) fn draco<'p>(
        &self,
        primitive: &'p gltf::json::mesh::Primitive,
    ) -> Result<Option<(&super::draco::Mesh, &'p serde_json::Value)>, Error> {
        let Some(extension) = super::draco::extension(primitive) else { return Ok(None) };
        let view = extension["bufferView"].as_u64().and_then(|view| usize::try_from(view).ok());
        let view = view.ok_or_else(|| Error::damaged("its Draco data has no buffer view"))?;
        let bytes = self.view(view)?.0;
        let mesh = self.draco.get(view, || super::draco::Mesh::decode(bytes, &self.budget))?;
        Ok(Some((mesh, &extension["attributes"])))
    }
}

fn fetch(uri: &str, reading: &mut Reading) -> Result<Vec<u8>, Error> {
    embedded(uri).unwrap_or_else(|| {
        let file = locate(uri, reading)?;
        reading.load(&file)
    })
}

/// The contents of a `data:` URI, or `None` if it is of another kind.
pub(super) fn embedded(uri: &str) -> Option<Result<Vec<u8>, Error>> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_allow_trailing_bits(true)
            .with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let (about, data) = uri.trim_ascii().strip_prefix("data:")?.split_once(',')?;
    if !about.ends_with(";base64") {
        return Some(Ok(unescape(data)));
    }
    let decoded = BASE64.decode(data).or_else(|_| {
        let mut data = unescape(data);
        data.retain(|byte| !byte.is_ascii_whitespace());
        BASE64.decode(data)
    });
    Some(decoded.map_err(|_| Error::damaged("data is not valid base64")))
}

/// The file that a URI names. Not every exporter escapes it as it should.
pub(super) fn locate(uri: &str, reading: &mut Reading) -> Result<File, Error> {
    let uri = uri.trim_ascii();
    reading.locate(None, &text::decode(&unescape(uri))).or_else(|error| {
        if uri.contains('%') { reading.locate(None, uri).or(Err(error)) } else { Err(error) }
    })
}

/// Notes the file that a URI names, if any, under each name that [`locate`] tries.
pub(super) fn note_unread(uri: &str, reading: &mut Reading) {
    let uri = uri.trim_ascii();
    if !uri.starts_with("data:") {
        reading.note_unread(None, &text::decode(&unescape(uri)));
        if uri.contains('%') {
            reading.note_unread(None, uri);
        }
    }
}

fn unescape(uri: &str) -> Vec<u8> {
    percent_encoding::percent_decode_str(uri).collect()
}
