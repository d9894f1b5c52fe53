//! The commands that make, strike and describe assets.

mod bake;
mod describe;
mod file;
mod hit;

pub use bake::Bake;
pub use describe::describe;
pub use hit::Hit;

/// `count` and `noun`, which takes an s unless the count is one.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The number that an `f32` prints as, so that JSON shows 0.1 and not 0.10000000149.
fn shortest(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}
