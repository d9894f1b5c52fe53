//! A document's JSON and buffer, framed as GLB or as text.

use std::borrow::Cow;
use std::io::{self, Write};

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;

use crate::write::spool::Spool;

/// The header of a GLB file, and those of its two chunks.
const GLB_FRAMING_BYTES: u64 = 12 + 2 * 8;

/// A stretch of a file.
pub(super) enum Part<'a> {
    Held(Cow<'a, [u8]>),
    Spooled(Spool),
}

impl<'a> From<&'a [u8]> for Part<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self::Held(bytes.into())
    }
}

impl From<String> for Part<'_> {
    fn from(text: String) -> Self {
        Self::Held(text.into_bytes().into())
    }
}

pub(super) struct File<'a> {
    /// Every member but `buffers`, after the opening brace and each before a comma.
    pub json: Vec<Part<'a>>,
    pub buffer: Vec<Part<'a>>,
}

impl File<'_> {
    pub(super) fn write_text(self, out: &mut dyn Write) -> io::Result<()> {
        write(self.json, out)?;
        write!(out, r#""buffers":[{{"byteLength":{},"#, length(&self.buffer))?;
        out.write_all(br#""uri":"data:application/octet-stream;base64,"#)?;
        let mut encoder = EncoderWriter::new(out, &STANDARD);
        write(self.buffer, &mut encoder)?;
        encoder.finish()?.write_all(b"\"}]}\n")
    }

    /// `gltf::Glb` would want both chunks whole in memory.
    pub(super) fn write_binary(self, out: &mut dyn Write) -> io::Result<()> {
        let Self { mut json, buffer } = self;
        json.push(format!(r#""buffers":[{{"byteLength":{}}}]}}"#, length(&buffer)).into());
        json.push(padding(length(&json), b"   ").into());
        let whole = glb_length(GLB_FRAMING_BYTES + length(&json) + length(&buffer))?;
        out.write_all([*b"glTF", 2u32.to_le_bytes(), whole.to_le_bytes()].as_flattened())?;
        for (kind, chunk) in [(*b"JSON", json), (*b"BIN\0", buffer)] {
            out.write_all([glb_length(length(&chunk))?.to_le_bytes(), kind].as_flattened())?;
            write(chunk, out)?;
        }
        Ok(())
    }
}

pub(super) fn glb_length(bytes: u64) -> io::Result<u32> {
    let cause = "a GLB file holds at most 4 GiB; use fewer cells, or write OBJ";
    u32::try_from(bytes).map_err(|_| io::Error::other(cause))
}

fn length(parts: &[Part<'_>]) -> u64 {
    let of_part = |part: &Part<'_>| match part {
        Part::Held(bytes) => bytes.len() as u64,
        Part::Spooled(spool) => spool.len(),
    };
    parts.iter().map(of_part).sum()
}

fn write(parts: Vec<Part<'_>>, out: &mut dyn Write) -> io::Result<()> {
    parts.into_iter().try_for_each(|part| match part {
        Part::Held(bytes) => out.write_all(&bytes),
        Part::Spooled(spool) => spool.drain(out),
    })
}

/// As much of `filler` as brings `length` to a multiple of four.
pub(super) fn padding(length: u64, filler: &[u8; 3]) -> &[u8] {
    &filler[..(length.next_multiple_of(4) - length) as usize]
}
