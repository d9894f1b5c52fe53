//! The names by which engines know a mesh that is not drawn, or not from near by.

/// Unreal's.
const COLLISION_PREFIXES: [&str; 5] = ["UCX_", "UBX_", "USP_", "UCP_", "MCDCX_"];
/// Godot's.
const HINTS: [(&str, Undrawn); 5] = [
    ("colonly", Undrawn::Collision),
    ("convcolonly", Undrawn::Collision),
    ("occonly", Undrawn::Guide),
    ("navmesh", Undrawn::Guide),
    ("noimp", Undrawn::NotImported),
];

/// Why a mesh is no part of what a player sees.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Undrawn {
    Collision,
    /// An occluder or a navigation mesh.
    Guide,
    NotImported,
    Hidden,
    LowerDetail,
}

impl Undrawn {
    pub(super) fn by_name(name: &str) -> Option<Self> {
        if COLLISION_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            return Some(Self::Collision);
        }
        let name = name.to_ascii_lowercase();
        // Copies are numbered, as in `Crate-colonly.001` and `Crate-colonly_001`.
        let stem =
            name.trim_end_matches(|c: char| c.is_ascii_digit() || c <= ' ' || "._".contains(c));
        let last = stem.rsplit_once(['-', '_']).map(|(_, last)| last);
        // After a `$`, a hint counts anywhere in the name.
        let has = |hint| last == Some(hint) || stem.split('$').skip(1).any(|s| s.starts_with(hint));
        HINTS.into_iter().find(|&(hint, _)| has(hint)).map(|(_, undrawn)| undrawn)
    }

    /// Whether a node's children go with it.
    pub(super) fn is_inherited(self) -> bool {
        !matches!(self, Self::Collision | Self::Guide)
    }

    pub(super) fn plural(self) -> &'static str {
        match self {
            Self::Collision => "collision meshes",
            Self::Guide => "occluders and navigation meshes",
            Self::NotImported => "nodes marked `noimp`",
            Self::Hidden => "hidden nodes",
            Self::LowerDetail => "lower levels of detail",
        }
    }
}

/// `Crate` and 1 for `Crate_LOD1`, as Unity names levels of detail.
pub(super) fn level_of_detail(name: &str) -> Option<(&str, u32)> {
    let (stem, last) = name.rsplit_once('_')?;
    let (tag, level) = last.split_at_checked(3)?;
    // Blender numbers copies, as in `Crate_LOD1.001`.
    let level = level.split('.').next()?.parse().ok()?;
    tag.eq_ignore_ascii_case("LOD").then_some((stem, level))
}
