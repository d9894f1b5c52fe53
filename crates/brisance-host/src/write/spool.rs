//! Bytes that wait for their turn in a file.

use std::io::{self, BufWriter, Read, Seek, Write};

const BUFFER_BYTES: usize = 1 << 16;

/// Where they wait.
pub(super) trait Store: Read + Write + Seek {}

impl<T: Read + Write + Seek> Store for T {}

/// Makes an empty store.
pub(super) type Stores<'a> = &'a dyn Fn() -> Box<dyn Store>;

pub(super) struct Spool {
    store: BufWriter<Box<dyn Store>>,
    len: u64,
}

impl Spool {
    pub(super) fn new(stores: Stores<'_>) -> Self {
        Self { store: BufWriter::with_capacity(BUFFER_BYTES, stores()), len: 0 }
    }

    pub(super) fn len(&self) -> u64 {
        self.len
    }

    /// Writes all that it holds, and frees the store.
    pub(super) fn drain(self, out: &mut dyn Write) -> io::Result<()> {
        let mut store = self.store.into_inner()?;
        store.rewind()?;
        io::copy(&mut io::BufReader::with_capacity(BUFFER_BYTES, store), out).map(drop)
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.len += bytes.len() as u64;
        self.store.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.store.flush()
    }
}
