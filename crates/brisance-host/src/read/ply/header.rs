//! A PLY file's header, and whether the data is as long as it claims.

use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{ElementDef, Encoding, Header, PropertyType, ScalarType};

use super::Row;
use crate::read::error::{check_counts, one_line, quoted};
use crate::read::{Error, text};

const MAX_HEADER_BYTES: usize = 1 << 20;

pub(super) fn split_header(bytes: &[u8]) -> Result<(String, &[u8]), Error> {
    const END: &[u8] = b"end_header";
    let start = &bytes[..bytes.len().min(MAX_HEADER_BYTES)];
    let begins_line = |at: usize| {
        let before = start[..at].iter().rfind(|byte| !b" \t".contains(byte));
        matches!(before, Some(b'\n' | b'\r'))
    };
    let at = (start.windows(END.len()).enumerate())
        .position(|(at, window)| window.eq_ignore_ascii_case(END) && begins_line(at))
        .ok_or_else(|| Error::truncated("its header has no `end_header`"))?;
    let (header, mut body) = bytes.split_at(at + END.len());
    while let [b' ' | b'\t', rest @ ..] = body {
        body = rest;
    }
    // Binary data may itself begin with a line feed, so a lone CR is taken only where it is usual.
    let ends_in_cr = !header.contains(&b'\n');
    let line_end = if body.starts_with(b"\r\n") && !ends_in_cr { 2 } else { 1 };
    Ok((text::plain(header).into(), body.get(line_end..).unwrap_or_default()))
}

/// The library wants single words in lower case and no stray lines, so it gets a tidied copy.
pub(super) fn parse_header(header: &str, body_bytes: usize) -> Result<Header, Error> {
    let mut tidy = String::new();
    for (_, line) in text::lines(header) {
        let line = line.to_ascii_lowercase().replace(|c: char| !c.is_ascii() || c == ':', "_");
        let words: Vec<&str> = line.split_ascii_whitespace().map(usual).collect();
        match words.first() {
            Some(&("ply" | "format" | "element" | "property" | "end_header")) => {
                tidy += &(words.join(" ") + "\n");
            }
            _ if tidy.is_empty() => {}
            _ => tidy += "comment\n",
        }
    }
    let header =
        Parser::<Row>::new().read_header(&mut Reader::new(tidy.as_bytes())).map_err(|error| {
            Error::damaged(format!("the PLY header is not valid ({})", one_line(error)))
        })?;
    let count = |name: &str| header.elements.get(name).map_or(0, |element| element.count as u64);
    check_counts(count("vertex"), count("face"))?;
    for element in header.elements.values() {
        if element.count.saturating_mul(element.properties.len()) > body_bytes {
            let (count, name) = (element.count, quoted(&element.name));
            let cause = format!("its header claims {count} of {name} in {body_bytes} bytes");
            return Err(Error::truncated(cause));
        }
    }
    let has = |name| header.elements.get("vertex").is_some_and(|v| v.properties.contains_key(name));
    if !["x", "y", "z"].into_iter().all(has) {
        return Err(Error::damaged("the PLY header has no `vertex` element with x, y and z"));
    }
    Ok(header)
}

/// The usual spelling of a word in the header.
fn usual(word: &str) -> &str {
    match word {
        "s" | "texture_u" | "texture_s" => "u",
        "t" | "texture_v" | "texture_t" => "v",
        "r" | "diffuse_red" => "red",
        "g" | "diffuse_green" => "green",
        "b" | "diffuse_blue" => "blue",
        "a" | "diffuse_alpha" => "alpha",
        "normal_x" => "nx",
        "normal_y" => "ny",
        "normal_z" => "nz",
        "vertex_index" => "vertex_indices",
        _ => word,
    }
}

/// The files that `TextureFile` comments name, in the order that a face's `texnumber` counts.
pub(super) fn textures(header: &str) -> Vec<&str> {
    let reference = |(_, line)| {
        let (keyword, reference) = text::keyword(text::keyword(line).1);
        keyword.eq_ignore_ascii_case("TextureFile").then_some(reference)
    };
    text::statements(header).filter_map(reference).collect()
}

/// The names of the elements and properties that no reading takes, if there are any.
pub(super) fn unread(header: &Header) -> Option<String> {
    const MOST_NAMED: usize = 8;
    // A face's normal repeats what its corners say, and `flags` is MeshLab's own bookkeeping.
    const OF_BOTH: [&str; 8] = ["nx", "ny", "nz", "red", "green", "blue", "alpha", "flags"];
    let mut names = Vec::new();
    for element in header.elements.values().filter(|element| element.count > 0) {
        let own: &[&str] = match element.name.as_str() {
            "vertex" => &["x", "y", "z", "u", "v"],
            "face" | "tristrips" => &["vertex_indices", "texcoord", "texnumber"],
            other => {
                names.push(other);
                continue;
            }
        };
        let properties = element.properties.keys().map(String::as_str);
        names.extend(properties.filter(|name| !own.contains(name) && !OF_BOTH.contains(name)));
    }
    let listed: Vec<_> = names.iter().take(MOST_NAMED).map(|name| quoted(name)).collect();
    let more = if names.len() > MOST_NAMED { " and more" } else { "" };
    (!names.is_empty()).then(|| listed.join(", ") + more)
}

/// Steps over the data, which finds a cut many times sooner than parsing it does.
pub(super) fn check_binary_length(header: &Header, mut body: &[u8]) -> Result<(), Error> {
    let size = |kind: &ScalarType| match kind {
        ScalarType::Char | ScalarType::UChar => 1,
        ScalarType::Short | ScalarType::UShort => 2,
        ScalarType::Int | ScalarType::UInt | ScalarType::Float => 4,
        ScalarType::Double => 8,
    };
    let mut skip = |kind: &PropertyType| match kind {
        PropertyType::Scalar(kind) => body.split_off(..size(kind)),
        PropertyType::List(length, item) => {
            let digits = body.split_off(..size(length))?.iter();
            let append = |sum: usize, &byte: &u8| sum << 8 | usize::from(byte);
            let length = match header.encoding {
                Encoding::BinaryBigEndian => digits.fold(0, append),
                _ => digits.rfold(0, append),
            };
            body.split_off(..length.checked_mul(size(item))?)
        }
    };
    for element in header.elements.values().filter(|element| !element.properties.is_empty()) {
        for done in 0..element.count {
            if !element.properties.values().all(|property| skip(&property.data_type).is_some()) {
                return Err(ends_early(element, done));
            }
        }
    }
    Ok(())
}

pub(super) fn ends_early(element: &ElementDef, done: usize) -> Error {
    let (count, name) = (element.count, quoted(&element.name));
    Error::truncated(format!("its header claims {count} of {name}, but it has {done}"))
}
