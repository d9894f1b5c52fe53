//! What compressed buffer views decode to: each once, when it is first needed, within one limit.

use std::cell::{Cell, OnceCell};

use crate::read::{Error, ErrorKind};

/// Enough for the most triangles with normals, tangents, colours and two UV sets.
const MAX_DECODED_BYTES: u64 = 1_000_000_000;

/// A place for each buffer view.
pub(super) struct Decoded<T>(Vec<OnceCell<Result<T, Error>>>);

impl<T> Decoded<T> {
    pub(super) fn new(views: usize) -> Self {
        Self((0..views).map(|_| OnceCell::new()).collect())
    }

    pub(super) fn get(
        &self,
        view: usize,
        decode: impl FnOnce() -> Result<T, Error>,
    ) -> Result<&T, Error> {
        self.0[view].get_or_init(decode).as_ref().map_err(Error::clone)
    }
}

/// How many bytes have been decoded.
#[derive(Default)]
pub(super) struct Budget(Cell<u64>);

impl Budget {
    pub(super) fn left(&self) -> u64 {
        MAX_DECODED_BYTES - self.0.get()
    }

    pub(super) fn spend(&self, bytes: u64) -> Result<(), Error> {
        if bytes > self.left() {
            return Err(too_large());
        }
        self.0.set(self.0.get() + bytes);
        Ok(())
    }
}

pub(super) fn too_large() -> Error {
    let message = format!(
        "its compressed meshes claim more than the limit of triangles or of {MAX_DECODED_BYTES} \
         bytes, or than the memory that is free; if the file is not damaged, decimate the model"
    );
    Error::new(ErrorKind::TooLarge, message)
}
