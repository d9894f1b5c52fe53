//! The workspace for sites that are not yet known.
