//! A JSON array that grows with the pieces, and so is kept as text.

use std::io::{self, Write};

use serde::Serialize;

use crate::write::spool::{Spool, Stores};

pub(super) struct List {
    /// The items with commas between, and no brackets.
    pub text: Spool,
    count: usize,
}

impl List {
    pub(super) fn new(stores: Stores<'_>) -> Self {
        Self { text: Spool::new(stores), count: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Returns the item's index.
    pub(super) fn push(&mut self, item: impl Serialize) -> io::Result<usize> {
        if !self.is_empty() {
            self.text.write_all(b",")?;
        }
        serde_json::to_writer(&mut self.text, &item)?;
        self.count += 1;
        Ok(self.count - 1)
    }
}
