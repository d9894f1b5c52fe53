//! What things are made of, and how each breaks.

use serde::Serialize;

/// One word for a pattern, a roughness, a weight, a strength and a look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// Rough lumps.
    Stone,
    /// Splinters along each plank.
    Wood,
    /// Rings and spokes in each pane, and shards in anything else.
    Glass,
    /// The bricks that were modelled, or else a running bond.
    Brick,
    /// Clean shards of similar sizes.
    Ceramic,
    /// One piece, which no shot cuts.
    Unbreakable,
}

/// What a kind stands for.
pub(crate) struct Traits {
    pub name: &'static str,
    /// In kilograms a cubic metre.
    pub density: f64,
    /// The tension that breaks it, in pascals. Brick has that of its mortar.
    pub strength: f64,
    /// Whether each plank, pane or brick breaks by itself.
    pub has_parts: bool,
    /// How many cells it gets by default, and the fewest for each of its parts.
    pub cells: [u32; 2],
    /// As [`Rough::new`](brisance::Rough::new) takes it.
    pub rough: f32,
    /// Pieces under this share of the mean volume are merged.
    pub min_size: f64,
    /// Of cut faces, as linear red, green and blue.
    pub colour: [f32; 3],
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 6] =
        [Self::Stone, Self::Wood, Self::Glass, Self::Brick, Self::Ceramic, Self::Unbreakable];

    /// Its word, such as `stone`.
    pub fn name(self) -> &'static str {
        self.traits().name
    }

    /// The kind of this [`name`](Self::name), in either case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }

    pub(crate) fn traits(self) -> Traits {
        let (name, density, strength, has_parts, cells, min_size, colour) = match self {
            Self::Stone => ("stone", 2600.0, 5e6, false, [24, 1], 0.05, [0.5, 0.47, 0.42]),
            Self::Wood => ("wood", 600.0, 4e7, true, [24, 4], 0.05, [0.8, 0.58, 0.3]),
            Self::Glass => ("glass", 2500.0, 3e7, true, [60, 12], 0.01, [0.45, 0.78, 0.66]),
            Self::Brick => ("brick", 1900.0, 3e5, true, [60, 1], 0.1, [0.56, 0.5, 0.42]),
            Self::Ceramic => ("ceramic", 2300.0, 1.5e7, false, [30, 1], 0.02, [0.85, 0.8, 0.7]),
            Self::Unbreakable => ("unbreakable", 7800.0, 4e8, false, [1, 1], 0.0, [0.5; 3]),
        };
        let rough = if matches!(self, Self::Stone | Self::Wood) { 1.0 } else { 0.0 };
        Traits { rough, name, density, strength, has_parts, cells, min_size, colour }
    }
}
