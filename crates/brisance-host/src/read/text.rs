//! Text as editors and exporters save it: encodings, line ends, words and numbers.

use std::borrow::Cow;
use std::str::{FromStr, SplitAsciiWhitespace};

use super::error::quoted;
use super::{Error, ErrorKind};

/// Decodes UTF-8, UTF-16 or, where it is neither, Windows-1252, and drops byte order marks and
/// padding at the end. Nothing else changes, so it suits JSON and file names.
pub(super) fn decode_exactly(bytes: &[u8]) -> Cow<'_, str> {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = rest.as_chunks().0.iter().map(|&pair| unit(pair));
        let text: String = char::decode_utf16(units).map(|c| c.unwrap_or('\u{fffd}')).collect();
        Cow::Owned(text.trim_end_matches(['\0', '\x1a']).to_owned())
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [1..=0x7f, 0, 1..=0x7f, 0, ..] => wide(bytes, u16::from_le_bytes),
        [0, 1..=0x7f, 0, 1..=0x7f, ..] => wide(bytes, u16::from_be_bytes),
        _ => {
            let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
            let end = bytes.iter().rposition(|byte| !b"\0\x1a".contains(byte)).map_or(0, |k| k + 1);
            str::from_utf8(&bytes[..end]).map_or_else(|_| mixed(&bytes[..end]).into(), Cow::from)
        }
    }
}

/// Reads whatever is valid as UTF-8, and the other bytes as Windows-1252, which extends Latin-1.
fn mixed(bytes: &[u8]) -> String {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    let upper: Vec<char> = FROM_0X80.chars().chain('\u{a0}'..='\u{ff}').collect();
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| upper[usize::from(byte & 0x7f)]));
    }
    text
}

/// As [`decode_exactly`], and turns the spaces and minus signs of typeset text into plain ones.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    const SPACES: [char; 5] = ['\u{a0}', '\u{2009}', '\u{202f}', '\u{3000}', '\u{feff}'];
    let text = decode_exactly(bytes);
    if text.is_ascii() || !text.contains(|c| SPACES.contains(&c) || "\u{2212}\u{200b}".contains(c))
    {
        return text;
    }
    let plain = |c| match c {
        '\u{2212}' => Some('-'),
        '\u{200b}' => None,
        _ if SPACES.contains(&c) => Some(' '),
        _ => Some(c),
    };
    Cow::Owned(text.chars().filter_map(plain).collect())
}

/// Whether the start of a file looks like text.
pub(super) fn is_text(start: &[u8]) -> bool {
    let text = decode_exactly(start);
    let odd = text.chars().filter(|c| c.is_ascii_control() && !c.is_ascii_whitespace()).count();
    !text.is_empty() && odd * 50 <= text.len()
}

/// The lines, numbered from one, whether LF, CRLF or CR ends them.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let mut rest = text;
    (1..).map_while(move |number| {
        if rest.is_empty() {
            return None;
        }
        let end = rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
        let (line, tail) = rest.split_at(end.unwrap_or(rest.len()));
        rest = tail.strip_prefix("\r\n").or(tail.get(1..)).unwrap_or_default();
        Some((number, line))
    })
}

/// The lines that are neither blank nor `#` comments, trimmed.
pub(super) fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    lines(text)
        .map(|(number, line)| (number, line.trim_ascii()))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// The first word of a trimmed line, and the rest.
pub(super) fn keyword(line: &str) -> (&str, &str) {
    let end = line.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(line.len());
    (&line[..end], line[end..].trim_ascii_start())
}

/// The words before any `#` comment.
pub(super) fn words(line: &str) -> SplitAsciiWhitespace<'_> {
    line[..line.bytes().position(|byte| byte == b'#').unwrap_or(line.len())]
        .split_ascii_whitespace()
}

/// A number as C, Fortran or a locale with decimal commas prints it. It may be infinite or NaN.
pub(super) fn number<T: FromStr>(word: &str) -> Option<T> {
    word.parse().ok().or_else(|| {
        let word = word.trim_end_matches(',');
        let word = if word.contains("nan(") { "nan" } else { word };
        word.replace(',', ".").replace(['d', 'D'], "e").parse().ok()
    })
}

/// Up to `N` numbers from `words`, and how many there were. The others are zero.
pub(super) fn numbers<'a, const N: usize>(
    words: impl Iterator<Item = &'a str>,
) -> Result<([f32; N], usize), Error> {
    let (mut values, mut count) = ([0.0; N], 0);
    for (value, word) in values.iter_mut().zip(words) {
        *value = number(word).ok_or_else(|| not_a_number(word))?;
        count += 1;
    }
    Ok((values, count))
}

pub(super) fn not_a_number(word: &str) -> Error {
    let message = format!("{} is not a number; correct the line", quoted(word));
    Error::new(ErrorKind::Malformed, message)
}
