//! The choices of a bake.

use brisance_body::format::in_range;
use brisance_math::Aabb;

use super::Substance;
use super::hull::Budget;
use super::writer::{Fault, require};
use crate::{Interior, Solid};

/// How to bake. The defaults give an object of density one that nothing anchors.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Options<'a> {
    pub(super) density: f32,
    pub(super) strength: Option<f32>,
    pub(super) budget: Budget,
    pub(super) compact: bool,
    pub(super) positions_only: bool,
    pub(super) whole_mesh: Option<bool>,
    pub(super) bond_touching: bool,
    pub(super) interior: Interior,
    pub(super) anchor_below: Option<f32>,
    pub(super) anchor_boxes: &'a [Aabb],
    pub(super) material_names: &'a [&'a str],
    pub(super) substances: &'a [Substance],
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Options<'a> {
    /// The most vertices that a hull has, unless [`Options::hull_vertices`] says otherwise.
    pub const DEFAULT_HULL_VERTICES: u32 = 32;
    /// The most hulls that a concave fragment has, unless [`Options::max_hulls`] says otherwise.
    pub const DEFAULT_MAX_HULLS: u32 = 32;

    /// The defaults.
    pub const fn new() -> Self {
        Self {
            density: 1.0,
            strength: None,
            budget: Budget {
                vertices: Self::DEFAULT_HULL_VERTICES,
                hulls: Self::DEFAULT_MAX_HULLS,
            },
            compact: false,
            positions_only: false,
            whole_mesh: None,
            bond_touching: true,
            interior: Interior::planar(1.0),
            anchor_below: None,
            anchor_boxes: &[],
            material_names: &[],
            substances: &[],
        }
    }

    /// The mass of a unit of volume, above zero.
    pub const fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// The tension in pascals that breaks a whole bond under [load](brisance_body::load). Without
    /// it, the asset is three times as strong as it needs to be.
    pub const fn strength(self, pascals: f32) -> Self {
        Self { strength: Some(pascals), ..self }
    }

    /// The most vertices that a hull may have, from 4 to 255.
    pub const fn hull_vertices(self, limit: u32) -> Self {
        Self { budget: Budget { vertices: limit, ..self.budget }, ..self }
    }

    /// The most [hulls](crate::body::Fragment::hulls) that a concave fragment may have, from 1 to
    /// 255. It gets no more than it needs.
    pub const fn max_hulls(self, limit: u32) -> Self {
        Self { budget: Budget { hulls: limit, ..self.budget }, ..self }
    }

    /// Stores each component of a vertex in 16 bits. A position then moves by at most 1/131,070 of
    /// the object's size on each axis. Bonds are rounded alike, and hulls follow the rounded mesh.
    /// Masses are not affected.
    pub const fn compact(self, compact: bool) -> Self {
        Self { compact, ..self }
    }

    /// Leaves out normals, UVs, colours and tangents, for flat shading or for a server.
    pub const fn positions_only(self, positions_only: bool) -> Self {
        Self { positions_only, ..self }
    }

    /// Whether to keep the model's own triangles too, to draw until the first piece comes off. By
    /// default they are kept if there are at most 4,096: cracks add few to more than that, and a
    /// second copy would double the asset. They are never kept if fragments are left out.
    pub const fn whole_mesh(self, keep: bool) -> Self {
        Self { whole_mesh: Some(keep), ..self }
    }

    pub(super) fn keeps_whole_mesh(&self, solid: &Solid<'_>) -> bool {
        self.whole_mesh.unwrap_or(solid.triangle_count() <= 4096)
    }

    /// Whether to bond the solid's separate parts where their faces lie against each other, to within
    /// a thousandth of its diagonal. They are by default. The search takes time in proportion to the
    /// square of the fragments, so a caller that has found such bonds itself can leave it out.
    pub const fn bond_touching(self, bond_touching: bool) -> Self {
        Self { bond_touching, ..self }
    }

    /// How a [`Baker`](super::Baker) textures the cut faces.
    pub const fn interior(self, interior: Interior) -> Self {
        Self { interior, ..self }
    }

    /// Anchors each fragment that reaches down to this height. A base that lies at `y` counts.
    pub const fn anchor_below(self, y: f32) -> Self {
        Self { anchor_below: Some(y), ..self }
    }

    /// Anchors each fragment whose surface touches one of the boxes, such as the sides of a frame.
    pub const fn anchor_boxes(self, boxes: &'a [Aabb]) -> Self {
        Self { anchor_boxes: boxes, ..self }
    }

    /// Stores a name for materials 0, 1 and so on.
    pub const fn material_names(self, names: &'a [&'a str]) -> Self {
        Self { material_names: names, ..self }
    }

    /// What fragments 0, 1 and so on are made of. Those past the end are as the other options say.
    pub const fn substances(self, substances: &'a [Substance]) -> Self {
        Self { substances, ..self }
    }

    pub(super) fn substance(&self, fragment: u32) -> Substance {
        self.substances.get(fragment as usize).copied().unwrap_or_default()
    }

    /// The numbers of the asset's section: its own strength, and then each fragment's if any has one.
    pub(super) fn strengths(&self, fragments: u32) -> impl Iterator<Item = f32> {
        let is_mixed = self.substances.iter().any(|substance| substance.strength.is_some());
        let each = (0..if is_mixed { fragments } else { 0 }).map(|at| self.substance(at).strength);
        let own = (is_mixed || self.strength.is_some()).then_some(self.strength);
        own.into_iter().chain(each).map(Option::unwrap_or_default)
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        self.substances.iter().try_for_each(Substance::check)?;
        let dense = (f32::MIN_POSITIVE..=f32::MAX).contains(&self.density);
        require(dense, "density", "a finite number above zero")?;
        let strong = self.strength.is_none_or(|pascals| pascals > 0.0 && pascals.is_finite());
        require(strong, "strength", "a finite number above zero")?;
        self.budget.check()?;
        require(self.interior.is_finite(), "interior", "finite numbers")?;
        let level = self.anchor_below.is_none_or(f32::is_finite);
        require(level, "anchor height", "a finite number")?;
        let is_box = |at: &Aabb| in_range(at.min) && in_range(at.max) && at.contains(at.min);
        let expected = "a lowest and a highest corner, between -1e9 and 1e9";
        require(self.anchor_boxes.iter().all(is_box), "anchor box", expected)
    }
}
