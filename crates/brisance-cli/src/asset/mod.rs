//! The commands that make, strike and describe assets.

mod bake;
mod describe;
mod file;
mod hit;

pub use bake::Bake;
pub use describe::describe;
pub use file::is_asset;
pub use hit::Hit;

/// `count` and `noun`, which takes an s unless the count is one.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
