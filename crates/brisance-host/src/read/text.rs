//! Text as editors and exporters save it: line ends, words, numbers and names.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::char::REPLACEMENT_CHARACTER;
use std::collections::HashMap;
use std::str::{FromStr, SplitAsciiWhitespace};

use percent_encoding::{AsciiSet, percent_encode};

use super::error::quoted;
use super::{Error, ErrorKind};

/// UTF-8, or UTF-16 after a byte order mark. A byte that is neither becomes U+FFFD.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Drops the zeros and the end-of-file mark that some programs pad text with.
pub(super) fn unpadded(text: &str) -> &str {
    text.trim_end_matches(['\0', '\x1a'])
}

/// Decodes a file of numbers, with the spaces and minus signs of typeset text as plain ones.
pub(super) fn plain(bytes: &[u8]) -> Cow<'_, str> {
    const SPACES: [char; 5] = ['\u{a0}', '\u{2009}', '\u{202f}', '\u{3000}', '\u{feff}'];
    let text = match decode(bytes) {
        Cow::Borrowed(text) => Cow::Borrowed(unpadded(text)),
        Cow::Owned(text) => Cow::Owned(unpadded(&text).to_owned()),
    };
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

/// The names in a file. Decoding would make one name of the Latin-1 `Tür` and `Tör`, so such names
/// keep their bytes, as `T%FCr` and `T%F6r`.
pub(super) struct Names<'a> {
    bytes: &'a [u8],
    /// What follows the keyword, by the number of the line.
    escaped: OnceCell<HashMap<usize, String>>,
}

impl<'a> Names<'a> {
    pub(super) fn of(bytes: &'a [u8]) -> Self {
        Self { bytes, escaped: OnceCell::new() }
    }

    /// The name that follows the keyword on this line, given how it was decoded.
    pub(super) fn at(&'a self, line: usize, decoded: &'a str) -> &'a str {
        if !decoded.contains(REPLACEMENT_CHARACTER) {
            return decoded;
        }
        let escaped = self.escaped.get_or_init(|| {
            let text = percent_encode(self.bytes, &AsciiSet::EMPTY).to_string();
            // The lines of UTF-16 have zeros in them, and other numbers.
            let named =
                statements(&text).filter(|(_, line)| line.contains('%') && !line.contains('\0'));
            named.map(|(number, line)| (number, keyword(line).1.to_owned())).collect()
        });
        escaped.get(&line).map_or(decoded, String::as_str)
    }
}

/// Whether a file is UTF-16, and so is not the binary form of its format in spite of its zeros.
pub(super) fn is_wide(start: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(start).is_some_and(|(found, _)| found != encoding_rs::UTF_8)
}

/// Whether the start of a file looks like text.
pub(super) fn is_text(start: &[u8]) -> bool {
    let text = plain(start);
    let odd = text.chars().filter(|c| c.is_ascii_control() && !c.is_ascii_whitespace()).count();
    !text.is_empty() && odd * 50 <= text.chars().count()
}

/// The lines, numbered from one, whether LF, CRLF or CR ends them.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let mut rest = text;
    (1..).map_while(move |number| {
        if rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes());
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

/// The numbers of a line that is just so many decimals with no exponent, such as `-12.5`.
pub(super) fn only_decimals<const N: usize>(line: &str) -> Option<[f32; N]> {
    const TENS: [f32; 10] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];
    let (mut values, mut rest) = ([0.0; N], line.as_bytes());
    for value in &mut values {
        let word = rest.trim_ascii_start();
        let is_negative = word.first() == Some(&b'-');
        let mut whole = 0;
        rest = &word[usize::from(is_negative)..];
        let before = take_digits(&mut rest, &mut whole);
        rest = rest.strip_prefix(b".").unwrap_or(rest);
        let after = take_digits(&mut rest, &mut whole);
        rest.first().is_none_or(u8::is_ascii_whitespace).then_some(())?;
        // Where both numbers are exact, their quotient is rounded as the decimal would be.
        *value = if (1..TENS.len()).contains(&(before + after)) && whole < 1 << 24 {
            whole as f32 / TENS[after] * if is_negative { -1.0 } else { 1.0 }
        } else {
            line[line.len() - word.len()..line.len() - rest.len()].parse().ok()?
        };
    }
    rest.is_empty().then_some(values)
}

/// The numbers of a line that is just so many runs of up to nine digits.
pub(super) fn only_integers<const N: usize>(line: &str) -> Option<[u32; N]> {
    let (mut values, mut rest) = ([0; N], line.as_bytes());
    for value in &mut values {
        rest = rest.trim_ascii_start();
        (1..=9).contains(&take_digits(&mut rest, value)).then_some(())?;
    }
    rest.is_empty().then_some(values)
}

/// Moves the digits at the start of `rest` to the end of `number`, which may wrap, and counts them.
#[inline(always)]
fn take_digits(rest: &mut &[u8], number: &mut u32) -> usize {
    let length = rest.len();
    while let [digit @ b'0'..=b'9', tail @ ..] = *rest {
        *number = number.wrapping_mul(10).wrapping_add(u32::from(digit - b'0'));
        *rest = tail;
    }
    length - rest.len()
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
    let is_undecoded = word.contains(REPLACEMENT_CHARACTER);
    let cure = if is_undecoded { "save the file as UTF-8" } else { "correct the line" };
    Error::new(ErrorKind::Malformed, format!("{} is not a number; {cure}", quoted(word)))
}

#[test]
fn the_short_cuts_read_as_the_library_does() {
    let mut words = ["-0", "0.", ".5", "-.0", "16777217", "0.0000000001", "4294967297.5"]
        .map(String::from)
        .to_vec();
    for seed in 0..100_000u64 {
        let digits = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (30 + seed % 30);
        let decimals = (seed % 11) as usize;
        words.push(format!("{:.decimals$}", -(digits as f64) / 10f64.powi(decimals as i32)));
    }
    for word in words {
        let read = only_decimals(&format!("1 \t{word} 2")).map(|all| all.map(f32::to_bits));
        assert_eq!(read, Some([1.0, word.parse().unwrap(), 2.0].map(f32::to_bits)), "{word}");
    }
    for line in ["1", "1 2 3", "1-2", "1.2.3", "1 -", "1 .", "1,5 2", "1 2e3", "1 2 # 3", "1 é"] {
        assert_eq!((only_decimals::<2>(line), only_integers::<2>(line)), (None, None), "{line}");
    }
    assert_eq!(only_integers("3  999999999\t07"), Some([3, 999_999_999, 7]));
    assert_eq!(only_integers::<1>("4294967297"), None);
}
