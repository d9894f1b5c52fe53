//! The geometry, against known values and exact arithmetic.

mod distance;
mod exact;
mod kd;
mod predicates;
mod ratio;
mod shapes;
