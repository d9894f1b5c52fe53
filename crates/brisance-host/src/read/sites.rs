//! Lists of points, as people type them and spreadsheets save them.

use std::borrow::Cow;

use serde::Deserialize;

use super::error::quoted;
use super::{Error, ErrorKind, MAX_SITES, off, text};

/// What may part the numbers, in the order tried. A comma comes after the others that are never
/// part of a number, and a space stands for any run of white space.
const SEPARATORS: [char; 5] = [';', '\t', '|', ',', ' '];
const MAX_COLUMNS: usize = 1000;
const MAX_TITLES: usize = 1000;
const OBJ_KEYWORDS: [&str; 12] =
    ["v", "vt", "vn", "vp", "f", "l", "p", "o", "g", "s", "mtllib", "usemtl"];

pub(super) fn check_start(start: &[u8]) -> Result<(), Error> {
    if text::is_text(start) {
        return Ok(());
    }
    let message = "this is not a text file; save the sites as CSV, three numbers a line";
    Err(Error::new(ErrorKind::Unsupported, message))
}

/// `[x, y, z]`, or an object with those keys.
#[derive(Deserialize)]
struct JsonSite {
    #[serde(alias = "X")]
    x: f64,
    #[serde(alias = "Y")]
    y: f64,
    #[serde(alias = "Z")]
    z: f64,
}

pub(super) fn parse(text: &str, is_named_obj: bool) -> Result<Vec<[f64; 3]>, Error> {
    if text.trim_ascii_start().starts_with('[') {
        if text.matches(['[', '{']).count() > MAX_SITES + 1 {
            return Err(too_many());
        }
        // JSON may spread one site over several lines.
        let sites: Vec<JsonSite> = serde_json::from_str(text).unwrap_or_default();
        if !sites.is_empty() {
            return Ok(sites.into_iter().map(|JsonSite { x, y, z }| [x, y, z]).collect());
        }
    }
    let keywords = || text::statements(text).map(|(_, line)| text::keyword(line).0);
    if keywords().next().is_some_and(|word| word.ends_with("OFF") && off::is_keyword(word)) {
        // Its line of counts would pass for a site.
        let message = "this is an OFF model; save its points as OBJ, or as three numbers a line";
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    if (is_named_obj || keywords().all(|word| OBJ_KEYWORDS.contains(&word)))
        && keywords().any(|word| word == "v")
    {
        return obj_vertices(text);
    }
    check_count(text)?;
    let mut table = Table::default();
    for (number, row) in rows(text) {
        table.add(number, row).map_err(|error| error.at_line(number))?;
    }
    if table.sites.len() > MAX_SITES {
        return Err(too_many());
    }
    table.marks.check()?;
    if table.sites.is_empty() {
        // What was taken for a title may be a site in a form that is not read.
        if let Some((line, row)) = rows(text).find(|(_, row)| row.contains(char::is_numeric)) {
            return Err(table.explain(row).at_line(line));
        }
        let message = "the file lists no sites; write three numbers a line, such as `0.5 1 -2`";
        return Err(Error::new(ErrorKind::Empty, message));
    }
    Ok(table.sites)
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
struct Table {
    sites: Vec<[f64; 3]>,
    columns: Option<Columns>,
    marks: DecimalMarks,
}

impl Table {
    fn add(&mut self, line: usize, row: &str) -> Result<(), Error> {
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

    fn explain(&self, row: &str) -> Error {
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

fn malformed(message: String) -> Error {
    Error::new(ErrorKind::Malformed, message)
}

fn value(word: &str) -> Option<f64> {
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
struct DecimalMarks {
    point: Option<(usize, String)>,
    comma: Option<(usize, String)>,
    /// Such as `1.234`.
    point_or_thousands: Option<(usize, String)>,
    /// Such as `1,234`.
    comma_or_thousands: Option<(usize, String)>,
    semicolons: bool,
}

impl DecimalMarks {
    fn note(&mut self, line: usize, word: &str, separator: char) {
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
    fn check(&self) -> Result<(), Error> {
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
