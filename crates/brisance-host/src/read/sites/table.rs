//! Which fields of a row are a site's coordinates.

use super::number::{DecimalMarks, value};
use super::{SEPARATORS, malformed};
use crate::read::error::quoted;
use crate::read::{Error, text};

const MAX_COLUMNS: usize = 1000;

/// The fields of a row, without their quotes. Empty ones at the end are dropped.
fn split(row: &str, separator: char) -> Vec<&str> {
    let mut in_quotes = false;
    let parts = row.split(|c: char| {
        in_quotes ^= c == '"';
        !in_quotes && (c == separator || (separator == ' ' && c == '\t'))
    });
    let mut fields: Vec<&str> = parts
        .filter(|field| separator != ' ' || !field.is_empty())
        .map(|field| field.trim_ascii().trim_matches(['"', '\'']).trim_ascii())
        .take(MAX_COLUMNS)
        .collect();
    while fields.last() == Some(&"") {
        fields.pop();
    }
    fields
}

/// Which fields a header says hold x, y and z.
#[derive(Clone, Copy)]
struct Columns {
    axes: [usize; 3],
    count: usize,
}

impl Columns {
    fn of_header(row: &str) -> Option<Self> {
        SEPARATORS.into_iter().find_map(|separator| {
            let mut names = split(row, separator);
            // A unit after a space, as in `x (m)`, is no column.
            names.retain(|name| separator != ' ' || !name.starts_with(['(', '[']));
            let column = |axis: &str| {
                let is_axis = |name: &&str| {
                    name.split(|c: char| !c.is_alphabetic()).any(|w| w.eq_ignore_ascii_case(axis))
                };
                let exact = names.iter().position(|name| name.eq_ignore_ascii_case(axis));
                exact.or_else(|| names.iter().position(is_axis))
            };
            let [x, y, z] = [column("x")?, column("y")?, column("z")?];
            (x != y && y != z && z != x).then_some(Self { axes: [x, y, z], count: names.len() })
        })
    }
}

#[derive(Default)]
pub(super) struct Table {
    pub sites: Vec<[f64; 3]>,
    columns: Option<Columns>,
    pub marks: DecimalMarks,
}

impl Table {
    pub(super) fn add(&mut self, line: usize, row: &str) -> Result<(), Error> {
        if let Some(site) = named_values(row) {
            self.sites.push(site?);
            return Ok(());
        }
        for separator in SEPARATORS.into_iter().filter(|&c| c == ' ' || row.contains(c)) {
            let Some(words) = self.pick(&split(row, separator)) else { continue };
            let [Some(x), Some(y), Some(z)] = words.map(value) else { continue };
            if let Some(word) = words.iter().zip([x, y, z]).find(|(_, value)| !value.is_finite()) {
                return Err(malformed(format!("{} is not finite; correct it", quoted(word.0))));
            }
            words.into_iter().for_each(|word| self.marks.note(line, word, separator));
            self.sites.push([x, y, z]);
            return Ok(());
        }
        let words = row.split(|c| SEPARATORS.contains(&c)).map(|word| word.trim_matches('"'));
        let numbers = words.clone().filter(|word| value(word).is_some()).count();
        let leads = words.clone().find(|word| !word.is_empty()).and_then(value).is_some();
        if let Some(columns) = Columns::of_header(row).filter(|_| numbers < 2) {
            self.columns = Some(columns);
            return Ok(());
        }
        // A title, unless it looks like a row with a slip in it.
        let wordy = words.clone().filter(|word| word.contains(char::is_alphabetic)).count();
        let has_few_numbers =
            if self.columns.is_some() { numbers == 0 } else { numbers < 2 || wordy > numbers };
        if self.sites.is_empty() && !leads && has_few_numbers {
            return Ok(());
        }
        Err(self.explain(row))
    }

    /// The three fields that should be coordinates.
    fn pick<'a>(&self, fields: &[&'a str]) -> Option<[&'a str; 3]> {
        match (self.columns, fields) {
            (Some(Columns { axes: [x, y, z], count }), _) if fields.len() <= count => {
                Some([fields.get(x)?, fields.get(y)?, fields.get(z)?])
            }
            (Some(_), _) => None,
            (None, &[x, y, z]) => Some([x, y, z]),
            // A label, as in the `v` lines of OBJ, or an empty first column.
            (None, &[label, x, y, z]) => {
                let named = label.is_empty() || label.starts_with(char::is_alphabetic);
                (named && value(label).is_none()).then_some([x, y, z])
            }
            (None, _) => None,
        }
    }

    pub(super) fn explain(&self, row: &str) -> Error {
        let splits = SEPARATORS.map(|separator| split(row, separator));
        let picked = splits.iter().filter_map(|fields| self.pick(fields));
        let faults = picked.map(|words| words.into_iter().filter(|word| value(word).is_none()));
        match faults.min_by_key(|words| words.clone().count()).and_then(|mut words| words.next()) {
            Some(word) => text::not_a_number(word),
            None if splits[3].len() > 3 && splits[4].len() == 1 => malformed(format!(
                "{} is ambiguous: its commas may part columns or mark decimals; write three \
                 numbers parted by spaces or semicolons, or add a header that names x, y and z",
                quoted(row)
            )),
            None => malformed(format!(
                "{} is not three numbers; write one site a line, or add a header that names the \
                 x, y and z columns",
                quoted(row)
            )),
        }
    }
}

/// The site in a row such as `X=1 Y=2 Z=3`. `None` if it does not give each axis a number so.
fn named_values(row: &str) -> Option<Result<[f64; 3], Error>> {
    if !row.contains(['=', ':']) {
        return None;
    }
    let words = row.split(|c| SEPARATORS.contains(&c) || "=:\"'(){}".contains(c));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).take(MAX_COLUMNS).collect();
    let after = |axis| value(words.windows(2).find(|pair| pair[0].eq_ignore_ascii_case(axis))?[1]);
    let site = [after("x")?, after("y")?, after("z")?];
    // A further number may be what followed a decimal comma, or a second site.
    let is_plain = words.iter().filter(|word| value(word).is_some()).count() == 3;
    Some(if is_plain && site.iter().all(|value| value.is_finite()) {
        Ok(site)
    } else {
        Err(malformed(format!(
            "{} is not three finite numbers; write one site a line, with decimal points",
            quoted(row)
        )))
    })
}
