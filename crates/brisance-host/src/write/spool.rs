//! Bytes that wait for their turn in a file: the first in memory, and any more in a store.

use std::io::{self, Read, Seek, Write};

const BLOCK_BYTES: usize = 1 << 16;
/// Most spools are smaller, and never use their stores.
const MOST_BYTES_HELD: u64 = 8 << 20;

/// Where they wait.
pub(super) trait Store: Read + Write + Seek {}

impl<T: Read + Write + Seek> Store for T {}

/// Makes an empty store.
pub(super) type Stores<'a> = &'a dyn Fn() -> Box<dyn Store>;

/// Its bytes are those that it holds, those in the store, and the latest.
pub(super) struct Spool {
    /// In blocks, since one list would be copied as it grew.
    held: Vec<Vec<u8>>,
    store: Box<dyn Store>,
    latest: Vec<u8>,
    len: u64,
}

impl Spool {
    pub(super) fn new(stores: Stores<'_>) -> Self {
        Self { held: Vec::new(), store: stores(), latest: Vec::with_capacity(BLOCK_BYTES), len: 0 }
    }

    pub(super) fn len(&self) -> u64 {
        self.len
    }

    /// Writes all that it has, and frees the store.
    pub(super) fn drain(mut self, out: &mut dyn Write) -> io::Result<()> {
        self.held.iter().try_for_each(|block| out.write_all(block))?;
        self.store.rewind()?;
        io::copy(&mut io::BufReader::with_capacity(BLOCK_BYTES, self.store), out)?;
        out.write_all(&self.latest)
    }

    #[cold]
    fn write_across_blocks(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while let Some(front) = bytes.split_off(..BLOCK_BYTES - self.latest.len()) {
            self.latest.extend_from_slice(front);
            if ((self.held.len() * BLOCK_BYTES) as u64) < MOST_BYTES_HELD {
                self.held
                    .push(std::mem::replace(&mut self.latest, Vec::with_capacity(BLOCK_BYTES)));
            } else {
                self.store.write_all(&self.latest)?;
                self.latest.clear();
            }
        }
        self.latest.extend_from_slice(bytes);
        Ok(())
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.len += bytes.len() as u64;
        if self.latest.len() + bytes.len() > BLOCK_BYTES {
            return self.write_across_blocks(bytes);
        }
        self.latest.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn bytes_come_out_in_order_from_memory_and_from_the_store() {
    let bytes: Vec<u8> = (0..MOST_BYTES_HELD + 300_000).map(|at| (at % 251) as u8).collect();
    for step in [1000, BLOCK_BYTES, 3 * BLOCK_BYTES + 1] {
        let mut spool = Spool::new(&|| Box::new(io::Cursor::new(Vec::new())));
        bytes.chunks(step).for_each(|chunk| spool.write_all(chunk).unwrap());
        assert!(spool.store.stream_position().unwrap() > 0);
        let mut out = Vec::new();
        spool.drain(&mut out).unwrap();
        assert!(out == bytes, "{step}");
    }
}
