//! Draws pieces.
