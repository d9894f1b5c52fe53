//! The commands for those who fracture on a device.

mod plan;
mod prepare;

pub use plan::Plan;
pub use prepare::Prepare;
