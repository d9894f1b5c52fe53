//! From a model to pieces.

/// What `material_ids` holds for a cut face.
pub const INTERIOR: u32 = u32::MAX;
