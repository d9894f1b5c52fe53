//! Bytes as Rust or C source.
