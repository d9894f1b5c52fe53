//! From fragments to an asset.
