//! What a run of firmware said.

use std::fmt;

use anyhow::{Context, Result};
use defmt_decoder::{DecodeError, Table};

/// The decoded log of a run. Firmware reports figures as words of the form `key=value`.
pub struct Log {
    /// One message a line, after its level.
    pub lines: Vec<String>,
    /// The bytes that the firmware gave to `board::send`.
    pub output: Vec<u8>,
}

impl Log {
    pub fn of_text(text: &str) -> Self {
        Self { lines: text.lines().map(str::to_owned).collect(), output: Vec::new() }
    }

    /// Decodes defmt frames, or takes plain text from an image without defmt.
    pub(super) fn decode(elf: &[u8], stream: &[u8], output: Vec<u8>) -> Result<Self> {
        let Some(table) = Table::parse(elf)? else {
            return Ok(Self { output, ..Self::of_text(&String::from_utf8_lossy(stream)) });
        };
        let mut decoder = table.new_stream_decoder();
        decoder.received(stream);
        let mut lines = Vec::new();
        loop {
            match decoder.decode() {
                Ok(frame) => lines.push(frame.display(false).to_string()),
                Err(DecodeError::UnexpectedEof) => return Ok(Self { lines, output }),
                Err(error) => return Err(error).context("the defmt log is malformed"),
            }
        }
    }

    /// The last value that was logged for `key`.
    pub fn text(&self, key: &str) -> Result<&str> {
        let mut words = self.lines.iter().flat_map(|line| line.split_whitespace()).rev();
        let value = words.find_map(|word| word.strip_prefix(key)?.strip_prefix('='));
        value.with_context(|| format!("the firmware logged no `{key}`"))
    }

    /// As [`Log::text`], for a decimal number.
    pub fn number(&self, key: &str) -> Result<u64> {
        self.text(key)?.parse().with_context(|| format!("the firmware's `{key}` is not a number"))
    }
}

impl fmt::Display for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
