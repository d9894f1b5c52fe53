//! What is known of a piece without its mesh.

use std::sync::Arc;

use brisance::math::MassProperties;

use super::Part;

/// A [`Piece`](super::Piece) without its mesh, which takes far less memory.
#[derive(Clone, Debug)]
pub struct Outline {
    pub(super) name: String,
    pub(super) cells: Vec<u32>,
    pub(super) mass: MassProperties,
    pub(super) triangle_count: usize,
    pub(super) part: Option<Arc<Part>>,
    pub(super) cut_material: u32,
}

impl Outline {
    pub(super) fn new(
        name: String,
        piece: brisance::Piece<'_>,
        site_of_cell: impl Fn(u32) -> u32,
        (part, cut_material): (Arc<Part>, u32),
    ) -> Self {
        let mut cells: Vec<u32> =
            piece.fragments().map(|fragment| site_of_cell(fragment.cell())).collect();
        cells.dedup();
        let triangle_count = match only_fragment(piece) {
            Some(only) => only.triangles().len(),
            None => merged_corners(piece).filter(are_apart).count(),
        };
        Self {
            name,
            cells,
            mass: piece.mass_properties(),
            triangle_count,
            part: Some(part),
            cut_material,
        }
    }

    /// As [`Piece::name`](super::Piece::name).
    pub fn name(&self) -> &str {
        &self.name
    }

    /// As [`Piece::cells`](super::Piece::cells).
    pub fn cells(&self) -> &[u32] {
        &self.cells
    }

    /// As [`Piece::part`](super::Piece::part).
    pub fn part(&self) -> Option<&Part> {
        self.part.as_deref()
    }

    /// Its volume, centre of mass and inertia.
    pub fn mass_properties(&self) -> MassProperties {
        self.mass
    }

    /// How many [`Piece::triangles`](super::Piece::triangles) it has.
    pub fn triangle_count(&self) -> usize {
        self.triangle_count
    }
}

/// `None` if the piece was merged.
pub(super) fn only_fragment(piece: brisance::Piece<'_>) -> Option<&brisance::Fragment<'_>> {
    let mut fragments = piece.fragments();
    fragments.next().filter(|_| fragments.next().is_none())
}

fn merged_corners(piece: brisance::Piece<'_>) -> impl Iterator<Item = [[f32; 3]; 3]> {
    piece.triangles().map(|(fragment, index)| {
        fragment.triangles()[index].map(|vertex| fragment.positions()[vertex as usize])
    })
}

/// Rounding to `f32` can put two corners of a triangle in one place.
pub(super) fn are_apart([a, b, c]: &[[f32; 3]; 3]) -> bool {
    a != b && b != c && c != a
}
