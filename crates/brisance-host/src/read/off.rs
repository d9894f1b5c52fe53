//! Geomview's OFF, in text: `[ST][C][N][4][n]OFF`.
//!
//! The format is a stream of numbers in which a line's end only closes a colour. Nearly every file
//! has a line for each vertex and face, so a record takes the rest of its line, unless the file has
//! too few lines for that.

use super::error::{check_counts, quoted};
use super::faces::{Corner, Faces, check_corner_count};
use super::reading::Reading;
use super::{Error, ErrorKind, colour, text};
use crate::model::Model;

const MOST_COLOUR_PARTS: usize = 4;
/// Homogeneous coordinates, a normal, a colour and a UV.
const MOST_VERTEX_PARTS: usize = 4 + 3 + MOST_COLOUR_PARTS + 2;

/// Whether a word is `OFF` with any of its prefixes. ModelNet's files run it into the first count.
pub(super) fn is_keyword(word: &str) -> bool {
    let word = word.trim_end_matches(|c: char| c.is_ascii_digit()).to_ascii_uppercase();
    word.strip_suffix("OFF").is_some_and(|prefix| prefix.chars().all(|c| "STCN4".contains(c)))
}

pub(super) fn parse(text: &str, reading: &mut Reading) -> Result<Model, Error> {
    let mut words = Words { lines: text::statements(text), line: 0, rest: text::words("") };
    let header = Header::read(&mut words).map_err(|error| error.at_line(words.line))?;
    let is_packed = header.is_packed(words.clone());
    if !is_packed {
        words.rest = text::words("");
    }
    let mut body = Body { header, is_packed, ..Body::default() };
    let Header { vertices, faces, .. } = header;
    for (things, count) in [("vertices", vertices), ("faces", faces)] {
        for done in 0..count {
            if let Some(added) = body.add_plain_line(things, &mut words, reading) {
                added.map_err(|error| error.at_line(words.line))?;
                continue;
            }
            if !words.has_more() {
                let cause = format!("its header claims {count} {things}, but it ends after {done}");
                return Err(Error::truncated(cause));
            }
            let line = words.line;
            let added = match things {
                "vertices" => body.add_vertex(&mut words, reading),
                _ => body.add_face(&mut words, reading),
            };
            added.map_err(|error| error.at_line(line))?;
        }
    }
    if words.has_more() {
        reading.warn(format!("line {} and all below it are past the header's counts", words.line));
    }
    colour::make_linear_with_fractions(&mut body.faces.colours, &body.fractions);
    body.faces.warn_of_losses(reading);
    Ok(Model::new("", body.faces.finish()))
}

#[derive(Clone)]
struct Words<'a, Lines> {
    lines: Lines,
    line: usize,
    /// What is left of that line.
    rest: std::str::SplitAsciiWhitespace<'a>,
}

impl<'a, Lines: Iterator<Item = (usize, &'a str)>> Words<'a, Lines> {
    /// Moves on to the next line if this one is used up.
    fn has_more(&mut self) -> bool {
        while self.left_on_line(1) == 0 {
            let Some((number, line)) = self.lines.next() else { return false };
            (self.line, self.rest) = (number, text::words(line));
        }
        true
    }

    /// Counts no further than `most`, since one line may hold the whole file.
    fn left_on_line(&self, most: usize) -> usize {
        self.rest.clone().take(most).count()
    }

    fn next(&mut self) -> Option<&'a str> {
        self.rest.next().or_else(|| self.has_more().then(|| self.rest.next())?)
    }
}

#[derive(Clone, Copy, Default)]
struct Header {
    vertices: u64,
    faces: u64,
    dimensions: usize,
    is_homogeneous: bool,
    has_normals: bool,
    has_colours: bool,
    has_uvs: bool,
    /// Geomview's `CNOFF` has the normal first, and MeshLab's `NCOFF` the colour.
    has_colour_first: bool,
}

impl Header {
    fn read<'a>(
        words: &mut Words<'a, impl Iterator<Item = (usize, &'a str)>>,
    ) -> Result<Self, Error> {
        let ends = || Error::truncated("it ends in its header");
        let first = words.next().ok_or_else(ends)?;
        let keyword = first.trim_end_matches(|c: char| c.is_ascii_digit());
        let keyword = if is_keyword(keyword) { keyword } else { "" };
        let mut joined = Some(&first[keyword.len()..]).filter(|count| !count.is_empty());
        let mut count = |words: &mut Words<'a, _>| {
            let word: &str = joined.take().or_else(|| words.next()).ok_or_else(ends)?;
            if word.eq_ignore_ascii_case("BINARY") {
                return Err(unsupported("binary OFF"));
            }
            word.parse::<u64>().map_err(|_| {
                let word = quoted(word);
                Error::damaged(format!("{word} is not an OFF header's count of vertices or faces"))
            })
        };
        let prefix = keyword.strip_suffix("nOFF");
        let dimensions = if prefix.is_some() { count(words)? } else { 3 };
        if !(2..=3).contains(&dimensions) {
            return Err(unsupported(&format!("OFF in {dimensions} dimensions")));
        }
        let vertices = count(words)?;
        let is_spread = words.left_on_line(1) == 0;
        let faces = count(words)?;
        check_counts(vertices, faces)?;
        // The count of edges is of no use, and some programs leave it out.
        if is_spread || words.left_on_line(1) > 0 {
            words.next();
        }
        let prefix = prefix.unwrap_or(keyword).to_ascii_uppercase();
        Ok(Self {
            vertices,
            faces,
            dimensions: dimensions as usize,
            is_homogeneous: prefix.contains('4'),
            has_normals: prefix.contains('N'),
            has_colours: prefix.contains('C'),
            has_uvs: prefix.contains("ST"),
            has_colour_first: prefix.contains("NC"),
        })
    }

    fn coordinates(&self) -> usize {
        self.dimensions + usize::from(self.is_homogeneous)
    }

    /// How many numbers a vertex has, if a colour has this many.
    fn vertex_size(&self, colour_parts: usize) -> usize {
        let parts = [(self.has_normals, 3), (self.has_colours, colour_parts), (self.has_uvs, 2)];
        self.coordinates() + parts.iter().map(|&(has, size)| usize::from(has) * size).sum::<usize>()
    }

    /// Whether several vertices share a line.
    fn is_packed<'a>(&self, mut words: Words<'a, impl Iterator<Item = (usize, &'a str)>>) -> bool {
        let two = 2 * self.vertex_size(MOST_COLOUR_PARTS);
        let holds_two = words.has_more() && words.left_on_line(two) == two;
        holds_two && (words.lines.count() as u64 + 1) < self.vertices + self.faces
    }
}

fn unsupported(what: &str) -> Error {
    let message = format!("{what} is not supported; save the model as plain OFF or as PLY");
    Error::new(ErrorKind::Unsupported, message)
}

#[derive(Default)]
struct Body<'a> {
    header: Header,
    is_packed: bool,
    /// Whether a vertex with no colour on its line has one on the next, as the first such shows.
    colours_wrap: Option<bool>,
    faces: Faces,
    /// The colours that were written with a decimal point, and so run to 1 and not to 255.
    fractions: Vec<u32>,
    record: Vec<&'a str>,
    corners: Vec<Corner>,
}

impl<'a> Body<'a> {
    /// A short cut for a line that is a position or a triangle and nothing else, as most are.
    fn add_plain_line(
        &mut self,
        things: &str,
        words: &mut Words<'a, impl Iterator<Item = (usize, &'a str)>>,
        reading: &Reading,
    ) -> Option<Result<(), Error>> {
        if self.is_packed || words.left_on_line(1) > 0 {
            return None;
        }
        let (number, line) = words.lines.next()?;
        words.line = number;
        let is_bare = self.header.dimensions == 3 && self.header.vertex_size(1) == 3;
        match things {
            "vertices" if is_bare && !reading.frame.is_precise() => {
                if let Some(position) = text::only_decimals(line) {
                    self.faces.positions.push(position);
                    return Some(Ok(()));
                }
            }
            "faces" => {
                if let Some([3, a, b, c]) = text::only_integers(line) {
                    return Some(self.faces.add(&[a, b, c].map(Corner::at)));
                }
            }
            _ => {}
        }
        words.rest = text::words(line);
        None
    }

    fn add_vertex(
        &mut self,
        words: &mut Words<'a, impl Iterator<Item = (usize, &'a str)>>,
        reading: &mut Reading,
    ) -> Result<(), Error> {
        let header = self.header;
        self.take_vertex(words)?;
        let (coordinates, mut rest) = self.record.split_at(header.coordinates());
        self.faces.positions.push(position(coordinates, header, reading)?);
        if header.has_uvs {
            let uv = rest.split_off(rest.len() - 2..).unwrap_or_default();
            self.faces.uvs.push(text::numbers(uv.iter().copied())?.0);
        }
        if header.has_normals {
            let normal = match header.has_colour_first {
                true => rest.split_off(rest.len() - 3..),
                false => rest.split_off(..3),
            };
            self.faces.normals.push(text::numbers(normal.unwrap_or_default().iter().copied())?.0);
        }
        if header.has_colours {
            let colour = rgba(rest, reading)?;
            self.fractions.extend(is_fraction(rest).then_some(self.faces.colours.len() as u32));
            self.faces.colours.push(colour.unwrap_or(colour::UNSET));
        } else if !rest.is_empty() {
            reading
                .warn("numbers after a vertex are left out: for colours, begin the file with COFF");
        }
        Ok(())
    }

    fn take_vertex(
        &mut self,
        words: &mut Words<'a, impl Iterator<Item = (usize, &'a str)>>,
    ) -> Result<(), Error> {
        let short = || Error::damaged("a vertex has too few numbers: the file may be truncated");
        let whole = self.header.vertex_size(MOST_COLOUR_PARTS);
        self.record.clear();
        if !self.is_packed {
            self.record.extend(words.rest.by_ref().take(MOST_VERTEX_PARTS));
            words.rest = text::words("");
            // With its colour on the next line, a vertex is not yet whole.
            let is_whole = match self.record.len().checked_sub(self.header.vertex_size(0)) {
                Some(0) if self.header.has_colours => {
                    !*self.colours_wrap.get_or_insert_with(|| {
                        words.has_more()
                            && words.left_on_line(MOST_VERTEX_PARTS) != self.record.len()
                    })
                }
                more => more.is_some(),
            };
            if is_whole {
                return Ok(());
            }
        }
        while self.record.len() < whole {
            self.record.push(words.next().ok_or_else(short)?);
        }
        // Otherwise one lost number would shift all that follow it.
        if !self.is_packed && words.left_on_line(1) > 0 { Err(short()) } else { Ok(()) }
    }

    fn add_face(
        &mut self,
        words: &mut Words<'a, impl Iterator<Item = (usize, &'a str)>>,
        reading: &mut Reading,
    ) -> Result<(), Error> {
        let first_line = words.line;
        let mut index = || match words.next() {
            Some(word) => word.parse::<u32>().map_err(|_| {
                Error::damaged(format!("a face has {}, which is not a vertex index", quoted(word)))
            }),
            None => Err(Error::damaged("a face has too few indices: the file may be truncated")),
        };
        let count = index()?;
        check_corner_count(count as usize)?;
        self.corners.clear();
        for _ in 0..count {
            self.corners.push(Corner::at(index()?));
        }
        // More than a colour is the next face.
        let left = words.left_on_line(MOST_COLOUR_PARTS + 1);
        let next_count = words.rest.clone().next().and_then(|word| word.parse::<u32>().ok());
        let is_face = left > MOST_COLOUR_PARTS || (self.is_packed && next_count == Some(3));
        if !is_face {
            self.record.clear();
            self.record.extend(words.rest.by_ref());
            if words.line > first_line && matches!(self.record.len(), 1 | 2) {
                return Err(Error::damaged("a face has too few indices"));
            }
            if let Some(colour) = rgba(&self.record, reading)? {
                let index = self.faces.colour_face(&mut self.corners, colour);
                self.fractions.extend(index.filter(|_| is_fraction(&self.record)));
            }
        }
        self.faces.add(&self.corners)
    }
}

fn position(words: &[&str], header: Header, reading: &Reading) -> Result<[f32; 3], Error> {
    let (axes, weight) = words.split_at(header.dimensions);
    let rounded = text::numbers(axes.iter().copied())?.0;
    let Some(weight) = weight.first() else {
        return Ok(reading.frame.position_in_text(axes.iter().copied(), rounded));
    };
    let weight: f64 = text::number(weight).ok_or_else(|| text::not_a_number(weight))?;
    let exact = |axis: usize| axes.get(axis).and_then(|word| text::number(word)).unwrap_or(0.0);
    Ok(reading.frame.position([0, 1, 2].map(|axis| exact(axis) / weight)))
}

fn rgba(words: &[&str], reading: &mut Reading) -> Result<Option<[f32; 4]>, Error> {
    let ([red, green, blue, alpha], count) = text::numbers(words.iter().copied())?;
    if matches!(count, 1 | 2) {
        reading.warn("colours that are an index are left out: the file has no colour map");
    }
    Ok((count >= 3).then_some([red, green, blue, if count > 3 { alpha } else { f32::NAN }]))
}

fn is_fraction(colour: &[&str]) -> bool {
    colour.iter().take(3).any(|word| word.trim_end_matches(',').contains(['.', ',']))
}
