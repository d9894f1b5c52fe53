//! Baking real fractures, and breaking the result.

mod baking;
mod compact;
mod fit;
mod graph;
mod hits;
mod hulls;
mod levels;
mod load;
mod properties;
mod rough;
mod shots;
