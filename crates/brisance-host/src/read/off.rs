//! Geomview's OFF, in text, with optional normals, colours and UVs.

use super::error::{check_counts, quoted};
use super::faces::{Corner, Faces, check_corner_count};
use super::frame::Frame;
use super::reading::Reading;
use super::{Error, ErrorKind, colour, text};
use crate::model::Model;

/// Whether a word is `OFF` with any of its prefixes. ModelNet's files run it into the first count.
pub(super) fn is_keyword(word: &str) -> bool {
    let word = word.trim_end_matches(|c: char| c.is_ascii_digit()).to_ascii_uppercase();
    word.strip_suffix("OFF").is_some_and(|prefix| prefix.chars().all(|c| "STCN4".contains(c)))
}

pub(super) fn parse(text: &str, reading: &mut Reading) -> Result<Model, Error> {
    let mut lines = text::statements(text);
    let (prefix, [vertex_count, face_count]) = header(&mut lines)?;
    let mut next = |things: &str, done: u64, count: u64| {
        lines.next().ok_or_else(|| {
            Error::truncated(format!(
                "its header claims {count} {things}, but it ends after {done}"
            ))
        })
    };
    let mut faces = Faces::default();
    for done in 0..vertex_count {
        let (number, line) = next("vertices", done, vertex_count)?;
        add_vertex(&mut faces, &prefix, line, reading.frame)
            .map_err(|error| error.at_line(number))?;
    }
    let mut corners = Vec::new();
    for done in 0..face_count {
        let (number, line) = next("faces", done, face_count)?;
        add_face(&mut faces, &mut corners, line).map_err(|error| error.at_line(number))?;
    }
    if let Some((number, _)) = lines.next() {
        reading.warn(format!("line {number} and all below it are past the header's counts"));
    }
    colour::make_linear(&mut faces.colours);
    reading.warn_of_lines_and_points(faces.lines_and_points);
    Ok(Model::new("", faces.finish()))
}

/// The letters before `OFF`, and the numbers of vertices and faces.
fn header<'a>(
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
) -> Result<(String, [u64; 2]), Error> {
    let mut next = || lines.next().ok_or_else(|| Error::truncated("it ends in its header"));
    let (mut number, mut line) = next()?;
    let mut prefix = String::new();
    if let Some(word) = text::words(line).next().filter(|word| is_keyword(word)) {
        let keyword = word.trim_end_matches(|c: char| c.is_ascii_digit());
        prefix = keyword[..keyword.len() - 3].to_owned();
        line = &line[keyword.len()..];
        if prefix.contains(['4', 'n']) || line.contains("BINARY") {
            let message = "binary OFF, and OFF in other than three dimensions, are not supported; \
                           save the model as plain OFF or as PLY";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        if text::words(line).next().is_none() {
            (number, line) = next()?;
        }
    }
    let mut counts = text::words(line).map(str::parse::<u64>);
    let (Some(Ok(vertices)), Some(Ok(faces))) = (counts.next(), counts.next()) else {
        let cause = format!("{} is not an OFF header's counts of vertices and faces", quoted(line));
        return Err(Error::damaged(cause).at_line(number));
    };
    check_counts(vertices, faces).map_err(|error| error.at_line(number))?;
    Ok((prefix.to_ascii_uppercase(), [vertices, faces]))
}

fn add_vertex(faces: &mut Faces, prefix: &str, line: &str, frame: Frame) -> Result<(), Error> {
    let (values, count) = text::numbers::<12>(text::words(line))?;
    let short = || Error::damaged("a vertex has too few numbers: the file may be truncated");
    let (&position, mut rest) = values[..count].split_first_chunk().ok_or_else(short)?;
    faces.positions.push(frame.position_in_text(text::words(line), position));
    if prefix.contains('N') {
        let (&normal, after) = rest.split_first_chunk().ok_or_else(short)?;
        faces.normals.push(normal);
        rest = after;
    }
    if prefix.contains("ST") {
        let (before, &uv) = rest.split_last_chunk().ok_or_else(short)?;
        faces.uvs.push(uv);
        rest = before;
    }
    if prefix.contains('C') {
        faces.colours.push(rgba(rest).unwrap_or(colour::UNSET));
    }
    Ok(())
}

fn add_face(faces: &mut Faces, corners: &mut Vec<Corner>, line: &str) -> Result<(), Error> {
    let mut words = text::words(line);
    let mut index = || match words.next() {
        Some(word) => word.parse::<u32>().map_err(|_| {
            Error::damaged(format!("a face has {}, which is not a vertex index", quoted(word)))
        }),
        None => Err(Error::damaged("a face has too few indices: the file may be truncated")),
    };
    let count = index()?;
    check_corner_count(count as usize)?;
    corners.clear();
    for _ in 0..count {
        corners.push(Corner::at(index()?));
    }
    let (values, count) = text::numbers::<4>(words)?;
    if let Some(face_colour) = rgba(&values[..count]) {
        // Faces' colours follow the vertices' own in the list.
        faces.colours.resize(faces.colours.len().max(faces.positions.len()), colour::UNSET);
        corners.iter_mut().for_each(|corner| corner.colour = faces.colours.len() as u32);
        faces.colours.push(face_colour);
    }
    faces.add(corners)
}

fn rgba(values: &[f32]) -> Option<[f32; 4]> {
    let (&[red, green, blue], rest) = values.split_first_chunk()?;
    Some([red, green, blue, rest.first().copied().unwrap_or(f32::NAN)])
}
