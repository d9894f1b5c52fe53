//! Numbers with marks between their thousands, and which mark is the decimal one.

use std::borrow::Cow;

use super::malformed;
use crate::read::error::quoted;
use crate::read::{Error, text};

pub(super) fn value(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| text::number(&without_groups(word)))
}

/// A number without the marks between its thousands, where they can be nothing else: `1,234.5`,
/// `1.234,5`, `1'234` or `1 234`.
fn without_groups(word: &str) -> Cow<'_, str> {
    for mark in [',', '.', '\'', ' '] {
        let end = word.find(|c| c != mark && ".,".contains(c));
        let whole = &word[..end.unwrap_or(word.len())];
        let certain = end.is_some() || !".,".contains(mark) || whole.matches(mark).count() > 1;
        if certain && is_grouped(whole, mark) {
            return (whole.replace(mark, "") + &word[whole.len()..]).into();
        }
    }
    word.into()
}

fn is_grouped(whole: &str, mark: char) -> bool {
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let Some((first, rest)) = whole.trim_start_matches(['-', '+']).split_once(mark) else {
        return false;
    };
    (1..=3).contains(&first.len())
        && digits(first)
        && !first.starts_with('0')
        && rest.split(mark).all(|group| group.len() == 3 && digits(group))
}

/// The first number seen, with its line, for each way of marking decimals.
#[derive(Default)]
pub(super) struct DecimalMarks {
    point: Option<(usize, String)>,
    comma: Option<(usize, String)>,
    /// Such as `1.234`.
    point_or_thousands: Option<(usize, String)>,
    /// Such as `1,234`.
    comma_or_thousands: Option<(usize, String)>,
    semicolons: bool,
}

impl DecimalMarks {
    pub(super) fn note(&mut self, line: usize, word: &str, separator: char) {
        self.semicolons |= separator == ';';
        let word = word.trim_end_matches(',');
        let slot = match word.chars().rfind(|&c| c == '.' || c == ',') {
            Some(mark) if word.matches(mark).count() > 1 => return,
            Some('.') if is_grouped(word, '.') => &mut self.point_or_thousands,
            Some('.') => &mut self.point,
            Some(_) if is_grouped(word, ',') => &mut self.comma_or_thousands,
            Some(_) => &mut self.comma,
            None => return,
        };
        slot.get_or_insert_with(|| (line, word.to_owned()));
    }

    /// Refuses a number whose mark the rest of the file does not show to be a decimal one.
    pub(super) fn check(&self) -> Result<(), Error> {
        let commas_are_decimal = self.point.is_none() && (self.comma.is_some() || self.semicolons);
        let any_comma = self.comma.is_some() || self.comma_or_thousands.is_some();
        let comma = self.comma_or_thousands.as_ref().filter(|_| !commas_are_decimal);
        let point = self.point_or_thousands.as_ref().filter(|_| any_comma);
        let Some((line, word)) = comma.or(point) else { return Ok(()) };
        let message = format!(
            "{} is ambiguous: its mark may be a decimal one or part thousands; write all numbers \
             with decimal points and no other marks",
            quoted(word)
        );
        Err(malformed(message).at_line(*line))
    }
}
