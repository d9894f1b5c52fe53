//! The bytes behind a glTF file: its binary chunk, data URIs and other files.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{Document, entry};
use crate::read::reading::Reading;
use crate::read::store::File;
use crate::read::{Error, ErrorKind, text};

pub(super) struct Buffers<'a> {
    document: &'a Document,
    /// A buffer that is missing is a fault only if something needs it.
    contents: Vec<Result<Cow<'a, [u8]>, Error>>,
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
        Ok(Self { document, contents })
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub(super) fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), Error> {
        let view = entry(&self.document.buffer_views, index, "buffer view")?;
        let bytes = entry(&self.contents, view.buffer.value(), "buffer")?.as_ref();
        let bytes = bytes.map_err(Error::clone)?;
        let start = view.byte_offset.unwrap_or_default().0;
        let end = start.saturating_add(view.byte_length.0);
        if end > bytes.len() as u64 {
            let cause = format!("buffer view {index} ends at byte {end} of {}", bytes.len());
            return Err(Error::truncated(cause));
        }
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        Ok((&bytes[start as usize..end as usize], stride))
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
    let (about, data) = uri.strip_prefix("data:")?.split_once(',')?;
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
    reading.locate(None, &text::decode(&unescape(uri))).or_else(|error| {
        if uri.contains('%') { reading.locate(None, uri).or(Err(error)) } else { Err(error) }
    })
}

/// Notes the file that a URI names, if any, under each name that [`locate`] tries.
pub(super) fn note_unread(uri: &str, reading: &mut Reading) {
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
