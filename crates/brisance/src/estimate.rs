//! How much workspace to set aside when the sites are not known until run time.

use crate::Solid;

/// A workspace that is nearly always enough to fracture `solid` with `sites` uniform sites.
pub fn workspace_bytes(solid: &Solid<'_>, sites: usize) -> usize {
    sites.saturating_mul(340).saturating_add(solid.triangle_count().saturating_mul(100)).saturating_add(8192)
}
