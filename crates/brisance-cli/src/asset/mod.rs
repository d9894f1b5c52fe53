//! The commands that make, strike and describe assets.

mod bake;
mod blows;
mod describe;
mod file;
mod hit;
mod load;

pub use bake::Bake;
pub use describe::describe;
pub use file::is_asset;
pub use hit::Hit;
