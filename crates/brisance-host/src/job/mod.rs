//! From a model to its pieces.
