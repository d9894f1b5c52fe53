//! Baking real fractures, and breaking the result.

mod baking;
mod hits;
mod hulls;
mod properties;
