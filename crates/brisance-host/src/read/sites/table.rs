//! Which fields of a row are a site's coordinates.

use super::fields::{MAX_COLUMNS, Splitter};
use super::number::{DecimalMarks, value};
use super::{SEPARATORS, check_count, malformed, rows, too_many};
use crate::read::error::quoted;
use crate::read::{Error, ErrorKind, MAX_SITES, text};

/// What a row holds where no header tells.
#[derive(Clone, Copy)]
enum Layout {
    /// Three numbers, perhaps after a word.
    Plain,
    /// The row's number, counting from 0 or 1, and then three. Voro++ takes and writes these.
    Numbered,
}

pub(super) fn parse(text: &str) -> Result<Vec<[f64; 3]>, Error> {
    check_count(text)?;
    parse_as(text, Layout::Plain).or_else(|error| {
        let Some(line) = error.line() else { return Err(error) };
        match parse_as(text, Layout::Numbered) {
            Ok(sites) if sites.len() > 1 => Ok(sites),
            // The layout that got further is the one that was meant.
            Err(later) if later.line() > Some(line) => Err(later),
            _ => Err(error),
        }
    })
}

fn parse_as(text: &str, layout: Layout) -> Result<Vec<[f64; 3]>, Error> {
    let mut table = Table {
        layout,
        has_decimal_points: text.contains('.'),
        columns: None,
        first_number: None,
        sites: Vec::new(),
        marks: DecimalMarks::default(),
    };
    let mut splitter = Splitter::new();
    for (line, row) in rows(text) {
        table.add(line, row, &mut splitter).map_err(|error| error.at_line(line))?;
    }
    if table.sites.len() > MAX_SITES {
        return Err(too_many());
    }
    table.marks.check()?;
    if table.sites.is_empty() {
        // What was taken for a title may be a site in a form that is not read.
        if let Some((line, row)) = rows(text).find(|(_, row)| row.contains(char::is_numeric)) {
            return Err(table.explain(row, &mut splitter).at_line(line));
        }
        let message = "the file lists no sites; write three numbers a line, such as `0.5 1 -2`";
        return Err(Error::new(ErrorKind::Empty, message));
    }
    Ok(table.sites)
}

/// Which fields a header says hold x, y and z.
#[derive(Clone, Copy)]
struct Columns {
    axes: [usize; 3],
    count: usize,
}

impl Columns {
    fn of_header(row: &str, splitter: &mut Splitter) -> Option<Self> {
        SEPARATORS.into_iter().find_map(|separator| {
            let mut names = splitter.split(row, separator);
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

struct Table {
    layout: Layout,
    has_decimal_points: bool,
    columns: Option<Columns>,
    /// The number of the first row, if rows are numbered.
    first_number: Option<usize>,
    sites: Vec<[f64; 3]>,
    marks: DecimalMarks,
}

impl Table {
    fn add(&mut self, line: usize, row: &str, splitter: &mut Splitter) -> Result<(), Error> {
        if let Some(site) = named_values(row) {
            self.sites.push(site?);
            return Ok(());
        }
        for separator in SEPARATORS.into_iter().filter(|&c| c == ' ' || row.contains(c)) {
            let fields = splitter.split(row, separator);
            let Some(words) = self.pick(&fields, separator) else { continue };
            let [Some(x), Some(y), Some(z)] = words.map(value) else { continue };
            if let Some(word) = words.iter().zip([x, y, z]).find(|(_, value)| !value.is_finite()) {
                return Err(malformed(format!("{} is not finite; correct it", quoted(word.0))));
            }
            if ["total", "sum"].iter().any(|label| fields[0].eq_ignore_ascii_case(label)) {
                return Err(malformed(format!(
                    "{} is a total, not a site; delete it",
                    quoted(row)
                )));
            }
            words.into_iter().for_each(|word| self.marks.note(line, word, separator));
            if self.sites.is_empty() {
                self.first_number = fields[0].parse().ok();
            }
            self.sites.push([x, y, z]);
            return Ok(());
        }
        let words = row.split(|c| SEPARATORS.contains(&c)).map(|word| word.trim_matches('"'));
        let numbers = words.clone().filter(|word| value(word).is_some()).count();
        let leads = words.clone().find(|word| !word.is_empty()).and_then(value).is_some();
        if let Some(columns) = Columns::of_header(row, splitter).filter(|_| numbers < 2) {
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
        Err(self.explain(row, splitter))
    }

    /// The three fields that should be coordinates.
    fn pick<'a>(&self, fields: &[&'a str], separator: char) -> Option<[&'a str; 3]> {
        match (self.columns, fields) {
            (Some(Columns { axes: [x, y, z], count }), _) if fields.len() <= count => {
                Some([fields.get(x)?, fields.get(y)?, fields.get(z)?])
            }
            (Some(_), _) => None,
            (None, &[number, x, y, z]) if matches!(self.layout, Layout::Numbered) => {
                let number: usize = number.parse().ok()?;
                let is_next = self.first_number.map_or(number <= 1, |first| {
                    number.checked_sub(first) == Some(self.sites.len())
                });
                // `1,5,2,3` may as well be three numbers, the first with a decimal comma.
                (is_next && (separator != ',' || self.has_decimal_points)).then_some([x, y, z])
            }
            (None, _) if matches!(self.layout, Layout::Numbered) => None,
            (None, &[x, y, z]) => Some([x, y, z]),
            // A label, as in the `v` lines of OBJ, or an empty first column.
            (None, &[label, x, y, z]) => {
                let named = label.is_empty() || label.starts_with(char::is_alphabetic);
                (named && value(label).is_none()).then_some([x, y, z])
            }
            (None, _) => None,
        }
    }

    fn explain(&self, row: &str, splitter: &mut Splitter) -> Error {
        let faults = SEPARATORS.into_iter().filter_map(|separator| {
            let words = self.pick(&splitter.split(row, separator), separator)?.into_iter();
            Some(words.filter(|word| value(word).is_none()).map(text::not_a_number).collect())
        });
        let fault = faults.min_by_key(Vec::len).and_then(|faults| faults.into_iter().next());
        let has_many_commas =
            splitter.split(row, ',').len() > 3 && splitter.split(row, ' ').len() == 1;
        match fault {
            _ if row.matches('"').count() % 2 == 1 => malformed(format!(
                "{} has an unpaired quote; write each site on one line, with no line break in a cell",
                quoted(row)
            )),
            Some(fault) => fault,
            None if has_many_commas => malformed(format!(
                "{} is ambiguous: its commas may part columns or mark decimals; write three \
                 numbers parted by spaces or semicolons, or add a header that names x, y and z",
                quoted(row)
            )),
            None if matches!(self.layout, Layout::Numbered) => malformed(format!(
                "{} is not the next row's number and three more; correct it, or add a header that \
                 names the columns, such as `id x y z`",
                quoted(row)
            )),
            None => malformed(format!(
                "{} is not three numbers; write one site a line, or add a header that names the \
                 columns, such as `id x y z`",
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
