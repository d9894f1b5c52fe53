//! The commands for those who fracture on a device.

mod file;
mod plan;
mod prepare;

pub use file::solid_bytes;
pub use plan::Plan;
pub use prepare::Prepare;
