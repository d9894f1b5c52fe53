//! What the tests that cross crates share: the checker, shapes, dice, baked bodies and the soak's
//! cases.

pub mod bodies;
pub mod check;
mod dice;
mod merged;
pub mod polygons;
mod shape;
pub mod soak;
pub mod tangles;

pub use dice::Dice;
pub use shape::Shape;
