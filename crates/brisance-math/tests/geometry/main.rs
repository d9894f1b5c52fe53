//! The floating-point geometry, against known values and exact rational arithmetic.

mod distance;
mod exact;
mod shapes;
