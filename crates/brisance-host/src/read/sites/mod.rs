//! Lists of points, as people type them and spreadsheets save them.

mod fields;
mod json;
mod number;
mod table;

use super::error::quoted;
use super::store::split_name;
use super::{Error, ErrorKind, MAX_SITES, off, text};

/// What may part the numbers, in the order tried. A comma comes after the others that are never
/// part of a number, and a space stands for any run of white space.
const SEPARATORS: [char; 5] = [';', '\t', '|', ',', ' '];
const MAX_TITLES: usize = 1000;
const OBJ_KEYWORDS: [&str; 12] =
    ["v", "vt", "vn", "vp", "f", "l", "p", "o", "g", "s", "mtllib", "usemtl"];

pub(super) fn check_start(start: &[u8]) -> Result<(), Error> {
    if text::is_text(start) {
        return Ok(());
    }
    let message = "this is not a text file; save the sites as CSV in UTF-8, three numbers a line";
    Err(Error::new(ErrorKind::Unsupported, message))
}

pub(super) fn parse(name: &str, bytes: &[u8]) -> Result<Vec<[f64; 3]>, Error> {
    let text = &*text::plain(bytes);
    if json::is_array(text) {
        return json::parse(text);
    }
    let keywords = || text::statements(text).map(|(_, line)| text::keyword(line).0);
    if keywords().next().is_some_and(|word| word.ends_with("OFF") && off::is_keyword(word)) {
        // Its line of counts would pass for a site.
        let message = "this is an OFF model; save its points as OBJ, or as three numbers a line";
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    if (split_name(name).1 == "obj" || keywords().all(|word| OBJ_KEYWORDS.contains(&word)))
        && keywords().any(|word| word == "v")
    {
        return obj_vertices(text);
    }
    table::parse(text)
}

/// A vertex may have a weight or a colour after its position.
fn obj_vertices(text: &str) -> Result<Vec<[f64; 3]>, Error> {
    let lines = text::statements(text).filter(|(_, line)| text::keyword(line).0 == "v");
    if lines.clone().count() > MAX_SITES {
        return Err(too_many());
    }
    let site = |(number, line): (usize, &str)| {
        let mut values = text::words(line).skip(1).map(text::number::<f64>);
        match [(); 3].map(|()| values.next().flatten().filter(|value| value.is_finite())) {
            [Some(x), Some(y), Some(z)] => Ok([x, y, z]),
            _ => {
                Err(malformed(format!("{} is not three finite numbers; correct it", quoted(line)))
                    .at_line(number))
            }
        }
    };
    lines.map(site).collect()
}

/// Counting is much quicker than parsing. A row that begins as a number does is no title.
fn check_count(text: &str) -> Result<(), Error> {
    let ends_row = |byte: &u8| matches!(byte, b'\n' | b'\r' | b'[' | b']' | b'(' | b')');
    if text.bytes().filter(ends_row).count() < MAX_SITES {
        return Ok(());
    }
    let mut numeric = 0;
    for (count, (_, row)) in rows(text).enumerate() {
        numeric += usize::from(row.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)));
        if numeric > MAX_SITES || count > MAX_SITES + MAX_TITLES {
            return Err(too_many());
        }
    }
    Ok(())
}

fn too_many() -> Error {
    let message = format!("it lists more sites than the limit of {MAX_SITES}; use fewer");
    Error::new(ErrorKind::TooLarge, message)
}

/// The rows that are not empty, with their line numbers. A row is a line without its comment, or
/// what stands between brackets, as in JSON or in Python's tuples.
fn rows(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines =
        text::lines(text).map(|(number, line)| (number, without_comment(line.trim_ascii())));
    lines
        .flat_map(|(number, line)| {
            let bracketed = line.starts_with(['[', '(', ']']);
            line.split(move |c| bracketed && "[]()".contains(c)).map(move |row| (number, row))
        })
        .filter(|(_, row)| row.contains(|c| !SEPARATORS.contains(&c) && c != '"'))
}

fn without_comment(line: &str) -> &str {
    let begins_comment = |&at: &usize| {
        let (before, rest) = line.split_at(at);
        // A spreadsheet saves a failed formula as `#REF!` or the like, which is a site gone wrong.
        let first_field = rest.split(SEPARATORS).next().unwrap_or_default();
        let is_failure = ["#N/A", "#NV"].contains(&first_field)
            || (first_field.ends_with(['!', '?']) && !first_field.contains(char::is_lowercase));
        (before.is_empty() || before.ends_with([' ', '\t']))
            && (rest.starts_with("//")
                || rest.starts_with("```")
                || (rest.starts_with('#') && !is_failure))
    };
    &line[..line.find(['#', '/', '`']).filter(begins_comment).unwrap_or(line.len())]
}

fn malformed(message: String) -> Error {
    Error::new(ErrorKind::Malformed, message)
}
