//! Colours that show what repair did.

use std::iter::repeat;

use super::soup::{Kind, Look};
use crate::model::Surface;

pub const GREY: [f32; 4] = [0.45, 0.45, 0.45, 1.0];
const BLUE: [f32; 4] = [0.03, 0.25, 0.9, 1.0];
const YELLOW: [f32; 4] = [0.9, 0.65, 0.05, 1.0];
/// For what could be seen and is gone, and for what hides it.
pub const RED: [f32; 4] = [0.9, 0.02, 0.02, 1.0];

pub fn colour(look: &Look) -> [f32; 4] {
    match look.kind {
        Kind::Cover => BLUE,
        Kind::Face if look.shows_front() => GREY,
        // It could not be seen before: the back of a face, or the edge of a sheet.
        Kind::Face | Kind::Rim => YELLOW,
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    /// For each triangle of the result.
    pub colours: Vec<[f32; 4]>,
    /// Triangles that could be seen, and now lie in the air.
    pub missing: Vec<[[f32; 3]; 3]>,
}

impl Marks {
    pub fn on(&self, repaired: &Surface) -> Surface {
        let colours = self.colours.iter().copied().chain(repeat(GREY));
        let missing = self.missing.iter().flat_map(|&[a, b, c]| [[a, b, c], [a, c, b]]);
        let mut surface = Surface::default();
        for (corners, colour) in repaired.corners().zip(colours).chain(missing.zip(repeat(RED))) {
            let first = surface.positions.len() as u32;
            surface.triangles.push([first, first + 1, first + 2]);
            surface.positions.extend(corners);
            surface.colours.extend([colour; 3]);
        }
        surface
    }
}
