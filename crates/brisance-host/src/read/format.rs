//! Telling a file's format from its name and its first bytes.

use brisance::Solid;

use super::store::split_name;
use super::{Error, ErrorKind, image, off, stl, text};
use crate::model::Remedy;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Format {
    Fbx,
    Gltf,
    Obj,
    Off,
    Ply,
    Stl,
}

/// How a binary FBX file begins.
pub(super) const FBX_SIGNATURE: &[u8] = b"Kaydara FBX Binary";

const EXPORT: &str = "export the model as GLB, glTF, FBX, OBJ, STL, PLY or OFF";
const UNPACK: &str = "unpack it first, or export the model as GLB";

/// How other files begin, what they are, and what to do about it.
const OTHERS: &[(&[u8], &str, &str)] = &[
    (b"BLENDER", "a Blender file", EXPORT),
    (b"PXR-USDC", "a USD file", EXPORT),
    (b"#usda", "a USD file", EXPORT),
    (b"ISO-10303", "a STEP file", EXPORT),
    (b"#VRML", "a VRML file", EXPORT),
    (b"<?xml", "an XML file, such as COLLADA", EXPORT),
    (b"<!DOCTYPE", "a web page", "download the model itself"),
    (b"<html", "a web page", "download the model itself"),
    (b"%PDF", "a PDF document", EXPORT),
    (b"DRACO", "a Draco-compressed mesh", "decode it with `draco_decoder -i FILE -o model.ply`"),
    (b"PK\x03\x04", "a zip archive", UNPACK),
    (b"\x1f\x8b\x08", "a gzip archive", UNPACK),
    (b"\x28\xb5\x2f\xfd", "a Zstandard archive or a Blender file", UNPACK),
    (b"version https://git-lfs", "a Git LFS pointer", "run `git lfs pull` to get the model"),
];

impl Format {
    pub(super) fn of(name: &str, start: &[u8], length: Option<u64>) -> Result<Self, Error> {
        let named = match split_name(name).1.as_str() {
            "fbx" => Some(Self::Fbx),
            "gltf" | "glb" | "vrm" => Some(Self::Gltf),
            "obj" => Some(Self::Obj),
            "off" => Some(Self::Off),
            "ply" => Some(Self::Ply),
            "stl" => Some(Self::Stl),
            _ => None,
        };
        // A binary STL may begin with any 80 bytes, so only its length tells.
        let sized_as_stl = length.is_some() && stl::binary_length(start) == length;
        let found = if sized_as_stl { Some(Self::Stl) } else { Self::of_start(start)? };
        let malformed = |message: String| Err(Error::new(ErrorKind::Malformed, message));
        match (named, found) {
            (Some(Self::Stl), None | Some(Self::Stl)) => {
                stl::check_start(start, length).map(|()| Self::Stl)
            }
            (Some(named), Some(found)) if named != found => malformed(format!(
                "it is named as {} but holds {}; rename it to end in .{}",
                named.name(),
                found.name(),
                if start.starts_with(b"glTF") { "glb".into() } else { found.name().to_lowercase() },
            )),
            (_, Some(found)) => Ok(found),
            // These have no signature that must be there.
            (Some(named @ (Self::Fbx | Self::Obj | Self::Off)), None) if text::is_text(start) => {
                Ok(named)
            }
            (Some(named), None) => malformed(format!(
                "this is not a valid {} file: it does not begin as one; {EXPORT}, with any text \
                 in UTF-8",
                named.name()
            )),
            (None, None) => {
                Err(Error::new(ErrorKind::Unsupported, format!("unknown file format; {EXPORT}")))
            }
        }
    }

    fn of_start(start: &[u8]) -> Result<Option<Self>, Error> {
        const USE_THE_MODEL: &str = "pass the model that it was made from";
        if !matches!(Solid::open(start), Err(brisance::Error::NotASolid)) {
            return Err(
                not_a_model("a prepared solid", USE_THE_MODEL).with_remedy(Remedy::OpenAsSolid)
            );
        }
        if start.starts_with(&brisance::body::format::MAGIC) {
            return Err(
                not_a_model("a baked asset", USE_THE_MODEL).with_remedy(Remedy::OpenAsAsset)
            );
        }
        let other = OTHERS.iter().find(|(signature, ..)| {
            start.get(..signature.len()).is_some_and(|head| head.eq_ignore_ascii_case(signature))
        });
        let picture = image::signed_kind(start).map(|kind| {
            (format!("a {} image", kind.extension.to_uppercase()), "name the model instead")
        });
        if let Some((what, cure)) = other.map(|&(_, what, cure)| (what.into(), cure)).or(picture) {
            return Err(not_a_model(&what, cure));
        }
        if start.starts_with(b"glTF") {
            return Ok(Some(Self::Gltf));
        }
        let text = text::plain(start);
        let is_fbx_text =
            ["; FBX", "FBXHeaderExtension:"].iter().any(|mark| text.trim_start().starts_with(mark));
        if is_fbx_text || start.starts_with(FBX_SIGNATURE) {
            return Ok(Some(Self::Fbx));
        }
        let mut words = text::statements(&text).flat_map(|(_, line)| text::words(line).next());
        Ok(match words.next().unwrap_or_default() {
            word if word.eq_ignore_ascii_case("ply") => Some(Self::Ply),
            _ if !text::is_text(start) => None,
            word if word.starts_with('{') => Some(Self::Gltf),
            word if word.eq_ignore_ascii_case("solid") => Some(Self::Stl),
            word if off::is_keyword(word) => Some(Self::Off),
            "v" | "vn" | "vt" | "o" | "g" | "mtllib" | "usemtl" => Some(Self::Obj),
            _ => None,
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Fbx => "FBX",
            Self::Gltf => "glTF",
            Self::Obj => "OBJ",
            Self::Off => "OFF",
            Self::Ply => "PLY",
            Self::Stl => "STL",
        }
    }
}

fn not_a_model(what: &str, cure: &str) -> Error {
    let message = format!("this is {what}, which is not a supported format for a model; {cure}");
    Error::new(ErrorKind::Unsupported, message)
}
