//! Parting a row into its fields.

use std::io::{Cursor, SeekFrom};

use csv::{Position, Reader, ReaderBuilder, StringRecord};

use super::SEPARATORS;

pub(super) const MAX_COLUMNS: usize = 1000;

/// A CSV reader for each separator. Each is handed one row at a time, since typed files change
/// their separator between the title, the header and the rows, and a stray quote in a title must
/// not swallow the sites below it.
pub(super) struct Splitter {
    readers: [Reader<Cursor<Vec<u8>>>; SEPARATORS.len()],
    record: StringRecord,
}

impl Splitter {
    pub(super) fn new() -> Self {
        let reader = |separator: char| {
            let mut builder = ReaderBuilder::new();
            builder.delimiter(separator as u8).has_headers(false).flexible(true);
            builder.from_reader(Cursor::default())
        };
        Self { readers: SEPARATORS.map(reader), record: StringRecord::new() }
    }

    /// The fields, without their quotes. Empty ones at the end are dropped.
    pub(super) fn split(&mut self, row: &str, separator: char) -> Vec<&str> {
        let index = SEPARATORS.iter().position(|&known| known == separator).unwrap_or_default();
        let reader = &mut self.readers[index];
        let input = reader.get_mut().get_mut();
        input.clear();
        input.extend(
            row.bytes().map(|byte| if byte == b'\t' && separator == ' ' { b' ' } else { byte }),
        );
        reader
            .seek_raw(SeekFrom::Start(0), Position::new())
            .and_then(|()| reader.read_record(&mut self.record))
            .expect("text in memory can be read");
        let mut fields: Vec<&str> = (self.record.iter())
            .filter(|field| separator != ' ' || !field.is_empty())
            .map(|field| field.trim_ascii().trim_matches(['"', '\'']).trim_ascii())
            .take(MAX_COLUMNS)
            .collect();
        while fields.last() == Some(&"") {
            fields.pop();
        }
        fields
    }
}
