//! Shapes and cases for the tests that cross crates.
