//! What Brisance needs on a desktop: files, repair, pictures and threads.

pub mod bake;
#[doc(hidden)]
pub mod check;
pub mod cut;
pub mod diagram;
pub mod embed;
pub mod job;
pub mod model;
pub mod preview;
pub mod read;
pub mod repair;
mod workspace;
pub mod write;
