//! Shapes and seeded cases for the tests that cross crates, and for the soak.

mod dice;
mod merged;
mod shape;
pub mod soak;
pub mod tangles;

pub use dice::Dice;
pub use shape::Shape;
