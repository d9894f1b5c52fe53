//! Colours that show what repair did.

use super::soup::{Kind, Origin};
use crate::model::Surface;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mark {
    Kept,
    Cover,
    /// It could not be seen before: the back of a face, or the edge of a sheet.
    Added,
    /// It hides what could be seen.
    Lost,
}

impl Mark {
    pub(super) fn of(origin: &Origin) -> Self {
        match origin.kind {
            Kind::Cover => Self::Cover,
            Kind::Face if origin.shows_front() => Self::Kept,
            Kind::Face | Kind::Rim => Self::Added,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Marks {
    /// For each triangle of the result.
    pub triangles: Vec<Mark>,
    /// Triangles that could be seen, and now lie in the air.
    pub missing: Vec<[[f32; 3]; 3]>,
}

impl Marks {
    pub(super) fn on(&self, repaired: &Surface) -> Surface {
        let marks = self.triangles.iter().copied().chain(std::iter::repeat(Mark::Kept));
        let missing = self.missing.iter().flat_map(|&[a, b, c]| [[a, b, c], [a, c, b]]);
        let mut surface = Surface::default();
        for (corners, mark) in
            repaired.corners().zip(marks).chain(missing.map(|corners| (corners, Mark::Lost)))
        {
            let colour = match mark {
                Mark::Kept => [0.45, 0.45, 0.45, 1.0],
                Mark::Cover => [0.03, 0.25, 0.9, 1.0],
                Mark::Added => [0.9, 0.65, 0.05, 1.0],
                Mark::Lost => [0.9, 0.02, 0.02, 1.0],
            };
            let first = surface.positions.len() as u32;
            surface.triangles.push([first, first + 1, first + 2]);
            surface.positions.extend(corners);
            surface.colours.extend([colour; 3]);
        }
        surface
    }
}
