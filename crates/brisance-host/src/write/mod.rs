//! Writes pieces to files.
