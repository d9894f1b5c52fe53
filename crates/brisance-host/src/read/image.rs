//! Images that materials refer to. They are recognised, not decoded.

use super::reading::Reading;
use super::store::{File, split_name};
use super::{Error, ErrorKind};
use crate::model::Image;

#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub media_type: &'static str,
    pub extension: &'static str,
}

impl Kind {
    pub(super) fn with(self, name: String, bytes: Vec<u8>) -> Image {
        Image { name, media_type: self.media_type, extension: self.extension, bytes }
    }
}

/// The kind of an image that begins with a signature.
pub(super) fn signed_kind(start: &[u8]) -> Option<Kind> {
    let at = |offset: usize, tag: &[u8]| start.get(offset..).is_some_and(|r| r.starts_with(tag));
    let (media_type, extension) = match () {
        () if at(0, b"\x89PNG\r\n\x1a\n") => ("image/png", "png"),
        () if at(0, b"\xff\xd8\xff") => ("image/jpeg", "jpg"),
        () if at(0, b"RIFF") && at(8, b"WEBP") => ("image/webp", "webp"),
        () if at(0, b"\xabKTX 20\xbb") => ("image/ktx2", "ktx2"),
        () if at(4, b"ftypavif") => ("image/avif", "avif"),
        () if at(0, b"DDS |\0\0\0") => ("image/vnd-ms.dds", "dds"),
        () if at(0, b"GIF87a") || at(0, b"GIF89a") => ("image/gif", "gif"),
        () if at(0, b"II*\0") || at(0, b"MM\0*") => ("image/tiff", "tif"),
        () if at(0, b"BM") && at(6, b"\0\0\0\0") && at(15, b"\0\0\0") => ("image/bmp", "bmp"),
        () if at(0, b"\x76\x2f\x31\x01") => ("image/x-exr", "exr"),
        () => return None,
    };
    Some(Kind { media_type, extension })
}

/// Reads an image file. Anything else is refused, so that a model cannot have other files in its
/// folder copied into the output.
pub(super) fn load(file: &File, reading: &mut Reading) -> Result<Image, Error> {
    let bytes = reading.load_if(file, |start| kind_of(&file.name, start).map(drop))?;
    named(&file.name, bytes)
}

/// The image in the contents of a file of this name.
pub(super) fn named(name: &str, bytes: Vec<u8>) -> Result<Image, Error> {
    Ok(kind_of(name, &bytes)?.with(split_name(name).0.into(), bytes))
}

fn kind_of(name: &str, start: &[u8]) -> Result<Kind, Error> {
    // TGA has no signature: these are its colour map and image types.
    let tga = split_name(name).1 == "tga" && matches!(start, [_, 0 | 1, 1..=3 | 9..=11, ..]);
    let tga = tga.then_some(Kind { media_type: "image/x-tga", extension: "tga" });
    signed_kind(start).or(tga).ok_or_else(not_an_image)
}

pub(super) fn not_an_image() -> Error {
    Error::new(ErrorKind::Unsupported, "it is not an image of a known kind; save it as PNG or JPEG")
}
