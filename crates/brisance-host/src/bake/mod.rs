//! From pieces to an asset.
