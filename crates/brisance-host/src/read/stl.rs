//! STL, binary and text. Its normals only repeat what the corners say, and are passed over.
//!
//! The two spare bytes of a binary facet may hold five bits each of red, green and blue. VisCAM and
//! SolidView put blue lowest, and set the top bit. Magics puts red lowest, and sets the top bit to
//! mean the colour that follows `COLOR=` in the header.

use super::error::check_counts;
use super::faces::not_finite;
use super::frame::Frame;
use super::reading::Reading;
use super::{Error, colour, text};
use crate::model::{Model, Surface};

const HEADER_BYTES: u64 = 84;
const TRIANGLE_BYTES: u64 = 50;
/// Three times `vertex` and three numbers.
const FACET_WORDS: usize = 12;

fn declared_count(start: &[u8]) -> Option<u64> {
    Some(u32::from_le_bytes(*start.get(80..)?.first_chunk()?).into())
}

/// How long a binary file that starts so would be.
pub(super) fn binary_length(start: &[u8]) -> Option<u64> {
    Some(HEADER_BYTES + TRIANGLE_BYTES * declared_count(start)?)
}

/// Many binary files begin with "solid" too, so the word alone does not tell.
fn is_text(start: &[u8], length: Option<u64>) -> bool {
    let start = &start[..start.len().min(1024)];
    let sized_as_binary = length.is_some() && binary_length(start) == length;
    // The high byte of a count within the limit is zero, which single-byte text never has.
    !sized_as_binary && (text::is_wide(start) || start.get(83) != Some(&0)) && text::is_text(start)
}

/// Refuses a binary file whose header does not fit its length or the limit.
pub(super) fn check_start(start: &[u8], length: Option<u64>) -> Result<(), Error> {
    if is_text(start, length) {
        return Ok(());
    }
    let count = declared_count(start).ok_or_else(|| Error::truncated("it ends in its header"))?;
    let room = length.map_or(count, |length| length.saturating_sub(HEADER_BYTES) / TRIANGLE_BYTES);
    if room < count {
        return Err(Error::damaged(format!(
            "the file is truncated, or is not STL: its header claims {count} triangles, but it \
             has room for {room}"
        )));
    }
    check_counts(0, if count == 0 { room } else { count })
}

pub(super) fn parse(bytes: &[u8], reading: &mut Reading) -> Result<Model, Error> {
    let length = Some(bytes.len() as u64);
    check_start(bytes, length)?;
    let mut surface = Surface::default();
    if is_text(bytes, length) {
        parse_text(bytes, &mut surface, reading)?;
    } else {
        parse_binary(bytes, &mut surface, reading)?;
    }
    Ok(Model::new("", surface))
}

fn parse_binary(bytes: &[u8], surface: &mut Surface, reading: &mut Reading) -> Result<(), Error> {
    let body = &bytes[HEADER_BYTES as usize..];
    let room = body.len() / TRIANGLE_BYTES as usize;
    // A program that streams its output may never go back to fill in the count.
    let count = declared_count(bytes).filter(|&count| count > 0).map_or(room, |n| n as usize);
    if count < room {
        reading.warn(format!("the header claims {count} triangles; what follows them is left out"));
    }
    let facets = body.as_chunks::<{ TRIANGLE_BYTES as usize }>().0.iter().take(count);
    let spares = facets.clone().map(|&[.., low, high]| u16::from_le_bytes([low, high]));
    surface.colours = corner_colours(&bytes[..80], spares);
    for facet in facets {
        let numbers = facet.as_chunks().0;
        let corner = |at: usize| [0, 1, 2].map(|k| f32::from_le_bytes(numbers[at + k]).into());
        append([3, 6, 9].map(|at| reading.frame.position(corner(at))), surface)?;
    }
    Ok(())
}

/// Empty if no facet has a colour.
fn corner_colours(header: &[u8], spares: impl Iterator<Item = u16> + Clone) -> Vec<[f32; 4]> {
    const MARK: &[u8] = b"COLOR=";
    const TOP_BIT: u16 = 1 << 15;
    let after_mark = memchr::memmem::find(header, MARK).map(|at| &header[at + MARK.len()..]);
    let whole = after_mark.and_then(<[u8]>::first_chunk::<3>);
    // After this placeholder, MeshLab writes Magics' order with VisCAM's top bit.
    let is_magics = whole.is_some() && !header.starts_with(b"COLOR=\x7f\x7f\x7f MATERIAL=");
    if !is_magics && spares.clone().all(|spare| spare & TOP_BIT == 0 || spare == u16::MAX) {
        return Vec::new();
    }
    let are_unused = spares.clone().all(|spare| spare == 0);
    let colour = |spare: u16| {
        let [low, green, high] = [0, 5, 10].map(|shift| f32::from(spare >> shift & 31));
        match whole.map(|whole| whole.map(f32::from)) {
            Some([red, green, blue]) if is_magics && (are_unused || spare & TOP_BIT != 0) => {
                colour::linear([red, green, blue, 255.0], 255.0)
            }
            _ if !is_magics && spare & TOP_BIT == 0 => colour::UNSET,
            Some(_) => colour::linear([low, green, high, 31.0], 31.0),
            None => colour::linear([high, green, low, 31.0], 31.0),
        }
    };
    spares.flat_map(|spare| [colour(spare); 3]).collect()
}

fn append(corners: [[f32; 3]; 3], surface: &mut Surface) -> Result<(), Error> {
    if let Some(&corner) = corners.iter().find(|corner| !corner.iter().all(|x| x.is_finite())) {
        return Err(not_finite(corner));
    }
    let first = surface.positions.len() as u32;
    surface.positions.extend(corners);
    surface.triangles.push([first, first + 1, first + 2]);
    check_counts(0, surface.triangles.len() as u64)
}

/// The corners in the words of a facet, from its first `vertex` to its last number.
fn corners(words: &[&str], frame: Frame) -> Result<[[f32; 3]; 3], Error> {
    let invalid = || Error::damaged("a facet needs three vertices of three numbers each");
    let (&[a, b, c], []) = words.as_chunks() else { return Err(invalid()) };
    let corner = |[keyword, numbers @ ..]: [&str; 4]| {
        if !keyword.eq_ignore_ascii_case("vertex") {
            return Err(invalid());
        }
        Ok(frame.position_in_text(numbers.into_iter(), text::numbers(numbers.into_iter())?.0))
    };
    Ok([corner(a)?, corner(b)?, corner(c)?])
}

fn parse_text(bytes: &[u8], surface: &mut Surface, reading: &mut Reading) -> Result<(), Error> {
    let text = text::plain(bytes);
    let names = text::Names::of(bytes);
    let is = |word: &str, keyword: &str| word.eq_ignore_ascii_case(keyword);
    let (mut solid, mut facet, mut facet_line) = ("", Vec::new(), None);
    let (mut ended, mut in_vertices) = (true, false);
    for (number, line) in text::statements(&text) {
        let (keyword, rest) = text::keyword(line);
        if facet_line.is_none() && (is(keyword, "solid") || is(keyword, "endsolid")) {
            (solid, ended) = (names.at(number, rest), is(keyword, "endsolid"));
            continue;
        }
        for word in line.split_ascii_whitespace() {
            match facet_line {
                None if is(word, "facet") => {
                    facet.clear();
                    (facet_line, in_vertices) = (Some(number), false);
                }
                None if is(word, "endsolid") => ended = true,
                None if is(keyword, "color") => {
                    reading.warn("the colours of a text STL are left out")
                }
                None if number == 1 || ended => {}
                None => return Err(Error::damaged("a facet should begin here").at_line(number)),
                Some(start) if is(word, "endfacet") => {
                    reading.note_node(solid);
                    let is_wanted = reading.wanted_nodes().is_empty() || reading.is_wanted(solid);
                    if is_wanted && !reading.skips_by_name(solid) {
                        corners(&facet, reading.frame)
                            .and_then(|corners| append(corners, surface))
                            .map_err(|error| error.at_line(start))?;
                        reading.note_triangles(reading.node_index(solid), surface.triangles.len());
                    }
                    facet_line = None;
                }
                Some(_) if is(word, "endloop") => in_vertices = false,
                // One word too many is enough to refuse the facet.
                Some(_) if (in_vertices || is(word, "vertex")) && facet.len() <= FACET_WORDS => {
                    facet.push(word);
                    in_vertices = true;
                }
                Some(_) => {}
            }
        }
    }
    match facet_line {
        Some(line) => Err(Error::truncated("it ends inside a facet").at_line(line)),
        None if !ended => Err(Error::truncated("it has no `endsolid`")),
        None => Ok(()),
    }
}
