//! Arguments that several subcommands share.

mod cut;
mod interior;
mod model;
pub mod names;
pub mod numbers;
mod picture;
mod sites;

pub use cut::{CutOptions, SPECK};
pub use interior::Kept;
pub use model::ModelOptions;
pub use picture::PictureOptions;
pub use sites::SiteOptions;
